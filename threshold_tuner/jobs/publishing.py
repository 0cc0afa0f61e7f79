"""The facts that a paper on one marker has to state."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from threshold_tuner.metrics import Array, InputError, Point
from threshold_tuner.model import Decision, Message, Outcome, Plan, Remedy, Rule, Target
from threshold_tuner.reading import Dataset, sample_for
from threshold_tuner.reading.tables.arrow import take
from threshold_tuner.reading.tables.labels import is_blank

from .evaluating import count
from .reporting import Reported
from .results import Result
from .studying import Asked, Study

# Of the cut-off: it is the goal's answer on these rows, was chosen on others, or was just given.
Origin = Literal["chosen", "elsewhere", "given"]


def _by_cause(dataset: Dataset, why: Message, rows: Array) -> list[tuple[Message, Array]]:
    """A result such as "<0.03" is not a missing one."""
    if why.kind != "no score":
        return [(why, rows)]
    cells = take(dataset.table[column := why.values["column"]].cells, rows).to_pylist()
    is_missing = np.array(list(map(is_blank, cells)))
    return [(Message("no result", column=column), rows[is_missing]), (why, rows[~is_missing])]


class Cohort(NamedTuple):
    """The rows that chose, or the test rows."""

    result: Result
    study: Study
    counted: Outcome  # the real rows, whatever the production figures

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def left_out(self) -> dict[Message, int]:
        dataset = self.dataset
        parts = (part for each in dataset.left_out.items() for part in _by_cause(dataset, *each))
        sizes = {why: int(dataset.sizes(rows).sum()) for why, rows in parts}
        sizes[dataset.why_unlabelled] = dataset.unlabelled_rows
        return {why: size for why, size in sizes.items() if size}


@dataclass(frozen=True)
class Publication:
    decision: Decision
    origin: Origin
    main: Cohort
    test: Cohort | None

    @property
    def rule(self) -> Rule:
        return self.decision.rule

    @property
    def plan(self) -> Plan:
        return self.decision.plan

    @property
    def target(self) -> Target:
        return self.main.dataset.target

    @property
    def cohorts(self) -> Mapping[str, Cohort]:
        return {"Derivation": self.main, "Test": self.test} if self.test else {"": self.main}

    @property
    def corrected(self) -> list[Point]:
        """For each cut, lowest first. Rows of the whole period cannot speak for the present."""
        study = self.main.study
        is_one_unit = study.curve.units and study.curve.units.count < 2
        return [] if self.main.result.present or is_one_unit else study.expected

    @property
    def records(self) -> int:
        """In the first file."""
        dataset = self.main.dataset
        return int(dataset.sizes(np.arange(len(dataset.table))).sum())

    @property
    def set_aside(self) -> int:
        """Those outside the filter, the period or the split."""
        ours = (c for c in self.cohorts.values() if c.dataset.table is self.main.dataset.table)
        return self.records - sum(c.dataset.curve.rows + c.dataset.dropped_rows for c in ours)


def _cohort(result: Result, rule: Rule) -> Cohort:
    assert result.study
    real = count(rule, sample_for(result.study.dataset, rule, Plan()), Plan()).total
    assert real
    return Cohort(result, result.study, real)


def publication(reported: Reported, asked: Asked) -> Publication:
    decision, result = reported.decision, reported.result.asking(replace(asked, everything=False))
    if not result.study:
        raise InputError("paper of one class", choose=Remedy("positive"))
    if not result.study.has_roc:
        raise InputError("needs both classes")
    origin: Origin = (
        "chosen" if result.is_answer else "elsewhere" if reported.is_of_other_data else "given"
    )
    test = _cohort(result.test, decision.rule) if result.test else None
    return Publication(decision, origin, _cohort(result, decision.rule), test)
