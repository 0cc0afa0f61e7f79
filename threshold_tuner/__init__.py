"""Choose a classifier's decision threshold, trust it and ship it."""

from functools import partial

from .api import (
    apply,
    backtest,
    check,
    compare,
    evaluate,
    paper,
    plan,
    read,
    report,
    rows,
    sql,
    tune,
)
from .decision import Decision
from .metrics import Costs, Curve, Explained, GoalNotMet, InputError, Point, Views
from .scoring import scorer
from .summary import Summary
from .text.messages import words
lazy from .export import plotting as _plotting
lazy from .export import showing as _showing
lazy from .export.report import notebook_html as _notebook_html
lazy from .labelling import Labelling
lazy from .launching import launch

Explained.wording = partial(words, voice="python")
Views.point_text = lambda point: _showing.in_text(_showing.point_blocks(point))
Views.point_html = lambda point: _showing.in_html(_showing.point_blocks(point))
Views.point_frame = lambda point: _showing.frame_of(point.to_dict())
Views.curve_html = lambda curve: _notebook_html(curve)
Views.curve_plot = lambda *given: _plotting.plot(*given)

__all__ = [
    "Costs",
    "Curve",
    "Decision",
    "GoalNotMet",
    "InputError",
    "Labelling",
    "Point",
    "Summary",
    "apply",
    "backtest",
    "check",
    "compare",
    "evaluate",
    "launch",
    "paper",
    "plan",
    "read",
    "report",
    "rows",
    "scorer",
    "sql",
    "tune",
]
