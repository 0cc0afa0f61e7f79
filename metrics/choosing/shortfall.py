"""Why a goal cannot be met, and what would meet it."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..counting.costs import Ledger
from ..counting.coverage import SKIPPED
from ..counting.curve import Curve
from ..counting.point import Point
from ..counting.thinning import rows_between, spread_cuts
from ..messages import Explained, Message
from ..uncertainty.drift import find_drift, since
from .goal import Goal
from .growth import more_positives
from .search import search
from .targets import basis

FEW_UNITS = 200


class GoalNotMet(Exception):
    """No threshold meets the goal.

    `observed` is the point that meets it on this data without a confidence, if there is one.
    `closest` maps each target to the value that could be had with the other targets kept.
    `more_positives` estimates how many more labelled positives would settle it four times in five.
    After a labelling, `more_labels` does that for its budget.
    """

    def __init__(
        self,
        reasons: Sequence[Message] = (),
        observed: Point | None = None,
        closest: dict[str, float] | None = None,
        more_positives: int | None = None,
        more_labels: int | None = None,
    ) -> None:
        super().__init__(reasons)
        self.reasons = list(reasons)
        self.observed = observed
        self.closest = closest or {}
        self.more_positives, self.more_labels = more_positives, more_labels

    def __str__(self) -> str:
        return " ".join(map(Explained.wording, self.reasons))


def _coarse(curve: Curve, goal: Goal) -> Curve:
    """A copy with few cuts, for trying many targets. Only plain, steady rows can be merged so."""
    if (
        curve.coverage
        or not curve.is_plain
        or any(basis(curve, goal, name)[0] is not curve for name in goal.rates)
    ):
        return curve
    cuts = spread_cuts(curve, 1000)
    labels = np.repeat([True, False], len(cuts.scores) - 1)
    total, rows = curve.positives + curve.negatives, np.concatenate(rows_between(curve, cuts))
    copy = Curve(labels, np.tile(cuts.scores[1:], 2), counts=rows)
    return copy.in_production(curve.positives / total, total)


def _is_met(curve: Curve, goal: Goal) -> bool:
    return len(search(curve, goal)[1].switches) > 0


def _closest_observed(curve: Curve, goal: Goal, name: str) -> float | None:
    others = goal.with_target(name, None)
    if name == "flagged":
        switches = search(curve, others)[1].switches
        return curve.at_cut(switches[0]).flagged if len(switches) else None
    cut, _ = search(curve, replace(others, maximize=name, beta=1.0))
    return None if cut is None else getattr(curve.at_cut(cut), name)


def _closest_confirmed(coarse: Curve, goal: Goal, name: str) -> float | None:
    if name == "flagged":
        return _closest_observed(coarse, goal, name)
    levels = [percent / 100 for percent in range(math.ceil(goal.rates[name] * 100) - 1, 0, -1)]
    index = bisect_left(levels, True, key=lambda v: _is_met(coarse, goal.with_target(name, v)))
    return levels[index] if index < len(levels) else None


def _closest(found: dict[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in found.items() if value is not None}


def _why_not_promised(curve: Curve, goal: Goal, observed: Point) -> Iterator[Message]:
    asked = {
        "threshold": curve.as_written(observed.threshold),
        "targets": goal.rates,
        "confidence": goal.confidence,
    }
    for name, target in goal.rates.items():
        if (drift := find_drift(curve, name, target, goal.risk)) and drift.is_worse:
            now = getattr(since(curve, drift.latest).at(observed.threshold), name)
            yield Message("not lately", **asked, rate=name, now=now, day=drift.latest)
            return
    yield Message("too little evidence", **asked)
    if skipped := np.count_nonzero(curve.labels == SKIPPED):
        yield Message("skips count", rows=skipped)
    if curve.units and (units := np.count_nonzero(curve.units.totals[:, 1])) < FEW_UNITS:
        yield Message("few units", rows=curve.positive.rows(0), units=units)


def unknown(curve: Curve) -> GoalNotMet:
    """The error for a goal that needs labels where the curve has none."""
    return GoalNotMet(
        [Message("goal needs recall") if curve.rows else Message("goal needs labels")]
    )


def explain_shortfall(curve: Curve, goal: Goal, ledger: Ledger | None) -> GoalNotMet:
    """The error for a goal that no cut meets."""
    as_observed = replace(goal, confidence=None)
    cut = search(curve, as_observed, ledger)[0] if goal.is_confident else None
    others = Message("keeping the others") if len(goal.targets) > 1 else None
    if cut is None:
        closest = _closest({n: _closest_observed(curve, as_observed, n) for n in goal.targets})
        reasons = [
            Message("out of reach", target={n: goal.targets[n]}, others=others, best={n: value})
            for n, value in closest.items()
        ]
        reasons = reasons or [Message("all out of reach", targets=goal.targets)]
        return GoalNotMet(reasons, None, closest)
    observed = curve.at_cut(cut)
    coarse = _coarse(curve, goal)
    closest = _closest({name: _closest_confirmed(coarse, goal, name) for name in goal.targets})
    more = more_positives(curve, goal, cut)
    reasons = [
        *_why_not_promised(curve, goal, observed),
        *(
            Message("flags to promise", rows=math.ceil(value))
            if name == "flagged"
            else Message("closest promise", name=name, value=value, others=others)
            for name, value in closest.items()
        ),
        Message("more positives", rows=more, new=Message("of new ids") if curve.units else None)
        if more
        else Message("no margin"),
    ]
    return GoalNotMet(reasons, observed, closest, more)
