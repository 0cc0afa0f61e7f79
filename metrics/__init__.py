"""Counting and statistics on arrays. Nothing here knows about files, pages, charts or words."""

from .choosing.band import best_band, costs_of_targets
from .choosing.choice import Choice, best_threshold, default_threshold
from .choosing.expectation import expected_counts
from .choosing.goal import RATE_TARGETS, Goal
from .choosing.menu import Menu, band_menu, threshold_menu
from .choosing.replacing import matching_points
from .choosing.search import Region, search
from .choosing.sharing import Sharing
from .choosing.shortfall import GoalNotMet
from .counting.classes import (
    ClassReport,
    abstention_curve,
    against_the_rest,
    any_class,
    both_classes,
    classification_report,
    complement,
    confusion_matrix,
    softmax,
    top_class,
)
from .counting.costs import Bill, Costs, Ledger
from .counting.counts import CELLS, ROUNDING, Amount, Array, Counts, divide, plain_number
from .counting.curve import Curve, check_production
from .counting.definitions import (
    FALSE_POSITIVE_RATE,
    METRICS,
    SEARCHABLE,
    Metric,
    majority_accuracy,
    metric_named,
)
from .counting.fingerprint import fingerprint
from .counting.inputs import as_numbers, as_weights
from .counting.intervals import interval
from .counting.limits import Limit, check_limit, rows_allowed
from .counting.point import Point, beside, combine, describe, reviewed, stack
from .counting.rows import disagreements, rows_in_cell
from .counting.thinning import quantiles, spread_cuts
from .counting.thresholds import checked_threshold, flag, shortest_between, threshold_in_gap
from .counting.usefulness import lift, treat_all_benefit
from .messages import Explained, InputError, Message, Remedy
from .uncertainty.calibration import Calibration, calibration
from .uncertainty.comparison import (
    Difference,
    auc_difference,
    auc_interval,
    cost_difference,
    metric_difference,
    placements,
)
from .uncertainty.gaps import GAP_METRICS, Gap, by_gap, is_too_small, largest_gaps
from .uncertainty.holdout import held_out_counts, share_rows
from .uncertainty.verdict import (
    FALSE_ALARM_RISK,
    SCORED,
    Finding,
    Scored,
    Shift,
    Status,
    flagged_shift,
    judge_drop,
    judge_limit,
    judge_scored,
    judge_silence,
    judge_target,
)

__all__ = [
    "CELLS",
    "FALSE_ALARM_RISK",
    "FALSE_POSITIVE_RATE",
    "GAP_METRICS",
    "METRICS",
    "RATE_TARGETS",
    "ROUNDING",
    "SCORED",
    "SEARCHABLE",
    "Amount",
    "Array",
    "Bill",
    "Calibration",
    "Choice",
    "ClassReport",
    "Costs",
    "Counts",
    "Curve",
    "Difference",
    "Explained",
    "Finding",
    "Gap",
    "Goal",
    "GoalNotMet",
    "InputError",
    "Ledger",
    "Limit",
    "Menu",
    "Message",
    "Metric",
    "Point",
    "Region",
    "Remedy",
    "Scored",
    "Sharing",
    "Shift",
    "Status",
    "abstention_curve",
    "against_the_rest",
    "any_class",
    "as_numbers",
    "as_weights",
    "auc_difference",
    "auc_interval",
    "band_menu",
    "beside",
    "best_band",
    "best_threshold",
    "both_classes",
    "by_gap",
    "calibration",
    "check_limit",
    "check_production",
    "checked_threshold",
    "classification_report",
    "combine",
    "complement",
    "confusion_matrix",
    "cost_difference",
    "costs_of_targets",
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
    "is_too_small",
    "judge_drop",
    "judge_limit",
    "judge_scored",
    "judge_silence",
    "judge_target",
    "largest_gaps",
    "lift",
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
    "share_rows",
    "shortest_between",
    "softmax",
    "spread_cuts",
    "stack",
    "threshold_in_gap",
    "threshold_menu",
    "top_class",
    "treat_all_benefit",
]
