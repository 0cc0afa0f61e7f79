"""One panel's markup, table of stops and charts."""

import json
import re
import secrets
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from threshold_tuner.charts import picture
from threshold_tuner.charts.chart import Chart
from threshold_tuner.charts.scale import Scale
from threshold_tuner.charts.style import COLOURS
from threshold_tuner.metrics import (
    EVERYDAY,
    Array,
    Curve,
    Goal,
    Region,
    best_threshold,
    majority_accuracy,
)
from threshold_tuner.model import TODAY, Named
from threshold_tuner.text import changes, figures
from threshold_tuner.text.captions import captions
from threshold_tuner.text.filling import Sentence
from threshold_tuner.text.languages import ENGLISH, Language

from . import plots
from .stops import choose_stops, columns_at, neighbours, packed
from .subject import Subject

_FOLDER = Path(__file__).parent
POINTS_DRAWN = 600
LONGEST_NAME = 64  # of a class, in a sentence
STYLES = ("panel.css", "track.css", "rates.css", "present.css")


@cache
def asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _as_json(value: object) -> str:
    return json.dumps(value, default=asdict, allow_nan=False, separators=(",", ":"))


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "figures": figures,
        "changes": changes,
        "METRICS": EVERYDAY,
    }
    environment.filters |= {
        "json": _as_json,
        "cells": lambda text: " ".join(dict.fromkeys(re.findall(r"{(\w\w)}", text))),
    }
    return environment


class Panel:
    """Tune's. Each other kind has its own template, and may add columns and charts."""

    kind = "tune"
    moves_the_band = False  # whether a band's lower threshold has a handle

    def __init__(
        self,
        subject: Subject,
        names: tuple[object, object] | None = None,
        words: Language = ENGLISH,
    ) -> None:
        self.subject, self.curve = subject, subject.curve
        self.words = words.about(self.curve.is_flipped, subject.is_grey_zone)
        negative, positive = names or (self.curve.neg_label, self.curve.pos_label)
        self.full_names = {
            "negative": changes.class_name(negative, False, words),
            "positive": changes.class_name(positive, True, words),
        }
        short = {
            side: textwrap.shorten(name, LONGEST_NAME, placeholder="…")
            for side, name in self.full_names.items()
        }
        is_clear = len({*short.values(), "…"}) == 3
        self.names = short if is_clear else self.full_names
        self.scale = Scale(self.curve)
        self.id = secrets.token_hex(8)

    @property
    def has_two_handles(self) -> bool:
        return self.moves_the_band and self.subject.is_band

    @cached_property
    def best(self) -> float | None:
        """Where the button for the best goes."""
        if self.curve.has_both_classes and not self.curve.is_blind:
            return best_threshold(self.curve, Goal()).threshold
        return None

    def landmarks(self) -> list[float | None]:
        """Thresholds that have to be among the stops."""
        return [self.best]

    def other_curves(self) -> list[Curve]:
        """Of any other rows that follow the same threshold."""
        return []

    @cached_property
    def stops(self) -> Array:
        landmarks = [each for each in self.landmarks() if each is not None]
        return np.union1d(choose_stops(self.curve, self.scale), landmarks)

    def drawn(self) -> Array:
        """Descending thresholds for the charts. The top of a curve is jagged, so it is all kept."""
        stops = self.stops[::-1]
        steps = np.flatnonzero(np.diff(self.curve.counts(stops).flagged, prepend=-1, append=-1))
        kept = np.union1d(steps[:-1], steps[1:] - 1)
        if len(kept) > POINTS_DRAWN:
            kept = np.union1d(
                kept[:150], kept[np.linspace(0, len(kept) - 1, POINTS_DRAWN - 150).astype(int)]
            )
        return np.union1d(stops[kept], [t for t in self.landmarks() if t is not None])[::-1]

    def charts(self) -> dict[str, Chart]:
        return plots.for_tuning(self.subject, self.scale, self.drawn())

    def columns(self, thresholds: Array) -> dict[str, Array]:
        """At ascending thresholds. Two stops are twins if no row at all lies between them."""
        columns = columns_at(self.subject, self.scale, thresholds)
        gaps = [curve.gaps(thresholds) for curve in (self.curve, *self.other_curves())]
        columns["twins_from"] = np.max([below for below, _ in gaps], axis=0)
        columns["twins_to"] = np.min([above for _, above in gaps], axis=0)
        return columns

    @property
    def saved(self) -> str | None:
        """The terms for the saving against today."""
        if not (self.subject.today and self.subject.today.ledger):
            return None
        return "today.cost -lower.lower_part -upper_part" if self.subject.is_band else changes.SAVED

    @property
    def lead(self) -> Sentence:
        subject, today = self.subject, self.subject.today
        shape = changes.Shape(
            subject.is_band, bool(self.curve.volume), today.weeks if today else None
        )
        counts, current = subject.counts(np.inf), today.threshold if today else None
        return changes.lead(self.words, counts, self.names["positive"], shape, current, self.saved)

    def _today(self) -> dict[str, Array]:
        """A stop of its own, as with groups no place on the slider is today's rule."""
        if not (today := self.subject.today):
            return {}
        alone = replace(today, moving=today.whole)
        whole = Subject(today.whole, today.ledger, is_band=self.subject.is_band, today=alone)
        return columns_at(whole, self.scale, np.array([today.threshold]))

    @cached_property
    def _table(self) -> tuple[str, list[str]]:
        columns, counts, said = (
            self.columns(self.stops),
            self.subject.counts(np.inf),
            captions(self.words),
        )
        halves, names = picture.halves(self.curve, self.scale), said | self.full_names
        named = {names[side]: half for side, half in halves.items()}
        charts = self.charts() | {
            "picture": picture.picture(named, self.scale, self.subject.is_band)
        }
        is_blind = self.curve.is_blind and self.kind == "tune"
        markup = (
            templates()
            .get_template("blind.html" if is_blind else f"{self.kind}.html")
            .render(
                panel=self,
                counts=counts,
                columns=set(columns),
                charts=charts,
                halves=halves,
                is_compressed=any(half.is_compressed for half in halves.values()),
                said=names,
                colours=COLOURS,
                majority_accuracy=majority_accuracy(counts),
                commoner=self.names[
                    "positive" if counts.positives > counts.negatives else "negative"
                ],
            )
        )
        drawn = {name: chart.to_json() for name, chart in charts.items()}
        terms = str([(chart["markers"], chart["rows"]) for chart in drawn.values()])
        wanted = {
            *re.findall(r"\w+", markup + terms),
            "threshold",
            "position",
            "above",
            "twins_from",
            "twins_to",
        }
        used = [name for name in columns if name in wanted]
        table = {
            "markup": markup,
            "charts": drawn,
            "stops": packed({name: columns[name] for name in used}),
            "today": packed({name: v for name, v in self._today().items() if name in wanted}),
            "best": self.best,
            "isFloat32": bool(self.curve.scores.dtype == np.float32),
            "sign": -1 if self.curve.is_flipped else 1,
            "language": [self.words.code, self.words.marks],
        }
        return _as_json(table), used

    @property
    def table(self) -> str:
        """The large part, which never changes, as JSON."""
        return self._table[0]

    def _spans(self, region: Region) -> list[list[float]]:
        """The stretches of the track on which the goal's targets are met."""
        ends = np.append(region.switches, -np.inf)[
            : len(region.switches) + len(region.switches) % 2
        ]
        spans = self.scale.position(ends).reshape(-1, 2)[:, ::-1]
        return list(np.unique(spans.round(3), axis=0).tolist())

    def _columns_at(self, thresholds: Sequence[float]) -> dict[str, Any]:
        columns = self.columns(np.unique(thresholds))
        return packed({name: columns[name] for name in self._table[1]})

    def state(
        self,
        thresholds: Mapping[str, float | None],
        region: Region | None = None,
        marks: Sequence[Named] = (),
    ) -> dict[str, Any]:
        """The small part: where `threshold`, `lower`, `goal` and marks are, with their stops."""
        given = {name: t for name, t in thresholds.items() if t is not None}
        handles = [given[name] for name in ("threshold", "lower") if name in given]
        near = [each for handle in handles for each in neighbours(self.curve, handle)]
        marked = [t for mark in marks for t in (mark.thresholds.flag, mark.thresholds.lowest)]
        return {
            "id": self.id,
            **given,
            "stops": self._columns_at([*given.values(), *near, *marked]),
            "spans": self._spans(region) if region else [],
            "marks": [
                {"name": mark.name, "title": self.title_of(mark), **asdict(mark.thresholds)}
                for mark in marks
            ],
        }

    def title_of(self, mark: Named) -> str:
        return captions(self.words)["today"] if mark.name == TODAY else mark.name


class CostsPanel(Panel):
    kind = "costs"

    def __init__(
        self, subject: Subject, names: tuple[object, object], cheapest: float | None
    ) -> None:
        super().__init__(subject, names)
        self.best = cheapest

    def charts(self) -> dict[str, Chart]:
        return plots.for_costs(self.subject, self.scale, self.drawn(), self.best)


class PlainPanel(Panel):
    """One with no curve of its own, and no button for the best."""

    moves_the_band = True
    best = None

    def charts(self) -> dict[str, Chart]:
        return {}


class BandPanel(PlainPanel):
    kind = "band"


class AbstainPanel(PlainPanel):
    kind = "abstain"

    def charts(self) -> dict[str, Chart]:
        return plots.for_abstaining(self.subject, self.drawn())
