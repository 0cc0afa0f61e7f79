"""Labelling new rows to check a rule that has shipped."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.point import Point
from ..uncertainty.verdict import FALSE_ALARM_RISK
from .audit import Audit, positives_as_seen
from .lottery import Lottery
from .progress import Progress
from .rounds import Needs, Rounds

_STREAM = 1  # so that an audit of the rows that chose a rule draws others


@dataclass(frozen=True, eq=False, kw_only=True)
class Auditing(Rounds):
    """Nothing is steered by the answers, so the whole budget is one batch."""

    is_flagged: Array  # by row
    targets: Mapping[str, float]
    before: Point  # the rule on the rows that chose it

    def _audit(self, taken: Array) -> Audit:
        lottery = self.lottery
        sizes = np.diff(lottery.bands, prepend=0)
        flagged = self._in_bands(np.flatnonzero(self.is_flagged[lottery.rows])) / sizes
        rates = self.before.precision or 0.5, self.before.recall or 0.5
        positive = positives_as_seen(sizes, flagged, *rates)
        labelled = self._in_bands(np.append(lottery.given, taken))
        return Audit(sizes, labelled, positive, flagged, self.targets, FALSE_ALARM_RISK)

    def _wanted(self, taken: Array, left: int) -> Array:
        return self.lottery.draw(taken, self._audit(np.empty(0, int)).rates, left)

    @property
    def needs(self) -> Needs:
        needed = self._audit(np.empty(0, int)).labels_needed if self.targets else 0
        return Needs(None if needed is None else max(needed - self.progress.answered, 0))


def auditing(
    curve: Curve,
    is_flagged: Array,
    targets: Mapping[str, float],
    before: Point,
    progress: Progress,
    hand_picked: Array | None = None,
    score: str = "score",
) -> Auditing:
    # The limit puts a band's edge on the threshold.
    lottery = Lottery(curve, (progress.seed, _STREAM), int(is_flagged.sum()))
    return Auditing(
        lottery, progress, hand_picked, score, is_flagged=is_flagged, targets=targets, before=before
    )
