"""The steps that several commands take."""

from dataclasses import replace

from threshold_tuner.export.results_json import unmet_as_json
from threshold_tuner.jobs import deciding, matching
from threshold_tuner.jobs.checking import on_scale
from threshold_tuner.jobs.describing import with_warnings
from threshold_tuner.jobs.results import Result, Source
from threshold_tuner.metrics import GoalNotMet, InputError
from threshold_tuner.model import Decision, Message, Plan, Remedy
from threshold_tuner.reading import Dataset, Split, divide, read_dataset
lazy from threshold_tuner.export.decision_file import load

from .options import Given
from .terminal import print_json


def read_file(file: str, given: Given) -> Dataset:
    if len(given.options.scores) > 1:
        raise InputError("Give one --score. To look at several models, use `compare`.")
    return read_dataset(given.open(file), given.options)


def load_decision(path: str) -> Decision:
    return load(path)


def divided(dataset: Dataset, given: Given, plan: Plan) -> Split:
    test = given.open_test() if given.values["test"] else None
    split = divide(dataset, test, plan.test_share, plan.seed)
    if test and split.test and not split.test.curve.rows:
        raise InputError(
            "test lacks labels", table=test.name, column=dataset.target.label_column or "label"
        )
    return split


def tuned(file: str, given: Given, as_json: bool) -> tuple[Decision, Split, Result]:
    plan = given.plan(**({"test_share": None} if given.values["test"] else {}))
    dataset = read_file(file, given)
    plan = deciding.for_dataset(plan if plan.test_share else replace(plan, seed=0), dataset)
    split = divided(dataset, given, plan)
    try:
        decision = replace(deciding.tune(split.validation, plan), note=given.values["note"])
    except GoalNotMet as error:
        if not (dataset.curve.rows or plan.goal.rates):  # more likely the wrong file than a goal
            told = [
                *error.reasons,
                dataset.roles.story,
                Message("label next", how=Remedy("labelling")),
            ]
            raise InputError("sentences", parts=told) from error
        if dataset.cluster_column:
            undo = Remedy("cluster", "none")
            error.reasons.append(Message("ids used", column=dataset.cluster_column, undo=undo))
        if split.validation.unlabelled_rows:
            error.reasons.append(Message("label next", how=Remedy("labelling")))
        if error.observed:
            drop, threshold = Remedy("confidence", None), error.observed.threshold
            error.reasons.append(Message("observed answer", drop=drop, threshold=threshold))
        if as_json:
            print_json(unmet_as_json(Source.of(split.validation), error))
        raise
    return decision, split, deciding.report(decision, split, is_answer=True)


def as_saved(decision: Decision, file: str, given: Given) -> tuple[Decision, Split, Result]:
    """A saved decision on a file: the same sheet, filter and split, and the same rows set aside."""
    table = given.open(file, decision.provenance.sheet)
    decision = matching.with_columns(decision, table, options := given.options)
    label = matching.label_column(decision, table, options)
    if label is None:
        raise InputError("The file has no labels. Name their column with --label.")
    options = replace(
        options,
        where=options.where or matching.saved_filters(decision, table),
        split=options.split or matching.saved_split(decision, table),
    )
    options = matching.with_saved_rows(options, decision, table)
    dataset = on_scale(decision.rule, matching.read_as_decided(decision, table, options, label))
    split = divided(dataset, given, given.plan() if given.values["test_share"] else decision.plan)
    result = deciding.report(decision, split)
    if not matching.is_same_data(decision, split.validation):
        result = with_warnings(result, Message("other data"))
    return replace(decision, note=given.values["note"] or decision.note), split, result
