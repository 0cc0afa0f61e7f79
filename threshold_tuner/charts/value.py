"""The charts of money and usefulness."""

import numpy as np

from threshold_tuner.metrics import METRICS, Array, Counts, lift, treat_all_benefit

from .scale import Scale
from .style import SERIES, Figure, axis, figure, guide, line, padded, share_axis


def cost_curve(
    positions: Array,
    cost: Array,
    cheapest: tuple[float, float] | None,
    extremes: Array,
    scale: Scale,
    unit: str,
) -> Figure:
    """`extremes` are the costs of flagging nothing and all. `cheapest` keeps to the targets."""
    (nothing, everything), least = extremes.tolist(), float(cost.min())
    marked = [cheapest] if cheapest else []
    # One extreme is often far dearer than the other, and would flatten the part that matters.
    rise = max(min(nothing, everything) - least, np.ptp(cost) / 20, 1.2 * abs(least))
    ceiling = max([min(max(cost.max(), nothing), least + 2.2 * rise), *(y for _, y in marked)])
    title = "Cheapest allowed" if any(y > least + 1e-9 * rise for _, y in marked) else "Cheapest"
    diamond: Figure = {
        "mode": "markers",
        "marker": {"size": 11, "symbol": "diamond", "color": SERIES[2]},
    }
    traces = [
        line(positions, cost, "Total cost", SERIES[0]),
        *(line([x], [y], title, SERIES[2], **diamond) for x, y in marked),
        guide([0, 1], [nothing] * 2, "Flag nothing"),
        guide([0, 1], [everything] * 2, "Flag all", "dot", showlegend=bool(everything <= ceiling)),
    ]
    return figure(traces, scale.axis(), axis(f"Cost{unit}", padded(least, ceiling)))


def decision_curve(counts: Counts, positions: Array, scale: Scale) -> Figure:
    prevalence = float(counts.positives[0] / counts.total[0]) or 1.0
    traces = [
        line(positions, METRICS["net_benefit"](counts), "Model", SERIES[0]),
        guide(positions, treat_all_benefit(counts), "Treat all"),
        guide([0, 1], [0, 0], "Treat none", "dot"),
    ]
    return figure(
        traces, scale.axis(), axis("Net benefit", [-0.25 * prevalence, 1.05 * prevalence])
    )


def gain(counts: Counts) -> Figure:
    model = line(METRICS["flagged_rate"](counts), METRICS["recall"](counts), "Model", SERIES[0])
    traces = [model, guide([0, 1], [0, 1], "No skill")]
    return figure(traces, share_axis("Share of rows flagged"), share_axis("Share caught"))


def lift_curve(counts: Counts) -> Figure:
    values = lift(counts)
    traces = [
        line(METRICS["flagged_rate"](counts), values, "Model", SERIES[0]),
        guide([0, 1], [1, 1], "No skill"),
    ]
    return figure(
        traces,
        share_axis("Share of rows flagged"),
        axis("Times better than chance", padded(values, 0, 1)),
    )
