"""The charts of rates with their intervals: over time, by group and by score."""

from collections.abc import Iterable, Sequence

import numpy as np

from threshold_tuner.metrics import METRICS, Array, Calibration, Counts, Metric, divide, interval

from .style import (
    METRIC_COLOURS,
    SERIES,
    Figure,
    axis,
    band,
    faded,
    figure,
    guide,
    line,
    literal,
    points,
    share_axis,
)


def _whiskers(values: Array, low: Array, high: Array, colour: str) -> Figure:
    return {
        "array": points(high - values),
        "arrayminus": points(values - low),
        "color": colour,
        "thickness": 1.5,
        "width": 0,
    }


def over_time(periods: Sequence[str], counts: Counts, period: str) -> Figure:
    x, traces = np.arange(len(periods)), []
    for name in ("precision", "recall", "flagged_rate"):
        metric, colour = METRICS[name], METRIC_COLOURS[name]
        hover: Figure = {
            "hoverinfo": None,
            "text": list(periods),
            "hovertemplate": "%{text}: %{y:.1%}",
        }
        traces += band(x, *interval(metric, counts), colour)
        traces.append(line(x, metric(counts), metric.title, colour, mode="lines+markers", **hover))
    every = len(periods) // 4 + 1
    ticks: Figure = {
        "tickvals": x[::every].tolist(),
        "ticktext": list(periods[::every]),
        "tickangle": 0,
    }
    return figure(
        traces, axis(f"{period.capitalize()} starting", **ticks), share_axis(""), height=340
    )


def reliability(found: Calibration) -> Figure:
    model = line(
        found.mean_score,
        found.observed,
        "Model, with 95% intervals",
        SERIES[0],
        mode="lines+markers",
        error_y=_whiskers(found.observed, found.low, found.high, SERIES[0]),
        hoverinfo=None,
        text=[f"{rows:,.0f} rows" for rows in found.rows],
        hovertemplate="score %{x:.2f}: %{y:.1%} positive, %{text}<extra></extra>",
    )
    traces = [model, guide([0, 1], [0, 1], "Scores mean what they say")]
    return figure(
        traces, axis("Score", [-0.015, 1.015]), share_axis("Share that are positive"), height=380
    )


def by_group(names: Sequence[str], counts: Counts, metric: Metric, overall: float) -> Figure:
    rows, values = np.arange(len(names)), metric(counts)
    dots = line(
        values,
        rows,
        metric.title,
        SERIES[0],
        mode="markers",
        marker={"size": 10},
        error_x=_whiskers(values, *interval(metric, counts), SERIES[0]),
        showlegend=False,
    )
    labels = [literal(name if len(name) <= 18 else name[:17] + "…") for name in names]
    return figure(
        [dots, guide([overall] * 2, [-0.5, len(names) - 0.5], "All rows")],
        axis(metric.title, tickformat=".1~%"),
        axis("", [len(names) - 0.5, -0.5], tickvals=rows.tolist(), ticktext=labels),
        margin={"l": 10, "r": 14, "t": 30, "b": 42},
        height=110 + 26 * len(names),
    )


def class_matrix(classes: Iterable[str], matrix: Sequence[Sequence[float]]) -> Figure:
    """Shaded by the share of each actual class, so that small classes can be read too."""
    counts, names = np.array(matrix, float), list(map(literal, classes))
    every = len(names) // 25 + 1
    ticks: Figure = {
        "tickvals": list(range(0, len(names), every)),
        "ticktext": names[::every],
        "showgrid": False,
    }
    heatmap = {
        "type": "heatmap",
        "z": np.nan_to_num(divide(counts, counts.sum(axis=1, keepdims=True))).round(4).tolist(),
        "text": counts.round(1).tolist(),
        "texttemplate": "%{text:,}" if len(names) <= 15 else "",
        "hovertemplate": "%{text:,} rows, %{z:.1%} of the class<extra></extra>",
        "colorscale": [[0, faded(SERIES[0], 0.07)], [1, faded(SERIES[0], 0.85)]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }
    y = axis("Actual class", autorange="reversed", **ticks)
    margin = {"l": 10, "r": 10, "t": 10, "b": 10}
    return figure(
        [heatmap],
        axis("Highest-scoring class", **ticks),
        y,
        margin=margin,
        height=min(260 + 22 * len(names), 640),
    )
