"""The pick that does best on new data. The exact best of a sample chases its noise."""

from dataclasses import dataclass

import numpy as np

from ..counting.costs import Ledger
from ..counting.counts import Array, Counts
from ..counting.curve import Curve
from ..counting.thinning import spread_cuts
from ..uncertainty.effective import effective_rows
from ..uncertainty.smoothing import smoothed_chances
from .goal import Goal
from .resampling import ScoreBins, running
from .search import objective
from .targets import Region

GUARD = 1.5  # standard errors by which the data may disagree with the smooth fit
REPLICATES = 100


@dataclass(frozen=True)
class Steady:
    """The steady cut, and the lowest and highest cuts that the data cannot tell from the best."""

    cut: float
    lowest: float
    highest: float


def _disagreement(bins: ScoreBins, best: int) -> Array:
    """By how many standard errors each cut is worse than the best one."""
    curve = bins.curve
    if curve.units or not bins.has_alike_rows:
        draws = bins.values(*bins.redrawn(REPLICATES))
        with np.errstate(invalid="ignore", divide="ignore"):
            loss = draws[:, [best]] - draws
            return np.asarray(np.nan_to_num(loss.mean(axis=0) / loss.std(axis=0)))
    at = curve.tally(bins.cuts.take(best))
    catch = np.array([0, 1e-3, 0]) * curve.positive.unit * curve.scale[0]
    alarm = np.array([0, 0, 1e-3]) * curve.negative.unit * curve.scale[1]
    nudged = Counts(at.tn - alarm, at.fp + alarm, at.fn - catch, at.tp + catch)
    with np.errstate(invalid="ignore", divide="ignore"):
        here, after_catch, after_alarm = objective(bins.goal, bins.ledger, nudged)
        # Flagging a row pays when its chance of being positive is above this.
        chance = np.clip(np.nan_to_num((here - after_alarm) / (after_catch - after_alarm)), 0, 1)
        positives, negatives = running(bins.positives), running(bins.negatives)
        a, b = np.abs(positives - positives[best]), np.abs(negatives - negatives[best])
        z = np.abs((1 - chance) * a - chance * b) / np.sqrt(chance * (1 - chance) * (a + b))
    return np.asarray(np.nan_to_num(z))


def _bagged(bins: ScoreBins, allowed: Array) -> int:
    """The best cuts of redrawn samples, averaged by rank."""
    picks = np.where(allowed, bins.values(*bins.redrawn(REPLICATES)), -np.inf).argmax(axis=1)
    ranks = running(bins.positives + bins.negatives)
    return int(np.where(allowed, np.abs(ranks - ranks[picks].mean()), np.inf).argmin())


def steady_pick(
    curve: Curve, goal: Goal, ledger: Ledger | None, best_cut: float, region: Region
) -> Steady:
    """Maximise the goal on smoothed counts, unless the data clearly contradicts the result."""
    spread = spread_cuts(curve, 2000).scores
    cuts = curve.locate(np.unique([*spread, best_cut])[::-1])
    bins = ScoreBins(curve, cuts, goal, ledger)
    best = int(np.flatnonzero(cuts.scores == best_cut)[0])
    allowed = region.holds(curve, cuts.scores)
    disagreement = _disagreement(bins, best)
    pick = None
    if bins.has_alike_rows and len(bins.positives) > 2:
        rows = bins.positives + bins.negatives
        worth = effective_rows(curve) / curve.rows
        chances = smoothed_chances(cuts.scores[1:], bins.positives * worth, bins.negatives * worth)
        expected = bins.values(rows * chances, rows * (1 - chances))
        pick = int(np.where(allowed, expected, -np.inf).argmax())
    if pick is None or disagreement[pick] > GUARD:
        # Averaging ranks means little when most rows are tied.
        is_tied = len(cuts.scores) < min(curve.rows / 2, 1000)
        pick = best if is_tied else _bagged(bins, allowed)
    # With a handful of positives, even catching none of them is within the noise.
    is_useless = (running(bins.positives) == 0) & (ledger is None)
    apart = np.flatnonzero((disagreement > GUARD) | ~allowed | is_useless)
    first = int(apart[apart < best].max(initial=-1)) + 1
    last = int(apart[apart > best].min(initial=len(allowed))) - 1
    lowest, highest = cuts.scores[max(last, pick)], cuts.scores[min(first, pick)]
    return Steady(float(cuts.scores[pick]), float(lowest), float(highest))
