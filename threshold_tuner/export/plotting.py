"""A curve's charts as plotly figures, with the scores on their own scale."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import plotly.graph_objects as go

from threshold_tuner.charts import checks, curves
from threshold_tuner.charts.det import det
from threshold_tuner.charts.style import COLOURS, Figure, axis, figure, line, literal, points
from threshold_tuner.metrics import (
    FALSE_POSITIVE_RATE,
    METRICS,
    Curve,
    InputError,
    PlotKind,
    Point,
    calibration,
    equal_error_rate,
    miss_rate,
)
from threshold_tuner.panel import Panel, Subject
from threshold_tuner.text.figures import metric_text, threshold_text

BARS = 50
_AXES = {
    "roc": (FALSE_POSITIVE_RATE, METRICS["recall"]),
    "pr": (METRICS["recall"], METRICS["precision"]),
}


def _by_rates(panel: Panel, kind: str, at: Point | None) -> Figure:
    curve, (x, y), drawn = panel.curve, _AXES[kind], panel.drawn()
    counts = curve.counts(drawn)
    found = curves.roc(counts) if kind == "roc" else curves.precision_recall(counts)
    used = slice(None) if kind == "roc" else curves.precision_steps(counts)[2]
    model = next(trace for trace in found["data"] if trace["name"] == "Model")
    area = (
        ("AUC", curve.roc_auc) if kind == "roc" else ("Average precision", curve.average_precision)
    )
    rates = f"{x.title.lower()} %{{x:.1%}}, {y.title.lower()} %{{y:.1%}}"
    model |= {
        "name": f"{area[0]} {metric_text('roc_auc', area[1])}",
        "customdata": list(map(curve.as_written, drawn[used].tolist())),
        "hoverinfo": None,
        "hovertemplate": f"threshold %{{customdata}}: {rates}<extra></extra>",
    }
    if at:
        name = f"Threshold {threshold_text(curve.as_written(at.threshold))}"
        dot = {"size": 11, "color": COLOURS["fp"]}
        found["data"].append(
            line(x(at.counts), y(at.counts), name, COLOURS["fp"], mode="markers", marker=dot)
        )
    return found


def _metrics(panel: Panel) -> Figure:
    drawn = panel.drawn()
    written = np.array(list(map(panel.curve.as_written, drawn)))
    found = curves.against_threshold(panel.curve.counts(drawn), written, panel.scale)
    for trace in found["data"]:
        trace["hoverinfo"] = "x+y+name" if trace["name"] else "skip"
    found["layout"]["xaxis"] = axis("Threshold")
    return found


def _scores(panel: Panel) -> Figure:
    """Each class as shares of itself, so that a rare one shows."""
    curve, traces = panel.curve, []
    edges = np.histogram_bin_edges([curve.lowest, curve.highest], BARS)
    middles = list(map(curve.as_written, (edges[1:] + edges[:-1]) / 2))
    for name, side, cell in (
        ("negative", curve.negative, "tn"),
        ("positive", curve.positive, "tp"),
    ):
        starts = np.concatenate([[0], side.scores.searchsorted(edges[1:-1]), [len(side)]])
        shares = -np.diff(side.mass(starts)) / (side.mass(0) or 1)
        style = {
            "name": literal(panel.names[name]),
            "marker": {"color": COLOURS[cell]},
            "opacity": 0.65,
        }
        traces.append({"type": "bar", "x": middles, "y": points(shares)} | style)
    x, y = axis(curve.column_names[1] or "Score"), axis("Share of the class", tickformat=".0%")
    return figure(traces, x, y, barmode="overlay", bargap=0)


def plot(
    curve: Curve, kind: PlotKind, threshold: float | None, rates: float | Sequence[float] | None
) -> Any:
    if kind not in get_args(PlotKind):
        raise InputError("unknown plot", kind=kind, known=get_args(PlotKind))
    if kind in ("roc", "pr", "det") and (curve.is_blind or not curve.has_both_classes):
        raise InputError("needs both classes")
    at = None if threshold is None else curve.at(getattr(threshold, "threshold", threshold))
    if kind == "calibration":
        found = checks.reliability(calibration(curve)).figure
    elif kind == "det":
        marks = [
            miss_rate(curve, rate) for rate in np.ravel(() if rates is None else rates).tolist()
        ]
        found = det(curve, equal_error_rate(curve).value, marks, at).figure
    else:
        panel = Panel(Subject(curve))
        found = (
            _by_rates(panel, kind, at)
            if kind in _AXES
            else (_scores if kind == "scores" else _metrics)(panel)
        )
    drawn = go.Figure(found).update_xaxes(fixedrange=False).update_yaxes(fixedrange=False)
    if at and kind in ("scores", "metrics"):
        drawn.add_vline(curve.as_written(at.threshold), line_dash="dash", line_width=1.5)
    white = {"paper_bgcolor": "white", "plot_bgcolor": "white", "template": "plotly_white"}
    return drawn.update_layout(
        **white, margin_autoexpand=True, dragmode="zoom", height=460, width=680
    )
