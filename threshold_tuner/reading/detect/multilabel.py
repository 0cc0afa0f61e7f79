"""Finding several yes-or-no columns that each have a score."""

from collections import defaultdict

from threshold_tuner.model import Message, Score, Target
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import conventional_positive

from .answers import is_cut_from
from .class_columns import BY_NAME, BY_POSITION
from .evidence import Evidence
from .survey import Survey


def find_multilabel(survey: Survey, evidence: Evidence) -> tuple[dict[str, Target], Message] | None:
    """Several yes-or-no columns, each with a score column of its own."""
    table = survey.table
    flags = [
        name
        for name in survey.labels
        if set(table.sample[name].classes.names) <= {"0", "1"}
        or conventional_positive(table.sample[name].classes.names)
    ]
    scores = [name for name in survey.scores if name not in flags and name not in survey.predicted]

    def subject(name: str) -> tuple[str, ...]:
        return names.own_words(name.removesuffix(" (labels)")) + tuple(
            w for w in names.words(name) if w.isdecimal()
        )

    by_subject: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in scores:
        if names.score_rank(name) > 0 or table.from_labels_file:
            by_subject[subject(name)].append(name)
    pairs = {
        f: by_subject[subject(f)][0]
        for f in flags
        if subject(f) and len(by_subject[subject(f)]) == 1
    }
    how = BY_NAME
    is_matrix = flags in table.vectors.values() or set(flags) <= table.from_labels_file
    if len(pairs) < len(flags) and is_matrix and len(flags) == len(scores):
        pairs, how = dict(zip(flags, scores, strict=True)), BY_POSITION
    has_one_label = any(names.label_rank(n) >= 3 and n not in pairs for n in survey.labels)
    if len(set(pairs.values())) < 2 or has_one_label:
        return None
    table.load([*pairs, *pairs.values()])
    if len(flags) > len(pairs) and all(is_cut_from(evidence, *pair) for pair in pairs.items()):
        return None  # each is some model's answer, and another column is the truth
    targets = {}
    for flag, score in pairs.items():
        found = evidence.classes(flag).names
        positive = conventional_positive(found) or "1"
        negative = next((name for name in found if name != positive), "0")
        targets[flag.removesuffix(" (labels)")] = Target(
            label_column=flag,
            positive_label=positive,
            negative_label=negative,
            score=Score(column=score),
        )
    return targets, how
