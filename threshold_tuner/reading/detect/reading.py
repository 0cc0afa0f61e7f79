"""One way to read a table as labels and scores, with the points that speak for it."""

from dataclasses import dataclass, field

import numpy as np

from threshold_tuner.metrics import Array
from threshold_tuner.reading.tables import names

from .class_columns import ClassColumns
from .clues import Clue, total

BEST_FIT = 5.8
MARGIN = 2.0  # a reading that leads by less is not clearly the one that is meant


@dataclass(frozen=True, eq=False)
class Reading:
    label: str
    label_clues: list[Clue]
    column: str  # of several, the one that the positive class would have
    score_clues: list[Clue]
    classes: ClassColumns | None = None
    # The rest is known once the reading has been tried on the values.
    predicted: str | None = None  # the column is the confidence in this column's class
    is_hard: bool = False  # the column holds predicted classes
    fit: float = 0.0
    strength: float = 0.0  # 2 AUC - 1
    calibration: float = 0.0
    scores: Array = field(default_factory=lambda: np.empty(0))  # of the rows in the label's probe

    @property
    def columns(self) -> list[str]:
        return list(self.classes.columns.values()) if self.classes else [self.column]

    @property
    def label_points(self) -> float:
        """A fair fit is as good as any here, because a feature often fits better than the label."""
        return total(self.label_clues) + min(1.25 * self.fit, BEST_FIT) + self.calibration

    @property
    def score_points(self) -> float:
        """Without calibration, which tells labels apart but not which model is meant."""
        return total(self.score_clues) + self.fit

    @property
    def points(self) -> float:
        return self.label_points + total(self.score_clues)

    @property
    def is_probability(self) -> bool:
        return not ((self.scores < 0) | (self.scores > 1)).any()

    def is_named_like(self, other: Reading) -> bool:
        """As two models' scores are: rule_score and net_score."""
        ours, theirs = (set(names.words(each.column)) for each in (self, other))
        own = [set(names.own_words(each.column)) for each in (self, other)]
        return all(own) and set() != ours - own[0] == theirs - own[1]

    def gives(self, other: Reading) -> bool:
        """Whether the other score is only a copy of this one, its margin or its confidence."""
        known = np.isfinite(self.scores) & np.isfinite(other.scores)
        ours, theirs = self.scores[known], other.scores[known]
        if not len(ours):
            return False
        rounding = min(0.006, np.ptp(ours) / 50)
        forms = (ours, 1 - ours, np.maximum(ours, 1 - ours))
        if any(np.allclose(form, theirs, 0, rounding) for form in forms):
            return True
        is_in_order = (np.diff(theirs[np.lexsort((theirs, ours))]) >= 0).all()
        return bool(is_in_order) and self.is_probability and not other.is_probability
