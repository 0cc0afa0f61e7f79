"""Choose a classifier's decision threshold, trust it and ship it."""

from functools import partial

from .api import Curve, check, compare, evaluate, read, tune
from .decision import Decision
from .launching import launch
from .metrics import Costs, Explained, GoalNotMet, InputError, Point
from .scoring import scorer
from .text.messages import words

Explained.wording = partial(words, voice="python")

__all__ = [
    "Costs",
    "Curve",
    "Decision",
    "GoalNotMet",
    "InputError",
    "Point",
    "check",
    "compare",
    "evaluate",
    "launch",
    "read",
    "scorer",
    "tune",
]
