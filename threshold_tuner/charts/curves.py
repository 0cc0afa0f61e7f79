"""The charts of one model across thresholds. `counts` run from the highest threshold down."""

from collections.abc import Mapping, Sequence

import numpy as np

from threshold_tuner.metrics import (
    FALSE_POSITIVE_RATE,
    METRICS,
    Array,
    Counts,
    Curve,
    divide,
    interval,
)

from .scale import Scale
from .style import (
    COLOURS,
    GUIDE,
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

BARS = 40


def _steps(counts: Counts) -> tuple[Array, Array, Array]:
    """Recall, precision and which cuts they come from. The first step reaches back to the top."""
    recall, precision = METRICS["recall"](counts), METRICS["precision"](counts)
    defined = np.flatnonzero(np.isfinite(recall + precision))
    used = np.concatenate([defined[:1], defined])
    start = recall[0] if len(used) else 0  # above 0 when other groups catch some already
    return np.where(np.arange(len(used)) > 0, recall[used], start), precision[used], used


def _f1_contours() -> tuple[list[Figure], list[Figure]]:
    traces, labels = [], []
    for level in (0.2, 0.4, 0.6, 0.8):
        recall = np.geomspace(level / (2 - level), 1, 40)
        precision = level * recall / (2 * recall - level)
        style = {"color": faded(COLOURS["tn"], 0.45), "width": 1, "dash": "dot"}
        traces.append(line(recall, precision, "", GUIDE, line=style, showlegend=False))
        labels.append(
            {"x": 1, "y": precision[-1], "text": f"F1 {level}", "showarrow": False, "opacity": 0.65}
            | {"xanchor": "right", "yanchor": "bottom", "font": {"size": 11}}
        )
    return traces, labels


def _precision_recall_figure(traces: list[Figure], prevalence: float) -> Figure:
    contours, labels = _f1_contours()
    return figure(
        [*contours, *traces, guide([0, 1], [prevalence] * 2, "No skill")],
        share_axis("Recall: the share caught"),
        share_axis("Precision: flags that are right"),
        annotations=labels,
    )


def precision_recall(counts: Counts) -> Figure:
    recall, precision, used = _steps(counts)
    low, high = (end[used] for end in interval(METRICS["precision"], counts))
    hover: Figure = {
        "hoverinfo": None,
        "hovertemplate": "recall %{x:.1%}, precision %{y:.1%}<extra></extra>",
    }
    traces = [
        *band(recall, low, high, SERIES[0], "vh", "95% interval"),
        line(recall, precision, "Model", SERIES[0], "vh", **hover),
    ]
    return _precision_recall_figure(traces, float(counts.positives[0] / counts.total[0]))


def _roc_figure(traces: list[Figure]) -> Figure:
    chance = guide([0, 1], [0, 1], "No skill")
    return figure([*traces, chance], share_axis("False-positive rate"), share_axis("Recall"))


def roc(counts: Counts) -> Figure:
    rate, recall = FALSE_POSITIVE_RATE(counts), METRICS["recall"](counts)
    traces = band(rate, *interval(METRICS["recall"], counts), SERIES[0])
    return _roc_figure([*traces, line(rate, recall, "Model", SERIES[0])])


def overlaid(
    models: Mapping[str, Counts], chosen: Mapping[str, tuple[float, float, float]]
) -> tuple[Figure, Figure]:
    """Precision-recall and ROC. `chosen` holds recall, precision and false-positive rate."""
    by_precision, by_rate = [], []
    for index, (name, counts) in enumerate(models.items()):
        colour = SERIES[index % len(SERIES)]
        by_precision.append(line(*_steps(counts)[:2], name, colour, "vh"))
        by_rate.append(line(FALSE_POSITIVE_RATE(counts), METRICS["recall"](counts), name, colour))
        if name in chosen:
            recall, precision, rate = chosen[name]
            dot: Figure = {
                "mode": "markers",
                "marker": {"size": 13, "color": colour},
                "showlegend": False,
            }
            by_precision.append(line([recall], [precision], name, colour, **dot))
            by_rate.append(line([rate], [recall], name, colour, **dot))
    prevalence = float(counts.positives[0] / counts.total[0])
    return _precision_recall_figure(by_precision, prevalence), _roc_figure(by_rate)


def distribution(curve: Curve, scale: Scale, names: Mapping[str, str]) -> Figure:
    """Each class as shares of itself, so that a rare class is not flattened."""
    edges = np.linspace(0, 1, BARS + 1)
    cuts = curve.locate([-np.inf, *scale.value(edges[1:-1]), np.inf])
    counts = curve.tally(cuts)
    shares = {
        "negative": (divide(-np.diff(counts.fp), curve.negatives), COLOURS["tn"]),
        "positive": (divide(-np.diff(counts.tp), curve.positives), COLOURS["tp"]),
    }
    if curve.is_blind:  # a class's shape is unknown, so this shows where the labels are
        labelled = -np.diff(curve.flagged_rows(cuts))
        shares = {"labelled": (divide(labelled, curve.rows), COLOURS["tp"])} if curve.rows else {}
    if curve.scored:
        every = divide(-np.diff(counts.flagged), curve.size)
        shares = {"every": (every, COLOURS["tn"] if curve.is_blind else SERIES[2])} | shares
    names = {**names, "every": "Every scored row", "labelled": "Rows with a label"}
    traces = [
        {
            "type": "bar",
            "x": points((edges[1:] + edges[:-1]) / 2),
            "y": points(share),
            "name": literal(names[side]),
            "marker": {"color": faded(colour, 0.62), "line": {"width": 0}},
            "hoverinfo": "skip",
        }
        for side, (share, colour) in shares.items()
    ]
    tallest = max(np.nan_to_num(share).max() for share, _ in shares.values())
    y = axis(
        "Share of the rows" if curve.is_blind else "Share of the class",
        [0, 1.05 * tallest],
        tickformat=".0%",
    )
    return figure(traces, scale.axis("Score"), y, barmode="overlay", bargap=0.06)


def against_threshold(
    counts: Counts,
    positions: Array,
    scale: Scale,
    names: Sequence[str] = ("precision", "recall", "f1"),
) -> Figure:
    traces = []
    for name in names:
        metric, colour = METRICS[name], METRIC_COLOURS[name]
        traces += band(positions, *interval(metric, counts), colour)
        traces.append(line(positions, metric(counts), metric.title, colour))
    return figure(traces, scale.axis(), share_axis(""))


def accuracy_by_coverage(counts: Counts) -> Figure:
    coverage, accuracy = METRICS["flagged_rate"](counts), METRICS["precision"](counts)
    traces = band(coverage, *interval(METRICS["precision"], counts), SERIES[0], name="95% interval")
    traces.append(line(coverage, accuracy, "Model", SERIES[0]))
    return figure(
        traces, share_axis("Coverage: rows answered"), share_axis("Accuracy of the answers")
    )
