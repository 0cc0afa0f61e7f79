"""The values that every job takes and returns. They hold no file formats and no words."""

from threshold_tuner.metrics import Message, Remedy

from .columns import (
    MISSING_GROUP,
    Grouping,
    Membership,
    Rows,
    Score,
    Stored,
    Target,
    compute_scores,
)
from .decision import TODAY, Decision, Filters, Label, Moved, Named, Provenance
from .evaluation import SHARING, Check, Counted, Evaluation, Outcome
from .memo import Memo
from .plan import PER_ROW, Plan, Price
from .rule import ACTIONS, ALL, Question, RowActions, Rule, Thresholds
from .sample import Sample, Segment
from .scale import ScoreRange

__all__ = [
    "ACTIONS",
    "ALL",
    "MISSING_GROUP",
    "PER_ROW",
    "SHARING",
    "TODAY",
    "Check",
    "Counted",
    "Decision",
    "Evaluation",
    "Filters",
    "Grouping",
    "Label",
    "Membership",
    "Memo",
    "Message",
    "Moved",
    "Named",
    "Outcome",
    "Plan",
    "Price",
    "Provenance",
    "Question",
    "Remedy",
    "RowActions",
    "Rows",
    "Rule",
    "Sample",
    "Score",
    "ScoreRange",
    "Segment",
    "Stored",
    "Target",
    "Thresholds",
    "compute_scores",
]
