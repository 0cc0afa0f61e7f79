"""The rows with each outcome under a whole decision, not just under its shared threshold."""

import numpy as np

from threshold_tuner.analysis.study import Study
from threshold_tuner.decision import Decision
from threshold_tuner.metrics import Array
from threshold_tuner.wording.sentences import OUTCOMES

REVIEWED = {"reviewed-negative": "Cleared in review", "reviewed-positive": "Found in review"}


def outcome_titles(decision: Decision) -> dict[str, str]:
    return OUTCOMES | (REVIEWED if decision.review else {})


def outcome_rows(decision: Decision, study: Study, outcome: str) -> Array:
    """Table rows. With a threshold per class, they are for the class that `study` is about."""
    dataset = study.dataset
    if not (decision.review or decision.grouping):
        own = (rule.point for rule in decision.classes.values() if rule.target == dataset.target)
        return study.cell_rows((next(own, None) or decision.point).threshold, outcome)
    flags = decision.flags(dataset.table)[""]
    action = dataset.take(2 * flags.flagged + (0 if flags.reviewed is None else flags.reviewed))
    order = ("tn", "reviewed-negative", "fp", "fn", "reviewed-positive", "tp")
    is_chosen = 3 * study.curve.is_positive + action == order.index(outcome)
    return dataset.table_rows(np.flatnonzero(is_chosen))
