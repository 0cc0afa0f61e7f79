"""Finding one score column per class."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from threshold_tuner.model import Message, Score
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import conventional_positive, is_whole_number

from .evidence import Evidence
from .survey import Survey, sums_to_one

BY_NAME, BY_POSITION = Message("by name"), Message("by position")


@dataclass(frozen=True)
class ClassColumns:
    columns: dict[str, str]  # class -> column
    matched: Message  # how
    are_logits: bool
    add_up: bool  # to 1, as probabilities do

    @property
    def is_named(self) -> bool:
        """After the classes, or like scores."""
        is_worded = self.matched == BY_NAME and not any(map(is_whole_number, self.columns))
        return is_worded or any(names.score_rank(name) > 0 for name in self.columns.values())

    def score(self, label: str) -> Score:
        logits = tuple(self.columns.values()) if self.are_logits else ()
        return Score(column=self.columns[label], softmax_columns=logits)

    @property
    def story(self) -> Message:
        logits = Message("through softmax") if self.are_logits else None
        return Message("class columns", how=self.matched, logits=logits)


def _sample(survey: Survey, columns: list[str]) -> list[np.ndarray]:
    return [survey.table.sample[name].numbers for name in columns]


def _by_name(survey: Survey, label: str, classes: list[str]) -> list[dict[str, str]]:
    families: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for column in survey.scores:
        if column != label and (found := names.class_in(column, classes)):
            families[found[1]].setdefault(found[0], column)
    complete = []
    for stem, family in families.items():
        if len(family) < len(classes):
            continue
        columns = list(family.values())
        # score_1 and score_2 may be two models, and x_0 and x_1 two features.
        if any(map(is_whole_number, classes)) and not sums_to_one(_sample(survey, columns)):
            is_vector = any(columns[0] in parts for parts in survey.table.vectors.values())
            is_named = len(classes) > 2 and names.score_rank(" ".join(stem)) > 0
            if is_vector or not (names.is_logit(columns[0]) or is_named):
                continue
        complete.append({name: family[name] for name in classes})
    return complete


def _runs(survey: Survey, label: str) -> list[list[str]]:
    """Column groups that may hold one score per class, in order."""
    vectors = [parts for parts in survey.table.vectors.values() if set(parts) <= set(survey.scores)]
    in_vectors = {name for parts in vectors for name in parts}
    families: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for column in survey.scores:
        is_free = column != label and column not in survey.predicted and column not in in_vectors
        if is_free and (names.score_rank(column) > 0 or survey.table.from_labels_file):
            families[names.words(column)[:1] if names.score_rank(column) > 0 else ()].append(column)
    named = [f for f in families.values() if len(f) > 2 or all(map(names.is_logit, f))]
    runs = dict.fromkeys(map(tuple, [*survey.probability_runs, *vectors, *named]))
    return [list(run) for run in runs if label not in run and len(run) > 1]


def _favourite_columns(evidence: Evidence, label: str, run: list[str]) -> list[int]:
    """For each class, the column in which its rows stand out most."""
    evidence.table.load(run)
    codes = evidence.codes(label, label)
    scores = np.nan_to_num([evidence.numbers(name, label) for name in run], posinf=0, neginf=0)
    sums = np.array([np.bincount(codes, column, len(run)) for column in scores])
    means = sums / np.bincount(codes, minlength=len(run)).clip(1)
    standing = (means.T - scores.mean(axis=1)) / (scores.std(axis=1) + 1e-300)
    return list(standing.argmax(axis=1).tolist())


def _is_list_of_scores(evidence: Evidence, run: list[str]) -> bool:
    is_all_there_is = len(evidence.table.names) == len(run) + 1
    is_list = run in evidence.table.vectors.values()
    return is_list and (is_all_there_is or names.score_rank(run[0]) > 0)


def _by_position(
    evidence: Evidence, label: str, run: list[str]
) -> tuple[dict[str, str], Message] | None:
    classes = evidence.classes(label).names
    if len(run) > len(classes) and set(classes) <= set(map(str, range(len(run)))):
        is_vector = sums_to_one([evidence.table.sample[name].numbers for name in run])
        if not (is_vector or len(classes) > 2 or _is_list_of_scores(evidence, run)):
            return None
        return {str(index): name for index, name in enumerate(run)}, BY_POSITION
    if len(run) != len(classes):
        return None
    mentioned = {found[0]: name for name in run if (found := names.class_in(name, classes))}
    if len(mentioned) == len(classes) and not any(map(is_whole_number, classes)):
        return {name: mentioned[name] for name in classes}, BY_NAME
    favourite = _favourite_columns(evidence, label, run)
    is_numbered = all(names.words(name)[-1:] == (str(i),) for i, name in enumerate(run))
    is_fixed = is_numbered and (
        all(map(is_whole_number, classes)) or conventional_positive(classes)
    )
    is_clear = len(run) > 2 or evidence.separation(label, run[0]).is_clear
    if sorted(favourite) == list(range(len(run))) != favourite and is_clear and not is_fixed:
        matched = {name: run[index] for name, index in zip(classes, favourite, strict=True)}
        return matched, Message("by highest score")
    if positive := conventional_positive(classes):
        classes = sorted(classes, key=lambda name: name == positive)
    return dict(zip(classes, run, strict=True)), BY_POSITION


def find_class_columns(
    survey: Survey, evidence: Evidence, label: str, wanted: str | None = None
) -> list[ClassColumns]:
    """Each set with a score column for each class of `label`; with `wanted`, those that hold it."""
    classes = evidence.classes(label).names
    if len(classes) < 2:
        return []
    runs = _runs(survey, label)
    # With coded labels, a class may be missing from these rows and still have a column.
    wholes = survey.probability_runs if all(map(is_whole_number, classes)) else []
    found = [
        (family, BY_NAME)
        for family in _by_name(survey, label, classes)
        if not any(set(family.values()) < set(whole) for whole in wholes)
    ]
    taken = {name for family, _ in found for name in family.values()}
    found += [
        m for run in runs if not taken & set(run) and (m := _by_position(evidence, label, run))
    ]
    if wanted:
        found = [(family, how) for family, how in found if wanted in family.values()]
    families = []
    for family, how in found:
        values = _sample(survey, list(family.values()))
        add_up, is_negative = sums_to_one(values), (np.array(values, float) < 0).any()
        are_logits = not add_up and bool(is_negative or names.is_logit(family[classes[0]]))
        families.append(ClassColumns(family, how, are_logits, add_up))
    # A model's logits often stand beside its probabilities.
    has_chances = any(each.add_up and each.is_named for each in families)
    return [each for each in families if not (has_chances and each.are_logits)]
