"""A dataset under given costs and production figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from threshold_tuner.metrics import (
    CELLS,
    Array,
    Costs,
    Curve,
    Group,
    Ledger,
    Point,
    both_classes,
    classification_report,
    describe,
    rows_in_cell,
    split_into_groups,
)
from threshold_tuner.reading import Dataset, Score, Target
from threshold_tuner.reading.grouping import Grouping

from .economics import Economics

Result = dict[str, Any]


def describe_on(curves: Sequence[Curve], points: Sequence[Point]) -> list[Result]:
    """Each point, with what is known of its whole curve."""
    described = describe(points) if points else []
    for entry, curve in zip(described, curves, strict=True):
        entry["undefined"] += curve.undefined
        entry |= {
            "rows": curve.rows,
            "roc_auc": curve.roc_auc,
            "average_precision": curve.average_precision,
        }
    return described


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    economics: Economics = field(default_factory=Economics)

    @cached_property
    def curve(self) -> Curve:
        return self.in_production(self.dataset.curve)

    def in_production(self, curve: Curve) -> Curve:
        if not self.economics.is_production:
            return curve
        return curve.in_production(self.economics.prevalence, self.economics.volume)

    def _amounts(self, price: str) -> Array:
        amounts = self.dataset.numbers(price.removeprefix("-"))
        return -amounts if price.startswith("-") else amounts

    @cached_property
    def costs(self) -> Costs | None:
        prices: dict[str, Any] = {
            cell: self._amounts(price) if isinstance(price, str) else price
            for cell, price in self.economics.prices.items()
        }
        return Costs(**prices, review=self.economics.review or 0.0) if prices else None

    @cached_property
    def ledger(self) -> Ledger | None:
        return Ledger(self.curve, self.costs) if self.costs else None

    def check(self) -> None:
        """Raises now what would otherwise come later: bad weights, a missing amount, one class."""
        _ = self.curve, self.ledger

    def about(self, target: Target) -> Study:
        """The same rows, for another class or another model."""
        return (
            self
            if target == self.dataset.target
            else replace(self, dataset=self.dataset.focused(target))
        )

    def unfocused(self) -> Study:
        """The same rows, for all their classes at once."""
        roles = replace(self.dataset.roles, is_focused=False)
        return replace(self, dataset=replace(self.dataset, roles=roles))

    def with_score(self, score: Score) -> Study:
        return self.about(replace(self.dataset.target, score=score))

    def groups(self, grouping: Grouping) -> list[Group]:
        found = grouping.assign(self.dataset.table[grouping.column])
        return split_into_groups(self.curve, self.dataset.take(found.codes), found.names)

    def periods(self, column: str, period: str | None = None) -> tuple[list[Group], str]:
        """The rows of each day, week, month or year, and which of those it is."""
        from threshold_tuner.reading.dates import periods  # imports pandas

        found, period = periods(self.dataset, column, period)
        return split_into_groups(self.curve, found.codes, found.names), period

    def cell_rows(self, threshold: float, cell: str) -> Array:
        """The table rows in one cell of the matrix, closest to the threshold first."""
        return self.dataset.table_rows(rows_in_cell(self.curve, threshold, cell))

    def summary(self, point: Point) -> Result:
        """Everything about one operating point, under the public JSON keys."""
        result = describe_on([self.curve], [point])[0] | self.dataset.describe()
        negative, positive = self.dataset.names
        result["class_names"] = {"negative": negative, "positive": positive}
        result["score_name"] = self.dataset.target.score.title
        result |= classification_report(both_classes(point, negative, positive))
        if self.economics.is_production:
            sample = self.dataset.curve.at(point.threshold)
            result["production"] = {
                "prevalence": self.economics.prevalence,
                "volume": self.economics.volume,
                "sample": {cell: getattr(sample, cell) for cell in CELLS},
            }
        if self.ledger:
            result |= self.ledger.to_dict(point.threshold)
        return result
