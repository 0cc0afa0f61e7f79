"""Exact counts at any threshold."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from ..messages import InputError
from ..views import PlotKind, Views
from .areas import Areas, areas
from .counts import CELLS, Amount, Array, Counts
from .coverage import SKIPPED, Coverage, find_coverage
from .cuts import Cuts, chunks_of_cuts
from .days import Days
from .definitions import METRICS, PASSING_RATES
from .inputs import (
    as_classes,
    as_days,
    as_numbers,
    as_units,
    as_weights,
    class_column,
    name_of,
    shared_index,
)
from .noise import Noise
from .point import Point
from .ranked import RankedClass, for_both
from .scored import ScoredRows
from .spread import Spread
from .thresholds import checked_threshold, in_precision_of, threshold_in_gap
from .units import Units


def check_production(prevalence: float | None, volume: float | None) -> None:
    if prevalence is not None and not 0 < prevalence < 1:
        raise InputError("bad prevalence", value=prevalence)
    if volume is not None and not 0 < volume < math.inf:
        raise InputError("bad volume", value=volume)


class Curve:
    """Labels and scores, ready to be counted at any threshold.

    A row is flagged when `score >= threshold`, so tied scores move together.
    `sample_weight` says how much each row matters. `counts` says how many identical rows each one
    stands for, which, unlike a weight, also narrows the intervals. `step` declares that the scores
    were rounded down to its multiples, so that only multiples are offered as thresholds.
    Rows with the same id in `clusters` count as one draw in every interval and promise. With
    `dates`, a promise is about data like the latest. A `coverage` says which rows have no label,
    and takes the place of the weights.

    `y_score` may be all of `predict_proba`'s columns. With `flip`, lower values mean positive: the
    scores are negated, and so is every threshold that is given or returned.

    >>> curve = Curve([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9])
    >>> curve.at(0.3)
    Point(threshold=0.3, tn=1, fp=1, fn=0, tp=2)
    >>> curve.roc_auc
    0.75
    """

    def __init__(
        self,
        y_true: ArrayLike,
        y_score: ArrayLike,
        pos_label: Any = None,
        sample_weight: ArrayLike | None = None,
        *,
        counts: ArrayLike | None = None,
        step: float | None = None,
        clusters: ArrayLike | None = None,
        dates: ArrayLike | Days | None = None,
        flip: bool = False,
        coverage: Coverage | None = None,
    ) -> None:
        self.index = shared_index(
            y_true=y_true,
            y_score=y_score,
            sample_weight=sample_weight,
            counts=counts,
            clusters=clusters,
            dates=dates,
        )
        self.is_positive, self.pos_label, self.neg_label = as_classes(y_true, pos_label)
        self.column_names, self.is_flipped = (name_of(y_true), name_of(y_score)), flip
        size = len(self.is_positive)
        scores = as_numbers(class_column(y_score, y_true, self.pos_label), "y_score", size)
        if flip and step:
            raise InputError("flipped steps", column="step")
        scores = -scores if flip else scores
        # Rows are looked up again later, so the caller must not be able to change them.
        self.scores = scores.copy() if scores.flags.writeable else scores
        self.weights = self.row_counts = None
        self.coverage = coverage
        if coverage:
            self.weights = coverage.weights
        elif sample_weight is not None:
            self.weights = as_weights(sample_weight, "sample_weight", size)
        if counts is not None:
            self.row_counts = as_weights(counts, "counts", size, whole=True)
        members = [self.is_positive, ~self.is_positive]
        for amounts in (self.weights, self.row_counts):
            if amounts is not None and not amounts.all():
                members = [member & (amounts > 0) for member in members]
        rank = partial(
            RankedClass,
            self.scores,
            weights=self.weights,
            counts=self.row_counts,
            is_sampled=bool(coverage and coverage.is_weighted),
        )
        self.positive, self.negative = for_both(rank, members, size)
        codes = None if clusters is None else as_units(clusters, size, self.row_counts)
        self.scored = (
            ScoredRows(self.scores, coverage, self.row_counts, codes) if coverage else None
        )
        present = [side.scores[[0, -1]] for side in (self.positive, self.negative) if len(side)]
        if self.scored and self.scored.size:
            present.append(
                self.scores if self.scored.mass is None else self.scores[self.scored.mass > 0]
            )
        if not present:
            raise InputError("all weights zero")
        self.lowest = float(min(map(np.min, present)))
        self.highest = float(max(map(np.max, present)))
        self.step = step
        self.scale = (1.0, 1.0)  # what a positive and a negative row count for in production
        self._flag_scale = 1.0  # and any scored row
        self.prevalence: float | None = None
        self.volume: float | None = None
        self.whole: Curve | None = None  # of which this is a part
        self.units: Units | None = None
        if codes is not None and (not coverage or self._repeats(codes, coverage.has_label)):
            self.units = Units(codes, self.scores, self.is_positive, self._own_mass())
        if not isinstance(dates, Days):
            dates = Days(None if dates is None else as_days(dates, size))
        self._days = dates
        self._views: dict[object, Curve] = {}  # which its scaled copies share

    def _repeats(self, codes: Array, rows: Array) -> bool:
        counts = None if self.row_counts is None else self.row_counts[rows]
        return bool(np.bincount(codes[rows], counts).max(initial=0) > 1)

    def __repr__(self) -> str:
        return f"Curve({self.positive.rows(0):,.0f} positive rows of {self.rows:,})"

    def _repr_html_(self) -> str:
        """In a notebook, a curve is the live panel."""
        return Views.curve_html(self)

    def plot(
        self,
        kind: PlotKind = "pr",
        threshold: float | None = None,
        *,
        false_alarm_rate: float | Sequence[float] | None = None,
    ) -> Any:
        """A plotly figure, with any `threshold` marked. "det" marks the miss rate at each rate."""
        return Views.curve_plot(self, kind, threshold, false_alarm_rate)

    def as_written(self, threshold: float) -> float:
        """Between a threshold and the value in the score's own column, either way."""
        return 0.0 - threshold if self.is_flipped else threshold

    def _named_like(self, other: Curve) -> Self:
        self.pos_label, self.neg_label = other.pos_label, other.neg_label
        self.is_flipped, self.column_names = other.is_flipped, other.column_names
        return self

    @property
    def rows(self) -> int:
        return int(self.positive.rows(0) + self.negative.rows(0))

    @property
    def positives(self) -> float:
        return float(self.positive.mass(0) * self.scale[0])

    @property
    def negatives(self) -> float:
        return float(self.negative.mass(0) * self.scale[1])

    @property
    def size(self) -> float:
        """What a limit on flags is a part of: every scored row, with a label or not."""
        return (
            self.scored.size * self._flag_scale if self.scored else self.positives + self.negatives
        )

    @property
    def scored_squares(self) -> float:
        """A census's `squares`, which parts that share units cannot add up to."""
        return float(self.scored.squares * self._flag_scale**2) if self.scored else 0.0

    @property
    def is_blind(self) -> bool:
        """Whether some range of the scores has no labels, so that recall is unknown."""
        return bool(self.scored and self.scored.blind)

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positive) and len(self.negative))

    @property
    def is_probability(self) -> bool:
        return self.lowest >= 0 and self.highest <= 1

    @property
    def is_uniform(self) -> bool:
        """Whether rows of one class all weigh the same, which binomial tests need."""
        return self.positive.is_uniform and self.negative.is_uniform

    @property
    def is_plain(self) -> bool:
        """Whether rows are independent too."""
        return self.is_uniform and self.units is None

    @property
    def days(self) -> Array | None:
        """Each row's date, or NaT."""
        return self._days.values

    @cached_property
    def span(self) -> tuple[int, int]:
        return self._days.span()

    def is_since(self, day: np.datetime64) -> Array:
        assert self.days is not None
        return np.asarray(self.days >= day)

    def in_production(self, prevalence: float | None = None, volume: float | None = None) -> Self:
        """This curve with the classes rebalanced to `prevalence` and scaled to `volume` rows."""
        check_production(prevalence, volume)
        positives, negatives = float(self.positive.mass(0)), float(self.negative.mass(0))
        rows = self.scored.size if self.scored else positives + negatives
        total = volume or rows
        if prevalence is None:
            scale = (total / (rows if self.is_blind else positives + negatives or rows),) * 2
        elif self.is_blind:
            raise InputError("prevalence of unknown rows")
        elif self.has_both_classes:
            scale = (total * prevalence / positives, total * (1 - prevalence) / negatives)
        else:
            raise InputError("prevalence of one class")
        return self._scaled(scale, total / rows, prevalence, volume)

    def _scaled(
        self,
        scale: tuple[float, float],
        flags: float,
        prevalence: float | None,
        volume: float | None,
    ) -> Self:
        # A set prevalence changes how many rows score high, which only labels can tell.
        scaled = copy.copy(self) if prevalence is None else self.labelled_alone
        scaled.scale, scaled.prevalence, scaled.volume = scale, prevalence, volume
        scaled._flag_scale = flags
        if scale != self.scale:
            vars(scaled).pop("areas", None)
        return scaled

    def _in_units_of(self, other: Curve) -> Self:
        return self._scaled(other.scale, other._flag_scale, other.prevalence, other.volume)

    @property
    def unscaled(self) -> Self:
        return self._scaled((1.0, 1.0), 1.0, None, None)

    @property
    def labelled_alone(self) -> Self:
        """With the same weights, but without counting the other rows."""
        alone = copy.copy(self)
        alone.scored = None
        return alone

    @property
    def as_scored(self) -> Curve:
        """Every scored row as a positive, for what needs no labels."""
        if not (self.coverage and self.scored):
            return self
        every = self._views.get(self._days) or Curve(
            np.ones(len(self.scores), bool),
            self.scores,
            sample_weight=self.coverage.flag_weights,
            counts=self.row_counts,
            step=self.step,
            clusters=self.scored.units,
            dates=self._days,
        )
        self._views[self._days] = every._named_like(self)
        return every._scaled((self._flag_scale,) * 2, self._flag_scale, None, self.volume)

    @property
    def undated(self) -> Self:
        undated = copy.copy(self)
        undated._days = Days()
        return undated

    @property
    def unit_codes(self) -> Array | None:
        return self.scored.units if self.scored else self.units.codes if self.units else None

    def subset(self, rows: Array, by_unit: bool = True) -> Curve:
        """The curve of some rows, each still counting for what it does here."""
        part = Curve(
            self.is_positive[rows],
            self.scores[rows],
            sample_weight=None if self.weights is None else self.weights[rows],
            counts=None if self.row_counts is None else self.row_counts[rows],
            step=self.step,
            clusters=self.unit_codes[rows] if self.unit_codes is not None and by_unit else None,
            dates=self._days.take(rows),
            coverage=self.coverage and self.coverage.take(rows),
        )
        return part._named_like(self).scaled_like(self)

    def scaled_like(self, whole: Curve) -> Self:
        """This curve as a part of `whole`, in its production units."""
        part = self._in_units_of(whole)
        part.whole = whole
        return part

    def rescored(self, scores: Array, is_positive: Array | None = None) -> Curve:
        """The same rows with other scores, and perhaps other labels."""
        return Curve(
            self.is_positive if is_positive is None else is_positive,
            scores,
            sample_weight=self.weights,
            counts=self.row_counts,
            clusters=self.unit_codes,
            dates=self._days,
            coverage=self.coverage,
        )._in_units_of(self)

    @property
    def mirrored(self) -> Curve:
        """Passing seen as flagging and negatives as positives, so that NPV is its precision."""
        if "mirrored" not in self._views:
            self._views["mirrored"] = self.rescored(-self.scores, ~self.is_positive).labelled_alone
        key = ("mirrored", self.scale, self.prevalence, self.volume, self._days, self.whole)
        if key not in self._views:
            prevalence = None if self.prevalence is None else 1 - self.prevalence
            mirror = self._views["mirrored"]._scaled(self.scale[::-1], 1.0, prevalence, self.volume)
            mirror.whole, mirror._days = self.whole and self.whole.mirrored, self._days
            self._views[key] = mirror
        return self._views[key]

    def in_the_mirror(self, thresholds: ArrayLike) -> Array:
        """The cuts that flag there just the rows that these thresholds pass."""
        return -self.gaps(thresholds, of_labelled=True)[0]

    @property
    def labels(self) -> Array:
        """1, 0, `NO_LABEL` or `SKIPPED`."""
        return self.coverage.labels if self.coverage else self.is_positive.view(np.int8)

    def _relabelled(self, scores: Array, coverage: Coverage) -> Curve:
        curve = Curve(
            coverage.labels == 1,
            scores,
            counts=self.row_counts,
            step=self.step,
            clusters=self.unit_codes,
            dates=self._days,
            coverage=coverage,
        )
        return curve._named_like(self)

    def relabelled(self, labels: Array, name: str, sampled_from: float = math.inf) -> Curve:
        """The same unweighted rows with other `labels`. `name` is that of their score."""
        found = find_coverage(labels, {name: self.scores}, sampled_from=sampled_from)
        return self._relabelled(self.scores, found)

    def with_skipped_as(self, is_positive: Amount, score: float | None = None) -> Curve:
        assert self.coverage
        is_skipped = self.labels == SKIPPED
        scores = self.scores if score is None else np.where(is_skipped, score, self.scores)
        labels = np.where(is_skipped, is_positive, self.labels).astype(np.int8)
        return self._relabelled(scores, replace(self.coverage, labels=labels))

    def at_worst(self, rate: str) -> Curve:
        """With each skipped row as an error of that rate, as it is hard rows that are skipped."""
        if not (self.coverage and (self.labels == SKIPPED).any()):
            return self
        if rate not in self._views:
            score = {"recall": self.lowest, "specificity": self.highest}.get(rate)
            self._views[rate] = self.with_skipped_as(rate in PASSING_RATES, score)
        worst = self._views[rate]._in_units_of(self)
        worst.whole, worst._days = self.whole, self._days
        return worst

    def under_flags(self, flagged: Array, is_positive: Array | None = None) -> Point:
        """The point of a rule that no single threshold describes."""
        point = self.rescored(flagged.astype("f4"), is_positive).at(0.5)
        return replace(point, threshold=0.0, is_probability=False)

    def split(
        self, codes: Array, size: int, by_unit: bool = True
    ) -> dict[int, tuple[Array, Curve]]:
        """The rows and the curve of each code below `size` that has any, from a single sort."""
        order = np.argsort(codes.astype(np.min_scalar_type(size)), kind="stable")
        sizes: Array = np.bincount(codes, minlength=size)
        members = np.split(order, sizes.cumsum()[:-1])
        if self.weights is not None or self.row_counts is not None:
            sizes = np.bincount(codes, self.scored.mass if self.scored else self.row_mass(), size)
        present = np.flatnonzero(sizes).tolist()
        return {code: (members[code], self.subset(members[code], by_unit)) for code in present}

    def _own_mass(self) -> Array | None:
        if self.weights is None or self.row_counts is None:
            return self.row_counts if self.weights is None else self.weights
        return np.asarray(self.weights * self.row_counts)

    def row_mass(self, rows: Array | slice = slice(None)) -> Array:
        """What each input row adds to its cell."""
        mass = np.where(self.is_positive[rows], *self.scale)
        for factor in (self.weights, self.row_counts):
            if factor is not None:
                mass *= factor[rows]
        return mass

    def locate(self, thresholds: ArrayLike) -> Cuts:
        rounded = in_precision_of(self.scores, thresholds)
        return Cuts(
            np.asarray(thresholds, float),
            self.positive.scores.searchsorted(rounded),
            self.negative.scores.searchsorted(rounded),
        )

    def flagged_rows(self, cuts: Cuts) -> Array:
        """How many real observations each cut flags, whatever their weights."""
        return np.asarray(self.positive.rows(cuts.positive) + self.negative.rows(cuts.negative))

    def tally(self, cuts: Cuts) -> Counts:
        """The four cells alone: all that a search needs."""
        tp = self.positive.mass(cuts.positive) * self.scale[0]
        fp = self.negative.mass(cuts.negative) * self.scale[1]
        census = self.scored.census(cuts.scores, self._flag_scale) if self.scored else None
        return Counts(self.negatives - fp, fp, self.positives - tp, tp, census=census)

    @cached_property
    def _noise(self) -> Noise:
        return Noise(self.positive, self.negative, self.units)

    def spread(self, cuts: Cuts, of_class: bool | None = None) -> Spread:
        """`of_class` saves time where ids repeat, by leaving the other class's cells wrong."""
        return self._noise.at(cuts, of_class).scaled(*self.scale)

    @property
    def has_fixed_prevalence(self) -> bool:
        """Setting that of the whole leaves a part's own to chance."""
        return self.prevalence is not None and self.whole is None

    def counts(self, thresholds: ArrayLike) -> Counts:
        """The cells at each threshold, with what intervals and net benefit need."""
        cuts = self.locate(thresholds)
        risk = cuts.scores if self.is_probability else np.nan
        tally = self.tally(cuts)
        census = tally.census
        if census and self.coverage and self.coverage.chances is not None and self.volume is None:
            tp, fp = self.positive.rows(cuts.positive), self.negative.rows(cuts.negative)
            labelled = self.negative.rows(0) - fp, fp, self.positive.rows(0) - tp, tp
            census = census._replace(labelled=labelled)
        return Counts(*tally.cells, self.spread(cuts), self.has_fixed_prevalence, risk, census)

    def at(self, threshold: float) -> Point:
        """The operating point that flags `score >= threshold`."""
        threshold = checked_threshold(threshold)
        if self.step and self.on_grid(threshold) != threshold:
            nearest = self.on_grid(threshold)
            raise InputError("off the grid", step=self.step, threshold=threshold, nearest=nearest)
        point = Point.of(threshold, self.counts(threshold))
        return replace(point, is_flipped=True) if self.is_flipped else point

    def on_grid(self, threshold: float) -> float:
        """The lowest threshold from this one up at which the counts are exact."""
        if not self.step:
            return threshold
        return round(math.ceil(round(threshold / self.step, 6)) * self.step, 12)

    def sweep(self, positives_only: bool = False) -> Iterator[Cuts]:
        """Every cut, from flagging nothing to flagging everything, a chunk at a time.

        With `positives_only`, a cut that adds only negatives to the one before is skipped.
        """
        chunks = chunks_of_cuts(self.positive.scores, self.negative.scores, positives_only)
        top = self.locate([np.inf, self.highest] if positives_only else [np.inf])
        yield Cuts.joined([top, *islice(chunks, 1)])
        yield from chunks

    def every_cut(self, positives_only: bool = False) -> Cuts:
        return Cuts.joined(self.sweep(positives_only))

    def gaps(self, thresholds: ArrayLike, of_labelled: bool = False) -> tuple[Array, Array]:
        """The highest score left unflagged and the lowest flagged; infinite where there is none."""
        rounded = in_precision_of(self.scores, thresholds)
        lower: Amount = np.full(rounded.shape, -np.inf)
        upper: Amount = -lower
        is_every_row = self.scored and not of_labelled
        for side in (
            [self.scored.ranked] if self.scored and is_every_row else [self.positive, self.negative]
        ):
            position = side.scores.searchsorted(rounded)
            if len(side):
                below = side.scores.take(position - 1, mode="clip").astype(float)
                above = side.scores.take(position, mode="clip").astype(float)
                lower = np.maximum(lower, np.where(position > 0, below, -np.inf))
                upper = np.minimum(upper, np.where(position < len(side), above, np.inf))
        return lower, upper

    def shorten(self, cuts: ArrayLike, of_labelled: bool = False) -> list[float]:
        """For each cut, the short and robust threshold that flags the same rows."""
        margin = (self.highest / 10 - self.lowest / 10) or max(abs(self.highest), 1.0) / 10
        margin = max(margin, 1e-5 * max(abs(self.lowest), abs(self.highest)))
        floor = 0.0 if self.is_probability and self.lowest > 1e-30 else self.lowest - margin
        ceiling = 1.0 if self.is_probability and self.highest < 0.9999 else self.highest + margin
        if self.lowest > 1e-30:  # a concentration's threshold should not be negative
            floor = max(floor, 0.0)
        if self.highest < -1e-30:
            ceiling = min(ceiling, 0.0)
        lower, upper = (end.tolist() for end in self.gaps(np.atleast_1d(cuts), of_labelled))
        return [
            self._between(max(low, floor), min(high, ceiling))
            for low, high in zip(lower, upper, strict=True)
        ]

    def _between(self, lower: float, upper: float) -> float:
        return self.on_grid(threshold_in_gap(lower, upper, self.scores.dtype))

    def at_cut(self, cut: float) -> Point:
        return self.at(self.shorten(cut)[0])

    @cached_property
    def areas(self) -> Areas:
        return Areas() if self.is_blind else areas(self.positive, self.negative, self.scale)

    @property
    def roc_auc(self) -> float:
        """The chance that a positive outscores a negative, a tie counting half."""
        return self.areas.roc_auc

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall curve drawn as steps."""
        return self.areas.average_precision

    @property
    def undefined(self) -> list[str]:
        needs = {"roc_auc": self.has_both_classes, "average_precision": len(self.positive) > 0}
        return [name for name, defined in needs.items() if not defined or self.is_blind]

    def table(self, cuts: Cuts | None = None) -> dict[str, Array]:
        """Counts and metrics with each distinct score as the threshold, highest first."""
        scores = (cuts or self.as_scored.every_cut()).scores[1:]
        counts = self.counts(scores)
        cells = dict(zip(CELLS, counts.matrix, strict=True))
        if all((cell == np.floor(cell)).all() for cell in cells.values()):
            cells = {name: cell.astype(np.int64) for name, cell in cells.items()}
        if counts.census:
            cells["flagged"] = counts.flagged
        values = {name: metric(counts) for name, metric in METRICS.items()}
        undefined = np.full(len(scores), "", object)
        for name, value in values.items():
            undefined[np.isnan(value)] += name + " "
        defined = {name: np.nan_to_num(value) for name, value in values.items()}
        return {"threshold": scores, **cells, **defined, "undefined": undefined}

    def to_frame(self) -> pd.DataFrame:
        """`table()` as a pandas frame."""
        return pd.DataFrame(self.table())
