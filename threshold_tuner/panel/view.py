"""One panel's markup, table of stops and charts."""

import json
import re
import secrets
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from threshold_tuner.charts import curves, value
from threshold_tuner.charts.scale import Scale
from threshold_tuner.charts.style import COLOURS, Figure
from threshold_tuner.metrics import (
    METRICS,
    Array,
    Goal,
    Region,
    best_threshold,
    majority_accuracy,
)
from threshold_tuner.text import figures, sentences

from .stops import choose_stops, columns_at, neighbours, packed
from .subject import Subject

Kind = Literal["tune", "costs", "band", "abstain"]
_FOLDER = Path(__file__).parent
POINTS_DRAWN = 600


@cache
def asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"figures": figures, "sentences": sentences, "METRICS": METRICS}
    return environment


def _chart(figure: Figure, *markers: tuple[str, str | None]) -> dict[str, Any]:
    """A marker is the columns that place it; with no second column it is a vertical line."""
    return {"figure": figure, "markers": markers}


class Panel:
    def __init__(
        self,
        subject: Subject,
        kind: Kind = "tune",
        names: tuple[object, object] | None = None,
    ) -> None:
        curve, ledger = subject.curve, subject.ledger
        self.subject, self.curve, self.kind, self.ledger = subject, curve, kind, ledger
        self.names = sentences.nouns(*(names or (curve.neg_label, curve.pos_label)))
        self.scale = Scale(curve)
        self.id = secrets.token_hex(8)
        self.best: float | None = None
        if curve.has_both_classes and not curve.is_blind and kind in ("tune", "costs"):
            self.best = best_threshold(curve, Goal(), None if kind == "tune" else ledger).threshold
        self.stops = np.union1d(
            choose_stops(curve, self.scale), [] if self.best is None else [self.best]
        )

    def _drawn(self) -> Array:
        """Descending thresholds for the charts. The top of a curve is jagged, so it is all kept."""
        stops = self.stops[::-1]
        changes = np.flatnonzero(np.diff(self.curve.counts(stops).flagged, prepend=-1, append=-1))
        kept = np.union1d(changes[:-1], changes[1:] - 1)
        if len(kept) > POINTS_DRAWN:
            kept = np.union1d(
                kept[:150], kept[np.linspace(0, len(kept) - 1, POINTS_DRAWN - 150).astype(int)]
            )
        return np.union1d(stops[kept], [] if self.best is None else [self.best])[::-1]

    def charts(self) -> dict[str, dict[str, Any]]:
        drawn, scale = self._drawn(), self.scale
        counts, positions = self.subject.counts(drawn), scale.position(drawn)
        line = ("position", None)
        if self.kind == "abstain":
            return {
                "main": _chart(curves.accuracy_by_coverage(counts), ("flagged_rate", "precision"))
            }
        scores = curves.distribution(self.curve, scale, self.names)
        if self.kind == "band":
            return {"main": _chart(scores, line, ("lower.position", None))}
        if self.curve.is_blind:
            known = ["precision"] * bool(self.curve.rows) + ["flagged_rate"]
            rates = curves.against_threshold(counts, positions, scale, known)
            return {"main": _chart(rates, line), "scores": _chart(scores, line)}
        if self.kind == "tune" or not self.ledger:
            return {
                "main": _chart(curves.precision_recall(counts), ("recall", "precision")),
                "scores": _chart(scores, line),
                "metrics": _chart(curves.against_threshold(counts, positions, scale), line),
                "roc": _chart(curves.roc(counts), ("false_positive_rate", "recall")),
            }
        cost = self.subject.money(drawn).total
        cheapest = float(positions[cost.argmin()]), float(cost.min())
        charts = {
            "main": _chart(
                value.cost_curve(
                    positions, cost, cheapest, self.subject.extremes, scale, self.unit
                ),
                line,
                ("position", "cost"),
            ),
            "gain": _chart(value.gain(counts), ("flagged_rate", "recall")),
            "lift": _chart(value.lift_curve(counts), ("flagged_rate", "lift")),
        }
        if self.curve.is_probability and not self.subject.rest:
            charts["benefit"] = _chart(
                value.decision_curve(counts, positions, scale), line, ("position", "net_benefit")
            )
        return charts

    @property
    def unit(self) -> str:
        return " a day" if self.curve.volume else ""

    def _markup(self, columns: Iterable[str]) -> str:
        counts = self.subject.counts(np.inf)
        return (
            templates()
            .get_template(
                "blind.html" if self.curve.is_blind and self.kind == "tune" else f"{self.kind}.html"
            )
            .render(
                panel=self,
                counts=counts,
                columns=set(columns),
                colours=COLOURS,
                majority_accuracy=majority_accuracy(counts),
                commoner=self.names[
                    "positive" if counts.positives > counts.negatives else "negative"
                ],
            )
        )

    @cached_property
    def _table(self) -> tuple[str, list[str]]:
        columns = columns_at(self.subject, self.scale, self.stops)
        markup, charts = self._markup(columns), self.charts()
        words = set(
            re.findall(r"\w+", markup + str([chart["markers"] for chart in charts.values()]))
        )
        used = [
            name for name in columns if name in words | {"threshold", "position", "below", "above"}
        ]
        table = {
            "markup": markup,
            "charts": charts,
            "stops": packed({name: columns[name] for name in used}),
            "best": self.best,
            "isFloat32": bool(self.curve.scores.dtype == np.float32),
        }
        return json.dumps(table, allow_nan=False, separators=(",", ":")), used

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

    def state(
        self, thresholds: Mapping[str, float | None], region: Region | None = None
    ) -> dict[str, Any]:
        """The small part: where `threshold`, `lower`, `pinned` and `goal` are, with their stops."""
        given = {name: t for name, t in thresholds.items() if t is not None}
        near = [
            t
            for name in ("threshold", "lower")
            if name in given
            for t in neighbours(self.curve, given[name])
        ]
        columns = columns_at(self.subject, self.scale, np.unique([*given.values(), *near]))
        return {
            "id": self.id,
            **given,
            "stops": packed({name: columns[name] for name in self._table[1]}),
            "spans": self._spans(region) if region else [],
        }
