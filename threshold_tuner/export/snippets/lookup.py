"""What each spelling of a group or a predicted class stands for, found by asking `apply`'s code."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from threshold_tuner.model import Decision, Score
from threshold_tuner.model.columns import Stored
from threshold_tuner.reading.rows import answers_in, assign
from threshold_tuner.reading.spelling import LOST_BY_PANDAS, Key, value_key
from threshold_tuner.reading.tables.arrow import from_strings
from threshold_tuner.reading.tables.column import Column
from threshold_tuner.reading.tables.labels import MAYBE_MISSING, MISSING, YES_OR_NO

from .rule import Edge, stored_groups, stored_score, thresholds_of

POSITIVE, NEGATIVE, NO_ANSWER = 1, 0, -1
_WORDS = sorted({*YES_OR_NO, *MISSING, *MAYBE_MISSING, *LOST_BY_PANDAS})


@dataclass(frozen=True)
class Lookup:
    stored: Stored
    spellings: dict[str, float]  # each one known whose value is not `other`
    as_written: dict[str, float]  # those that differ from their key's value, as 007 beside 7 does
    missing: float
    other: float
    lost_by_pandas: list[str]  # names that `read_csv` makes missing, though they are not

    @property
    def by_key(self) -> dict[Key, float]:
        found = {value_key(s): v for s, v in self.spellings.items() if s not in self.as_written}
        if self.stored.kind == "float32":  # which some programs widen before they show it
            found |= {float(np.float32(k)): v for k, v in found.items() if isinstance(k, float)}
        return found


def _lookup(
    stored: Stored,
    names: list[str],
    values_of: Callable[[list[str]], list[float]],
    other: float,
) -> Lookup:
    texts = list(dict.fromkeys([*names, *stored.spellings, *_WORDS]))
    values = dict(zip(texts, values_of(texts), strict=True))
    shortest_last = sorted(texts, key=lambda text: (len(text), text), reverse=True)
    by_key = {value_key(text): values[text] for text in shortest_last}
    as_written = {text: value for text, value in values.items() if by_key[value_key(text)] != value}
    spellings = {text: value for text, value in values.items() if value != other}
    seen = set(map(value_key, names))
    lost = [
        text for text in LOST_BY_PANDAS if value_key(text) in seen and values[text] != values[""]
    ]
    return Lookup(stored, spellings, as_written, values[""], other, lost)


def group_lookup(
    decision: Decision, edge: Edge, change: Callable[[float], float] = float
) -> Lookup:
    """`change` of each group's threshold."""
    rule, grouping = decision.rule, decision.rule.grouping
    assert grouping

    def thresholds(texts: list[str]) -> list[float]:
        # One at a time, because a column may hold only so many groups.
        found = (assign(grouping, Column("", from_strings([text]))) for text in texts)
        return list(map(change, thresholds_of(rule, [c.names[c.codes[0]] for c in found], edge)))

    names = [*rule.own, *grouping.lookalikes]
    return _lookup(stored_groups(decision), names, thresholds, change(getattr(rule.shared, edge)))


def answer_lookup(decision: Decision, score: Score) -> Lookup:
    """Whether the predicted class is `POSITIVE`, `NEGATIVE` or `NO_ANSWER`."""
    stored = stored_score(decision, str(score.predicted_column))
    known = stored.spellings or (
        str(score.predicted_positive),
        str(decision.provenance.negative_label),
    )

    def side(text: str) -> float:
        """What a word means depends on the classes beside it."""
        column = Column("", from_strings([text, *known]))
        if column.classes.find(score.predicted_positive) is None:
            column = Column("", from_strings([text, *known, score.predicted_positive]))
        return int(answers_in(column, score)[0])

    names = [*known, str(score.predicted_positive)]
    return _lookup(stored, names, lambda texts: list(map(side, texts)), NEGATIVE)
