"""The slider's track: how each class scores, one above the line and one below."""

from dataclasses import dataclass, field

import numpy as np

from threshold_tuner.metrics import Array, Curve, RankedClass, divide

from .chart import Chart, Marker
from .scale import Scale
from .style import COLOURS, axis, figure, literal, points

BARS = 100
MOST_DOTS, MOST_DOTS_OF_A_CLASS = 600, 120
MOST_STEMS = 50  # distinct scores, each of which is drawn on its own
COLUMNS, STACKED = 110, 8  # across the track, and the dots that fit in one before they overlap
LEAST_HEIGHT = 0.03  # so that a few rows among a million still show
SPIKE = 2.5  # a bar is cut off at so many times the next, or ties would flatten the rest


@dataclass(frozen=True)
class Half:
    """`marks` hold a score, its place and a height from 0 to 1: of a row, or of tied rows."""

    cells: tuple[str, str, str]  # when its rows pass, are reviewed and are flagged
    shares: Array  # of its rows, in each bar
    size: float
    is_dotted: bool = False
    marks: list[tuple[float, float, float]] = field(default_factory=list)

    @property
    def outline(self) -> str:
        """An SVG path, in a box as wide as there are bars and 1 high."""
        if self.marks:
            return ""
        return f"M0 0{''.join(f'V{height:.3f}h1' for height in _heights(self.shares))}V0z"


def _heights(shares: Array) -> Array:
    second, first = np.sort(np.append(shares, 0))[-2:]
    tallest = min(first, SPIKE * second) or first or 1.0
    return np.asarray(np.where(shares > 0, np.clip(shares / tallest, LEAST_HEIGHT, 1), 0))


def _dots(scores: Array, scale: Scale) -> list[tuple[float, float, float]]:
    places = scale.position(scores)
    columns = (places * COLUMNS).astype(int)
    levels = np.arange(len(scores)) - columns.searchsorted(columns)
    heights = (levels + 0.6) / np.maximum(np.bincount(columns)[columns] + 0.2, STACKED)
    return list(zip(scores.tolist(), places.tolist(), heights.tolist(), strict=True))


def _half(side: RankedClass, cells: tuple[str, str, str], scale: Scale, rows: int) -> Half:
    # Fewer, wider bars for a small class, which would otherwise look like a comb.
    bars = BARS // (1 if len(side) > 3000 else 2)
    edges = scale.value(np.linspace(0, 1, bars + 1)[1:-1]).astype(side.scores.dtype)
    size = float(side.mass(0))
    above = side.mass(np.concatenate([[0], side.scores.searchsorted(edges), [len(side)]]))
    shares = np.nan_to_num(divide(-np.diff(above), size))
    is_few = rows <= MOST_DOTS or len(side) <= MOST_DOTS_OF_A_CLASS
    if len(side) and is_few and side.is_uniform and side.rows(0) == len(side):
        return Half(cells, shares, size, True, _dots(side.scores.astype(float), scale))
    starts = [0]
    while len(starts) <= MOST_STEMS and starts[-1] < len(side):
        starts.append(int(side.scores.searchsorted(side.scores[starts[-1]], "right")))
    if not len(side) or starts[-1] < len(side):
        return Half(cells, shares, size)
    scores, heights = (
        side.scores[starts[:-1]].astype(float),
        _heights(-np.diff(side.mass(np.array(starts)))),
    )
    stems = zip(scores.tolist(), scale.position(scores).tolist(), heights.tolist(), strict=True)
    return Half(cells, shares, size, False, list(stems))


def halves(curve: Curve, scale: Scale) -> dict[str, Half]:
    """The upper one first. While a class's shape is unknown, they show where the labels are."""
    sides = {
        "negative": (curve.negative, ("tn", "reviewed-negative", "fp")),
        "positive": (curve.positive, ("fn", "reviewed-positive", "tp")),
    }
    if curve.is_blind and curve.scored:
        labelled = np.concatenate([curve.negative.scores, curve.positive.scores])
        either = ("passed", "reviewed", "flagged")
        sides = {
            "every": (curve.scored.ranked, either),
            "labelled": (RankedClass(labelled, np.ones(len(labelled), bool), None, None), either),
        }
    rows = sum(len(side) for side, _ in sides.values())
    return {name: _half(side, cells, scale, rows) for name, (side, cells) in sides.items()}


def picture(named: dict[str, Half], scale: Scale, has_band: bool) -> Chart:
    """For a download. A bar takes the colour in `meta` for its side of the handles."""
    traces, rows = [], []
    for (name, half), sign in zip(named.items(), (1, -1), strict=False):
        edges = np.linspace(0, 1, len(half.shares) + 1)
        traces.append(
            {
                "type": "bar",
                "x": points((edges[1:] + edges[:-1]) / 2),
                "y": points(sign * _heights(half.shares)),
                "width": 1 / len(half.shares),
                "meta": [COLOURS[cell] for cell in half.cells],
                "showlegend": False,
            }
        )
        ends = scale.value(edges)
        rows += [[name, *row] for row in zip(ends, ends[1:], half.shares, strict=False)]
    names = {"tickvals": [0.5, -0.5], "ticktext": list(map(literal, named)), "automargin": True}
    y = axis("", [-1.05, 1.05], showgrid=False, **names)
    return Chart(
        "How the rows score",
        figure(traces, scale.axis("Score"), y, barmode="overlay", height=420),
        ["rows", "from_score", "to_score", "share"],
        rows,
        [Marker(x=term) for term in ("position", "lower.position")[: 1 + has_band]],
    )
