"""Counting and statistics on arrays. Nothing here knows about files, pages or charts."""

from .band import ACTIONS, Band, band_at, band_cost_parts, best_band, reviewed
from .calibration import Calibration, calibration
from .choice import Choice, choose, default_threshold
from .classes import (
    abstention_curve,
    against_the_rest,
    both_classes,
    classification_report,
    complement,
    confusion_matrix,
    softmax,
    top_class,
)
from .comparison import (
    auc_difference,
    auc_interval,
    cost_difference,
    matching_points,
    metric_difference,
    placements,
)
from .costs import Costs, Ledger
from .counts import CELLS, Amount, Array, Counts, divide, plain_number
from .curve import Curve
from .definitions import (
    FALSE_POSITIVE_RATE,
    METRICS,
    SEARCHABLE,
    Metric,
    majority_accuracy,
    metric_named,
)
from .errors import GoalNotMet, InputError
from .expectation import expected_counts
from .fingerprint import fingerprint
from .goal import RATE_TARGETS, Goal
from .groups import GAP_METRICS, Group, by_gap, largest_gaps, split_into_groups, tune_each
from .holdout import held_out_counts
from .inputs import as_numbers, as_weights
from .intervals import interval
from .limits import Limit, check_limit, limit_text, rows_allowed
from .point import Point, combine, describe, stack
from .rows import disagreements, rows_in_cell
from .search import Region, search
from .thinning import quantiles, spread_cuts
from .thresholds import checked_threshold, flag, shortest_between, threshold_in_gap
from .usefulness import lift, treat_all_benefit
from .verdict import Finding, flagged_shift, judge

__all__ = [
    "ACTIONS",
    "CELLS",
    "FALSE_POSITIVE_RATE",
    "GAP_METRICS",
    "METRICS",
    "RATE_TARGETS",
    "SEARCHABLE",
    "Amount",
    "Array",
    "Band",
    "Calibration",
    "Choice",
    "Costs",
    "Counts",
    "Curve",
    "Finding",
    "Goal",
    "GoalNotMet",
    "Group",
    "InputError",
    "Ledger",
    "Limit",
    "Metric",
    "Point",
    "Region",
    "abstention_curve",
    "against_the_rest",
    "as_numbers",
    "as_weights",
    "auc_difference",
    "auc_interval",
    "band_at",
    "band_cost_parts",
    "best_band",
    "both_classes",
    "by_gap",
    "calibration",
    "check_limit",
    "checked_threshold",
    "choose",
    "classification_report",
    "combine",
    "complement",
    "confusion_matrix",
    "cost_difference",
    "default_threshold",
    "describe",
    "disagreements",
    "divide",
    "expected_counts",
    "fingerprint",
    "flag",
    "flagged_shift",
    "held_out_counts",
    "interval",
    "judge",
    "largest_gaps",
    "lift",
    "limit_text",
    "majority_accuracy",
    "matching_points",
    "metric_difference",
    "metric_named",
    "placements",
    "plain_number",
    "quantiles",
    "reviewed",
    "rows_allowed",
    "rows_in_cell",
    "search",
    "shortest_between",
    "softmax",
    "split_into_groups",
    "spread_cuts",
    "stack",
    "threshold_in_gap",
    "top_class",
    "treat_all_benefit",
    "tune_each",
]
