"""The detection error trade-off: misses against false alarms, both on the normal scale."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.special import ndtri

from threshold_tuner.metrics import Amount, Curve, MissRate, Point, spread_cuts
from threshold_tuner.text.figures import percent
from threshold_tuner.text.study import share_text

from .chart import Chart
from .style import ROOMY, SERIES, Figure, axis, figure, guide, line

POINTS_DRAWN = 1500
_TICKS = np.array([1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99])


def _axis(title: str, least: float, most: float) -> Figure:
    ticks = _TICKS[(least <= _TICKS) & (most >= _TICKS)]
    names = [f"{100 * tick:.5f}".rstrip("0").rstrip(".") + "%" for tick in ticks]
    limits = ndtri([least, most]).tolist()
    return axis(title, limits, tickvals=ndtri(ticks).tolist(), ticktext=names)


def det(
    curve: Curve, equal_error: float | None, miss_rates: Sequence[MissRate], at: Point | None
) -> Chart:
    """That scale has no 0 and no 1, so those are drawn on the chart's edges."""
    cuts = spread_cuts(curve, POINTS_DRAWN)
    counts = curve.tally(cuts)
    alarms, misses = counts.share_of_class("fp"), counts.share_of_class("fn")
    leasts = [min(0.5 / side.rows(0), 0.04) for side in (curve.negative, curve.positive)]
    marked = [
        *(each.estimate.value for each in miss_rates),
        *(each.false_alarm_rate for each in miss_rates),
    ]
    marked += [1 - at.recall, 1 - at.specificity] if at else []
    most = float(np.clip(max([*marked, equal_error or 0]) + 0.1, 0.85, 0.995))

    def placed(x: Amount, y: Amount) -> tuple[Amount, Amount]:
        return ndtri(np.clip(x, leasts[0], 0.995)), ndtri(np.clip(y, leasts[1], 0.995))

    def mark(x: float, y: float, name: str, index: int, symbol: str) -> Figure:
        marker = {"size": 11, "symbol": symbol, "color": SERIES[index % len(SERIES)]}
        return line(*placed(x, y), name, SERIES[0], mode="markers", marker=marker, cliponaxis=False)

    ends = np.array([max(leasts), most])
    traces = [
        line(*placed(alarms, misses), "Model", SERIES[0], showlegend=False),
        guide(*placed(ends, ends), "", "dot", showlegend=False),
    ]
    if equal_error is not None:
        traces.append(
            mark(equal_error, equal_error, f"Equal error rate {percent(equal_error)}", 2, "diamond")
        )
    for index, (rate, _, found) in enumerate(miss_rates):
        name = f"{percent(found.value)} missed at {share_text(rate)}"
        traces.append(mark(rate, found.value, name, 3 + index, "square"))
    if at:
        traces.append(mark(1 - at.specificity, 1 - at.recall, "This threshold", 1, "circle"))
    x, y = _axis("False-alarm rate", leasts[0], most), _axis("Miss rate", leasts[1], most)
    thresholds = map(curve.as_written, cuts.scores[1:])
    return Chart(
        "Detection error trade-off (DET)",
        figure(traces, x, y, margin=ROOMY, height=420),
        ["threshold", "false_alarm_rate", "miss_rate"],
        list(zip(thresholds, alarms[1:], misses[1:], strict=True)),
    )
