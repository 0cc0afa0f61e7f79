"""The pick that does best on new data. The exact best of a sample chases its noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .costs import Ledger
from .counts import Array, Counts
from .curve import Curve
from .goal import Goal
from .resampling import Groups, running
from .search import Region, objective
from .smoothing import smoothed_chances
from .thinning import spread_cuts

GUARD = 1.5  # standard errors by which the data may disagree with the smooth fit
REPLICATES = 100


@dataclass(frozen=True)
class Steady:
    """The steady cut, and the lowest and highest cuts that the data cannot tell from the best."""

    cut: float
    lowest: float
    highest: float


def _disagreement(groups: Groups, best: int) -> Array:
    """By how many standard errors each cut is worse than the best one."""
    curve = groups.curve
    if not groups.is_plain:
        draws = groups.values(*_redrawn(groups))
        with np.errstate(invalid="ignore", divide="ignore"):
            loss = draws[:, [best]] - draws
            return np.asarray(np.nan_to_num(loss.mean(axis=0) / loss.std(axis=0)))
    at = curve.tally(groups.cuts.take(best))
    catch = np.array([0, 1e-3, 0]) * curve.positive.unit * curve.scale[0]
    alarm = np.array([0, 0, 1e-3]) * curve.negative.unit * curve.scale[1]
    nudged = Counts(at.tn - alarm, at.fp + alarm, at.fn - catch, at.tp + catch)
    with np.errstate(invalid="ignore", divide="ignore"):
        here, after_catch, after_alarm = objective(groups.goal, groups.ledger, nudged)
        # Flagging a row pays when its chance of being positive is above this.
        chance = np.clip(np.nan_to_num((here - after_alarm) / (after_catch - after_alarm)), 0, 1)
        positives, negatives = running(groups.positives), running(groups.negatives)
        a, b = np.abs(positives - positives[best]), np.abs(negatives - negatives[best])
        z = np.abs((1 - chance) * a - chance * b) / np.sqrt(chance * (1 - chance) * (a + b))
    return np.asarray(np.nan_to_num(z))


def _redrawn(groups: Groups) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    shape = (REPLICATES, len(groups.positives))
    return random.gamma(groups.positives, size=shape), random.gamma(groups.negatives, size=shape)


def _bagged(groups: Groups, allowed: Array) -> int:
    """The best cuts of redrawn samples, averaged by rank."""
    picks = np.where(allowed, groups.values(*_redrawn(groups)), -np.inf).argmax(axis=1)
    ranks = running(groups.positives + groups.negatives)
    return int(np.where(allowed, np.abs(ranks - ranks[picks].mean()), np.inf).argmin())


def steady_pick(
    curve: Curve, goal: Goal, ledger: Ledger | None, best_cut: float, region: Region
) -> Steady:
    """Maximise the goal on smoothed counts, unless the data clearly contradicts the result."""
    spread = spread_cuts(curve, 2000).scores
    cuts = curve.locate(np.unique([*spread, best_cut])[::-1])
    groups = Groups(curve, cuts, goal, ledger)
    best = int(np.flatnonzero(cuts.scores == best_cut)[0])
    allowed = region.holds(curve, cuts.scores)
    disagreement = _disagreement(groups, best)
    pick = None
    if groups.is_plain and len(groups.positives) > 2:
        rows = groups.positives + groups.negatives
        chances = smoothed_chances(cuts.scores[1:], groups.positives, groups.negatives)
        expected = groups.values(rows * chances, rows * (1 - chances))
        pick = int(np.where(allowed, expected, -np.inf).argmax())
    if pick is None or disagreement[pick] > GUARD:
        # Averaging ranks means little when most rows are tied.
        is_tied = len(cuts.scores) < min(curve.rows / 2, 1000)
        pick = best if is_tied else _bagged(groups, allowed)
    # With a handful of positives, even catching none of them is within the noise.
    is_useless = (running(groups.positives) == 0) & (ledger is None)
    apart = np.flatnonzero((disagreement > GUARD) | ~allowed | is_useless)
    first = apart[apart < best].max(initial=-1) + 1
    last = apart[apart > best].min(initial=len(allowed)) - 1
    lowest, highest = cuts.scores[max(last, pick)], cuts.scores[min(first, pick)]
    return Steady(float(cuts.scores[pick]), float(lowest), float(highest))
