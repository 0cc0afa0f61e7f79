"""The panel for one segment of a rule."""

import numpy as np

from threshold_tuner.metrics import Curve
from threshold_tuner.model import ALL, Evaluation, Outcome, Plan, Rule, Sample

from .subject import Subject


def movable(rule: Rule, evaluation: Evaluation) -> list[str]:
    """The segments that a slider can move. ALL stands for the rows on the shared thresholds."""
    own = [name for name in evaluation.segments if name in rule.own]
    return own + [ALL] * (not own or len(own) < len(evaluation.segments))


def _pinned(rule: Rule, sample: Sample, curve: Curve, moved: list[str]) -> Curve:
    assert sample.groups
    far, is_moved = np.finfo(curve.scores.dtype).max, np.isin(sample.groups.names, moved)
    settled = np.where(sample.sent(rule, "flagged"), far, -far)
    return curve.rescored(np.where(is_moved[sample.groups.codes], curve.scores, settled))


def subject_of(
    rule: Rule, sample: Sample, plan: Plan, evaluation: Evaluation, segment: str
) -> Subject:
    """Every figure is the whole rule's. Classes overlap, so each is shown on its own."""
    if rule.is_per_class:
        part = sample.segments(plan)[segment]
        return Subject(part.curve, part.ledger)
    whole = sample.whole(plan)
    moved = [segment] if segment else [name for name in evaluation.segments if name not in rule.own]
    rest = [outcome for name, outcome in evaluation.segments.items() if name not in moved]
    if not rest:
        return Subject(whole.curve, whole.ledger)
    part = sample.pooled(moved, plan)
    others, pinned = Outcome.sum(rest, rest[0].thresholds), None
    if whole.curve.units:
        settled = [
            (name, rule.thresholds(name)) for name in evaluation.segments if name not in moved
        ]
        pinned = sample.copies.get(
            (whole.curve, *settled), lambda: _pinned(rule, sample, whole.curve, moved)
        )
    return Subject(part.curve, part.ledger, others, whole.ledger, pinned)
