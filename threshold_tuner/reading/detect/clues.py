"""What names, places and the first rows say for a column as the label or as the score.

Points are roughly log odds. `fit.py` adds those that need a label and a score together.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threshold_tuner.metrics import Message
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import is_whole_number

from .class_columns import ClassColumns
from .survey import Survey, has_fractions

# Made once, because a wide table has a clue for each pair of columns.
BY_NAME, BY_FIT = Message("by its name"), Message("follows the labels")
AFTER_LABELS = Message("named after the labels")
MODEL_OUTPUT = 4.5  # from here up, a column is plainly some model's score
BEST_FOR_CLASS_COLUMNS = 8.0


@dataclass(frozen=True)
class Clue:
    points: float
    reason: Message | None = None  # for the user, if this is the strongest


def total(clues: list[Clue]) -> float:
    return sum(clue.points for clue in clues)


def reason(clues: list[Clue]) -> Message | None:
    """Of the strongest clue; None if none is worth naming."""
    best = max(clues, key=lambda clue: clue.points)
    return best.reason if best.points > 1 else None


class Clues:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._sample = survey, survey.table.sample
        named = [name for name in survey.scores if names.score_rank(name) > 0]
        self.outputs = list(dict.fromkeys([*survey.in_runs, *named, *survey.predicted]))

    @cached_property
    def _dummies(self) -> set[str]:
        """Yes-or-no columns that come in a family, as those made from one category do."""
        families = defaultdict(list)
        for name in self._survey.few_valued:
            if self._sample[name].distinct <= 2 and len(words := names.words(name)) > 1:
                families[words[0]].append(name)
        return {
            name
            for stem, family in families.items()
            if len(family) > 2 and stem not in ("is", "has")
            for name in family
        }

    @cached_property
    def _places(self) -> dict[str, float]:
        """A label stands beside the model's outputs, or at either end of the data."""
        order = self._survey.table.names
        data = [n for n in order if n not in self.outputs and not self._survey.is_row_name(n)]
        is_output = [name in self.outputs for name in order]
        before = (n for n, is_next in zip(order, is_output[1:], strict=False) if is_next)
        behind = (n for n, is_last in zip(order[1:], is_output, strict=False) if is_last)
        return dict.fromkeys([*data[:1], *data[-1:], *behind], 1.0) | dict.fromkeys(before, 1.5)

    def for_label(self, name: str) -> list[Clue]:
        rank, own = names.label_rank(name), set(names.own_words(name))
        is_dummy = name in self._dummies and (rank < 2 or names.words(name)[-1].isdecimal())
        rank = min(rank, 0) if is_dummy else rank
        clues = [Clue({4: 8, 3: 6, 2: 5, 1: 3, 0: 0}.get(rank, -4), BY_NAME)]
        if names.is_prediction(name):  # a decision may be a person's
            return [Clue(-1.5 if names.is_verdict(name) else -6)]
        outputs = [output for output in self.outputs[:100] if output != name]
        namesakes = (
            [n for n in self._survey.scores if n != name and own <= set(names.words(n))]
            if own
            else []
        )
        if any(n in outputs or self.is_probability(n) for n in namesakes):
            # Beside video_label, audio_label is not the only one that has a score.
            has_twin = rank > 0 and [*map(names.label_rank, self._survey.labels)].count(rank) > 1
            clues.append(Clue(1 if has_twin else 4, Message("has a namesake")))
        classes = self._sample[name].classes.names
        worded = [value for value in classes[:50] if not is_whole_number(value)]
        if worded and any(names.class_in(output, worded) for output in outputs):
            clues.append(Clue(4, Message("a value is named")))
        elif worded and any(
            self._sample[answer].classes.names == classes for answer in self._survey.predicted
        ):
            clues.append(Clue(2, Message("has the predicted classes")))
        if is_dummy or names.is_trait(name):
            clues.append(Clue(-3))
        elif rank == 0 and names.is_outcome(name):
            clues.append(Clue(1.5, BY_NAME))
        if len(self._survey.labels) > 2:
            clues.append(Clue(self._places.get(name, 0)))
        return clues

    def is_probability(self, name: str) -> bool:
        values = self._sample[name].numbers
        return has_fractions(values) and bool(np.mean((values < 0) | (values > 1)) < 0.02)

    @cached_property
    def _answers(self) -> list[str]:
        return [n for n in self._survey.predicted if len(self._sample[n].classes.names) == 2]

    def for_score(self, name: str, label: str) -> list[Clue]:
        rank, is_probability = names.score_rank(name), self.is_probability(name)
        if rank == 3 and not has_fractions(self._sample[name].numbers):  # stars, votes or goals
            rank = 1 if name[-1].isdecimal() else 2
        if rank == 1 and is_probability:
            points = 3 if names.words(name)[-1] == "risk" else MODEL_OUTPUT
        else:
            points = {3: 6, 2: 4.5, 1: 2.5, 0: 0.0, -1: -2}[rank] + is_probability * (
                1 + (rank < 1) / 2
            )
        clues = [Clue(points, BY_NAME if rank > 0 else BY_FIT)]
        answer = next((n for n in self._survey.cuts_through(name) if n in self._answers), None)
        if points < 6 and answer:
            clues = [Clue(6, Message("decides", column=answer))]
        elif points < 4 and any(
            map(names.is_alarm, self._survey.cuts_through(name).keys() - {label})
        ):
            clues = [Clue(4, Message("raises an alarm"))]
        elif self._answers and rank <= 0 and not is_probability:  # the model's score would decide
            clues.append(Clue(-2))
        own, its = (set(names.own_words(each)) for each in (label, name))
        if own and (own == its or (own < its and is_probability and not rank)):
            clues.append(Clue(2.5, AFTER_LABELS))
        if names.negated(name) in self._sample:  # no_owl beside owl
            clues.append(Clue(-6))
        if names.is_truth(name):
            clues.append(Clue(-3))
        return clues

    def for_class_columns(self, found: ClassColumns) -> list[Clue]:
        """Features can add up to 1 too, and a list of numbers can be an embedding or a box."""
        points = (
            (BEST_FOR_CLASS_COLUMNS if found.add_up else 6) if found.is_named else 4 * found.add_up
        )
        return [Clue(points, found.story)]
