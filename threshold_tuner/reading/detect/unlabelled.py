"""A table that has scores and no labels yet."""

from threshold_tuner.metrics import Message, Remedy
from threshold_tuner.model import Score, Target
from threshold_tuner.reading.problems import Ambiguous
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import polarity

from .clues import Clues, total
from .evidence import Evidence
from .reading import MARGIN
from .search import Search
from .settling import no_scores


def empty_label_column(search: Search, evidence: Evidence) -> str | None:
    """One that is meant for the labels, if no column as plainly named has any."""
    given = search.options.label
    named = [given] if given else [name for name in search.labels if names.label_rank(name) >= 3]
    is_empty = named and not any(evidence.table.sample[name].classes.names for name in named)
    return named[0] if is_empty and not any(evidence.classes(n).names for n in named) else None


def _score(search: Search) -> tuple[str, Message]:
    survey, options = search.survey, search.options
    if options.scores:
        return options.scores[0], Message("as given")
    clues, candidates = Clues(survey), [n for n in survey.scores if n not in survey.predicted]
    points = {name: total(clues.for_score(name, "")) for name in candidates}
    ranked = sorted(points, key=lambda name: -points[name])
    if not ranked:
        raise no_scores(survey)
    rivals = [name for name in ranked if points[name] > points[ranked[0]] - MARGIN]
    if len(rivals) > 1:
        raise Ambiguous(Message("several scores"), "score", rivals, ranked)
    if points[ranked[0]] <= 0 and len(ranked) > 1:
        raise Ambiguous(Message("no clear score"), "score", ranked)
    return ranked[0], Message("by its name") if points[ranked[0]] > 2 else Message("only one fits")


def without_labels(search: Search, label: str | None) -> tuple[Target, Message]:
    """The target, which may name no label column, and the story of it."""
    options, (column, why) = search.options, _score(search)
    positive = options.positive or "1"
    target = Target(
        label_column=label or "",
        positive_label=positive,
        negative_label={"1": "0", "yes": "no", "true": "false"}.get(positive)
        if polarity(positive)
        else None,
        score=Score(column=column),
    )
    flipped = Message("flipped") if options.flip else None
    scores = Message("scores from", column=column, why=why, flipped=flipped)
    if label:
        return target, Message("labels still empty", column=label, scores=scores)
    name, join = Remedy("label"), Remedy("labels_file")
    return target, Message("read without labels", scores=scores, name=name, join=join)
