"""The keywords of one call, and the objects that they stand for."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from threshold_tuner import model
from threshold_tuner.decision import Decision
from threshold_tuner.jobs import reporting
from threshold_tuner.jobs.planning import KEYWORDS, make_plan, typed_stretch
from threshold_tuner.jobs.reporting import Reported
from threshold_tuner.jobs.studying import Asked
from threshold_tuner.jobs.today import with_current
from threshold_tuner.metrics import CELLS, Costs, Curve, InputError, checked_threshold, shared_index
from threshold_tuner.model import ALL, PER_ROW, Plan, Remedy, Sample, Thresholds
from threshold_tuner.reading import Dataset, Options, Split, Table, open_source
from threshold_tuner.reading.curves import dataset_of

from .data import as_table, curve_for, is_table, opened, positive_in

Saved = Decision | str | os.PathLike[str]


def loaded(decision: Saved) -> Decision:
    if not isinstance(decision, Decision | str | os.PathLike):
        raise InputError("Give the decision first: one from tune, or the path of its file.")
    return decision if isinstance(decision, Decision) else Decision.load(decision)


def _is_array(value: Any) -> bool:
    return not isinstance(value, str | int | float | None) and bool(np.ndim(value))


def _prices(costs: Costs | None) -> dict[str, Any]:
    if not isinstance(costs, Costs | None):
        raise InputError("Give costs as tt.Costs(fp=..., fn=...).")
    if costs is None:
        return {}
    given = {f"cost_{cell}": getattr(costs, cell) for cell in CELLS}
    prices = {n: p if isinstance(p, str) or _is_array(p) else float(p) for n, p in given.items()}
    if costs.review is None:
        return prices
    # Costs of nothing but the review are no costs of errors.
    has_any = any(_is_array(price) or price for price in prices.values())
    return (prices if has_any else {}) | {"cost_review": float(costs.review)}


def sample_of_arrays(curve: Curve, costs: Costs | None, plan: Plan) -> Sample:
    if named := [price for price in plan.amounts.values() if price != PER_ROW]:
        raise InputError("needs an array", column=named[0], name="that cost")
    amounts = {cell: getattr(costs, cell) for cell in plan.amounts}
    shared_index(curve.index, **{f"the {cell} cost": each for cell, each in amounts.items()})
    return Sample({ALL: curve}, amounts=amounts)


@dataclass(frozen=True)
class Call:
    """`given` is the function's `locals()`, before it has made any of its own."""

    given: Mapping[str, Any]

    @cached_property
    def data(self) -> Curve | Dataset:
        return opened(self.given)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        settings = {name: self.given[name] for name in KEYWORDS if name in self.given}
        by = settings.get("by")
        settings |= {} if by is None or _is_array(by) else {"by": str(by)}
        return settings | _prices(self.given.get("costs"))

    def plan(self, names: Mapping[str, str] | None = None, /, **settled: Any) -> Plan:
        """`names` are those of the columns that arrays have become."""
        settings = self._settings | settled
        for name in (name for name, value in self._settings.items() if _is_array(value)):
            settings[name] = (names or {}).get(name, PER_ROW)
        curve = self.given.get("data")
        is_unscaled = settings.get("prevalence") is None and settings.get("volume") is None
        if isinstance(curve, Curve) and is_unscaled:
            settings |= {"prevalence": curve.prevalence, "volume": curve.volume}
        if self.given.get("test") is not None:
            settings["test_share"] = None
        if not settings.get("test_share"):
            settings["seed"] = 0
        return make_plan(**settings)

    def prepared(self, **settled: Any) -> tuple[Dataset, Plan]:
        """With any arrays as columns."""
        columns = self._settings | {"fold": self.given.get("fold")}
        arrays = {name: value for name, value in columns.items() if _is_array(value)}
        if isinstance(data := self.data, Dataset):
            if arrays:
                raise InputError(
                    "needs a column", name=next(iter(arrays)).replace("cost_", "the cost ")
                )
            fold = None if columns["fold"] is None else str(columns["fold"])
            is_new = fold not in (None, data.options.fold)
            return replace(
                data, options=replace(data.options, fold=fold)
            ) if is_new else data, self.plan(**settled)
        for name in ("by", "fold", *(f"cost_{cell}" for cell in CELLS)):
            if isinstance(column := columns.get(name), str):
                raise InputError(
                    "needs an array", column=column, name=name.replace("cost_", "the cost ")
                )
        dataset, names = dataset_of(data, arrays)
        return dataset, self.plan(names, **settled)

    def _test_rows(self, dataset: Dataset) -> Table | Dataset | None:
        test = self.given.get("test")
        if isinstance(test, tuple):
            labels, scores = test
            test = curve_for(
                labels, scores, dataset.target.positive_label, dataset.target.score.flip
            )
        if isinstance(test, Curve):
            return dataset_of(test, {}, like=dataset)[0]
        return test if isinstance(test, Dataset | None) else open_source(test)

    def split(self, dataset: Dataset, plan: Plan) -> Split:
        return reporting.divided(dataset, self._test_rows(dataset), plan)

    @property
    def asked(self) -> Asked:
        stretch, rates = self.given.get("partial_auc"), self.given.get("false_alarm_rate")
        return Asked(
            self.given.get("all", False),
            None if stretch is None else typed_stretch(stretch),
            tuple(np.ravel(() if rates is None else rates).tolist()),
        )

    def _as_saved(self, decision: model.Decision) -> Reported:
        data = self.given["data"]
        if (
            is_table(data)
            and self.given.get("y_score") is None
            and not decision.rule.is_from_arrays
        ):
            own, given = (
                self.plan(by_hand=True),
                {**self.given, "positive": positive_in(self.given)},
            )
            reporting.check_unchanged(decision.plan, own)
            return self._on(decision, own, *as_table(data, given))
        dataset, own = self.prepared(by_hand=True)
        reporting.check_unchanged(
            decision.plan, self.plan(by_hand=True) if decision.rule.is_from_arrays else own
        )
        if decision.rule.is_from_arrays:
            questions = {ALL: replace(decision.rule.questions[ALL], target=dataset.target)}
            decision = replace(decision, rule=replace(decision.rule, questions=questions))
            if dataset.target.score.flip:
                raise InputError("flip is decided", flip=Remedy("flip", True))
        return self._on(decision, own, *as_table(dataset, {}))

    def _on(self, decision: model.Decision, own: Plan, table: Table, options: Options) -> Reported:
        decision = replace(decision, note=self.given.get("note") or decision.note)
        plan = own if own.test_share else decision.plan
        return reporting.as_saved(
            with_current(decision, own.current),
            table,
            options,
            lambda rows: self.split(rows, plan),
        )

    def reported(self, decision: Saved | None, threshold: float | None) -> Reported:
        """On a saved decision, a threshold or else the goal."""
        note, review = self.given.get("note", ""), self.given.get("review_threshold")
        reporting.check_source(self.given, decision, threshold, review)
        if decision is not None:
            return self._as_saved(loaded(decision))
        dataset, plan = self.prepared(by_hand=threshold is not None)
        if threshold is None:
            return reporting.tuned(self.split(dataset, plan), plan, note)
        thresholds = Thresholds(checked_threshold(threshold), review)
        return reporting.by_hand(self.split(dataset, plan), plan, thresholds, note)
