"""Every metric, defined once. The search, the intervals and each interface read this table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..messages import InputError
from .counts import Amount, Array, Counts, divide
from .spread import Spread


@dataclass(frozen=True)
class Metric:
    """A ratio of counts.

    `meaning` and `formula` are templates: {tp} and the like stand for counts, {positive} and
    {negative} for class names. The search assumes that a `searchable` metric never rises when a
    false alarm is added to the same catches.
    """

    name: str
    title: str
    meaning: str
    formula: str
    ratio: Callable[[Counts], tuple[Amount, Amount]]
    # For a plain proportion: the cells that count as hits, and those that count against.
    share: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    # For a ratio of rates: the cells whose shares of their class stand above the line, and below.
    odds: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    lowest: float = 0.0
    searchable: bool = True

    def __call__(self, counts: Counts) -> Array:
        """The metric's value, and NaN where it is undefined."""
        return divide(*self._parts(counts))

    def _parts(self, counts: Counts) -> tuple[Amount, Amount]:
        # Products of integer counts would overflow.
        tn, fp, fn, tp = (np.asarray(cell, float) for cell in self.evidence(counts).cells)
        return self.ratio(Counts(tn, fp, fn, tp, risk=counts.risk))

    def is_infinite(self, counts: Counts) -> Array:
        """Where it is undefined only for want of an error to divide by."""
        top, bottom = self._parts(counts)
        return np.asarray((top > 0) & (bottom == 0) & bool(self.odds))

    def evidence(self, counts: Counts) -> Counts:
        """The flagged rate needs no labels. Any other is unknown if one of its cells is."""
        if (census := counts.census) is None:
            return counts
        if self.name == "flagged_rate":
            draw = census.squares / census.total
            return Counts(census.total - census.flagged, census.flagged, 0, 0, Spread((draw,) * 4))
        tn, fp, fn, tp = (
            np.where(np.isnan(known), known, cell)
            for cell, known in zip(counts.cells, counts.known, strict=True)
        )
        return replace(counts, tn=tn, fp=fp, fn=fn, tp=tp, census=None)


def _proportion(
    name: str, title: str, meaning: str, hits: str, others: str, searchable: bool = True
) -> Metric:
    top, rest = tuple(hits.split()), tuple(others.split())

    def ratio(counts: Counts) -> tuple[Amount, Amount]:
        hit = sum(getattr(counts, cell) for cell in top)
        return hit, hit + sum(getattr(counts, cell) for cell in rest)

    def written(cells: tuple[str, ...]) -> str:
        text = " + ".join(f"{{{cell}}}" for cell in cells)
        return f"({text})" if len(cells) > 1 else text

    formula = f"{written(top)} / {written(top + rest)}"
    return Metric(name, title, meaning, formula, ratio, (top, rest), searchable=searchable)


def _ratio_of_rates(name: str, title: str, meaning: str, above: str, below: str) -> Metric:
    sides = tuple(above.split()), tuple(below.split())

    def ratio(counts: Counts) -> tuple[Amount, Amount]:
        top, bottom = (math.prod(map(counts.share_of_class, side)) for side in sides)
        return top, bottom

    def written(cell: str) -> str:
        return f"({{{cell}}} / ({'{tp} + {fn}' if cell in ('tp', 'fn') else '{fp} + {tn}'}))"

    formula = " / ".join([" × ".join(map(written, sides[0])), *map(written, sides[1])])
    return Metric(name, title, meaning, formula, ratio, odds=sides, searchable=False)


def fbeta(beta: float) -> Metric:
    """F-beta, for which recall matters `beta` times as much as precision."""
    if not 0 < beta < 1e6:
        raise InputError("bad beta", value=beta)
    square = beta * beta
    return Metric(
        "fbeta",
        f"F{beta:g}",
        f"Precision and recall in one number, with recall {beta:g} times as important.",
        f"{1 + square:g} × {{tp}} / ({1 + square:g} × {{tp}} + {square:g} × {{fn}} + {{fp}})",
        lambda c: ((1 + square) * c.tp, (1 + square) * c.tp + square * c.fn + c.fp),
    )


def _agreement(c: Counts) -> Amount:
    return c.tp * c.tn - c.fp * c.fn


def _net_benefit(c: Counts) -> tuple[Amount, Amount]:
    risk = np.where((c.risk >= 0) & (c.risk <= 1), c.risk, np.nan)
    return c.tp * (1 - risk) - c.fp * risk, c.total * (1 - risk)


_ALL = (
    _proportion(
        "accuracy", "Accuracy", "The share of all rows that get the right answer.", "tp tn", "fp fn"
    ),
    _proportion(
        "precision", "Precision", "Of the flagged rows, the share that are {positive}.", "tp", "fp"
    ),
    _proportion(
        "recall",
        "Recall",
        "Of all {positive} rows, the share that are caught. Also called sensitivity.",
        "tp",
        "fn",
    ),
    Metric(
        "f1",
        "F1",
        "Precision and recall in one number: high only when both are high.",
        "2 × {tp} / (2 × {tp} + {fp} + {fn})",
        lambda c: (2 * c.tp, 2 * c.tp + c.fp + c.fn),
    ),
    _proportion(
        "specificity", "Specificity", "Of all {negative} rows, the share left alone.", "tn", "fp"
    ),
    _proportion(
        "npv", "NPV", "Of the rows not flagged, the share that are {negative}.", "tn", "fn"
    ),
    Metric(
        "balanced_accuracy",
        "Balanced accuracy",
        "The average of recall and specificity, so a rare class counts as much as a common one.",
        "({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
        lambda c: (c.tp * c.negatives + c.tn * c.positives, 2 * c.positives * c.negatives),
    ),
    Metric(
        "mcc",
        "MCC",
        "The correlation between flags and labels: 1 is perfect, 0 is guessing.",
        "({tp} × {tn} − {fp} × {fn}) / √(({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        lambda c: (_agreement(c), np.sqrt(c.flagged * c.positives * c.negatives * (c.tn + c.fn))),
        lowest=-1.0,
    ),
    Metric(
        "kappa",
        "Kappa",
        "Agreement with the labels beyond what chance would give: 1 is perfect, 0 is guessing.",
        "2({tp} × {tn} − {fp} × {fn}) / (({tp} + {fp})({fp} + {tn}) + ({tp} + {fn})({fn} + {tn}))",
        lambda c: (2 * _agreement(c), c.flagged * c.negatives + c.positives * (c.tn + c.fn)),
        lowest=-1.0,
    ),
    Metric(
        "youden",
        "Youden's J",
        "Recall minus the false-alarm rate: 1 is perfect, 0 is guessing.",
        "{tp} / ({tp} + {fn}) − {fp} / ({fp} + {tn})",
        lambda c: (_agreement(c), c.positives * c.negatives),
        lowest=-1.0,
    ),
    _proportion(
        "flagged_rate",
        "Flagged rate",
        "The share of all rows that are flagged.",
        "tp fp",
        "tn fn",
        searchable=False,
    ),
    Metric(
        "net_benefit",
        "Net benefit",
        "Catches per row, less false alarms weighed by the odds of the threshold t.",
        "({tp} − {fp} × t / (1 − t)) / ({tp} + {fp} + {tn} + {fn})",
        _net_benefit,
        lowest=-np.inf,
        searchable=False,
    ),
    _ratio_of_rates(
        "lr_positive", "LR+", "By how much a flag multiplies the odds of {positive}.", "tp", "fp"
    ),
    _ratio_of_rates(
        "lr_negative", "LR−", "By how much a pass multiplies the odds of {positive}.", "fn", "tn"
    ),
    _ratio_of_rates(
        "diagnostic_odds_ratio",
        "Diagnostic odds ratio",
        "How many times higher the odds of {positive} are among flagged rows than passed ones.",
        "tp tn",
        "fp fn",
    ),
)

METRICS = {metric.name: metric for metric in _ALL}
EVERYDAY = {name: metric for name, metric in METRICS.items() if not metric.odds}
OTHER_NAMES = {"sensitivity": "recall", "ppv": "precision"}
EQUAL_ERROR = "equal_error"  # the goal at which misses and false alarms are as likely as each other
PASSING_RATES = ("recall", "npv")  # which misses lower. In a band, they go by its lower cut.
SEARCHABLE = (*(name for name, metric in METRICS.items() if metric.searchable), "fbeta")
FALSE_POSITIVE_RATE = _proportion(
    "false_positive_rate",
    "False-positive rate",
    "Of all {negative} rows, the share that are flagged.",
    "fp",
    "tn",
    searchable=False,
)


def metric_named(name: str, beta: float = 1.0) -> Metric:
    """The metric that a goal names."""
    if name == EQUAL_ERROR:  # whose result is judged by the mean of its two rates
        return METRICS["balanced_accuracy"]
    if name not in SEARCHABLE:
        raise InputError("unknown metric", name=name, known=SEARCHABLE)
    return fbeta(beta) if name == "fbeta" else METRICS[name]


def majority_accuracy(counts: Counts) -> float:
    """The accuracy of always answering the commoner class."""
    return float(divide(max(counts.positives, counts.negatives), counts.total))
