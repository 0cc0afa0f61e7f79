"""One operating point: a threshold, its four counts and every metric."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
lazy import pandas as pd

from ..views import Views
from .census import Census
from .counts import CELLS, Amount, Counts, plain_number
from .definitions import METRICS, OTHER_NAMES, fbeta
from .intervals import interval
from .spread import PLAIN, Spread, Values


def _rounded(value: Amount) -> float:
    return float(f"{float(value):.7g}")


@dataclass(frozen=True)
class Point:
    """The counts when rows with `score >= threshold` are flagged.

    Each metric is an attribute. One with a zero denominator is 0 and is named in `undefined`.
    A likelihood ratio or odds ratio with no error to divide by is named there too, and is infinite.

    >>> point = Point(0.5, tn=1, fp=1, fn=2, tp=2)
    >>> round(point.precision, 3), point.recall, round(point.f1, 3)
    (0.667, 0.5, 0.571)
    """

    threshold: float
    tn: float
    fp: float
    fn: float
    tp: float
    spread: Spread = PLAIN
    fixed_prevalence: bool = False
    is_probability: bool = False
    census: Census | None = None
    # The cells of all the rows, where having a label depends on the score. Rates come from these.
    estimated: Values | None = None
    is_flipped: bool = field(default=False, compare=False)  # only for showing it

    @classmethod
    def of(cls, threshold: float, counts: Counts) -> Point:
        tn, fp, fn, tp = map(plain_number, counts.matrix)
        # Running sums and a direct count differ in the last digits, and must give equal points.
        spread = counts.spread.each(float if counts.spread.overlap is None else _rounded)
        is_probability = not math.isnan(counts.risk)
        point = cls(threshold, tn, fp, fn, tp, spread, counts.fixed_prevalence, is_probability)
        if not (census := counts.census):
            return point
        estimated = census.labelled and tuple(map(plain_number, counts.cells))
        return replace(
            point, census=census._replace(labelled=None).each(plain_number), estimated=estimated
        )

    @property
    def counts(self) -> Counts:
        risk = self.threshold if self.is_probability else math.nan
        cells, census = (self.tn, self.fp, self.fn, self.tp), self.census
        if census and self.estimated:
            census = census._replace(labelled=cells)
        tn, fp, fn, tp = self.estimated or cells
        return Counts(tn, fp, fn, tp, self.spread, self.fixed_prevalence, risk, census)

    def __getattr__(self, name: str) -> float:
        if (name := OTHER_NAMES.get(name, name)) not in METRICS:
            raise AttributeError(f"A point has no attribute {name!r}.")
        metric, counts = METRICS[name], self.counts
        if metric.odds and metric.is_infinite(counts):
            return math.inf
        return float(np.nan_to_num(metric(counts)))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *METRICS]

    def __repr__(self) -> str:
        cells = ", ".join(f"{cell}={getattr(self, cell)}" for cell in CELLS)
        return f"Point(threshold={self.threshold}, {cells})"

    def __str__(self) -> str:
        return Views.point_text(self)

    def _repr_html_(self) -> str:
        return Views.point_html(self)

    def to_frame(self) -> pd.DataFrame:
        """One row: the threshold, the counts, and each metric with the ends of its interval."""
        frame: pd.DataFrame = Views.point_frame(self)
        return frame

    def fbeta(self, beta: float) -> float:
        return float(np.nan_to_num(fbeta(beta)(self.counts)))

    @property
    def flagged(self) -> float:
        """Of every scored row, with a label or not."""
        return self.census.flagged if self.census else self.tp + self.fp

    @property
    def undefined(self) -> list[str]:
        return [name for name, metric in METRICS.items() if np.isnan(metric(self.counts))]

    @property
    def intervals(self) -> dict[str, list[float]]:
        """The 95% interval of each defined metric."""
        return dict(self.to_dict()["intervals"])

    def to_dict(self) -> dict[str, Any]:
        return describe([self])[0]


def stack(points: Sequence[Point]) -> Counts:
    """Many points as one `Counts`, so that they are measured in a single pass."""
    each = [point.counts for point in points]
    tn, fp, fn, tp = np.array([counts.cells for counts in each], float).T
    spread = Spread.stacked([point.spread for point in points])
    risk = np.array([counts.risk for counts in each])
    return Counts(tn, fp, fn, tp, spread, each[0].fixed_prevalence, risk, _censuses(each, np.array))


def _censuses(each: Sequence[Counts], merge: Callable[[Any], Any]) -> Census | None:
    """Counts without one are of rows that all have labels."""
    if not (given := [counts.census for counts in each if counts.census]):
        return None
    has_estimates = any(census.labelled for census in given)
    parts = [
        (c.census or Census(c.flagged, c.total, np.trace(c.moments)))._replace(
            labelled=c.matrix if has_estimates else None
        )
        for c in each
    ]
    return Census.merged(merge, parts)


def _sum(parts: Counts) -> Counts:
    """Along the first axis, for sets of rows that share no unit."""
    tn, fp, fn, tp = cells = tuple(np.sum(cell, axis=0) for cell in parts.cells)
    spread = parts.spread
    heaviest = tuple(np.max(each, axis=0) for each in spread.unseen or spread.row_weight)
    if spread.is_plain and not np.ptp(spread.row_weight, axis=1).any():
        return Counts(tn, fp, fn, tp, Spread(heaviest))
    moments = parts.moments.sum(axis=2)
    return Counts(tn, fp, fn, tp, Spread.of(moments, cells, heaviest, bool(spread.overlap)))


def combine(points: Sequence[Point], threshold: float) -> Point:
    """The matrix of several disjoint sets of rows, each at its own threshold."""
    census = _censuses([point.counts for point in points], sum)
    return Point.of(threshold, replace(_sum(stack(points)), census=census))


def reviewed(lower: Point, upper: Point) -> Point:
    """The matrix in which only the rows between two thresholds count as flagged.

    Where ids repeat, two points cannot give its spread, so that is the lower one's.
    """

    def between(wide: Values, narrow: Values) -> Values:
        return wide[0] + narrow[1], wide[1] - narrow[1], wide[2] + narrow[3], wide[3] - narrow[3]

    wide, narrow = lower.counts, upper.counts
    tn, fp, fn, tp = map(plain_number, between(wide.matrix, narrow.matrix))
    point = replace(lower, tn=tn, fp=fp, fn=fn, tp=tp)
    if lower.census and upper.census:
        census = lower.census._replace(flagged=plain_number(lower.flagged - upper.flagged))
        estimated = lower.estimated and between(wide.cells, narrow.cells)
        point = replace(point, census=census, estimated=estimated)
    if lower.spread.unseen is None or lower.spread.overlap:
        return point
    _, alarms, _, catches = np.diag(upper.counts.moments)
    moments = lower.counts.moments + np.diag([alarms, -alarms, catches, -catches])
    spread = Spread.of(moments, point.counts.cells, lower.spread.unseen, False)
    return replace(point, spread=spread.each(float))


def beside(counts: Counts, rest: Point) -> Counts:
    """Counts at many thresholds for some rows, plus other rows whose flags are settled."""

    def paired(ours: Values, theirs: Values) -> Values:
        both = (np.broadcast_arrays(a, b, counts.tp)[:2] for a, b in zip(ours, theirs, strict=True))
        return tuple(map(np.array, both))

    spreads = counts.spread, rest.spread
    spread = Spread(paired(*(each.row_weight for each in spreads)))
    if not all(each.is_plain for each in spreads):
        spread = spread._replace(unseen=paired(*(s.unseen or s.row_weight for s in spreads)))
    tn, fp, fn, tp = paired(counts.cells, rest.counts.cells)
    census = _censuses([counts, rest.counts], sum)
    return replace(_sum(Counts(tn, fp, fn, tp, spread)), census=census)


def _estimate(point: Point) -> dict[str, Any]:
    if not point.estimated:
        return {}
    cells = map(float, point.counts.known)
    return {
        "estimated": {n: None if math.isnan(c) else c for n, c in zip(CELLS, cells, strict=True)}
    }


def describe(points: Sequence[Point]) -> list[dict[str, Any]]:
    """Each point's counts, metrics, undefined names and intervals as plain data."""
    counts = stack(points)
    described: list[dict[str, Any]] = [
        {
            "threshold": point.threshold,
            **{cell: getattr(point, cell) for cell in CELLS},
            "flagged": point.flagged,
            **_estimate(point),
            "metrics": {},
            "undefined": [],
            "infinite": {},
            "intervals": {},
        }
        for point in points
    ]
    for name, metric in METRICS.items():
        columns = (metric(counts), *interval(metric, counts))
        for entry, value, low, high in zip(described, *(c.tolist() for c in columns), strict=True):
            entry["metrics"][name] = 0.0 if math.isnan(value) else value
            if math.isnan(value):
                entry["undefined"].append(name)
                entry["infinite"] |= {name: low} if high == math.inf else {}
            else:
                entry["intervals"][name] = [low, high]
    return described
