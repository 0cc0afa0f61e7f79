"""The test of a precision target.

Testing every cut on its own would find a lucky one far more often than the risk allows. So a run
of passing cuts can only start at a rung, on strict evidence, and ends at the first cut that fails
a milder test. The limits bound the risk in the hardest case: true precision equals the target from
some cut on, and the run either passes that cut or starts at any rung after it.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..counting.counts import Array, Counts
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from .binomial import miss_chances, p_value

RUNGS = 48
JOINT_ROWS = 2000  # past this many flagged rows, the overlap between rungs is not worth counting


class Rung(NamedTuple):
    """The limits that apply from the first cut that flags this many rows."""

    flagged: int
    starting_p: float  # a p-value this low starts a run
    running_p: float  # a p-value this low continues one
    running_false: int = -1  # and so do this few false rows


def _plan(positives: float, target: float, risk: float) -> tuple[Array, Array]:
    """Each rung's flagged rows, and the risk that it and all later rungs may take together."""
    fewest = math.ceil(math.log(risk) / math.log(target))
    most = positives / target  # no cut that flags more can reach the target
    if most <= fewest:
        return np.array([fewest]), np.array([risk])
    rows, first = np.unique(np.geomspace(fewest, most, RUNGS).round(), return_index=True)
    # Most of the risk goes to the middle rungs: early ones need a perfect run, and a model that
    # passes a late one has nearly always passed an earlier one.
    return rows, risk * np.minimum(1.45 * np.linspace(1, 0, RUNGS)[first], 1) ** 3


@lru_cache(256)
def _joint_rungs(
    plan: tuple[tuple[int, float], ...], target: float, risk: float, spent: float
) -> tuple[Rung, ...]:
    """Rungs whose overlap is counted exactly. The rungs after them take the risk `spent`."""
    flagged = np.array([rows for rows, _ in plan])
    most = math.ceil(flagged[-1] * (1 - target))
    chances = miss_chances(flagged, target, most)
    steps = miss_chances(np.diff(flagged, append=flagged[-1]), target, most)
    starts_later = np.zeros(most + 1)  # the chance, for each number of false rows so far
    rungs = []
    for (rows, allowance), chance, step in zip(plan[::-1], chances[::-1], steps[::-1], strict=True):
        starts_later = np.correlate(starts_later, step, "full")[most:]
        later = spent + chance @ starts_later
        risk_of_allowing = later + np.cumsum(chance * (1 - starts_later))
        starting, running = (risk_of_allowing.searchsorted([allowance, risk], "right") - 1).tolist()
        starts_later[: starting + 1] = 1
        starting_p = p_value(starting, rows, target) if starting >= 0 else 0.0
        rungs.append(Rung(rows, starting_p, risk - later, running))
    return tuple(rungs[::-1])


def _first_cuts(curve: Curve) -> Iterator[Array]:
    """The rows flagged at each cut, as far as `JOINT_ROWS`."""
    for cuts in curve.sweep():
        flagged = curve.flagged_rows(cuts)
        yield flagged[flagged <= JOINT_ROWS]
        if flagged[-1] >= JOINT_ROWS:
            return


def ladder(curve: Curve, target: float, risk: float) -> list[Rung]:
    """The rungs for this data. Of its labels, only the number of positives is used."""
    if target >= 1:
        return []
    rows, allowances = _plan(curve.positive.rows(0), target, risk)
    # Tied scores leave fewer cuts to be lucky at, so early rungs move to cuts that exist.
    cuts = np.concatenate(list(_first_cuts(curve))).astype(int)
    early = int(rows.searchsorted(cuts[-1], "right"))
    reached, first = np.unique(cuts[cuts.searchsorted(rows[:early])], return_index=True)
    left = [*allowances.tolist(), 0.0]
    rungs = [
        Rung(int(rows[index]), left[index] - left[index + 1], risk - left[index + 1])
        for index in range(early, len(rows))
    ]
    plan = tuple(zip(reached.tolist(), allowances[first].tolist(), strict=True))
    return [*_joint_rungs(plan, target, risk, left[early]), *rungs] if early else rungs


def real_target(target: float, positive: float, negative: float) -> float:
    """The same demand in real rows, when a row of each class counts for this much."""
    return target * negative / (target * negative + (1 - target) * positive)


class PrecisionLadder:
    """Which cuts pass. Feed it the cuts in order, from the highest down."""

    def __init__(self, curve: Curve, target: float, risk: float) -> None:
        self._curve = curve
        units = np.multiply((curve.positive.unit, curve.negative.unit), curve.scale)
        self._target = real_target(target, *units.tolist())
        self._ahead = ladder(curve, self._target, risk)
        self._running: Rung | None = None  # whose limits apply, while a run lasts

    def __call__(self, cuts: Cuts, counts: Counts) -> Array:
        false, flagged = self._curve.negative.rows(cuts.negative), self._curve.flagged_rows(cuts)
        passed = np.zeros(len(flagged), bool)
        begin = 0
        while begin < len(flagged):
            self._climb(false[begin], flagged[begin])
            end = int(flagged.searchsorted(self._ahead[0].flagged)) if self._ahead else len(flagged)
            if rung := self._running:
                stop = begin + int(false[begin:end].searchsorted(rung.running_false, "right"))
                if stop < end:
                    stop += self._passing_run(false[stop:end], flagged[stop:end], rung.running_p)
                passed[begin:stop] = True
                if stop < end:
                    self._running = None
            begin = end
        return passed

    def _climb(self, false: float, flagged: float) -> None:
        """Step onto the rungs that this cut reaches. Several at once pool their risk."""
        starting_p = 0.0
        while self._ahead and flagged >= self._ahead[0].flagged:
            rung = self._ahead.pop(0)
            starting_p += rung.starting_p
            if self._running or (
                starting_p and p_value(false, flagged, self._target) <= starting_p
            ):
                self._running = rung

    def _passing_run(self, false: Array, flagged: Array, limit: float) -> int:
        """How many of these cuts have a p-value within the limit before the first that has not."""
        # More false rows or fewer flagged rows only hurt, so one test can clear a whole stretch.
        if p_value(min(false[-1], flagged[0]), flagged[0], self._target) <= limit:
            return len(false)
        if len(false) <= 64:
            passes = p_value(false, flagged, self._target) <= limit
            return len(false) if passes.all() else int(passes.argmin())
        half = len(false) // 2
        run = self._passing_run(false[:half], flagged[:half], limit)
        return run if run < half else half + self._passing_run(false[half:], flagged[half:], limit)
