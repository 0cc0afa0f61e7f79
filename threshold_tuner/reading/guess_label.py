"""Which column holds the truth."""

from __future__ import annotations

from threshold_tuner.metrics import InputError

from . import names
from .class_columns import find_class_columns
from .evidence import Evidence, Separation, separation
from .labels import is_whole_number
from .problems import Ambiguous, listed, quoted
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


def _is_pipeline_answer(
    survey: Survey, evidence: Evidence, label: str, scores: list[str]
) -> str | None:
    """Pipelines write their answer as "label" and their confidence as "score". Finds the truth."""
    if names.words(label) != ("label",) or not any(
        names.score_rank(name) > 0 and evidence.is_within(name, 0.5, 1) for name in scores
    ):
        return None
    others = [name for name in survey.labels if name != label]
    evidence.table.load(others)
    twins = [
        name
        for name in others
        if evidence.is_binary(name)
        and (
            evidence.classes(name).names == evidence.classes(label).names
            or names.label_rank(name) > 0
        )
        and (evidence.agreement(label, name).is_clear or names.label_rank(name) >= 3)
    ]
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
    """Whether the scores follow a two-class column, and none of these many-class ones."""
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
            if evidence.is_binary(label) and (
                truth := _is_pipeline_answer(survey, evidence, label, scores)
            ):
                return truth, f"{quoted(label)} is the model's answer"
            if rank:
                _second_opinion(survey, evidence, label, scores)
            return label, reason
        if tier:
            answers = [
                n
                for n in tier
                if evidence.is_binary(n) and _is_pipeline_answer(survey, evidence, n, scores)
            ]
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
