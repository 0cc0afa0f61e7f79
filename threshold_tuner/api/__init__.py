"""The functions that Python users call. Each spells out its keywords, and hands them on as one."""

from .checking import apply, backtest, check, compare
from .choosing import evaluate, plan, tune
from .data import read
from .writing import paper, report, rows, sql

__all__ = [
    "apply",
    "backtest",
    "check",
    "compare",
    "evaluate",
    "paper",
    "plan",
    "read",
    "report",
    "rows",
    "sql",
    "tune",
]
