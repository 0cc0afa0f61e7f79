"""What a study of one marker reports beside its threshold, each part worked out on demand."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from threshold_tuner.metrics import (
    Array,
    Choice,
    Costs,
    Curve,
    Estimate,
    GoalNotMet,
    InputError,
    Ledger,
    MissRate,
    Point,
    Stretch,
    best_threshold,
    equal_error_rate,
    expected_counts,
    miss_rate,
    partial_auc,
    threshold_interval,
)
from threshold_tuner.model import Plan, Rule
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.folds import folds_of

USUAL_RATES = (0.001, 0.01, 0.1)  # of false alarms, as far as there are negatives to show them
_MOST_FLAGGED = Costs(fp=-1.0, tp=-1.0)


@dataclass(frozen=True)
class Asked:
    """The figures that take another pass over the rows."""

    everything: bool = False
    stretch: Stretch | None = None
    false_alarm_rates: Sequence[float] = ()


NOTHING_MORE = Asked()


class Fold(NamedTuple):
    name: str
    pooled: Point  # under the threshold of all the rows
    own: float | None  # the threshold that it would have given alone, as observed


class Folds(NamedTuple):
    column: str
    each: Sequence[Fold]

    @property
    def own_thresholds(self) -> list[float]:
        return [fold.own for fold in self.each if fold.own is not None]


def _own_threshold(choice: Choice, rows: Array, part: Curve) -> float | None:
    goal = replace(choice.goal, confidence=None)
    if isinstance(limit := goal.max_flagged, int | float):
        goal = replace(goal, max_flagged=limit * part.size / choice.curve.size)
    ledger = choice.ledger and Ledger(part, choice.ledger.costs.subset(rows))
    with suppress(GoalNotMet, InputError):
        return best_threshold(part, goal, ledger, explain=False).threshold
    return None


def edges_of(curve: Curve, plan: Plan, rule: Rule) -> list[Choice]:
    """A grey zone's cuts, each as the answer to its own target, unless something else moved it."""
    if not plan.is_grey_zone or rule.own:
        return []
    (lower, upper), ours = plan.goal.edges, rule.thresholds()
    found = [
        best_threshold(curve, lower),
        best_threshold(curve, upper, Ledger(curve, _MOST_FLAGGED)),
    ]
    pairs = zip(found, (ours.lowest, ours.flag), strict=True)
    return found if all(c.point.flagged == curve.at(t).flagged for c, t in pairs) else []


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    curve: Curve
    threshold: float | None = None  # of a rule that has just one
    choices: Sequence[Choice] = ()  # which gave it, or a grey zone's lower and upper cut
    asked: Asked = NOTHING_MORE

    @cached_property
    def intervals(self) -> list[list[float] | None]:
        """For each choice, where the best threshold could be."""
        return list(map(threshold_interval, self.choices))

    @cached_property
    def expected(self) -> list[Point]:
        """For each choice, with the optimism of tuning taken out."""
        return [Point.of(choice.threshold, expected_counts(choice)) for choice in self.choices]

    @cached_property
    def tied(self) -> list[Point]:
        """Every threshold that is exactly best for a goal, first the one that is taken."""
        if len(self.choices) != 1:
            return []
        (choice,) = self.choices
        return list(map(self.curve.at, self.curve.shorten([choice.best_cut, *choice.ties])))

    @cached_property
    def folds(self) -> Folds | None:
        if self.threshold is None or not (found := folds_of(self.dataset)):
            return None
        (column, folds), size = found, len(found[1].names)
        parts = self.curve.split(np.where(folds.codes < 0, size, folds.codes), size + 1)
        each = [
            Fold(
                folds.names[code],
                part.at(self.threshold),
                _own_threshold(self.choices[0], rows, part) if self.choices else None,
            )
            for code, (rows, part) in parts.items()
            if code < size
        ]
        return Folds(column, sorted(each, key=lambda fold: (len(fold.name), fold.name)))

    @property
    def has_roc(self) -> bool:
        return self.curve.has_both_classes and not self.curve.is_blind

    @cached_property
    def partial_auc(self) -> tuple[Stretch, Estimate] | None:
        if not (self.has_roc and (self.asked.stretch or self.asked.everything)):
            return None
        stretch = self.asked.stretch or Stretch()
        return stretch, partial_auc(self.curve, stretch)

    @cached_property
    def equal_error(self) -> Estimate | None:
        is_wanted = self.asked.everything or any(c.goal.is_equal_error for c in self.choices)
        return equal_error_rate(self.curve) if self.has_roc and is_wanted else None

    @cached_property
    def miss_rates(self) -> list[MissRate]:
        shown = (rate for rate in USUAL_RATES if rate * self.curve.negative.rows(0) >= 3)
        rates = self.asked.false_alarm_rates or (list(shown) if self.asked.everything else ())
        return [miss_rate(self.curve, rate) for rate in rates if self.has_roc]
