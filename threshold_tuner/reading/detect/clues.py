"""What names, places and the first rows say for a column as the label or as the score.

Points are roughly log odds. `fit.py` adds those that need a label and a score together.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threshold_tuner.reading.problems import quoted
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import is_whole_number

from .class_columns import ClassColumns
from .survey import Survey, has_fractions

BY_NAME = "by its name"
MODEL_OUTPUT = 4.5  # from here up, a column is plainly some model's score
BEST_FOR_CLASS_COLUMNS = 8.0


@dataclass(frozen=True)
class Clue:
    points: float
    reason: str = ""  # for the user, if this is the strongest


def total(clues: list[Clue]) -> float:
    return sum(clue.points for clue in clues)


def reason(clues: list[Clue]) -> str:
    """Of the strongest clue; empty if none is worth naming."""
    best = max(clues, key=lambda clue: clue.points)
    return best.reason if best.points > 1 else ""


class Clues:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._sample = survey, survey.table.sample
        in_runs = [part for run in survey.probability_runs for part in run]
        named = [name for name in survey.scores if names.score_rank(name) > 0]
        self._outputs = list(dict.fromkeys([*in_runs, *named, *survey.predicted]))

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
    def _beside_outputs(self) -> set[str]:
        order = self._survey.table.names
        places = [order.index(name) for name in self._outputs[:100]]
        return {name for place in places for name in order[max(place - 1, 0) : place + 2]}

    def for_label(self, name: str) -> list[Clue]:
        rank, own = names.label_rank(name), set(names.own_words(name))
        is_dummy = name in self._dummies and (rank < 2 or names.words(name)[-1].isdecimal())
        rank = min(rank, 0) if is_dummy else rank
        clues = [Clue({4: 8, 3: 6, 2: 5, 1: 3, 0: 0}.get(rank, -4), BY_NAME)]
        if names.is_prediction(name):  # a decision may be a person's
            return [Clue(-1.5 if names.is_verdict(name) else -6)]
        outputs = [output for output in self._outputs[:100] if output != name]
        if own and any(own <= set(names.words(output)) for output in outputs):
            clues.append(Clue(4, "a score column is named after it"))
        classes = self._sample[name].classes.names
        worded = [value for value in classes[:50] if not is_whole_number(value)]
        if worded and any(names.class_in(output, worded) for output in outputs):
            clues.append(Clue(4, "a score column names one of its values"))
        elif worded and any(
            self._sample[answer].classes.names == classes for answer in self._survey.predicted
        ):
            clues.append(Clue(2, "it has the classes that are predicted"))
        if is_dummy or names.is_trait(name):
            clues.append(Clue(-3))
        elif rank == 0 and names.is_outcome(name):
            clues.append(Clue(2.5, BY_NAME))
        if name in self._beside_outputs and len(self._survey.labels) > 3:
            clues.append(Clue(1, "it stands beside the scores"))
        return clues

    def is_probability(self, name: str) -> bool:
        values = self._sample[name].numbers
        return has_fractions(values) and bool(np.mean((values < 0) | (values > 1)) < 0.02)

    @cached_property
    def _answers(self) -> list[str]:
        return [n for n in self._survey.predicted if len(self._sample[n].classes.names) == 2]

    def _decided_by(self, name: str) -> str | None:
        """The column of predicted classes that a cut through this score gives."""
        values = self._sample[name].numbers
        for answer in self._answers:
            codes = self._sample[answer].classes.codes
            low, high = (values[(codes == code) & np.isfinite(values)] for code in (0, 1))
            is_enough = min(len(low), len(high)) > 1 and len(low) * len(high) > 30
            if is_enough and (low.max() < high.min() or high.max() < low.min()):
                return answer
        return None

    def for_score(self, name: str, label: str) -> list[Clue]:
        rank, is_probability = names.score_rank(name), self.is_probability(name)
        if rank == 3 and re.search(r"\d$", name) and not has_fractions(self._sample[name].numbers):
            rank = 1  # score1 and score2 of a match
        if rank == 1 and is_probability:
            points = 3 if names.words(name)[-1] == "risk" else MODEL_OUTPUT
        else:
            points = {3: 6, 2: 4.5, 1: 2.5, 0: 0.0, -1: -2}[rank] + is_probability * (
                1 + (rank < 1) / 2
            )
        clues = [Clue(points, BY_NAME if rank > 0 else "it follows the labels best")]
        if points < 6 and (answer := self._decided_by(name)):
            clues = [Clue(6, f"it decides {quoted(answer)}")]
        elif self._answers and rank <= 0 and not is_probability:  # the model's score would decide
            clues.append(Clue(-2))
        if (own := names.own_words(label)) and set(own) == set(names.own_words(name)):
            clues.append(Clue(2.5, "it is named after the labels"))
        if names.is_truth(name):
            clues.append(Clue(-3))
        return clues

    def for_class_columns(self, found: ClassColumns) -> list[Clue]:
        """Features can add up to 1 too, and a list of numbers can be an embedding or a box."""
        points = (
            (BEST_FOR_CLASS_COLUMNS if found.add_up else 6) if found.is_named else 4 * found.add_up
        )
        return [Clue(points, found.story)]
