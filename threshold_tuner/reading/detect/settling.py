"""Taking the reading that clearly wins, or asking with the best candidate first."""

import numpy as np

from threshold_tuner.metrics import InputError, Message, Remedy
from threshold_tuner.reading.problems import MAX_CLASSES, Ambiguous
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import is_ordinary, polarity

from .clues import total
from .evidence import Evidence
from .reading import MARGIN, Reading
from .search import Search
from .survey import Survey

ENOUGH_FOR_A_LABEL = 3.0
ENOUGH_FOR_A_SCORE = 4.0
FEW_ROWS = 30  # too few for a fit to show


def no_scores(survey: Survey) -> InputError:
    cause = (
        Message("holds answers", column=survey.predicted[0])
        if survey.predicted
        else Message("its columns", found=survey.table.names)
    )
    return InputError("no score column", table=survey.table.name, cause=cause)


def _have_same_rows(evidence: Evidence, label: str, other: str) -> bool:
    """Whether two label columns only spell the same classes differently."""
    ours, theirs = (evidence.codes(name, label).astype(int) for name in (label, other))
    pairs = set((ours * 2 * MAX_CLASSES + theirs).tolist())
    return len(pairs) == len(np.unique(ours)) == len(evidence.classes(other).names)


def _has_labels(search: Search, evidence: Evidence, firsts: list[Reading]) -> bool:
    """Asks where that, or which they are, is not clear."""
    best = firsts[0]
    others = [each for each in firsts[1:] if not _have_same_rows(evidence, best.label, each.label)]
    is_enough = (
        best.label_points >= ENOUGH_FOR_A_LABEL
        or names.label_rank(best.label) >= 3
        or best.label in evidence.table.from_labels_file
        or (len(evidence.probe(best.label)) < FEW_ROWS and total(best.label_clues) >= 0)
    )
    is_close = any(each.points > best.points - MARGIN for each in others)
    # A weak model follows its features and hardly its label, so a good fit alone overrules nothing.
    overrules = any(
        total(each.label_clues) >= total(best.label_clues) + 1.5 and evidence.is_binary(each.label)
        for each in others
    )
    is_clear = not is_close and (best.calibration > 1 or not overrules)
    if is_enough and is_clear and search.is_complete:
        return True
    candidates = list(dict.fromkeys([*(each.label for each in firsts), *search.labels]))
    if is_enough:
        raise Ambiguous(Message("several labels"), "label", candidates)
    possible = [n for n in candidates if names.is_verdict(n) or not names.is_prediction(n)]
    is_followed = any(each.fit > 1 for each in firsts if each.label in possible)
    if not is_followed and not any(_is_yes_or_no(evidence, name) for name in possible):
        return False
    question = Message("no clear label", join=Remedy("labels_file"), skip=Remedy("label", "none"))
    raise Ambiguous(question, "label", candidates)


def _is_yes_or_no(evidence: Evidence, name: str) -> bool:
    values = evidence.table.sample[name].classes.names
    return len(values) == 2 and (
        None not in map(polarity, values) or is_ordinary(*values) or is_ordinary(*values[::-1])
    )


def _is_close(other: Reading, best: Reading) -> bool:
    lead = best.score_points - other.score_points
    may_be_feature = names.score_rank(other.column) <= 1 and not other.classes
    if may_be_feature and other.strength < 0.8 * best.strength:
        lead += max(best.calibration - other.calibration, 0)
    return lead < MARGIN


def _is_another_model(search: Search, other: Reading, best: Reading) -> bool:
    """Unless its name makes the best one *the* score, no lead says which model is meant."""
    is_named_after_labels = any(clue.points > 0 for clue in best.score_clues[1:])
    is_the_score = is_named_after_labels or names.score_rank(best.column) == 3 or best.classes
    if is_the_score or other.fit < ENOUGH_FOR_A_SCORE:
        return False
    if best.is_named_like(other) and best.is_probability == other.is_probability:
        return True
    is_as_calibrated = other.calibration > 0 or not best.calibration
    is_as_good = is_as_calibrated and other.strength > 0.85 * best.strength
    return is_as_good and search.is_like(other.column, best)


def _settle_score(search: Search, readings: list[Reading]) -> Reading:
    best = readings[0]
    if not best.is_probability:  # of a margin and its probability, people mean the probability
        near = (each for each in readings if each.score_points > best.score_points - 2 * MARGIN)
        best = next((each for each in near if each.is_probability and each.gives(best)), best)
    others = [each for each in readings if each is not best and not best.gives(each)]
    rest = [each.column for each in others if not each.is_hard and each.fit]
    rivals = [e.column for e in others if _is_close(e, best) or _is_another_model(search, e, best)]
    if rivals:
        raise Ambiguous(Message("several scores"), "score", [best.column, *rivals], rest)
    is_named = best.classes or (names.score_rank(best.column) > 0)
    is_alone = not others and all(clue.points >= 0 for clue in best.score_clues[1:])
    if is_named or is_alone or best.score_points >= ENOUGH_FOR_A_SCORE:
        return best
    columns = [each.column for each in (best, *others)]
    raise Ambiguous(Message("no clear score"), "score", columns)


def settle(search: Search, evidence: Evidence) -> Reading | None:
    """None if there are no labels."""
    found = search.readings(evidence)
    if not found and any(evidence.table.sample[name].classes.names for name in search.labels):
        raise no_scores(search.survey)
    firsts = [readings[0] for readings in found]
    if not (found and (search.options.label or _has_labels(search, evidence, firsts))):
        return None
    return _settle_score(search, found[0])
