"""Choose a classifier's decision threshold, trust it and ship it."""

from functools import partial

from .api import Curve, backtest, check, compare, evaluate, read, tune
from .decision import Decision
from .metrics import Costs, Explained, GoalNotMet, InputError, Point
from .scoring import scorer
from .text.messages import words
lazy from .labelling import Labelling
lazy from .launching import launch

Explained.wording = partial(words, voice="python")

__all__ = [
    "Costs",
    "Curve",
    "Decision",
    "GoalNotMet",
    "InputError",
    "Labelling",
    "Point",
    "backtest",
    "check",
    "compare",
    "evaluate",
    "launch",
    "read",
    "scorer",
    "tune",
]
