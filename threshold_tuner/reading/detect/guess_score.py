"""Which column holds the score, how to read it, and which class it points to."""

from __future__ import annotations

import numpy as np

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import Ambiguous, listed, quoted
from threshold_tuner.reading.recipe import Score
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import (
    conventional_positive,
    is_ordinary,
    is_whole_number,
    polarity,
)

from .evidence import Evidence, separation
from .survey import Survey


def _ranks_alike(evidence: Evidence, label: str, a: str, b: str) -> bool:
    """Whether one column only rescales the other, as a probability does a margin."""
    first, second = evidence.numbers(a, label), evidence.numbers(b, label)
    known = np.isfinite(first) & np.isfinite(second)
    return bool((np.diff(second[known][np.lexsort((second[known], first[known]))]) >= 0).all())


def _standing_out(evidence: Evidence, label: str, candidates: list[str]) -> str | None:
    """The one candidate that follows the labels while the others hardly do."""
    evidence.table.load(candidates)
    found = {name: evidence.separation(label, name) for name in candidates}
    best, *rest = sorted(candidates, key=lambda name: -found[name].strength)
    rivals = [
        name
        for name in rest
        if found[name].strength > 0.5 * found[best].strength
        and not _ranks_alike(evidence, label, best, name)
    ]
    return best if not rest or (not rivals and found[best].z >= 2) else None


def _second_opinion(evidence: Evidence, label: str, score: str, others: list[str]) -> None:
    """A well-named column may be a feature, if it is no better than chance and another one is."""
    if not others or not evidence.is_binary(label) or evidence.separation(label, score).is_clear:
        return
    evidence.table.load(others)
    found = {
        name: evidence.separation(label, name) for name in others if not evidence.is_binary(name)
    }
    if rivals := [name for name, apart in found.items() if apart.z >= 5 and apart.strength >= 0.5]:
        raise Ambiguous(
            f"{quoted(score)} is named like the score, but does not follow the labels.",
            "score",
            [*rivals, score],
        )


def guess_score(survey: Survey, evidence: Evidence, label: str) -> tuple[str, str]:
    """The score column, and the reason for choosing it."""
    table = survey.table
    candidates = [name for name in survey.scores if name != label]
    named = [name for name in candidates if names.score_rank(name) > 0]
    table.load(named)
    named = [name for name in named if np.isfinite(table[name].numbers).any()]

    def is_hard(name: str) -> bool:
        return (
            name in survey.few_valued
            and table[name].distinct <= 50
            and len(evidence.classes(name).names) <= 2
        )

    hard = [name for name in named if is_hard(name) and names.is_prediction(name)]
    graded = [name for name in named if not is_hard(name)]
    unnamed = [name for name in candidates if names.score_rank(name) == 0]
    if graded:
        own = set(names.own_words(label))
        ranks = {
            n: 3 if own and own == set(names.own_words(n)) else names.score_rank(n) for n in graded
        }
        best = [name for name in graded if ranks[name] == max(ranks.values())]
        best = [name for name in best if evidence.is_within(name, 0, 1)] or best
        if len(best) > 1:
            best = [
                n for n in best if n == best[0] or not _ranks_alike(evidence, label, best[0], n)
            ]
        # credit_score is a feature more often than it is the model's output.
        is_doubtful = max(ranks.values()) == 1 and not evidence.is_within(best[0], 0, 1)
        if is_doubtful:
            table.load(unnamed)
            best += [n for n in unnamed if not is_hard(n) and evidence.is_within(n, 0, 1)]
        if len(best) == 1:
            _second_opinion(
                evidence, label, best[0], [n for n in (*graded, *unnamed) if n != best[0]]
            )
            return best[0], "by its name"
        if winner := _standing_out(evidence, label, best):
            return winner, "the only score that follows the labels"
        raise Ambiguous("Several columns hold scores.", "score", best)
    table.load(unnamed)
    unnamed = [name for name in unnamed if not is_hard(name)] or ([] if hard else unnamed)
    answers = [name for name in survey.predicted if name != label and evidence.is_binary(name)]
    for answer in answers:
        behind = [name for name in unnamed if evidence.separation(answer, name).is_perfect]
        if len(behind) == 1:
            return behind[0], f"it decides {quoted(answer)}"
    probabilities = [name for name in unnamed if evidence.is_within(name, 0, 1)]
    if hard and len(probabilities) != 1:
        return hard[0], "the only prediction in the file"
    if unnamed:
        if winner := _standing_out(evidence, label, unnamed):
            return winner, "the only column that fits" if len(
                unnamed
            ) == 1 else "it follows the labels best"
        raise Ambiguous("No column clearly holds the scores.", "score", unnamed)
    cause = (
        f"{quoted(answers[0])} holds predicted classes, not scores"
        if answers
        else f"it has {listed(table.names)}"
    )
    raise InputError(
        f"No column of {quoted(table.name)} holds numeric scores; {cause}. Save the model's "
        "probabilities, such as predict_proba(X)[:, 1], beside the labels."
    )


def predicted_class_column(
    survey: Survey, evidence: Evidence, label: str, score: str
) -> str | None:
    """The column of predicted classes, if `score` is the confidence in whichever class it names."""
    is_high = evidence.is_within(score, 0.5, 1)
    candidates = [
        n
        for n in survey.few_valued
        if n not in (label, score) and (is_high or n in survey.predicted)
    ]
    if not candidates or not evidence.is_within(score, 0, 1):
        return None
    is_answer = {
        n: names.is_prediction(n) or names.words(n) in (("label",), ("class",)) for n in candidates
    }
    evidence.table.load(candidates)
    is_second, confidence = evidence.codes(label, label) == 1, evidence.numbers(score, label)
    raw = separation(is_second, confidence)
    for name in sorted(filter(evidence.is_binary, candidates), key=lambda n: not is_answer[n]):
        if not is_answer[name] and evidence.classes(name).names != evidence.classes(label).names:
            continue
        answers = evidence.codes(name, label) == 1
        chances = np.where(answers, confidence, 1 - confidence)
        converted = separation(is_second, chances)
        # A true probability decides the predicted class as it stands. A confidence does so only
        # once converted, and it dips below a half if the model's own threshold was moved.
        if evidence.separation(name, score).is_perfect and converted.strength <= raw.strength:
            continue
        if not is_high and not (
            separation(answers, chances).auc > 0.9999 and converted.strength > raw.strength
        ):
            continue
        if is_answer[name] or (converted.is_clear and converted.strength > raw.strength + 0.2):
            return name
    return None


def as_confidence(
    evidence: Evidence, label: str, score: str, predicted: str, positive: str
) -> Score:
    answers = evidence.classes(predicted)
    index = answers.find(positive)
    if index is None:  # spelled differently, as LABEL_1 is: go by agreement
        is_second = evidence.classes(label).names.index(positive) == 1
        index = int((evidence.agreement(label, predicted).auc >= 0.5) == is_second)
    return Score(column=score, predicted_column=predicted, predicted_positive=answers.names[index])


def guess_positive(
    evidence: Evidence, label: str, score: str | None, flip: bool
) -> tuple[str, str]:
    """The positive class of one or two, and why. `score` is None if it serves both classes."""
    classes = evidence.classes(label)
    found = classes.names
    words = [name for name in found if not is_whole_number(name)]
    mentioned = names.class_in(score, words) if score else None
    if positive := conventional_positive(found):
        if score and mentioned and mentioned[0] != positive and not flip:
            apart = evidence.separation(label, score)
            if apart.is_clear and found[apart.auc > 0.5] == mentioned[0]:
                return mentioned[0], "the score column names it"
        return positive, "by convention"
    if len(found) == 1 and (side := polarity(found[0])) is not None:
        opposite = {"false": "true", "no": "yes"}.get(found[0].casefold(), "1")
        return found[0] if side else opposite, "by convention"
    if mentioned:
        return mentioned[0], "the score column names it"
    if len(found) == 2:
        if score:
            apart = evidence.separation(label, score)
            if apart.is_clear or apart.strength >= 0.5:
                direction = "lower" if flip else "higher"
                return found[(apart.auc > 0.5) != flip], f"its rows score {direction}"
        for name, other in (found, found[::-1]):
            if is_ordinary(other, name) and not score:
                return name, f"{quoted(other)} reads as the ordinary case"
        if found == ["1", "2"]:
            return "2", "the higher code"
        if not score and classes.sizes.min() <= 0.4 * classes.sizes.sum():
            return found[classes.sizes.argmin()], "the rarer class"
    raise Ambiguous(f"Which class of {quoted(label)} should be flagged?", "positive", found)
