"""Present mode: the picture, the matrix and one sentence, with a tour."""

from functools import cached_property

import numpy as np

from threshold_tuner.charts.chart import Chart
from threshold_tuner.metrics import METRICS, Array, Curve, default_threshold, quantiles
from threshold_tuner.text import changes, tour
from threshold_tuner.text.languages import LANGUAGES, Language

from .stops import rate_columns
from .subject import Subject
from .view import Panel

HIGH_AND_LOW = np.array([0.75, 0.05])  # the shares of the positives that two steps miss


class PresentPanel(Panel):
    kind = "present"
    moves_the_band = True
    languages = LANGUAGES

    def __init__(
        self,
        subject: Subject,
        names: tuple[str, str],
        words: Language,
        test: Curve | None,
        goal: str,
        scope: str,
    ) -> None:
        super().__init__(subject, names, words)
        self._test, self._goal, self.scope = test, goal, scope

    @cached_property
    def places(self) -> dict[str, float]:
        """Where the tour takes the handle. It needs both classes, at every score."""
        if self.best is None:
            return {}
        cuts = [np.inf, -np.inf, *quantiles(self.curve.positive, HIGH_AND_LOW)]
        places = dict(
            zip(("nothing", "everything", "high", "low"), self.curve.shorten(cuts), strict=True)
        )
        if self.subject.rest:  # one group's extremes would say nothing of all the rows
            return {name: places[name] for name in ("high", "low")}
        today = self.subject.today
        start = today.threshold if today else default_threshold(self.curve)[0]
        return places | {"best": self.best, "start": self.curve.on_grid(start)}

    @property
    def steps(self) -> list[tour.Step]:
        words, counts, is_band = self.words, self.subject.counts(np.inf), self.subject.is_band
        steps = [tour.Step("home", "", self.lead)]
        if self.places:
            steps += tour.lessons(words, counts, self.names, bool(self._test), is_band)
        today = None
        if self.subject.today:
            shape = changes.Shape(is_daily=bool(self.curve.volume))
            today = changes.outcome(words, counts, self.names["positive"], shape)
        return [*steps, *tour.closing(words, today, self._goal, self.lead, is_band)]

    def landmarks(self) -> list[float | None]:
        return list(self.places.values())

    def other_curves(self) -> list[Curve]:
        return [self._test] if self._test else []

    def charts(self) -> dict[str, Chart]:
        return {}

    def columns(self, thresholds: Array) -> dict[str, Array]:
        columns = super().columns(thresholds)
        for counts in (curve.counts(thresholds) for curve in self.other_curves()):
            for name in ("precision", "recall"):
                columns |= rate_columns(f"test_{name}", METRICS[name], counts)
        return columns
