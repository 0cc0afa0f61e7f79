"""The panel for one segment of a rule."""

from collections.abc import Iterable
from functools import partial

from threshold_tuner.jobs.today import baseline
from threshold_tuner.model import (
    ALL,
    TODAY,
    Evaluation,
    Named,
    Outcome,
    Plan,
    Rule,
    Sample,
    Thresholds,
)

from .subject import Subject


def movable(rule: Rule, evaluation: Evaluation) -> list[str]:
    """The segments that a slider can move. ALL stands for the rows on the shared thresholds."""
    own = [name for name in evaluation.segments if name in rule.own]
    return own + [ALL] * (not own or len(own) < len(evaluation.segments))


def subject_of(
    rule: Rule,
    sample: Sample,
    plan: Plan,
    evaluation: Evaluation,
    segment: str,
    weeks: float | None = None,
) -> Subject:
    """Every figure is the whole rule's. Classes overlap, so each is shown on its own."""
    subject = partial(
        Subject,
        is_band=rule.is_band,
        is_grey_zone=plan.is_grey_zone,
        today=baseline(rule, sample, plan, segment, weeks),
    )
    if rule.is_per_class:
        part = sample.segments(plan)[segment]
        return subject(part.curve, part.ledger)
    whole = sample.whole(plan)
    moved = [name for name in evaluation.segments if rule.moves_with(segment, name)]
    rest = [outcome for name, outcome in evaluation.segments.items() if name not in moved]
    if not rest:
        return subject(whole.curve, whole.ledger)
    part, others = sample.pooled(moved, plan), Outcome.sum(rest, rest[0].thresholds)
    pinned = sample.moving(rule, plan, segment) if whole.curve.unit_codes is not None else None
    return subject(part.curve, part.ledger, others, whole.ledger, pinned)


def marks_of(current: float | None, named: Iterable[Named], segment: str) -> list[Named]:
    """Those that belong on this segment's track. One that was named for all rows fits any."""
    today = [] if current is None else [Named(TODAY, Thresholds(current))]
    return today + [each for each in named if each.segment in (ALL, segment)]
