"""Trying the readings of a table: only those that could win, so that few columns are read."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from threshold_tuner.metrics import Message
from threshold_tuner.reading.options import Options
from threshold_tuner.reading.problems import MAX_CLASSES
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import conventional_positive, label_key

from . import answers, fit
from .class_columns import find_class_columns
from .clues import BEST_FOR_CLASS_COLUMNS, MODEL_OUTPUT, Clue, Clues, total
from .evidence import Evidence
from .inputs import making_up
from .reading import BEST_FIT, MARGIN, Reading
from .survey import Survey

MOST_READINGS = 3000
GIVEN = Clue(10, Message("as given"))
UNSCORED_CLASSES = Clue(-3)  # many classes with one score are more likely a feature


def _leading(candidates: dict[str, list[Clue]]) -> list[str]:
    best = max(map(total, candidates.values()), default=0)
    return [name for name, clues in candidates.items() if total(clues) > best - 2 * MARGIN]


class Search:
    def __init__(self, survey: Survey, options: Options) -> None:
        """`options` must name columns exactly."""
        self.survey, self.options, self._clues = survey, options, Clues(survey)
        self._score = next(iter(options.scores), None)
        self._scores_for: dict[str, dict[str, list[Clue]]] = {}
        self.is_complete = True

    @cached_property
    def labels(self) -> dict[str, list[Clue]]:
        """The candidates with their clues, the likeliest first."""
        if self.options.label:
            return {} if self.options.label == "none" else {self.options.label: [GIVEN]}
        candidates = [n for n in self.survey.label_candidates if n not in self.options.scores]
        found = {name: self._clues.for_label(name) for name in candidates}
        if positive := self.options.positive:
            sample = self.survey.table.sample
            for name, clues in found.items():
                if sample[name].classes.find(positive) is not None:
                    is_literal = label_key(positive) in map(label_key, sample[name].classes.names)
                    clues.append(Clue(4 + 3 * is_literal, Message("holds the positive")))
        return dict(sorted(found.items(), key=lambda pair: -total(pair[1])))

    def _score_clues(self, label: str) -> dict[str, list[Clue]]:
        if self._score:
            return {self._score: [GIVEN]}
        if label not in self._scores_for:
            candidates = (name for name in self.survey.score_candidates if name != label)
            self._scores_for[label] = {n: self._clues.for_score(n, label) for n in candidates}
        return self._scores_for[label]

    def likely_columns(self) -> list[str]:
        """Those that will most likely be needed, so that the file is read only once."""
        labels = _leading(self.labels)
        scores = _leading(self._score_clues(labels[0])) if labels else []
        return [*labels, *scores, *self.survey.predicted, *self.survey.in_runs]

    def is_like(self, column: str, reading: Reading) -> bool:
        """Whether a column looks like another model's probabilities, whatever its name."""
        is_free = column not in (*reading.columns, *self.survey.predicted, *self.survey.in_runs)
        return (
            is_free
            and self._clues.is_probability(column)
            and self.survey.follows(column, reading.column)
        )

    def other_models(self, reading: Reading) -> list[str]:
        taken = {*reading.columns, *self.survey.predicted, *self.survey.in_runs}
        return [
            name
            for name, clues in self._score_clues(reading.label).items()
            if (total(clues) >= MODEL_OUTPUT and name not in taken) or self.is_like(name, reading)
        ]

    def _positive(self, evidence: Evidence, label: str) -> str | None:
        """The positive class, where it is known before any score is seen."""
        classes, given = evidence.classes(label), self.options.positive
        if given and (index := classes.find(given)) is not None:
            return classes.names[index]
        return conventional_positive(classes.names)

    def _untried(self, evidence: Evidence, label: str, positive: str | None) -> Iterator[Reading]:
        clues, taken = self.labels[label], set[str]()
        if len(evidence.classes(label).names) == 1 and names.label_rank(label) < 3:
            clues = [*clues, Clue(-4)]
        for found in find_class_columns(self.survey, evidence, label, self._score):
            column = found.columns.get(positive or "") or list(found.columns.values())[-1]
            own = [GIVEN] if self._score else self._clues.for_class_columns(found)
            taken.update(found.columns.values() if total(own) > 0 else ())
            yield Reading(label, clues, column, own, found)
        against = [UNSCORED_CLASSES] * (len(evidence.classes(label).names) > 2)
        for column, own in self._score_clues(label).items():
            if column not in taken:
                yield Reading(label, clues + against * (not positive), column, own + against)

    def _tried(self, evidence: Evidence, reading: Reading, positive: str | None) -> Reading:
        if reading.classes:
            return fit.try_class_columns(evidence, reading, reading.classes)
        return fit.try_one_column(self.survey, evidence, reading, positive, bool(self.options.flip))

    def _readings_of(self, evidence: Evidence, label: str, to_beat: float) -> list[Reading]:
        positive = self._positive(evidence, label)
        untried = sorted(self._untried(evidence, label, positive), key=lambda each: -each.points)
        leading = [each for each in untried if each.points > untried[0].points - MARGIN]
        tried: list[Reading] = []

        def could_matter(reading: Reading) -> bool:
            is_near = not tried or reading.score_points + BEST_FIT > tried[0].score_points - MARGIN
            could_win = reading.points + BEST_FIT + fit.CALIBRATED > to_beat
            return could_win and (
                is_near or reading.is_named_like(tried[0]) or self.is_like(reading.column, tried[0])
            )

        for batch in (leading, untried[len(leading) :]):
            batch = list(filter(could_matter, batch))
            evidence.table.load(name for each in batch for name in each.columns)
            tried += [self._tried(evidence, each, positive) for each in batch]
            tried.sort(key=lambda each: -each.score_points - each.calibration / 2)
        if not tried:
            return []
        others = [n for n in self.labels if n != label and names.label_rank(n) >= 0]
        doubt = Clue(
            answers.doubt_about(evidence, label, tried[0].column, tried[0].classes, others)
        )
        clues = [doubt, self._as_an_input(evidence, tried[0])] if others else []
        return [replace(each, label_clues=[*each.label_clues, *clues]) for each in tried]

    def _as_an_input(self, evidence: Evidence, reading: Reading) -> Clue:
        """Points against a label that looks like one of the model's features."""
        sample, label = self.survey.table.sample, reading.label
        if names.label_rank(label) >= 2 or not evidence.is_binary(label) or not reading.fit:
            return Clue(0)
        scores = sample[reading.column].numbers
        if reading.predicted:
            scores = np.where(sample[reading.predicted].classes.codes == 1, scores, 1 - scores)
        skipped = {
            *self._clues.outputs,
            *reading.columns,
            *self.survey.cuts_through(reading.column),
        }
        skipped -= {n for n in skipped if names.score_rank(n) == 1 and n not in reading.columns}
        return Clue(-min(15 * making_up(self.survey, label, scores, skipped), 4))

    def readings(self, evidence: Evidence) -> list[list[Reading]]:
        """For each label that is in the running, its readings. The best comes first in both."""
        table, leading = evidence.table, _leading(self.labels)
        by_class = BEST_FOR_CLASS_COLUMNS * bool(self.survey.probability_runs or table.vectors)
        found: list[list[Reading]] = []

        def to_beat() -> float:
            return max((each[0].points for each in found), default=-math.inf) - MARGIN

        def could_win(label: str) -> bool:
            score = max([by_class, *map(total, self._score_clues(label).values())])
            return total(self.labels[label]) + score + BEST_FIT + fit.CALIBRATED > to_beat()

        for batch in (leading, list(self.labels)[len(leading) :]):
            table.load(batch := list(filter(could_win, batch)))
            for label in batch:
                # A column that is named like labels gets the message about too many classes.
                is_named = self.options.label or names.label_rank(label) >= 3
                if sum(map(len, found)) > MOST_READINGS:
                    self.is_complete = False
                elif (is_named or table[label].distinct <= MAX_CLASSES) and evidence.classes(
                    label
                ).names:
                    found += filter(None, [self._readings_of(evidence, label, to_beat())])
        return sorted(found, key=lambda each: -each[0].points)
