"""The charts of one model across thresholds. `counts` run from the highest threshold down."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from threshold_tuner.metrics import (
    FALSE_POSITIVE_RATE,
    METRICS,
    Array,
    Counts,
    interval,
)

from .scale import Scale
from .style import (
    COLOURS,
    GUIDE,
    MARGIN,
    METRIC_COLOURS,
    SERIES,
    Figure,
    band,
    faded,
    figure,
    guide,
    line,
    share_axis,
)


def precision_steps(counts: Counts) -> tuple[Array, Array, Array]:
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
            {"x": 1, "xref": "paper", "y": precision[-1], "text": f"F1 {level}", "showarrow": False}
            | {"xanchor": "left", "font": {"size": 11}}
        )
    return traces, labels


def _precision_recall_figure(traces: list[Figure], prevalence: float) -> Figure:
    contours, labels = _f1_contours()
    return figure(
        [*contours, *traces, guide([0, 1], [prevalence] * 2, "No skill")],
        share_axis("Recall: the share caught"),
        share_axis("Precision: flags that are right"),
        annotations=labels,
        margin=MARGIN | {"r": 40},  # the labels stand outside, where no curve can reach them
    )


def precision_recall(counts: Counts) -> Figure:
    recall, precision, used = precision_steps(counts)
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


def overlaid(models: Mapping[str, Counts]) -> tuple[Figure, Figure]:
    """Precision-recall and ROC, in the colours of `SERIES`."""
    by_precision, by_rate = [], []
    for (name, counts), colour in zip(models.items(), cycle(SERIES)):
        by_precision.append(line(*precision_steps(counts)[:2], name, colour, "vh"))
        by_rate.append(line(FALSE_POSITIVE_RATE(counts), METRICS["recall"](counts), name, colour))
    prevalence = float(counts.positives[0] / counts.total[0])
    return _precision_recall_figure(by_precision, prevalence), _roc_figure(by_rate)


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
