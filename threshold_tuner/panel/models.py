"""The panel of Compare's models: the slider moves one, and the others keep up with it."""

from collections.abc import Mapping

import numpy as np

from threshold_tuner.charts import curves
from threshold_tuner.charts.chart import Cell, Chart, Marker
from threshold_tuner.charts.style import SERIES
from threshold_tuner.metrics import (
    CELLS,
    FALSE_POSITIVE_RATE,
    METRICS,
    Array,
    Curve,
    Matching,
    spread_cuts,
)

from .stops import rate_columns
from .subject import Subject
from .view import POINTS_DRAWN, PlainPanel

_RATES = (METRICS["recall"], METRICS["precision"], FALSE_POSITIVE_RATE)


class ModelsPanel(PlainPanel):
    """The slider's model has the usual columns, and the others' begin with `m1_` and so on."""

    kind = "models"

    def __init__(
        self,
        subject: Subject,
        names: tuple[str, str],
        models: Mapping[str, Curve],
        moved: str,
        kept: str,
        is_shared: bool,
    ) -> None:
        super().__init__(subject, names)
        self.models, self.kept = models, kept
        self.is_shared = is_shared  # the slider moves the rule of every page
        self.prefixes = {moved: ""} | {n: f"m{i}_" for i, n in enumerate(models) if n != moved}
        self.colours = {name: SERIES[index % len(SERIES)] for index, name in enumerate(models)}
        self._others = {self.prefixes[n]: Matching(c) for n, c in models.items() if n != moved}

    def columns(self, thresholds: Array) -> dict[str, Array]:
        columns, ours = super().columns(thresholds), self.curve.counts(thresholds)
        for prefix, other in self._others.items():
            cuts = other.cuts(self.kept, ours)
            matched = np.array(other.curve.shorten(np.where(np.isnan(cuts), np.inf, cuts)))
            counts = other.curve.counts(matched)
            found = dict(zip(CELLS, counts.matrix, strict=True))
            found |= {"threshold": matched, "flagged": counts.flagged}
            for metric in _RATES:
                found |= rate_columns(metric.name, metric, counts)
            columns |= {prefix + n: np.where(np.isnan(cuts), np.nan, v) for n, v in found.items()}
        return columns

    def charts(self) -> dict[str, Chart]:
        cuts = {name: spread_cuts(c, POINTS_DRAWN).scores for name, c in self.models.items()}
        counts = {name: curve.counts(cuts[name]) for name, curve in self.models.items()}
        header = ["model", "threshold", *(metric.name for metric in _RATES)]
        rows: list[list[Cell]] = [
            [name, self.curve.as_written(row[0]), *row[1:]]
            for name, each in counts.items()
            for row in zip(cuts[name], *(metric(each) for metric in _RATES), strict=True)
            if np.isfinite(row[0])
        ]

        def dots(x: str, y: str) -> list[Marker]:
            return [
                {"x": p + x, "y": p + y, "colour": self.colours[n]}
                for n, p in self.prefixes.items()
            ]

        by_precision, by_rate = curves.overlaid(counts)
        return {
            "main": Chart(
                "Precision and recall", by_precision, header, rows, dots("recall", "precision")
            ),
            "roc": Chart("ROC", by_rate, header, rows, dots("false_positive_rate", "recall")),
        }
