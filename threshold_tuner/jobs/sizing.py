"""How large a study has to be, before there is any data."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from threshold_tuner.metrics import (
    METRICS,
    RATE_TARGETS,
    Counts,
    Goal,
    InputError,
    Remedy,
    check_production,
    trials_for_width,
    trials_to_confirm,
)

from .planning import make_plan

# The setting that says what each rate is thought to be.
EXPECTED = {"recall": "sensitivity", "specificity": "specificity", "precision": "ppv", "npv": "npv"}
TARGETS = (*(f"min_{name}" for name in RATE_TARGETS), "min_sensitivity", "min_ppv")
UNKNOWN_RATE = 0.5  # has the widest interval


class Need(NamedTuple):
    """To confirm a `target`, or else for the interval's width."""

    rate: str
    target: float | None
    expected: float
    trials: int  # in the rate's denominator
    positives: int | None
    rows: int | None


@dataclass(frozen=True, kw_only=True)
class Sizing:
    needs: list[Need]
    confidence: float
    power: float
    width: float | None
    prevalence: float | None
    is_floor: bool  # some target has no expected rate, so its need is that of a flawless test

    @property
    def rows(self) -> int | None:
        each = [need.rows for need in self.needs if need.rows]
        return max(each) if len(each) == len(self.needs) else None

    @property
    def positives(self) -> int | None:
        known = [need.positives for need in self.needs if need.positives]
        if self.rows and self.prevalence:
            return max(*known, math.floor(self.rows * self.prevalence))
        return max(known, default=None)


def _implied(expected: Mapping[str, float], prevalence: float | None) -> dict[str, float]:
    if prevalence is None or not {"recall", "specificity"} <= expected.keys():
        return {}
    tp, tn = prevalence * expected["recall"], (1 - prevalence) * expected["specificity"]
    counts = Counts(tn, 1 - prevalence - tn, prevalence - tp, tp)
    return {name: float(METRICS[name](counts)) for name in ("precision", "npv")}


def _need(
    rate: str,
    target: float | None,
    rates: Mapping[str, float],
    trials: int,
    prevalence: float | None,
) -> Need:
    """A predictive value's trials hold only those of a class that the test gets right."""
    of_class = {"precision": "recall", "npv": "specificity"}.get(rate)
    size = trials * rates[rate] / rates.get(of_class, math.nan) if of_class else trials
    is_of_positives, share = rate in ("recall", "precision"), prevalence or math.nan
    rows = size / (share if is_of_positives else 1 - share)
    positives, whole = (
        None if math.isnan(each) else math.ceil(each - 1e-9)
        for each in (size if is_of_positives else rows * share, rows)
    )
    return Need(rate, target, rates[rate], trials, positives, whole)


def _check(name: str, value: float | None, may_be_one: bool) -> None:
    if value is not None and not (0 < value < 1 or (may_be_one and value == 1)):
        limit = "at most" if may_be_one else "below"
        raise InputError("bad figure", setting=Remedy(name), limit=limit, value=value)


def _to_confirm(
    goal: Goal, rates: Mapping[str, float], power: float, prevalence: float | None
) -> Iterator[Need]:
    for name, target in goal.rates.items():
        if (expected := rates.get(name, 1.0)) <= target:
            setting = Remedy(EXPECTED[name])
            raise InputError(
                "expected too low", name=name, target=target, expected=expected, setting=setting
            )
        trials = trials_to_confirm(target, expected, goal.risk, power ** (1 / len(goal.rates)))
        yield _need(name, target, {**rates, name: expected}, trials, prevalence)


def size_study(given: Mapping[str, float | None], confidence: float, power: float) -> Sizing:
    """`given` holds the `TARGETS`, the `EXPECTED` rates, `width` and `prevalence`.

    The targets share the risk, as in `tune`, and are all confirmed with this `power`.
    """
    width, prevalence = given["width"], given["prevalence"]
    goal = make_plan(confidence=confidence, **{name: given[name] for name in TARGETS}).goal
    check_production(prevalence, None)
    for name, value in {**given, "power": power}.items():
        _check(name, value, may_be_one=name in EXPECTED.values())
    if not (goal.rates or width):
        raise InputError(
            "nothing to plan", target=Remedy("min_sensitivity", 0.9), width=Remedy("width")
        )
    stated = {name: value for name, key in EXPECTED.items() if (value := given[key]) is not None}
    rates = _implied(stated, prevalence) | stated
    needs = list(_to_confirm(goal, rates, power, prevalence))
    if width:
        for name, rate in (goal.rates | stated or {"recall": UNKNOWN_RATE}).items():
            trials = trials_for_width(rate := rates.get(name, rate), width, confidence)
            needs.append(_need(name, None, {**rates, name: rate}, trials, prevalence))
    return Sizing(
        needs=needs,
        confidence=confidence,
        power=power,
        width=width,
        prevalence=prevalence,
        is_floor=bool(goal.rates.keys() - rates.keys()),
    )
