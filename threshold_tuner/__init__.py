"""Choose a classifier's decision threshold, trust it and ship it."""

from functools import partial
from typing import TYPE_CHECKING, Any

from .api import Curve, backtest, check, compare, evaluate, read, tune
from .decision import Decision
from .labelling import Labelling
from .metrics import Costs, Explained, GoalNotMet, InputError, Point
from .scoring import scorer
from .text.messages import words

Explained.wording = partial(words, voice="python")

if TYPE_CHECKING:
    from .launching import launch
else:

    def __getattr__(name: str) -> Any:
        """Only `launch` needs processes and sockets, which every command would wait to import."""
        if name != "launch":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .launching import launch

        return launch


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
