"""Everything that one visitor has chosen. Widgets only mirror it, so it survives a page switch."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import streamlit as st

from threshold_tuner.analysis.economics import Economics
from threshold_tuner.analysis.study import Study
from threshold_tuner.decision import Decision
from threshold_tuner.metrics import (
    Choice,
    Goal,
    GoalNotMet,
    InputError,
    band_at,
    default_threshold,
    rows_allowed,
)
from threshold_tuner.reading import Ambiguous

from .bench import Bench
from .loading import Loaded, Opened, Request, first_offer, load, offered, open_request

COST = "cost"
STARTING_COSTS = {"fp": 1.0, "fn": 5.0}
Rule = Literal["single", "band", "groups", "classes"]


@dataclass
class Attempt:
    """Data that was asked for and is not open yet, with the reason if it failed."""

    request: Request
    opened: Opened | None = None
    error: InputError | None = None


@dataclass
class State:
    attempt: Attempt | None = None
    request: Request = field(init=False)
    opened: Opened = field(init=False)
    loaded: Loaded = field(init=False)
    chosen: float | None = None  # set by hand; None follows the goal
    last_threshold: float | None = None
    pinned: float | None = None
    aim: str | None = None  # a metric's name, COST, or None to leave it to the targets
    beta: float = 2.0
    targets: Goal = field(default_factory=Goal)
    economics: Economics = field(default_factory=Economics)
    rule: Rule = "single"
    review_threshold: float | None = None
    group_column: str | None = None
    restored: Decision | None = None  # its thresholds per group or class stand until the goal moves
    shortlist: dict[str, float] = field(default_factory=dict)
    note: str = ""
    notices: list[tuple[str, str]] = field(default_factory=list)  # shown once
    choices: dict[str, Any] = field(default_factory=dict)  # what single pages remember
    parked: dict[str | None, State] = field(default_factory=dict)  # the work on other data
    _benches: dict[Economics, Bench] = field(default_factory=dict)

    @property
    def has_data(self) -> bool:
        return hasattr(self, "loaded")

    @property
    def is_asking(self) -> bool:
        """While a question about new data is open, the old data's numbers would mislead."""
        return self.attempt is not None and isinstance(self.attempt.error, Ambiguous)

    def ask_for(self, request: Request) -> None:
        known = [(self.request, self.opened)] if self.has_data else []
        known += (
            [(self.attempt.request, self.attempt.opened)]
            if self.attempt and self.attempt.opened
            else []
        )
        self.attempt = Attempt(
            request, next((o for r, o in known if r.opening == request.opening), None)
        )

    def switch_to(self, name: str | None) -> None:
        """An example, or with None the visitor's upload, as they left it."""
        if name in self.parked:
            self._park()
            vars(self).update(vars(self.parked.pop(name)))
        elif name in offered:
            self.ask_for(offered[name])

    def _park(self) -> None:
        self.parked[self.request.name] = parked = copy(self)
        parked.attempt = None

    def reread(self, **changes: Any) -> None:
        """The same file with other reading options."""
        options = replace(self.request.options, **changes)
        keeps_target = not {"label", "scores", "positive", "flip", "raw_score"} & set(changes)
        self.ask_for(
            replace(
                self.request, options=options, target=self.request.target if keeps_target else None
            )
        )

    def settle(self) -> None:
        """Open what was asked for. If that fails, the data already loaded stays."""
        attempt = self.attempt
        if not attempt or attempt.error:
            return
        try:
            attempt.opened = attempt.opened or open_request(attempt.request)
            loaded = load(attempt.request, attempt.opened)
            keeps_figures = self.has_data and not self._is_new_file(attempt.request)
            Study(loaded.split.validation, self.economics if keeps_figures else Economics()).check()
        except InputError as error:
            attempt.error = error.with_traceback(None)
            return
        if self.has_data:
            self._carry_over(attempt.request, loaded)
        self.request, self.opened, self.loaded = attempt.request, attempt.opened, loaded
        self.attempt, self._benches = None, {}

    def _is_new_file(self, request: Request) -> bool:
        return (request.source, request.sheet) != (self.request.source, self.request.sheet)

    def _carry_over(self, request: Request, loaded: Loaded) -> None:
        is_new_file = self._is_new_file(request)
        if is_new_file:
            self._park()
            self.parked.pop(request.name, None)
            self.economics, self.group_column, self.note, self.choices = Economics(), None, "", {}
            self.aim, self.targets, self.rule, self.restored = None, Goal(), "single", None
        if is_new_file or loaded.dataset.target != self.loaded.dataset.target:
            self.chosen = self.last_threshold = self.pinned = self.review_threshold = None
            self.shortlist = {}
            self.rule = "single" if self.rule == "band" else self.rule
        elif request.options.where != self.request.options.where:
            self.chosen = self.threshold  # looking at other rows must not tune on them

    def bench_for(self, economics: Economics) -> Bench:
        def build() -> Bench:
            split = self.loaded.split
            return Bench(
                Study(split.validation, economics),
            )

        if economics not in self._benches:
            recent = list(self._benches.items())[-2:]
            self._benches = {**dict(recent), economics: self.loaded.studies.get(economics, build)}
        return self._benches[economics]

    @property
    def bench(self) -> Bench:
        """With the costs, if any were given."""
        economics = self.economics
        return self.bench_for(
            economics if self.rule == "band" else replace(economics, review=None, max_review=None)
        )

    @property
    def plain(self) -> Bench:
        """Without costs, so that a changed cost redoes nothing that does not depend on it."""
        return self.bench_for(self.economics.without_costs())

    @property
    def goal(self) -> Goal | None:
        if self.aim is None and not self.targets.targets:
            return None
        metric = None if self.aim == COST else self.aim
        return replace(self.targets, maximize=metric, beta=self.beta if metric == "fbeta" else 1.0)

    def outcome_of(self, goal: Goal) -> Choice | GoalNotMet:
        by_cost = self.aim == COST
        return (self.bench if by_cost else self.plain).choice(goal, by_cost)

    @property
    def outcome(self) -> Choice | GoalNotMet | None:
        return self.outcome_of(self.goal) if self.goal else None

    @property
    def choice(self) -> Choice | None:
        return outcome if isinstance(outcome := self.outcome, Choice) else None

    @property
    def threshold(self) -> float:
        curve = self.plain.study.curve
        if self.chosen is not None:
            self.last_threshold = curve.on_grid(self.chosen)
        elif self.choice:
            self.last_threshold = self.choice.point.threshold
        elif self.last_threshold is None:
            self.last_threshold = self.plain.get("default", lambda: default_threshold(curve)[0])
        return self.last_threshold

    @property
    def excess_reviews(self) -> float:
        """By how many rows the review band is over its limit."""
        if self.rule != "band" or (limit := self.economics.max_review) is None:
            return 0
        curve = self.plain.study.curve
        band = band_at(curve, self.lower_threshold, self.threshold)
        allowed = rows_allowed(limit, curve.positives + curve.negatives)
        return max(round(band.workload - allowed, 6), 0)

    @property
    def lower_threshold(self) -> float:
        return min(self.review_threshold or 0.0, self.threshold)

    def follow_goal(self) -> None:
        """A review band takes the place of the goal, so it stays where it is."""
        self.restored = None
        self.chosen = self.chosen if self.rule == "band" else None

    def set_aim(self, aim: str | None) -> None:
        self.aim = aim
        self.follow_goal()
        if aim == COST and not self.economics.prices:
            self.economics = replace(self.economics, **STARTING_COSTS)

    def set_targets(self, **changes: Any) -> None:
        self.targets = replace(self.targets, **changes)
        self.follow_goal()

    def set_economics(self, **changes: Any) -> None:
        """Keeps the old figures if the new ones cannot be used."""
        economics = replace(self.economics, **changes)
        self.bench_for(economics).study.check()
        self.economics = economics


def current() -> State:
    if "state" not in st.session_state:
        state = State()
        link = st.query_params
        request = offered.get(link.get("example", "")) or first_offer()
        options = replace(
            request.options,
            scores=(link["score"],) if "score" in link else request.options.scores,
            positive=link.get("positive", request.options.positive),
        )
        state.ask_for(replace(request, options=options))
        st.session_state["state"] = state
    found: State = st.session_state["state"]
    return found
