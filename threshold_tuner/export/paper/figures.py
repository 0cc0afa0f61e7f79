"""The ROC and precision-recall figures for print: one column wide, and readable in grey.

Plotly needs a browser to make a file, so these are drawn with Matplotlib.
"""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import PercentFormatter

from threshold_tuner.charts.curves import precision_steps
from threshold_tuner.jobs.publishing import Cohort, Publication
from threshold_tuner.metrics import (
    FALSE_POSITIVE_RATE,
    METRICS,
    Metric,
    Point,
    interval,
    spread_cuts,
)
from threshold_tuner.model import ALL
from threshold_tuner.text.grids import area_rows
from threshold_tuner.text.paper import FIGURES
from threshold_tuner.text.paper.terms import negative_when, positive_when

from .markup import one_line
from .seals import sealed

INCHES, DOTS_AN_INCH, POINTS_DRAWN = 3.5, 600, 4000
_LINES = (("#1a1a1a", "-"), ("#2380d1", (0, (4, 1.5))))  # the rows that chose, and test rows
_STYLE: Any = {
    "font.size": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "svg.hashsalt": "figure",
    "text.parse_math": False,
    "text.usetex": False,
}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_DRAWING = threading.Lock()  # Matplotlib's settings are global, and visitors have a thread each


def _marks(found: Publication, cohort: Cohort) -> Iterator[tuple[Point, str, str]]:
    """A point, its shape and its name."""
    total, rule, shared = cohort.result.total, found.rule, found.rule.thresholds()
    if not total.lower:
        yield (
            total.point,
            "o",
            "Cut-offs by group" if rule.own else positive_when(found, shared.flag),
        )
        return
    tests = positive_when(found, shared.flag), negative_when(found, shared.lowest)
    rule_in, rule_out = ("" if rule.own else f": {test}" for test in tests)
    yield from ((total.point, "o", f"Rule in{rule_in}"), (total.lower, "s", f"Rule out{rule_out}"))


def _mark(axes: Any, point: Point, x: Metric, y: Metric, **style: Any) -> Any:
    values = [float(metric(point.counts)) for metric in (x, y)]
    across, up = (
        np.abs(np.reshape(interval(metric, point.counts), (2, 1)) - value)
        for metric, value in zip((x, y), values, strict=True)
    )
    return axes.errorbar(
        *values, up, across, markersize=5, elinewidth=0.7, capsize=2, zorder=3, **style
    )


def _figure(found: Publication, is_roc: bool) -> Figure:
    figure = Figure((INCHES, INCHES + 0.5), layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06))
    axes, legend = figure.subplots(), {}
    x, y = (
        (FALSE_POSITIVE_RATE, METRICS["recall"])
        if is_roc
        else (METRICS["recall"], METRICS["precision"])
    )
    for (name, cohort), (colour, dashes) in zip(found.cohorts.items(), _LINES, strict=False):
        curve = cohort.study.curve
        counts = curve.tally(spread_cuts(curve, POINTS_DRAWN))
        line = (x(counts), y(counts)) if is_roc else precision_steps(counts)[:2]
        steps = "default" if is_roc else "steps-pre"
        (drawn,) = axes.plot(*line, color=colour, linestyle=dashes, linewidth=1.1, drawstyle=steps)
        _, value, ends = area_rows(cohort.result.rankings[ALL])[not is_roc]
        title = f"{name}: " * bool(name) + ("AUC" if is_roc else "AP")
        legend[f"{title} {value}" + f" (95% CI {ends})" * bool(ends)] = drawn
        for point, shape, label in _marks(found, cohort):
            marked = _mark(
                axes, point, x, y, marker=shape, color=colour, markerfacecolor="white", linestyle=""
            )
            legend.setdefault(textwrap.fill(one_line(label), 48, max_lines=3), marked[0])
    main = found.main.result.total.point.counts
    chance = (0, 1) if is_roc else (main.positives / main.total,) * 2
    axes.plot((0, 1), chance, color="#808080", linestyle=":", linewidth=0.8, zorder=0)
    titles = (
        ("1 − specificity", "Sensitivity")
        if is_roc
        else ("Sensitivity (recall)", "Positive predictive value (precision)")
    )
    axes.set(
        xlabel=titles[0], ylabel=titles[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal"
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    # Below the axes, where no curve can run through it.
    figure.legend(list(legend.values()), list(legend), loc="outside lower center", frameon=False)
    return figure


def figure_files(found: Publication, kinds: Sequence[str]) -> dict[str, bytes]:
    files = {}
    with _DRAWING, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        for name in FIGURES:
            figure = _figure(found, is_roc=name == "roc")
            for kind in kinds:
                figure.savefig(
                    saved := io.BytesIO(),
                    format=kind,
                    dpi=DOTS_AN_INCH,
                    metadata=_UNDATED.get(kind),
                )
                files[f"{name}.{kind}"] = sealed(saved.getvalue(), f".{kind}")
    return files
