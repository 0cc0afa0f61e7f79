"""The charts of rates with their intervals: over time, by group and by score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import dropwhile

import numpy as np

from threshold_tuner.jobs.results import Backtest
from threshold_tuner.metrics import METRICS, Array, Calibration, divide
from threshold_tuner.model import ALL, Check, Evaluation
from threshold_tuner.text.figures import is_percentage
from threshold_tuner.text.phrases import counted
from threshold_tuner.text.verdicts import subject_text

from .chart import Chart
from .style import (
    GUIDE,
    METRIC_COLOURS,
    ROOMY,
    SERIES,
    Figure,
    axis,
    faded,
    figure,
    guide,
    legend_key,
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
    every = len(periods) // 5 + 1
    ticks: Figure = {
        "tickvals": list(range(0, len(periods), every)),
        "ticktext": list(periods[::every]),
    }
    return axis(f"{period.capitalize()} starting", tickangle=0, **ticks)


def over_time(periods: Sequence[str], period: str, targets: Mapping[str, float | None]) -> Figure:
    """The frame for each rate's dots, which the panel moves."""
    traces, ends = [], [-0.6, len(periods) - 0.4]
    for name, target in targets.items():
        colour = METRIC_COLOURS[name]
        traces.append(legend_key(METRICS[name].title, colour, size=8))
        if target is not None:
            style = {"color": colour, "width": 1.3, "dash": "dash"}
            traces.append(line(ends, [target] * 2, "Target", colour, line=style, showlegend=False))
    return figure(traces, _period_axis(periods, period) | {"range": ends}, share_axis(""))


def intervals(
    title: str, names: Sequence[str], is_sorted: bool, target: float | None = None
) -> Figure:
    """The frame for a dot and its interval in each named row."""
    order: Figure = {"categoryorder": "total ascending" if is_sorted else "trace"}
    order["range"] = [-0.6, len(names) - 0.4][:: 1 if is_sorted else -1]
    rule = {"type": "line", "x0": target, "x1": target, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        [],
        axis(title, tickformat=".2~%"),
        axis("", type="category", automargin=True, **order),
        shapes=[rule | {"line": {"dash": "dash", "width": 1.5}}] * (target is not None),
        margin=ROOMY,
        height=160 + 28 * len(names),
    )


def against_lines(shown: Sequence[Check]) -> Chart:
    names = list(map(subject_text, shown))
    table = np.array([[f.value, *f.interval, f.reference] for f in (c.finding for c in shown)])
    (values, low, high, lines), rows = table.T, {"y": list(map(literal, names)), "mode": "markers"}
    tick: Figure = {"marker": {"symbol": "line-ns-open", "size": 18, "color": GUIDE}}
    traces = [
        line(values, [], "Test rows", SERIES[0], error_x=_whiskers(values, low, high, SERIES[0]))
        | rows,
        line(lines, [], "Judged against", GUIDE) | rows | tick,
    ]
    return Chart(
        "The verdict also weighs, on the test rows",
        intervals("", names, False) | {"data": traces},
        ["check", "value", "low", "high", "against"],
        [[name, *row] for name, row in zip(names, table.tolist(), strict=True)],
    )


def _backtest_values(evaluations: Sequence[Evaluation | None], like: Check) -> Array:
    """A row of values, and one for each end of their intervals."""

    def figures(evaluation: Evaluation | None) -> list[float]:
        for check in evaluation.checks if evaluation else ():
            is_alike = replace(check, finding=like.finding, out_of=like.out_of) == like
            found = check.finding
            if is_alike and found.metric == like.finding.metric and found.status != "undefined":
                return [found.value, *found.interval]
        return [np.nan] * 3

    return np.asarray(np.array(list(map(figures, evaluations))).T * (like.out_of or 1))


def backtest(found: Backtest) -> Chart | None:
    """The whole rule's first check in each period: tuned again each time, and left alone."""
    rounds = list(dropwhile(lambda each: not each.next, found.rounds))
    checked = rounds[0].next.checks if rounds and rounds[0].next else ()
    if not (like := next((check for check in checked if check.segment == ALL), None)):
        return None
    series = {
        f"Tuned again each {found.period}": _backtest_values([each.next for each in rounds], like),
        "The first rule, left alone": _backtest_values(rounds[0].later, like),
    }
    periods, traces = [each.period for each in rounds], []
    for (title, (values, low, high)), colour, shift in zip(
        series.items(), SERIES, (-0.05, 0.05), strict=False
    ):
        whiskers, places = _whiskers(values, low, high, colour), np.arange(len(values)) + shift
        traces.append(line(places, values, title, colour, mode="lines+markers", error_y=whiskers))
    if like.finding.kind != "was":
        bound = like.finding.reference * (like.out_of or 1)
        traces.append(guide([-0.5, len(rounds) - 0.5], [bound] * 2, "What was asked"))
    x = _period_axis(periods, found.period)
    is_share = not like.out_of and is_percentage(like.finding.metric)
    y = axis(subject_text(like), tickformat=".1~%" if is_share else "")
    return Chart(
        f"{subject_text(like)} in each next {found.period}",
        figure(traces, x, y, margin=ROOMY, height=320),
        ["rule", "period", "value", "low", "high"],
        [
            [title, *row]
            for title, values in series.items()
            for row in zip(periods, *values, strict=False)
        ],
    )


def reliability(found: Calibration) -> Chart:
    model = line(
        found.mean_score,
        found.observed,
        "Model, with 95% intervals",
        SERIES[0],
        mode="lines+markers",
        error_y=_whiskers(found.observed, found.low, found.high, SERIES[0]),
        hoverinfo=None,
        text=[counted(round(rows), "row") for rows in found.rows],
        hovertemplate="score %{x:.2f}: %{y:.1%} positive, %{text}<extra></extra>",
    )
    traces = [model, guide([0, 1], [0, 1], "Scores mean what they say")]
    x, y = axis("Score", [-0.015, 1.015]), share_axis("Share that are positive")
    return Chart(
        "Scores against what happened",
        figure(traces, x, y, height=380),
        ["mean_score", "rows", "share_positive", "low", "high"],
        list(zip(found.mean_score, found.rows, found.observed, found.low, found.high, strict=True)),
    )


def class_matrix(classes: Sequence[str], matrix: Sequence[Sequence[float]]) -> Chart:
    """Shaded by the share of each actual class, so that small classes can be read too."""
    counts, names = np.array(matrix, float), list(map(literal, classes))
    every = len(names) // 25 + 1
    ticks: Figure = {
        "tickvals": list(range(0, len(names), every)),
        "ticktext": names[::every],
        "showgrid": False,
        "automargin": True,
    }
    heatmap = {
        "type": "heatmap",
        "z": np.nan_to_num(divide(counts, counts.sum(axis=1, keepdims=True))).round(4).tolist(),
        "text": counts.round(1).tolist(),
        "texttemplate": "%{text:,}" if len(names) <= 15 else "",
        "hovertemplate": "%{text:,}: %{z:.1%} of the class<extra></extra>",
        "colorscale": [[0, faded(SERIES[0], 0.07)], [1, faded(SERIES[0], 0.85)]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }
    y = axis("Actual class", autorange="reversed", **ticks)
    x, height = axis("Highest-scoring class", **ticks), min(260 + 22 * len(names), 640)
    return Chart(
        "Each actual class, by its highest-scoring one",
        figure([heatmap], x, y, margin=ROOMY, height=height),
        ["actual", *classes],
        [[name, *row] for name, row in zip(classes, matrix, strict=True)],
    )
