"""Choose a classifier's decision threshold, trust it and ship it."""

from .api import Curve, check, compare, evaluate, read, tune
from .decision import Decision
from .launching import launch
from .metrics import Costs, GoalNotMet, InputError, Point
from .scoring import scorer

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
