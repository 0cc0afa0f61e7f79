"""The named thresholds, side by side."""

from threshold_tuner.model import TODAY
from threshold_tuner.text import grids

from . import actions, show
from .view import View


def side_by_side(view: View) -> None:
    named = [each for each in view.work.named if actions.can_try(view, each)]
    if not named:
        return
    outcomes = {each.name: view.of(actions.go_to_named(view, each).work).outcome for each in named}
    places = {
        n.name: view.words.threshold(n.thresholds.flag) + f" ({n.segment})" * bool(n.segment)
        for n in named
    }
    if today := view.today:
        outcomes = {TODAY: today.outcome.as_band() if today.is_band else today.outcome} | outcomes
        places = {TODAY: view.words.threshold(today.outcome.point.threshold)} | places
    grid = grids.side_by_side(outcomes, view.words, with_thresholds=False)
    show.blocks(
        [grids.Grid("Named thresholds", grid.header, [["Threshold", *places.values()], *grid.rows])]
    )
