"""A rule beside the threshold that is in use today."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from threshold_tuner.metrics import (
    Array,
    Change,
    Curve,
    Days,
    Estimate,
    Ledger,
    change_from,
    flag,
    plain_number,
)
from threshold_tuner.model import (
    ALL,
    Decision,
    Message,
    Outcome,
    Plan,
    Rule,
    Sample,
    Segment,
    Thresholds,
)
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.filters import filter_mask

from .evaluating import measure
from .planning import make_plan
from .results import Today

# With fewer days, or cases a week, that is no unit for the team to think in.
FEWEST_DAYS, FEWEST_CASES = 14, 10


@dataclass(frozen=True)
class Baseline:
    """The threshold in use today, for every row."""

    threshold: float
    whole: Curve
    ledger: Ledger | None
    moving: Curve  # the same rows under the whole rule, by one segment's lowest threshold
    weeks: float | None = None

    def change(
        self, thresholds: ArrayLike, with_costs: bool = True, blocked: Array | None = None
    ) -> Change:
        was, ledger = flag(self.whole.scores, self.threshold), self.ledger if with_costs else None
        return change_from(was, self.moving, thresholds, ledger, blocked)


def _whole(sample: Sample, plan: Plan, question: str) -> Segment:
    return sample.segments(plan)[question] if question else sample.whole(plan)


def baseline(
    rule: Rule, sample: Sample, plan: Plan, segment: str, weeks: float | None
) -> Baseline | None:
    if plan.current is None:
        return None
    whole = _whole(sample, plan, segment if rule.is_per_class else ALL)
    moving = sample.moving(rule, plan, segment, "reviewed or blocked")
    return Baseline(plan.current, whole.curve, whole.ledger, moving, weeks)


def at_current(sample: Sample, plan: Plan, question: str = ALL) -> Outcome | None:
    if plan.current is None or bool(question) != plan.per_class:
        return None
    return measure(_whole(sample, plan, question), Thresholds(plan.current))


def with_current(decision: Decision, current: float | None) -> Decision:
    """For a saved decision, when the threshold in use is no longer the one that it names."""
    if current is None:
        return decision
    return replace(decision, plan=make_plan(decision.plan, current=current), at_current=None)


def _flags(rule: Rule, sample: Sample, plan: Plan, question: str) -> tuple[Array, Array]:
    """Today's, and the rule's. A band's reviews count as flags."""
    assert plan.current is not None
    scores = sample.curves[question].scores
    if question:
        return flag(scores, plan.current), flag(scores, rule.thresholds(question).flag)
    return flag(scores, plan.current), sample.sent(rule, "reviewed or blocked")


def changed_rows(rule: Rule, dataset: Dataset, sample: Sample, plan: Plan, question: str) -> Array:
    """The table rows that change sides, highest score first."""
    was, now = _flags(rule, sample, plan, question)
    curve = sample.curves[question].as_scored
    rows = np.flatnonzero(was != now)
    rows = rows[curve.row_mass(rows) > 0]
    return dataset.table_rows(rows[np.argsort(-curve.scores[rows], kind="stable")])


def weeks_of(dataset: Dataset, plan: Plan) -> float | None:
    """How many weeks of the file's traffic these rows amount to, though they may be a part."""
    if plan.current is None:  # only a change from today is given by the week
        return None
    if plan.is_production or not dataset.date_column or dataset.days is None:
        return None

    def find() -> float | None:
        is_asked = filter_mask(dataset.table, dataset.options)
        first, last = Days(dataset.table.days(str(dataset.date_column))[is_asked]).span()
        share = len(dataset.curve.scores) / np.count_nonzero(is_asked)
        days, cases = last - first + 1, dataset.curve.positives or dataset.curve.size / 10
        weeks = float(days / 7 * share)
        return weeks if days >= FEWEST_DAYS and cases >= FEWEST_CASES * weeks else None

    return dataset.memo.get("weeks", find)


def _plain(estimate: Estimate) -> Estimate:
    return Estimate(*(plain_number(each.item()) for each in estimate))


def against_today(
    rule: Rule, sample: Sample, plan: Plan, question: str = ALL, weeks: float | None = None
) -> Today | None:
    outcome, today = (
        at_current(sample, plan, question),
        baseline(rule, sample, plan, question, weeks),
    )
    if not (outcome and today):
        return None
    blocked = sample.sent(rule, "flagged") if rule.is_band else None
    found = today.change(rule.thresholds(question).lowest, blocked=blocked)
    caught, flagged = _plain(found.caught), _plain(found.flagged)
    change = Change(round(found.rows.item()), caught, flagged, found.saved and _plain(found.saved))
    return Today(outcome, change, rule.is_band, weeks)


def doubts(sample: Sample, plan: Plan) -> list[Message]:
    """A threshold outside the scores is more likely of another scale, or another model."""
    lowest = min(curve.lowest for curve in sample.curves.values())
    highest = max(curve.highest for curve in sample.curves.values())
    if plan.current is None or lowest <= plan.current <= highest:
        return []
    if 0 <= plan.current <= 1 and all(curve.is_probability for curve in sample.curves.values()):
        return []
    written = sample.any_curve.as_written
    lowest, highest = sorted(map(written, (lowest, highest)))
    current = written(plan.current)
    return [Message("today is off scale", current=current, lowest=lowest, highest=highest)]
