"""The steps that several commands take."""

from dataclasses import replace

from threshold_tuner.export.results_json import unmet_as_json
from threshold_tuner.jobs import reporting
from threshold_tuner.jobs.reporting import Reported
from threshold_tuner.jobs.results import Source
from threshold_tuner.jobs.today import with_current
from threshold_tuner.metrics import GoalNotMet, InputError
from threshold_tuner.model import Decision, Plan, Thresholds
from threshold_tuner.reading import Dataset, Split, read_dataset
lazy from threshold_tuner.export.decision_file import load

from .options import Given
from .terminal import print_json


def read_file(file: str, given: Given) -> Dataset:
    if len(given.options.scores) > 1:
        raise InputError("Give one --score. To look at several models, use `compare`.")
    return read_dataset(given.open(file), given.options)


def load_decision(path: str) -> Decision:
    return load(path)


def _divided(dataset: Dataset, given: Given, plan: Plan) -> Split:
    return reporting.divided(dataset, given.open_test() if given.values["test"] else None, plan)


def tuned(file: str, given: Given, as_json: bool) -> Reported:
    plan = given.plan(**({"test_share": None} if given.values["test"] else {}))
    plan = plan if plan.test_share else replace(plan, seed=0)
    split = _divided(read_file(file, given), given, plan)
    try:
        return reporting.tuned(split, plan, given.note)
    except GoalNotMet as error:
        if as_json:
            print_json(unmet_as_json(Source.of(split.validation), error))
        raise


def _as_saved(decision: Decision, file: str, given: Given) -> Reported:
    reporting.check_unchanged(decision.plan, own := given.plan(by_hand=True))
    plan = own if own.test_share else decision.plan
    return reporting.as_saved(
        replace(decision, note=given.note or decision.note),
        given.open(file, decision.provenance.sheet),
        given.options,
        lambda dataset: _divided(dataset, given, plan),
    )


def reported(file: str, given: Given, as_json: bool) -> Reported:
    """On the given threshold, a saved decision or else a goal."""
    values = given.values
    threshold, saved = values["threshold"], values["decision_file"]
    reporting.check_source(values, saved, threshold, values["review_threshold"])
    if saved:
        return _as_saved(with_current(load_decision(saved), values.get("current")), file, given)
    if threshold is None:
        return tuned(file, given, as_json)
    plan, thresholds = given.plan(by_hand=True), Thresholds(threshold, values["review_threshold"])
    split = _divided(read_file(file, given), given, plan)
    return reporting.by_hand(split, plan, thresholds, given.note)
