"""The steps that several commands take."""

from dataclasses import replace

from threshold_tuner.analysis import checking, matching, tuning
from threshold_tuner.analysis.study import Study
from threshold_tuner.decision import Decision
from threshold_tuner.metrics import GoalNotMet, InputError
from threshold_tuner.reading import Dataset, Split, divide, read_dataset
from threshold_tuner.reading.dataset import HeldOut

from .options import Given
from .terminal import show


def read_file(file: str, given: Given) -> Dataset:
    if len(given.options.scores) > 1:
        raise InputError("Give one --score. To look at several models, use `compare`.")
    return read_dataset(given.open(file), given.options)


def divided(dataset: Dataset, given: Given, usual: HeldOut | None = None) -> Split:
    values = given.values
    test = given.open_test() if values["test"] else None
    share = values["test_share"]
    return divide(dataset, test, usual if share is None else HeldOut(share, values["seed"]))


def tuned_or_explained(study: Study, given: Given, as_json: bool) -> tuning.Tuned:
    try:
        return tuning.tune_study(study, given.goal, given.values["by"])
    except GoalNotMet as error:
        if error.observed:
            error.reasons.append(
                f"With --observed, the threshold is {error.observed.threshold}, with no promise."
            )
        if as_json:
            details = {"closest": error.closest, "more_positives": error.more_positives}
            observed = error.observed and error.observed.to_dict()
            show(
                study.dataset.describe()
                | details
                | {"goal_met": False, "reasons": error.reasons, "observed": observed},
                True,
            )
        raise


def as_saved(decision: Decision, file: str, given: Given) -> tuple[Study, Split, tuning.Tuned]:
    """A saved decision on a file, with the same filter and the same test rows set aside."""
    table = given.open(file)
    decision = matching.with_columns(decision, table, given.options)
    label = matching.label_column(decision, table, given.options)
    if label is None:
        raise InputError("The file has no labels. Name their column with --label.")
    saved = tuple(pair for pair in decision.filters if table.has(pair[0]))
    options = replace(given.options, where=given.options.where or saved)
    whole = matching.read_as_decided(decision, table, options, label)
    split = divided(whole.dataset, given, decision.held_out)
    study = replace(whole, dataset=split.validation)
    result = checking.assess(decision, study)
    del result["passed"], result["findings"]  # only test rows can confirm it
    if study.dataset.fingerprint != decision.fingerprint:
        result["warnings"].append("These rows differ from those that the decision was made on.")
    return study, split, tuning.Tuned(decision, result)
