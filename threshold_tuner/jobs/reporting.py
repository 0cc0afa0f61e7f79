"""A decision with all that is reported about it: chosen now, set by hand, or saved before."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from threshold_tuner.metrics import CELLS, GoalNotMet, InputError
from threshold_tuner.model import Counted, Decision, Message, Plan, Remedy, Rule, Sample, Thresholds
from threshold_tuner.reading import (
    Ambiguous,
    Dataset,
    Options,
    Split,
    Table,
    divide,
    sample_for,
    sample_of,
)

from . import deciding, matching
from .checking import on_scale
from .choosing import choose
from .describing import with_warnings
from .planning import names_a_goal
from .results import Result


class Reported(NamedTuple):
    decision: Decision
    split: Split
    result: Result

    @property
    def sample(self) -> Sample:
        rule, seen = self.decision.rule, self.decision.evaluation.segments
        return sample_for(self.split.validation, rule, self.decision.plan, seen)

    @property
    def is_of_other_data(self) -> bool:
        return not matching.is_same_data(self.decision, self.split.validation)


def divided(dataset: Dataset, test: Table | Dataset | None, plan: Plan) -> Split:
    split = divide(dataset, test, plan.test_share, plan.seed)
    if test is not None and split.test and not split.test.curve.rows:
        raise InputError(
            "test lacks labels",
            table=split.test.table.name,
            column=dataset.target.label_column or "label",
        )
    return split


def one_class(dataset: Dataset, plan: Plan) -> Sample:
    if not dataset.roles.is_focused:
        raise Ambiguous(Message("which class for"), "positive", list(dataset.roles.classes))
    return sample_of(dataset, plan)


def check_source(
    given: Mapping[str, Any], decision: object, threshold: float | None, review: float | None
) -> None:
    if names_a_goal(given) + (decision is not None) + (threshold is not None) > 1:
        raise InputError("one of three", threshold=Remedy("threshold"), decision=Remedy("decision"))
    if threshold is None and review is not None:
        raise InputError(
            "review alone", review=Remedy("review_threshold"), threshold=Remedy("threshold")
        )


def chosen(split: Split, plan: Plan, note: str) -> Decision:
    """Raises `GoalNotMet`, with the ways on that this data leaves."""
    dataset = split.validation
    try:
        return replace(deciding.tune(dataset, deciding.for_dataset(plan, dataset)), note=note)
    except GoalNotMet as error:
        label_next = Message("label next", how=Remedy("labelling"))
        if not (dataset.curve.rows or plan.goal.rates):  # more likely the wrong file than a goal
            told = [*error.reasons, dataset.roles.story, label_next]
            raise InputError("sentences", parts=told) from error
        if dataset.cluster_column:
            undo = Remedy("cluster", "none")
            error.reasons.append(Message("ids used", column=dataset.cluster_column, undo=undo))
        if dataset.unlabelled_rows:
            error.reasons.append(label_next)
        if error.observed:
            drop, threshold = Remedy("confidence", None), error.observed.threshold
            threshold = dataset.curve.as_written(threshold)
            error.reasons.append(Message("observed answer", drop=drop, threshold=threshold))
        raise


def tuned(split: Split, plan: Plan, note: str) -> Reported:
    decision = chosen(split, plan, note)
    return Reported(decision, split, deciding.report(decision, split, is_answer=True))


def by_hand(split: Split, plan: Plan, thresholds: Thresholds, note: str) -> Reported:
    sample = one_class(split.validation, plan)
    provenance = deciding.provenance_of(split.validation, False)
    decision = deciding.decide(sample.rule(thresholds), sample, plan, provenance)
    return Reported(replace(decision, note=note), split, deciding.report(decision, split))


def check_unchanged(saved: Plan, given: Plan) -> None:
    """Its evidence is in its own units, so other figures cannot be laid over it."""
    costs = (f"cost_{name}" for name in (*CELLS, "review"))
    for name in ("prevalence", "volume", "by", "max_review", *costs):
        if getattr(given, name) not in (None, getattr(saved, name)):
            raise InputError("decision has its own", setting=Remedy(name))


def flags_alike(ours: Rule, theirs: Rule, sample: Sample) -> bool:
    """As 0.205 and 0.2 do, between scores of 0.19 and 0.22."""
    if ours.is_per_class or ours.is_band != theirs.is_band:
        return (ours.shared, ours.own) == (theirs.shared, theirs.own)
    edges: tuple[Counted, ...] = ("flagged", "reviewed or blocked")
    return all(np.array_equal(sample.sent(ours, rows), sample.sent(theirs, rows)) for rows in edges)


def _is_answer(decision: Decision, dataset: Dataset) -> bool:
    rule, plan = decision.rule, decision.plan
    with suppress(GoalNotMet, InputError):
        if not plan.by_hand:
            sample = sample_for(dataset, rule, plan, decision.evaluation.segments)
            return flags_alike(rule, choose(sample, plan), sample)
    return False


def as_saved(
    decision: Decision, table: Table, options: Options, split_of: Callable[[Dataset], Split]
) -> Reported:
    """A saved decision on a table: the same filter and split, and the same rows set aside."""
    decision = matching.with_columns(decision, table, options)
    if (label := matching.label_column(decision, table, options)) is None:
        raise InputError("name the labels", label=Remedy("label"))
    options = replace(
        options,
        where=options.where or matching.saved_filters(decision, table),
        split=options.split or matching.saved_split(decision, table),
    )
    options = matching.with_saved_rows(options, decision, table)
    split = split_of(
        on_scale(decision.rule, matching.read_as_decided(decision, table, options, label))
    )
    if matching.is_same_data(decision, split.validation):
        result = deciding.report(decision, split, _is_answer(decision, split.validation))
    else:
        result = with_warnings(deciding.report(decision, split), Message("other data"))
    return Reported(decision, split, result)
