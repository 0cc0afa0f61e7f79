"""The slider's track: how each class scores, one above the line and one below."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from threshold_tuner.metrics import Array, Curve, RankedClass
from threshold_tuner.text.sentences import OUTCOMES, REVIEWED

from .chart import Cell, Chart, Marker
from .scale import Scale
from .style import COLOURS, Figure, axis, figure, legend_key, literal, points

BARS = 100
MOST_DOTS, MOST_DOTS_OF_A_CLASS = 600, 120
MOST_STEMS, MOST_BLOCKS = 50, 12  # distinct scores, each of which is drawn on its own
COLUMNS, STACKED = 110, 8  # across the track, and the dots that fit in one before they overlap
LEAST_HEIGHT = 0.03  # so that a few rows among a million still show
SPIKE = 2.5  # a bar is cut off at so many times the next, or ties would flatten the rest
RARER_HEIGHT = 0.5  # of the commoner class's, for which heights are compressed if need be


@dataclass(frozen=True)
class Half:
    """`marks` hold a score, its place and a height from 0 to 1: of a row, or of tied rows."""

    cells: tuple[str, str, str]  # when its rows pass, are reviewed and are flagged
    amounts: Array  # in each bar
    heights: Array
    room: float  # its height beside the other half's
    is_compressed: bool
    is_dotted: bool
    marks: list[tuple[float, float, float]]

    @property
    def outline(self) -> str:
        """An SVG path, in a box as wide as there are bars and 1 high."""
        steps = "" if self.marks else "".join(f"V{height:.3f}h1" for height in self.heights)
        return f"M0 0{steps}V0z"


def _tallest(amounts: Array) -> float:
    second, first = np.sort(np.append(amounts, [0, 0]))[-2:]
    return float(min(first, SPIKE * second) or first)


def _heights(sides: list[Array]) -> tuple[list[Array], bool]:
    """On one scale, so that as many false alarms look as large as so many catches.

    It turns logarithmic as far as it takes to show a rare class, and says whether it did.
    """
    tops = list(map(_tallest, sides))
    top = max(tops) or 1.0
    rarer = min(each or top for each in tops) / top
    bends = np.geomspace(1e-3, max(30 / rarer, 1), 60)
    is_shown = np.log1p(bends * rarer) >= RARER_HEIGHT * np.log1p(bends)
    bend = bends[is_shown.argmax() if is_shown.any() else -1]
    heights = (np.log1p(bend * each / top) / np.log1p(bend) for each in sides)
    return [np.where(each > 0, each.clip(LEAST_HEIGHT, 1), 0) for each in heights], bool(bend > 1)


def _dots(scores: Array, scale: Scale) -> list[tuple[float, float, float]]:
    """Stacked in columns, which are squeezed once they are full. A few tied scores make blocks."""
    places = scale.position(scores)
    distinct, ties, sizes = np.unique(places, return_inverse=True, return_counts=True)
    if len(distinct) <= MOST_BLOCKS:
        levels, widths = np.arange(len(scores)) - ties.searchsorted(ties), -(-sizes // STACKED)
        gap = min(1 / COLUMNS, 0.8 * np.diff(distinct).min(initial=1) / widths.max())
        lefts = (distinct - gap * (widths - 1) / 2).clip(0, 1 - gap * (widths - 1))
        places, heights = (
            lefts[ties] + gap * (levels // STACKED),
            (levels % STACKED + 0.6) / (STACKED + 0.2),
        )
    else:
        columns = (places * COLUMNS).astype(int)
        levels, sizes = np.arange(len(scores)) - columns.searchsorted(columns), np.bincount(columns)
        tops = np.interp(sizes, [0, STACKED / 2, max(int(sizes.max()), STACKED)], [0, 0.5, 1])
        heights = (levels + 0.6) / (sizes[columns] + 0.2) * tops[columns]
    return list(zip(scores.tolist(), places.tolist(), heights.tolist(), strict=True))


def _bars(side: RankedClass, scale: Scale) -> Array:
    """Fewer and wider ones for a small class, which would otherwise look like a comb."""
    bars = BARS // (1 if len(side) > 3000 else 2)
    edges = scale.value(np.linspace(0, 1, bars + 1)[1:-1]).astype(side.scores.dtype)
    starts = np.concatenate([[0], side.scores.searchsorted(edges), [len(side)]])
    return np.asarray(-np.diff(side.mass(starts)), float)


def _ties(side: RankedClass) -> Array | None:
    """Where each distinct score starts and the last one ends, if there are few."""
    starts = [0]
    while len(starts) <= MOST_STEMS and starts[-1] < len(side):
        starts.append(int(side.scores.searchsorted(side.scores[starts[-1]], "right")))
    return np.array(starts) if starts[-1] == len(side) else None


def _sides(curve: Curve) -> dict[str, tuple[RankedClass, float, tuple[str, str, str]]]:
    """While a class's shape is unknown, they show where the labels are."""
    if not (curve.is_blind and curve.scored):
        return {
            "negative": (curve.negative, curve.scale[1], ("tn", "reviewed-negative", "fp")),
            "positive": (curve.positive, curve.scale[0], ("fn", "reviewed-positive", "tp")),
        }
    scores = np.concatenate([curve.negative.scores, curve.positive.scores])
    labelled, either = (
        RankedClass(scores, np.ones(len(scores), bool), None, None),
        ("passed", "reviewed", "flagged"),
    )
    return {"every": (curve.scored.ranked, 1.0, either), "labelled": (labelled, 1.0, either)}


def halves(curve: Curve, scale: Scale) -> dict[str, Half]:
    """The upper one first."""
    named = _sides(curve)
    sides, units, cells = zip(*named.values(), strict=True)
    amounts = [_bars(side, scale) * unit for side, unit in zip(sides, units, strict=True)]
    bars, is_compressed = _heights([each * len(each) for each in amounts])
    stems = bars
    ties = [each for side in sides if (each := _ties(side)) is not None]
    if has_stems := len(ties) == len(sides):
        stems, is_compressed = _heights(
            [-np.diff(s.mass(t)) * unit for s, t, unit in zip(sides, ties, units, strict=True)]
        )
    found, rows = {}, sum(map(len, sides))
    for index, (name, side) in enumerate(zip(named, sides, strict=True)):
        is_few = 0 < len(side) <= (rows if rows <= MOST_DOTS else MOST_DOTS_OF_A_CLASS)
        is_dotted = bool(is_few and side.is_uniform and side.rows(0) == len(side))
        room = 1.0 if is_dotted else max(stems[index].max(initial=0), RARER_HEIGHT)
        marks = _dots(side.scores.astype(float), scale) if is_dotted else []
        if has_stems and not is_dotted:
            scores = side.scores[ties[index][:-1]].astype(float)
            marks = list(
                zip(
                    scores.tolist(),
                    scale.position(scores).tolist(),
                    (stems[index] / room).tolist(),
                    strict=True,
                )
            )
        found[name] = Half(
            cells[index],
            amounts[index],
            bars[index] / room,
            room,
            is_compressed and not is_dotted,
            is_dotted,
            marks,
        )
    return found


def picture(named: dict[str, Half], scale: Scale, has_band: bool) -> Chart:
    """For a download. A bar takes the colour in `meta` for its side of the handles."""
    traces: list[Figure] = []
    rows: list[list[Cell]] = []
    for (name, half), sign in zip(named.items(), (1, -1), strict=False):
        edges = np.linspace(0, 1, len(half.amounts) + 1)
        traces.append(
            {
                "type": "bar",
                "x": points((edges[1:] + edges[:-1]) / 2),
                "y": points(sign * half.heights * half.room),
                "width": 1 / len(half.amounts),
                "meta": [COLOURS[cell] for cell in half.cells],
                "showlegend": False,
            }
        )
        for cell in half.cells if has_band else half.cells[::2]:  # for the legend
            title = (OUTCOMES | REVIEWED).get(cell, cell.capitalize())
            traces.append(legend_key(title, COLOURS[cell], symbol="square", size=12))
        ends = scale.value(edges)
        spans = (sorted(map(scale.as_written, pair)) for pair in pairwise(ends))
        rows += [[name, *span, size] for span, size in zip(spans, half.amounts, strict=True)]
    names: Figure = {
        "tickvals": [0.25, -0.25],
        "ticktext": list(map(literal, named)),
        "automargin": True,
    }
    y = axis(
        "Rows" + ", compressed" * any(half.is_compressed for half in named.values()),
        showgrid=False,
        **names,
    )
    return Chart(
        "How the rows score",
        figure(traces, scale.axis("Score"), y, barmode="overlay", height=420),
        ["class", "from_score", "to_score", "count"],
        rows,
        [Marker(x=term) for term in ("position", "lower.position")[: 1 + has_band]],
    )
