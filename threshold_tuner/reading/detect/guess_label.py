"""Which column holds the truth."""

from __future__ import annotations

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import MAX_CLASSES, Ambiguous, listed, quoted
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import is_whole_number

from .class_columns import find_class_columns
from .evidence import Evidence, Separation, separation
from .model_answer import truths_behind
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
    if ranked:
        best, *rest = (found[name] for name in ranked)
        has_rival = any(other.is_clear and 2 * other.strength > best.strength for other in rest)
        if not has_rival and (best.is_clear or (not rest and best.strength >= 0.4)):
            return ranked[0]
    raise _ask(list(found) or candidates)


def _second_opinion(survey: Survey, evidence: Evidence, label: str, scores: list[str]) -> None:
    """A well-named column may still be the model's answer, or a feature such as ticket class."""
    others = [name for name in survey.labels if name != label]
    if not others or names.label_rank(label) == 4 or not evidence.is_binary(label):
        return
    own = _separations(evidence, [label], scores)[label]
    is_odd = own.is_clear == own.is_perfect  # either too good to be true, or no better than chance
    if is_odd and not any(evidence.is_within(s, 0.5, 1) for s in scores):
        found = _separations(evidence, others, scores)
        rivals = [name for name, apart in found.items() if apart.could_be_truth]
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


def _with_usable_classes(
    survey: Survey, evidence: Evidence, tier: list[str], is_named: bool, scores: list[str]
) -> list[str]:
    """A column with fewer than two classes counts only if nothing better is in sight."""
    evidence.table.load(tier)
    tier = [name for name in tier if is_named or evidence.table[name].distinct <= MAX_CLASSES]
    varied = [name for name in tier if len(evidence.classes(name).names) > 1]
    if varied or not tier or not (is_named or len(survey.labels) == 1):
        return varied
    is_plain = names.words(tier[0]) == ("label",)
    return tier if is_plain or not _has_rival(survey, evidence, tier, scores) else []


def _settle(
    survey: Survey, evidence: Evidence, tier: list[str], scores: list[str], why: str | None
) -> tuple[str, str]:
    """One of the equally named candidates. `why` is None when their names say nothing."""
    behind = {name: truths_behind(survey, evidence, name, scores) for name in tier}
    answers = [name for name in tier if behind[name]]
    truths = [name for name in tier if not behind[name]] or behind[answers[0]]
    if answers and len(truths) == 1:
        return truths[0], f"{quoted(answers[0])} is the model's answer"
    if answers:
        raise _ask([*truths, *answers])
    if len(tier) > 1:
        return _by_values(evidence, tier, scores), "the scores follow it best"
    if why:
        _second_opinion(survey, evidence, tier[0], scores)
    return tier[0], why or "the only column that fits"


def guess_label(
    survey: Survey, evidence: Evidence, given_scores: list[str], positive: str | None
) -> tuple[str, str]:
    """The label column, and the reason for choosing it. Better names are tried first."""
    table, wanted = survey.table, next(iter(given_scores), None)
    scores = given_scores or likeliest_scores(survey)
    ranks = {name: _rank(survey, name) for name in survey.labels}
    for rank in sorted({rank for rank, _ in ranks.values()}, reverse=True):
        tier = [name for name in ranks if ranks[name][0] == rank]
        tier = _with_usable_classes(survey, evidence, tier, rank >= 3, scores)
        holding = [n for n in tier if positive and evidence.classes(n).find(positive) is not None]
        many = [name for name in holding or tier if len(evidence.classes(name).names) > 2]
        matched = [name for name in many if find_class_columns(survey, evidence, name, wanted)]
        # Many classes with no score for each are more likely a feature, such as a region.
        if many and (rank < 3 or (rank == 3 and _has_rival(survey, evidence, many, scores))):
            tier = [name for name in tier if name not in many]
        if tier := matched or holding or tier:
            return _settle(survey, evidence, tier, scores, ranks[tier[0]][1] if rank else None)
    if survey.labels:
        raise Ambiguous("No column clearly holds the true labels.", "label", survey.labels)
    raise InputError(
        f"No column of {quoted(table.name)} looks like true labels; it has {listed(table.names)}. "
        "Name one with --label, or give the labels with --labels-file."
    )
