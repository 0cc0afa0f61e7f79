"""Which column holds the truth."""

from __future__ import annotations

import numpy as np

from threshold_tuner.metrics import InputError

from . import names
from .class_columns import find_class_columns
from .evidence import Evidence, Separation, separation
from .labels import is_whole_number, label_key
from .problems import MAX_CLASSES, Ambiguous, listed, quoted
from .survey import Survey

MOST_PAIRS = 2000


def _rank(survey: Survey, name: str) -> tuple[float, str]:
    rank = names.label_rank(name)
    if rank >= 3:
        return rank, "by its name"
    in_runs = [part for run in survey.probability_runs for part in run]
    scores = [*in_runs, *(n for n in survey.scores if names.score_rank(n) > 0 and n != name)]
    own = set(names.own_words(name))
    if own and any(own <= set(names.words(score)) for score in scores):
        return 2.5, "a score column is named after it"
    words = [c for c in survey.table.sample[name].classes.names if not is_whole_number(c)]
    if len(words) <= 50 and any(names.class_in(score, words) for score in scores):
        return 2.2, "a score column names one of its values"
    return max(rank, 0), "by its name"


def likeliest_labels(survey: Survey) -> list[str]:
    """The label candidates with the best names."""
    ranks = {name: _rank(survey, name)[0] for name in survey.labels}
    return [name for name, rank in ranks.items() if rank == max(ranks.values())]


def likeliest_scores(survey: Survey) -> list[str]:
    """The named score candidates, or all of them when none is named."""
    scores = [name for name in survey.scores if name not in survey.predicted]
    named = [n for n in survey.scores if names.score_rank(n) > 0]
    return named if set(named) & set(scores) else survey.scores


def _ask(candidates: list[str]) -> Ambiguous:
    return Ambiguous("Several columns could hold the true labels.", "label", candidates)


def _separations(evidence: Evidence, labels: list[str], scores: list[str]) -> dict[str, Separation]:
    """For each two-class column, the best that any real score does on it."""
    if len(labels) * len(scores) > MOST_PAIRS:
        raise _ask(labels)
    evidence.table.load([*labels, *scores])
    graded = [name for name in scores if not evidence.is_binary(name)] or scores
    return {
        label: max(
            (evidence.separation(label, score) for score in graded if score != label),
            key=lambda found: found.strength,
            default=Separation(),
        )
        for label in labels
        if evidence.is_binary(label)
    }


def _by_values(evidence: Evidence, candidates: list[str], scores: list[str]) -> str:
    found = _separations(evidence, candidates, scores)
    distinct = {evidence.classes(name).codes.tobytes(): name for name in reversed(found)}
    if len(distinct) == 1:
        return next(iter(distinct.values()))
    # A column that the score separates perfectly is the model's answer, not the truth.
    open_ones = [name for name in distinct.values() if not found[name].is_perfect]
    ranked = sorted(open_ones, key=lambda name: -found[name].strength)
    rivals = [
        n
        for n in ranked[1:]
        if found[n].is_clear and 2 * found[n].strength > found[ranked[0]].strength
    ]
    if (
        not ranked
        or rivals
        or not (
            found[ranked[0]].is_clear or (len(ranked) == 1 and found[ranked[0]].strength >= 0.4)
        )
    ):
        raise _ask(list(found) or candidates)
    return ranked[0]


def _have_same_classes(evidence: Evidence, a: str, b: str) -> bool:
    first, second = (
        {label_key(value) for value in evidence.classes(name).names} for name in (a, b)
    )
    return first == second


def _measures_agreement(evidence: Evidence, label: str, other: str, score: str) -> bool:
    """Whether the score is high where two columns agree, as a confidence is."""
    apart = evidence.agreement(label, other)
    agree = (evidence.codes(label, label) == evidence.codes(other, label)) == (apart.auc > 0.5)
    sure = separation(agree, evidence.numbers(score, label))
    return apart.is_clear and sure.is_clear and sure.auc > 0.5


def _truth_behind(survey: Survey, evidence: Evidence, label: str, scores: list[str]) -> str | None:
    """Pipelines write their own answer under the name "label". Finds the truth beside it."""
    others = [name for name in survey.labels if name != label]
    if names.words(label) not in (("label",), ("class",)) or not others:
        return None
    is_binary = evidence.is_binary(label)
    confidences = [
        n for n in scores if names.score_rank(n) > 0 and is_binary and evidence.is_within(n, 0.5, 1)
    ]
    per_class = None if confidences else find_class_columns(survey, evidence, label)
    if per_class:
        highest = np.argmax(
            [evidence.numbers(name, label) for name in per_class.columns.values()], axis=0
        )
        if (
            np.array(list(per_class.columns))[highest]
            != np.array(evidence.classes(label).names)[evidence.codes(label, label)]
        ).any():
            return None
    elif not confidences:
        return None
    evidence.table.load(others)

    def is_twin(name: str) -> bool:
        if not is_binary:
            is_alike = evidence.table[name].distinct <= MAX_CLASSES and _have_same_classes(
                evidence, label, name
            )
            same = (
                evidence.codes(name, label) == evidence.codes(label, label)
                if is_alike
                else np.zeros(1)
            )
            return bool(1.5 / len(evidence.classes(label).names) < same.mean() < 1)
        if not evidence.is_binary(name) or (
            per_class and evidence.agreement(label, name).is_perfect
        ):
            return False
        if _have_same_classes(evidence, label, name) and evidence.agreement(label, name).is_clear:
            return bool(confidences) or evidence.agreement(label, name).strength >= 0.4
        return names.label_rank(name) >= 3 or any(
            _measures_agreement(evidence, label, name, s) for s in confidences
        )

    twins = list(filter(is_twin, others))
    if len(twins) > 1:
        raise _ask([*twins, label])
    return twins[0] if twins else None


def _second_opinion(survey: Survey, evidence: Evidence, label: str, scores: list[str]) -> None:
    """A well-named column may still be the model's answer, or a feature such as ticket class."""
    others = [name for name in survey.labels if name != label]
    if not others or names.label_rank(label) == 4 or not evidence.is_binary(label):
        return
    own = _separations(evidence, [label], scores)[label]
    if own.is_clear == own.is_perfect and not any(evidence.is_within(s, 0.5, 1) for s in scores):
        found = _separations(evidence, others, scores)
        rivals = [
            n for n, s in found.items() if s.is_clear and s.strength >= 0.4 and not s.is_perfect
        ]
        if rivals and (len(evidence.probe(label)) >= 100 or not own.is_perfect):
            raise _ask([label, *rivals])


def _has_rival(survey: Survey, evidence: Evidence, many: list[str], scores: list[str]) -> bool:
    """Whether the scores follow a two-class column, and none of these others."""
    others = [name for name in survey.labels if name not in many]
    if not others or len(many) * len(scores) > 10:
        return False
    for name in many:
        codes = evidence.codes(name, name)
        for code in range(min(len(evidence.classes(name).names), 20)):
            apart = (separation(codes == code, evidence.numbers(score, name)) for score in scores)
            if any(found.is_clear and found.strength >= 0.5 for found in apart):
                return False
    found = _separations(evidence, others, scores).values()
    return any(apart.is_clear and not apart.is_perfect for apart in found)


def guess_label(
    survey: Survey, evidence: Evidence, given_scores: list[str], positive: str | None
) -> tuple[str, str]:
    """The label column, and the reason for choosing it."""
    table = survey.table
    scores = given_scores or likeliest_scores(survey)
    ranks = {name: _rank(survey, name) for name in survey.labels}
    for rank in sorted({rank for rank, _ in ranks.values()}, reverse=True):
        tier = [name for name in ranks if ranks[name][0] == rank]
        table.load(tier)
        tier = [n for n in tier if rank >= 3 or table[n].distinct <= 1000]
        fewest = 0 if rank >= 3 and len(tier) == 1 else 1 if rank >= 3 or len(ranks) == 1 else 2
        tier = [name for name in tier if len(evidence.classes(name).names) >= fewest]
        constant = [name for name in tier if len(evidence.classes(name).names) == 1]
        if constant and (
            len(constant) < len(tier)
            or (
                names.words(constant[0]) != ("label",)
                and _has_rival(survey, evidence, constant, scores)
            )
        ):
            tier = [name for name in tier if name not in constant]
        holding = [n for n in tier if positive and evidence.classes(n).find(positive) is not None]
        many = [n for n in holding or tier if len(evidence.classes(n).names) > 2]
        matched = [
            n
            for n in many
            if find_class_columns(survey, evidence, n, next(iter(given_scores), None))
        ]
        if (
            many
            and not holding
            and (rank < 3 or (rank == 3 and _has_rival(survey, evidence, many, scores)))
        ):
            tier = [name for name in tier if name not in many]
        tier = matched or holding or tier
        if len(tier) == 1:
            label, reason = tier[0], ranks[tier[0]][1] if rank else "the only column that fits"
            if truth := _truth_behind(survey, evidence, label, scores):
                return truth, f"{quoted(label)} is the model's answer"
            if rank:
                _second_opinion(survey, evidence, label, scores)
            return label, reason
        if tier:
            answers = [n for n in tier if _truth_behind(survey, evidence, n, scores)]
            if len(tier) - len(answers) == 1:
                return next(
                    n for n in tier if n not in answers
                ), f"{quoted(answers[0])} is the model's answer"
            return _by_values(evidence, tier, scores), "the scores follow it best"
    if survey.labels:
        raise Ambiguous("No column clearly holds the true labels.", "label", survey.labels)
    raise InputError(
        f"No column of {quoted(table.name)} looks like true labels; it has {listed(table.names)}. "
        "Name one with --label, or give the labels with --labels-file."
    )
