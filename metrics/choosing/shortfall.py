"""Why a goal cannot be met, and what would meet it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..counting.costs import Ledger
from ..counting.curve import Curve
from ..counting.point import Point
from ..counting.thinning import rows_between, spread_cuts
from ..messages import Explained, Message
from .goal import Goal
from .search import search

MOST_GROWTH = 1000  # past this many times the data, "more labels" is no advice


class GoalNotMet(Exception):
    """No threshold meets the goal.

    `observed` is the point that meets it on this data without a confidence, if there is one.
    `closest` maps each target to the value that could be had with the other targets kept.
    `more_positives` estimates how many more labelled positives would settle it.
    """

    def __init__(
        self,
        reasons: Sequence[Message] = (),
        observed: Point | None = None,
        closest: dict[str, float] | None = None,
        more_positives: int | None = None,
    ) -> None:
        super().__init__(reasons)
        self.reasons = list(reasons)
        self.observed = observed
        self.closest = closest or {}
        self.more_positives = more_positives

    def __str__(self) -> str:
        return " ".join(map(Explained.wording, self.reasons))


def _grown(curve: Curve, factor: float) -> Curve:
    """A coarse copy of the curve, as if it had `factor` times the rows in the same proportions."""
    cuts = spread_cuts(curve, 1000)
    rows = [np.diff(np.ceil(r.cumsum() * factor), prepend=0) for r in rows_between(curve, cuts)]
    labels = np.repeat([True, False], len(rows[0]))
    total = curve.positives + curve.negatives
    copy = Curve(labels, np.tile(cuts.scores[1:], 2), counts=np.concatenate(rows))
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


def _more_positives(coarse: Curve, goal: Goal) -> int | None:
    factors = np.geomspace(1.05, MOST_GROWTH, 64).tolist()
    index = bisect_left(factors, True, key=lambda f: _is_met(_grown(coarse, f), goal))
    if index == len(factors):
        return None
    return int(float(f"{math.ceil(coarse.positive.rows(0) * (factors[index] - 1)):.2g}"))


def _closest(found: dict[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in found.items() if value is not None}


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
    if not curve.is_uniform:
        return GoalNotMet([Message("uneven weights")], observed)
    coarse = _grown(curve, 1.0)
    closest = _closest({name: _closest_confirmed(coarse, goal, name) for name in goal.targets})
    more = _more_positives(coarse, goal)
    reasons = [
        Message(
            "too little evidence",
            threshold=observed.threshold,
            targets=goal.rates,
            confidence=goal.confidence,
        ),
        *(
            Message("flags to promise", rows=math.ceil(value))
            if name == "flagged"
            else Message("closest promise", name=name, value=value, others=others)
            for name, value in closest.items()
        ),
        Message("more positives", rows=more) if more else Message("no margin"),
    ]
    return GoalNotMet(reasons, observed, closest, more)
