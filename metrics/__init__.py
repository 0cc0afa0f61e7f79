"""Counting and statistics on arrays. Nothing here knows about files, pages, charts or words."""

from .choosing.band import best_band, costs_of_targets
from .choosing.choice import Choice, best_threshold, default_threshold
from .choosing.contest import Entrant, judged_by, tuned_difference
from .choosing.expectation import FOLDS, REPEATS, expected_counts
from .choosing.goal import RATE_TARGETS, Goal
from .choosing.menu import Menu, band_menu, threshold_menu
from .choosing.replacing import KEEPABLE, Matching
from .choosing.roc import (
    MissRate,
    Stretch,
    check_false_alarm_rate,
    equal_error_rate,
    miss_rate,
    partial_auc,
)
from .choosing.search import search
from .choosing.sharing import Sharing
from .choosing.shortfall import GoalNotMet, unknown
from .choosing.stability import THRESHOLD_REPLICATES, threshold_interval
from .choosing.targets import Region
from .counting.census import Census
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
from .counting.coverage import NO_LABEL, SKIPPED, Coverage, find_coverage
from .counting.curve import Curve, check_production
from .counting.days import Days
from .counting.definitions import (
    EQUAL_ERROR,
    EVERYDAY,
    FALSE_POSITIVE_RATE,
    METRICS,
    OTHER_NAMES,
    PASSING_RATES,
    SEARCHABLE,
    Metric,
    majority_accuracy,
    metric_named,
)
from .counting.fingerprint import fingerprint, rows_fingerprint
from .counting.inputs import as_column, as_numbers, as_weights, class_column, name_of, shared_index
from .counting.intervals import interval
from .counting.limits import Limit, check_limit, rows_allowed
from .counting.point import Point, beside, combine, describe, reviewed, stack
from .counting.ranked import RankedClass
from .counting.rows import disagreements, rows_in_cell
from .counting.spread import Spread
from .counting.thinning import quantiles, spread_cuts
from .counting.thresholds import checked_threshold, flag, shortest_between, threshold_in_gap
from .counting.usefulness import lift, treat_all_benefit
from .labelling.auditing import Auditing, auditing
from .labelling.progress import Answer, Progress
from .labelling.rounds import Needs, Rounds
from .labelling.seeking import Seeking, SeekingByAudit, seeking
from .messages import Explained, InputError, Message, Remedy
from .uncertainty.areas import area_intervals, auc_interval, placements
from .uncertainty.blocks import Blocks
from .uncertainty.calibration import Calibration, calibration
from .uncertainty.change import Change, Estimate, change_from
from .uncertainty.comparison import (
    Difference,
    auc_difference,
    holm,
)
from .uncertainty.drift import Drift, find_drift, since
from .uncertainty.effective import effective_rows
from .uncertainty.gaps import (
    GAP_METRICS,
    Gap,
    by_gap,
    correlation_of_groups,
    is_too_small,
    largest_gaps,
)
from .uncertainty.holdout import first_test_day, held_out_counts, held_out_units, share_rows
from .uncertainty.load import Load, daily_load, daily_swing
from .uncertainty.periods import find_change
from .uncertainty.settling import round_up
from .uncertainty.sizing import trials_for_width, trials_to_confirm
from .uncertainty.verdict import (
    FALSE_ALARM_RISK,
    FORGIVEN_DROP,
    SCORED,
    Finding,
    Scored,
    Shift,
    Status,
    Verdict,
    flagged_shift,
    judge_drop,
    judge_limit,
    judge_scored,
    judge_silence,
    judge_target,
)
from .views import PlotKind, Views

__all__ = [
    "CELLS",
    "EQUAL_ERROR",
    "EVERYDAY",
    "FALSE_ALARM_RISK",
    "FALSE_POSITIVE_RATE",
    "FOLDS",
    "FORGIVEN_DROP",
    "GAP_METRICS",
    "KEEPABLE",
    "METRICS",
    "NO_LABEL",
    "OTHER_NAMES",
    "PASSING_RATES",
    "RATE_TARGETS",
    "REPEATS",
    "ROUNDING",
    "SCORED",
    "SEARCHABLE",
    "SKIPPED",
    "THRESHOLD_REPLICATES",
    "Amount",
    "Answer",
    "Array",
    "Auditing",
    "Bill",
    "Blocks",
    "Calibration",
    "Census",
    "Change",
    "Choice",
    "ClassReport",
    "Costs",
    "Counts",
    "Coverage",
    "Curve",
    "Days",
    "Difference",
    "Drift",
    "Entrant",
    "Estimate",
    "Explained",
    "Finding",
    "Gap",
    "Goal",
    "GoalNotMet",
    "InputError",
    "Ledger",
    "Limit",
    "Load",
    "Matching",
    "Menu",
    "Message",
    "Metric",
    "MissRate",
    "Needs",
    "PlotKind",
    "Point",
    "Progress",
    "RankedClass",
    "Region",
    "Remedy",
    "Rounds",
    "Scored",
    "Seeking",
    "SeekingByAudit",
    "Sharing",
    "Shift",
    "Spread",
    "Status",
    "Stretch",
    "Verdict",
    "Views",
    "abstention_curve",
    "against_the_rest",
    "any_class",
    "area_intervals",
    "as_column",
    "as_numbers",
    "as_weights",
    "auc_difference",
    "auc_interval",
    "auditing",
    "band_menu",
    "beside",
    "best_band",
    "best_threshold",
    "both_classes",
    "by_gap",
    "calibration",
    "change_from",
    "check_false_alarm_rate",
    "check_limit",
    "check_production",
    "checked_threshold",
    "class_column",
    "classification_report",
    "combine",
    "complement",
    "confusion_matrix",
    "correlation_of_groups",
    "costs_of_targets",
    "daily_load",
    "daily_swing",
    "default_threshold",
    "describe",
    "disagreements",
    "divide",
    "effective_rows",
    "equal_error_rate",
    "expected_counts",
    "find_change",
    "find_coverage",
    "find_drift",
    "fingerprint",
    "first_test_day",
    "flag",
    "flagged_shift",
    "held_out_counts",
    "held_out_units",
    "holm",
    "interval",
    "is_too_small",
    "judge_drop",
    "judge_limit",
    "judge_scored",
    "judge_silence",
    "judge_target",
    "judged_by",
    "largest_gaps",
    "lift",
    "majority_accuracy",
    "metric_named",
    "miss_rate",
    "name_of",
    "partial_auc",
    "placements",
    "plain_number",
    "quantiles",
    "reviewed",
    "round_up",
    "rows_allowed",
    "rows_fingerprint",
    "rows_in_cell",
    "search",
    "seeking",
    "share_rows",
    "shared_index",
    "shortest_between",
    "since",
    "softmax",
    "spread_cuts",
    "stack",
    "threshold_in_gap",
    "threshold_interval",
    "threshold_menu",
    "top_class",
    "treat_all_benefit",
    "trials_for_width",
    "trials_to_confirm",
    "tuned_difference",
    "unknown",
]
