"""All that the user wants. Its constructor is the one place that rejects a combination."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

from threshold_tuner.metrics import (
    CELLS,
    Goal,
    InputError,
    Limit,
    Remedy,
    check_limit,
    check_production,
    checked_threshold,
)

Price = float | str  # a number, the name of a column, or minus that name for a gain
PER_ROW = "(one amount per row)"  # stands for an array that was passed in Python
LARGEST_FIGURE = 1e100  # so that no total overflows
_GOAL_FIELDS = [field.name for field in fields(Goal)]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The fields are named as the options of `tune` are.

    With no metric named, costs are minimised if there are any. Otherwise `Goal.metric` says what.
    """

    by_hand: bool = False  # there is no goal, so costs are only reported
    maximize: str | None = None
    beta: float = 1.0
    min_precision: float | None = None
    min_recall: float | None = None
    min_specificity: float | None = None
    min_npv: float | None = None
    max_flagged: Limit | None = None
    confidence: float | None = 0.95
    steady: bool = False
    cost_fp: Price | None = None
    cost_fn: Price | None = None
    cost_tp: Price | None = None
    cost_tn: Price | None = None
    cost_review: float | None = None
    max_review: Limit | None = None
    prevalence: float | None = None
    volume: float | None = None
    by: str | None = None
    per_class: bool = False
    test_share: float | None = None
    seed: int = 0
    current: float | None = None  # the threshold in use today

    def __post_init__(self) -> None:
        self._check_figures()
        goal = self.goal
        if self.by_hand and (goal.maximize or goal.targets):
            raise InputError("goal beside a threshold")
        if self.per_class and (self.by or self.is_band or self.prevalence is not None):
            raise InputError("needs one class", choose=Remedy("positive"))
        if self.is_band and not self.by_hand:
            self._check_band()

    def _check_figures(self) -> None:
        check_production(self.prevalence, self.volume)
        for price in (*self.prices.values(), self.cost_review):
            if not isinstance(price, str | None) and not abs(price) < LARGEST_FIGURE:
                raise InputError("bad cost", value=price)
        if (self.volume or 0) >= LARGEST_FIGURE:
            raise InputError("bad volume", value=self.volume)
        if self.max_review is not None:
            check_limit(self.max_review, "review")
        if self.test_share is not None and not 0 < self.test_share < 1:
            raise InputError("bad test share", value=self.test_share)
        if self.seed < 0:
            raise InputError("bad seed", value=self.seed)
        if self.current is not None:
            checked_threshold(self.current)

    def _check_band(self) -> None:
        if self.maximize or self.steady:
            raise InputError("band with a metric")
        bounded_edges = sum(bool(edge.rates) for edge in self.goal.edges)
        if not self.prices and bounded_edges + (self.max_review is not None) < 2:
            costs = {"fp": Remedy("cost_fp"), "fn": Remedy("cost_fn")}
            raise InputError("band needs costs", **costs, limit=Remedy("max_review"))

    @classmethod
    def of(cls, goal: Goal) -> Plan:
        return cls(**vars(goal))

    def without_goal(self) -> Plan:
        return replace(self, by_hand=True, **vars(Goal()))

    @cached_property
    def goal(self) -> Goal:
        return Goal(**{name: getattr(self, name) for name in _GOAL_FIELDS})

    @cached_property
    def prices(self) -> dict[str, Price]:
        prices = {cell: getattr(self, f"cost_{cell}") for cell in CELLS}
        return {cell: price for cell, price in prices.items() if price is not None}

    @property
    def amounts(self) -> dict[str, str]:
        """The prices that differ from row to row."""
        return {cell: price for cell, price in self.prices.items() if isinstance(price, str)}

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it reads, beside the labels and scores."""
        names = (price.removeprefix("-") for price in self.amounts.values() if price != PER_ROW)
        return (*names, *filter(None, [self.by]))

    @property
    def minimises_cost(self) -> bool:
        return bool(self.prices) and not self.maximize and not self.by_hand

    @property
    def is_band(self) -> bool:
        return self.cost_review is not None or self.max_review is not None

    @property
    def is_grey_zone(self) -> bool:
        """A band that rules out at a sensitivity and rules in at a specificity, at no costs."""
        has_both = None not in (self.min_recall, self.min_specificity)
        return self.is_band and has_both and not (self.prices or self.cost_review)

    @property
    def is_one_threshold(self) -> bool:
        return not (self.is_band or self.by or self.per_class)

    @property
    def is_production(self) -> bool:
        return self.prevalence is not None or self.volume is not None
