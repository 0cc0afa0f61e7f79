"""The panels of Check and of Compare's groups: rates with intervals, in several sets of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threshold_tuner.charts import checks
from threshold_tuner.charts.chart import Cell, Chart, Marker, Term
from threshold_tuner.charts.style import METRIC_COLOURS, SERIES, literal
from threshold_tuner.metrics import (
    CELLS,
    FALSE_POSITIVE_RATE,
    GAP_METRICS,
    METRICS,
    RATE_TARGETS,
    Array,
    Curve,
    Metric,
)
from threshold_tuner.model import Check
from threshold_tuner.text.figures import WITH_REVIEWS, band_title
from threshold_tuner.text.verdicts import amount_text, subject_text

from .stops import ENDS, rate_columns
from .subject import Subject
from .view import PlainPanel, templates

MOST_JUDGED = 8
_METRICS = METRICS | {FALSE_POSITIVE_RATE.name: FALSE_POSITIVE_RATE}
_AXIS_LENGTHS = np.array([size * 10.0**power for power in range(-4, 0) for size in (1, 2, 5)] + [1])


@dataclass(frozen=True)
class Part:
    """Some rows under the whole rule, by the slider's threshold and by a band's lower one."""

    name: str
    upper: Curve
    lower: Curve
    is_small: bool = False
    threshold: float | None = None  # of a group that the slider does not move


@dataclass(frozen=True)
class Rate:
    name: str
    target: float | None = None

    @property
    def metric(self) -> Metric:
        return _METRICS[self.name]


def _axis(lows: Array, highs: Array, target: float | None) -> tuple[Array, Array]:
    """Round ends that hold the intervals and the target. One of them is 0 or 1."""
    low = np.fmin.reduce(lows, initial=1 if target is None else target)
    high = np.fmax.reduce(highs, initial=target or 0)
    from_zero, to_one = (
        _AXIS_LENGTHS[_AXIS_LENGTHS[:-1].searchsorted(1.1 * x)] for x in (high, 1 - low)
    )
    is_high = to_one < from_zero
    return np.where(is_high, (1 - to_one).round(6), 0), np.where(is_high, 1, from_zero)


class RatesPanel(PlainPanel):
    """Part 3's recall is in the columns `p3_recall`, `p3_recall_low` and `p3_recall_high`."""

    def __init__(
        self, subject: Subject, names: tuple[str, str], parts: Sequence[Part], rates: Sequence[Rate]
    ) -> None:
        super().__init__(subject, names)
        self.parts, self.rates = parts, rates

    @property
    def keyed(self) -> Mapping[str, Part]:
        return {f"p{index}": part for index, part in enumerate(self.parts)}

    def edge(self, name: str) -> str:
        """How the terms of a rate or a cell begin."""
        # A review ends in the right answer, but a grey zone is left undecided.
        cells = ("fn", "tn" if self.subject.is_grey_zone else "tp")
        return "lower." * (self.subject.is_band and name in (*WITH_REVIEWS, *cells))

    def title(self, rate: Rate) -> str:
        return (
            band_title(rate.name, self.subject.is_grey_zone)
            if self.subject.is_band
            else rate.metric.title
        )

    def other_curves(self) -> list[Curve]:
        return list({curve for part in self.keyed.values() for curve in (part.upper, part.lower)})

    def columns(self, thresholds: Array) -> dict[str, Array]:
        columns = super().columns(thresholds)
        for key, part in self.keyed.items():
            upper = part.upper.counts(thresholds)
            lower = upper if part.lower is part.upper else part.lower.counts(thresholds)
            for rate in self.rates:
                counts = lower if self.edge(rate.name) else upper
                columns |= rate_columns(f"{key}_{rate.name}", rate.metric, counts)
            for index, cell in enumerate(CELLS):
                columns[f"{key}_{cell}"] = (lower if self.edge(cell) else upper).matrix[index]
        keys = [f"p{i}" for i, part in enumerate(self.parts) if not part.is_small]
        for rate in self.rates:
            lows, highs = (
                np.array([columns[f"{k}_{rate.name}{e}"] for k in keys]) for e in ENDS[1:]
            )
            ends = (end.astype(np.float32) for end in _axis(lows, highs, rate.target))
            columns |= dict(zip((f"{rate.name}_from", f"{rate.name}_to"), ends, strict=True))
        return columns

    def terms(self, key: str, rate: Rate) -> list[str]:
        return [f"{self.edge(rate.name)}{key}_{rate.name}{end}" for end in ENDS]

    def _intervals(self, rate: Rate, title: str, is_sorted: bool) -> Chart:
        terms = {part.name: self.terms(f"p{i}", rate) for i, part in enumerate(self.parts)}
        return Chart(
            f"{self.title(rate)} {title}, with 95% intervals",
            checks.intervals(self.title(rate), list(terms), is_sorted, rate.target),
            ["rows", *(rate.name + end for end in ENDS)],
            [[name, *map(Term, each)] for name, each in terms.items()],
            [
                {"row": literal(name), "x": value, "low": low, "high": high, "colour": SERIES[0]}
                for name, (value, low, high) in terms.items()
            ],
        )


class GroupsPanel(RatesPanel):
    """The first part is all the rows."""

    kind = "groups"

    def __init__(
        self,
        subject: Subject,
        names: tuple[str, str],
        parts: Sequence[Part],
        column: str,
        is_dated: bool,
    ) -> None:
        super().__init__(subject, names, parts, [Rate(metric.name) for metric in GAP_METRICS])
        self.column, self.is_dated = column, is_dated

    def charts(self) -> dict[str, Chart]:
        return {
            r.name: self._intervals(r, f"by {self.column}", not self.is_dated) for r in self.rates
        }


class CheckPanel(RatesPanel):
    """The parts are the rows that choose, and any that confirm."""

    kind = "check"

    def __init__(
        self,
        subject: Subject,
        names: tuple[str, str],
        parts: Sequence[Part],
        rates: Sequence[Rate],
        periods: Sequence[Part] = (),
        period: str = "",
    ) -> None:
        super().__init__(subject, names, parts, rates)
        self.periods = {f"t{index}": part for index, part in enumerate(periods)}
        self.period = period

    @cached_property
    def keyed(self) -> Mapping[str, Part]:
        return {**super().keyed, **self.periods}

    def _over_time(self) -> Chart:
        markers: list[Marker] = []
        rows: list[list[Cell]] = []
        shifts = 0.16 * (np.arange(len(self.rates)) - (len(self.rates) - 1) / 2)
        for place, (key, part) in enumerate(self.periods.items()):
            terms = [self.terms(key, rate) for rate in self.rates]
            rows.append([part.name, *(Term(term) for each in terms for term in each)])
            for rate, shift, (y, low, high) in zip(self.rates, shifts.tolist(), terms, strict=True):
                colour = METRIC_COLOURS[rate.name]
                markers.append(
                    {"x": place + shift, "y": y, "low": low, "high": high, "colour": colour}
                )
        names, targets = (
            [p.name for p in self.periods.values()],
            {r.name: r.target for r in self.rates},
        )
        return Chart(
            f"Each {self.period}, over the whole file",
            checks.over_time(names, self.period, targets),
            [self.period, *(rate.name + end for rate in self.rates for end in ENDS)],
            rows,
            markers,
        )

    def charts(self) -> dict[str, Chart]:
        where = "on " + " and ".join(part.name.lower() for part in self.parts)
        charts = {rate.name: self._intervals(rate, where, False) for rate in self.rates}
        return charts | ({"periods": self._over_time()} if self.periods else {})


def judged(every: Sequence[Check]) -> tuple[Chart, str] | None:
    """The checks that the panel's rates leave out, with markup that gives each its own axis."""

    def is_left_out(check: Check) -> bool:
        is_whole = not (check.segment or check.since) and check.rows != "reviewed"
        is_drawn = is_whole and check.finding.metric in (*RATE_TARGETS, "flagged_rate")
        return check.finding.status != "undefined" and not is_drawn

    if not (shown := list(filter(is_left_out, every))[:MOST_JUDGED]):
        return None
    rows, chart = [], checks.against_lines(shown)
    for check in shown:
        found, (low, high) = check.finding, check.finding.interval
        start, end = map(float, _axis(np.array([low]), np.array([high]), found.reference))
        places = {
            "value": found.value,
            "low": low,
            "high": high,
            "at": found.reference,
            "from": start,
            "to": end,
        }
        asked = (
            f"{amount_text(check, low, high)}; {found.kind} {amount_text(check, found.reference)}"
        )
        rows.append((subject_text(check), amount_text(check, found.value), asked, places))
    return chart, templates().get_template("judged.html").render(rows=rows, charts={"alone": chart})
