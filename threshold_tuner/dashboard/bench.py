"""A study with its results remembered."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import streamlit as st

from threshold_tuner.analysis.study import Study
from threshold_tuner.metrics import Choice, Goal, GoalNotMet, InputError, choose
from threshold_tuner.panel import Panel
from threshold_tuner.panel.view import Kind

from .memo import Memo, Value


class Bench:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._lasting, self._passing = Memo(24), Memo(32)

    def get(self, key: Hashable, compute: Callable[[], Value], doing: str = "Working") -> Value:
        """A result that depends on the data alone, or on a goal."""
        return self._lasting.get(key, lambda: _with_progress(compute, doing))

    def at(self, key: Hashable, compute: Callable[[], Value], doing: str = "Working") -> Value:
        """A result that depends on the threshold. Dragging must not push out the lasting ones."""
        return self._passing.get(key, lambda: _with_progress(compute, doing))

    def panel(self, kind: Kind) -> Panel:
        study = self.study

        def build() -> Panel:
            ledger = None if kind == "tune" else study.ledger
            return Panel(study.curve, kind, ledger, study.dataset.names)

        return self.get(("panel", kind), build, "Counting at every threshold")

    def choice(self, goal: Goal, by_cost: bool) -> Choice | GoalNotMet:
        def search() -> Choice | GoalNotMet:
            try:
                return choose(self.study.curve, goal, self.study.ledger if by_cost else None)
            except GoalNotMet as error:
                return error.with_traceback(None)
            except InputError as error:
                return GoalNotMet([str(error)])

        return self.get(("choice", goal, by_cost), search, "Searching every threshold")


def _with_progress(compute: Callable[[], Value], doing: str) -> Value:
    with st.spinner(f"{doing}…", show_time=True):
        return compute()
