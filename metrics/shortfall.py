"""Why a goal cannot be met, and what would meet it."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import replace

import numpy as np

from .costs import Ledger
from .curve import Curve
from .errors import GoalNotMet
from .goal import Goal
from .search import search
from .thinning import rows_between, spread_cuts

MOST_GROWTH = 1000  # past this many times the data, "more labels" is no advice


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


def _shown(name: str, value: float) -> str:
    if name == "flagged":
        return f"{math.ceil(value):,} flagged"
    return f"{math.floor(value * 1000 + 1e-9) / 1000:g}"


def explain_shortfall(curve: Curve, goal: Goal, ledger: Ledger | None) -> GoalNotMet:
    """The error for a goal that no cut meets."""
    as_observed = replace(goal, confidence=None)
    cut = search(curve, as_observed, ledger)[0] if goal.is_confident else None
    wanted = " and ".join(map(goal.wording, goal.targets))
    together = ", keeping the other targets" if len(goal.targets) > 1 else ""
    if cut is None:
        found = {name: _closest_observed(curve, as_observed, name) for name in goal.targets}
        closest = {name: value for name, value in found.items() if value is not None}
        reasons = [
            f"{goal.wording(name).capitalize()} is not reachable{together}; "
            f"the best is {_shown(name, value)}."
            for name, value in closest.items()
        ]
        return GoalNotMet(reasons or [f"{wanted.capitalize()} is not reachable."], None, closest)
    observed = curve.at_cut(cut)
    if not curve.is_uniform:
        reason = (
            "No confidence can be stated when rows of one class have different weights, "
            "so only the observed answer is available."
        )
        return GoalNotMet([reason], observed)
    coarse = _grown(curve, 1.0)
    found = {name: _closest_confirmed(coarse, goal, name) for name in goal.targets}
    closest = {name: value for name, value in found.items() if value is not None}
    more = _more_positives(coarse, goal)
    promised = " and ".join(map(goal.wording, goal.rates))
    reasons = [
        f"Threshold {observed.threshold} gives {promised} on this data, but that is not enough "
        f"evidence to promise it on new data with {100 * (goal.confidence or 0):g}% confidence.",
        *(
            f"It could be promised with about {math.ceil(value):,} flagged."
            if name == "flagged"
            else f"The closest that can be promised is about {value:.0%} {name}{together}."
            for name, value in closest.items()
        ),
        f"Roughly {more:,} more labelled positives, with negatives in proportion, would settle it."
        if more
        else "More labels are unlikely to settle it, because the target leaves no margin.",
    ]
    return GoalNotMet(reasons, observed, closest, more)
