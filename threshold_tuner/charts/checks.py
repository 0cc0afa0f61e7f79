"""The charts of rates with their intervals: over time, by group and by score."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile

import numpy as np

from threshold_tuner.jobs.results import Backtest
from threshold_tuner.metrics import METRICS, Array, Calibration, Counts, Metric, divide, interval
from threshold_tuner.model import ALL, Check, Evaluation
from threshold_tuner.text.figures import is_percentage
from threshold_tuner.text.verdicts import subject_text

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


def _period_axis(periods: Sequence[str], period: str) -> Figure:
    every = len(periods) // 7 + 1
    ticks: Figure = {
        "tickvals": list(range(0, len(periods), every)),
        "ticktext": list(periods[::every]),
    }
    return axis(f"{period.capitalize()} starting", tickangle=0, **ticks)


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
    return figure(traces, _period_axis(periods, period), share_axis(""), height=340)


def _backtest_line(
    evaluations: Sequence[Evaluation | None], like: Check, title: str, colour: str, shift: float
) -> Figure:
    def figures(evaluation: Evaluation | None) -> list[float]:
        for check in evaluation.checks if evaluation else ():
            is_alike = replace(check, finding=like.finding, out_of=like.out_of) == like
            found = check.finding
            if is_alike and found.metric == like.finding.metric and found.status != "undefined":
                return [found.value, *found.interval]
        return [np.nan] * 3

    values, low, high = np.array(list(map(figures, evaluations))).T * (like.out_of or 1)
    whiskers, x = _whiskers(values, low, high, colour), np.arange(len(values)) + shift
    return line(x, values, title, colour, mode="lines+markers", error_y=whiskers)


def backtest(found: Backtest) -> Figure | None:
    """The whole rule's first check in each period: tuned again each time, and left alone."""
    rounds = list(dropwhile(lambda each: not each.next, found.rounds))
    checked = rounds[0].next.checks if rounds and rounds[0].next else ()
    if not (like := next((check for check in checked if check.segment == ALL), None)):
        return None
    again = f"Tuned again each {found.period}"
    traces = [
        _backtest_line([each.next for each in rounds], like, again, SERIES[0], -0.05),
        _backtest_line(rounds[0].later, like, "The first rule, left alone", SERIES[1], 0.05),
    ]
    if like.finding.kind != "was":
        bound = like.finding.reference * (like.out_of or 1)
        traces.append(guide([-0.5, len(rounds) - 0.5], [bound] * 2, "What was asked"))
    x = _period_axis([each.period for each in rounds], found.period)
    is_share = not like.out_of and is_percentage(like.finding.metric)
    y = axis(subject_text(like), tickformat=".1~%" if is_share else "")
    return figure(traces, x, y, height=320)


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
