"""One look for every chart, in light and dark."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from threshold_tuner.metrics import Amount

Figure = dict[str, Any]

# After Okabe and Ito's colour-blind safe palette, adjusted to read on white and on near-black.
COLOURS = {"tp": "#2380d1", "fp": "#e08a00", "fn": "#cf5a9b", "tn": "#7d8b99"}
COLOURS |= dict.fromkeys(("reviewed-negative", "reviewed-positive", "reviewed"), "#12a07a")
COLOURS |= {"passed": "#7d8b99", "flagged": "#8f6fe0"}  # of rows whose labels are not known
SERIES = ("#2380d1", "#e08a00", "#12a07a", "#cf5a9b", "#8f6fe0", "#d55e00", "#56b4e9", "#7d8b99")
METRIC_COLOURS = {
    "precision": "#e08a00",
    "recall": "#cf5a9b",
    "f1": "#12a07a",
    "specificity": "#8f6fe0",
    "npv": "#2380d1",
    "flagged_rate": "#7d8b99",
}
GRID = "rgba(128, 138, 150, 0.18)"
GUIDE = "rgba(128, 138, 150, 0.75)"
# Fixed margins let the panel place its markers without asking plotly.
MARGIN = {"l": 58, "r": 14, "t": 30, "b": 42, "autoexpand": False}
ROOMY = MARGIN | {"autoexpand": True}  # for a chart with no markers to keep in place
SHARE_RANGE = [-0.015, 1.015]


def literal(text: str) -> str:
    """A user's text, which plotly would otherwise read as HTML, a template or TeX."""
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def points(values: Amount) -> list[float | None]:
    """Six significant digits, and a gap in the line where a value is undefined."""
    return [float(f"{v:.6g}") if np.isfinite(v) else None for v in np.ravel(values).tolist()]


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(part) for part in bytes.fromhex(colour[1:]))}, {opacity})"


def line(
    x: Amount, y: Amount, name: str, colour: str, shape: str = "linear", **extra: Any
) -> Figure:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": points(x),
        "y": points(y),
        "name": literal(name),
        "line": {"color": colour, "width": 2.5, "shape": shape},
        "hoverinfo": "skip",
    } | extra


def legend_key(name: str, colour: str, **marker: Any) -> Figure:
    """For marks that bring no legend entry of their own."""
    return line([np.nan], [np.nan], name, colour, mode="markers", marker={"color": colour} | marker)


def guide(x: Amount, y: Amount, name: str, dash: str = "dash", **extra: Any) -> Figure:
    return line(x, y, name, GUIDE, line={"color": GUIDE, "width": 1.3, "dash": dash}, **extra)


def band(
    x: Amount, low: Amount, high: Amount, colour: str, shape: str = "linear", name: str = ""
) -> list[Figure]:
    known = np.isfinite(low) & np.isfinite(high)
    edge: Figure = {"line": {"width": 0, "shape": shape}, "showlegend": False}
    fill: Figure = {"fill": "tonexty", "fillcolor": faded(colour, 0.2), "showlegend": bool(name)}
    x = np.asarray(x)[known]
    return [
        line(x, low[known], "", colour, **edge),
        line(x, high[known], name, colour, **edge | fill),
    ]


def axis(title: str, limits: Sequence[float] | None = None, **extra: Any) -> Figure:
    return {
        "title": {"text": literal(title), "standoff": 6, "font": {"size": 13}},
        "gridcolor": GRID,
        "zeroline": False,
        "fixedrange": True,
        **({"range": list(limits)} if limits else {}),
    } | extra


def share_axis(title: str) -> Figure:
    return axis(title, SHARE_RANGE, tickformat=".0%", dtick=0.25)


def padded(*values: Amount) -> list[float]:
    everything = np.concatenate([np.ravel(part) for part in values])
    low, high = np.nanmin(everything), np.nanmax(everything)
    room = (high - low) * 0.04 or 1.0
    return [float(low - room), float(high + room)]


def figure(traces: list[Figure], x: Figure, y: Figure, **layout: Any) -> Figure:
    return {
        "data": traces,
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": MARGIN,
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "traceorder": "normal",
            },
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"size": 13},
            "dragmode": False,
        }
        | layout,
    }
