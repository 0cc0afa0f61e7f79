"""Where to set a retrained model."""

from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.point import Point
from .goal import Goal
from .search import search
from .targets import observed_test


def matching_points(old: Point, new: Curve) -> dict[str, Point | None]:
    """Where a retrained model keeps the old one's alert volume, recall or precision.

    Volume is not exceeded; recall and precision are at least as high. None if there is no such cut.
    """
    cuts: dict[str, float | None] = {}
    for chunk in new.sweep():
        fitting = chunk.scores[observed_test("flagged", old.flagged)(new.tally(chunk))]
        if not len(fitting):
            break
        cuts["flagged"] = float(fitting[-1])
    for name in ("recall", "precision"):
        kept = float(METRICS[name](old.counts))
        goal = Goal(confidence=None).with_target(name, kept) if kept > 0 else None
        cuts[name] = search(new, goal)[0] if goal else None
    return {name: None if cut is None else new.at_cut(cut) for name, cut in cuts.items()}
