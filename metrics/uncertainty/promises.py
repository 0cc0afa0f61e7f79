"""The cuts at which a rate can be promised, when rows are weighted or share units."""

from bisect import bisect_right

import numpy as np
lazy from scipy.special import ndtri

from ..counting.counts import Array, Counts
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from ..counting.ranked import RankedClass
from .binomial import p_value
from .effective import Trials, as_trials
from .ladder import real_target

MOST_CUTS = 400  # of each class. A cut between two tested ones passes if both do.
# A walk in steps crosses a limit less often than a continuous one. Siegmund's constant for that is
# 0.583. The extra wrong draw makes each test cautious too, and the hardest case allows this much.
OVERSHOOT = 1.1


def _top_scores(side: RankedClass, rows: int, from_below: bool = False) -> Array:
    """Those of the first `rows` from one end: all of them, or some that are densest there."""
    rows = min(rows, len(side))
    ranks = np.arange(rows)
    if rows > MOST_CUTS:
        spaced = (space(1, rows, MOST_CUTS // 2) for space in (np.linspace, np.geomspace))
        ranks = np.concatenate(list(spaced)).round().astype(int) - 1
    return np.asarray(side.scores[ranks if from_below else len(side) - 1 - ranks])


def _rows_within(side: RankedClass, mass: float) -> int:
    """How many of the top rows it takes to pass this mass."""
    return bisect_right(range(len(side) + 1), mass, key=lambda n: side.mass(len(side) - n))


def _cuts_to_test(curve: Curve, name: str, target: float) -> Cuts:
    """From the highest down, without those at which even the observed rate must fall short."""
    positive, negative = curve.positive, curve.negative
    if name == "recall":
        caught = _rows_within(positive, positive.mass(0) * target)
        scores = _top_scores(positive, len(positive) - caught + 2, from_below=True)
    elif name == "specificity":
        scores = _top_scores(negative, _rows_within(negative, negative.mass(0) * (1 - target)))
        scores = np.nextafter(scores, scores.dtype.type(np.inf))
    else:
        most = positive.mass(0) / target
        scores = np.concatenate(
            [_top_scores(side, _rows_within(side, most)) for side in (positive, negative)]
        )
        cuts = curve.locate(scores := np.unique(scores)[::-1])
        flagged = positive.mass(cuts.positive) + negative.mass(cuts.negative)
        scores = scores[: flagged.searchsorted(most) + 1]
    return curve.locate(np.unique(scores)[::-1])


def trials_at(curve: Curve, name: str, cuts: Cuts) -> Trials:
    """In the real rows, whatever they count for in production."""
    real = curve.unscaled
    spread = real.spread(cuts, of_class={"recall": True, "specificity": False}.get(name))
    return as_trials(Counts(*real.tally(cuts).cells, spread, curve.has_fixed_prevalence), name)


def _passing_runs(chances: Array, found: Trials, target: float, risk: float) -> Array:
    """As on the ladder, a run starts on strict evidence and goes on while a milder test passes.

    In the hardest case the test statistic wanders like a normal process in the logarithm of the
    flagged mass. The chance that it starts a run further down is taken off each cut's own risk.
    """
    places, mass = np.arange(len(found.draws)), np.log(np.maximum(found.mass, 1e-300))
    draws = np.maximum.accumulate(found.draws)
    is_early = (places <= found.draws.argmax()) & (target**draws <= risk)
    if not is_early.any():
        return np.zeros(chances.shape, bool)
    # A row for each strictness tried. Early cuts get more, as a run mostly starts there or never.
    way = (mass - mass[is_early][0]) / (np.ptp(mass[is_early]) or 1)
    limits = risk * np.geomspace(1, 1e-3, 40)[:, None] * np.clip(1.5 - 1.2 * way, 0.4, 1) ** 2
    may_start, z = is_early & (target**draws <= limits), -ndtri(limits)
    overshoot = OVERSHOOT * z / np.sqrt(draws.clip(1) * (1 - target))
    rates = z * np.exp(-z * z / 2 - overshoot) / np.sqrt(8 * np.pi)
    crossings = np.minimum(rates * np.diff(mass, prepend=mass[0]), limits)
    crossings = np.where(may_start.cumsum(axis=1) == 1, limits, crossings) * may_start
    chosen = int(np.argmax(crossings.sum(axis=1) <= risk))
    starts = may_start[chosen] & (chances <= limits[chosen])
    ends = chances > risk - (crossings[chosen].sum() - crossings[chosen].cumsum())
    return in_a_run(starts, ends)


def in_a_run(starts: Array, ends: Array) -> Array:
    """Along the last axis: whether a run has started since the last one ended."""
    places = np.arange(1, starts.shape[-1] + 1)
    last_start, last_end = (np.maximum.accumulate(places * x, -1) for x in (starts, ends))
    return np.asarray(last_start > last_end)


def passes(name: str, found: Trials, target: float, risk: float) -> Array:
    """For cuts from the highest down along the last axis.

    Recall and specificity only fall one way, so their tests stop at the first that fails.
    """
    with np.errstate(invalid="ignore"):
        chances = np.nan_to_num(p_value(found.misses, found.trials, target), nan=1.0)
    if name == "precision":
        return _passing_runs(chances, found, target, risk)
    way = slice(None, None, -1 if name == "recall" else 1)
    return np.asarray(np.logical_and.accumulate((chances <= risk)[..., way], axis=-1)[..., way])


def switches_of(scores: Array, passed: Array) -> Array:
    edges = np.diff(passed.astype(int), prepend=0, append=0)
    ends = np.nextafter(scores[edges[1:] < 0], -np.inf)
    return np.column_stack([scores[edges[:-1] > 0], ends]).ravel()


def promised_switches(curve: Curve, name: str, target: float, risk: float) -> Array:
    """The descending scores at which the promise switches on and off."""
    if not len(curve.negative if name == "specificity" else curve.positive):
        return np.empty(0)
    target = real_target(target, *curve.scale) if name == "precision" else target
    cuts = _cuts_to_test(curve, name, target)
    passed = passes(name, trials_at(curve, name, cuts), target, risk)
    switches = switches_of(cuts.scores, passed)
    if name == "specificity":
        switches[:1] = np.inf
    return switches[:1] if name == "recall" else switches
