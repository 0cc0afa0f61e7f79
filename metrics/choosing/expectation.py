"""What a tuned threshold will score on new data, with the optimism of tuning taken out."""

from dataclasses import replace

import numpy as np

from ..counting.counts import Array, Counts
from ..counting.definitions import METRICS
from ..counting.thinning import rank_cuts
from ..counting.thresholds import in_precision_of
from ..uncertainty.blocks import Blocks
from ..uncertainty.effective import as_trials
from .choice import Choice
from .goal import Goal
from .resampling import ScoreBins

REPEATS, FOLDS = 5, 10
IN_SAMPLE_SHARE = 0.368  # the chance that a bootstrap sample misses a row
Parts = tuple[list[Array], list[Array]]  # of each class: the rows that choose, and those held out


def _held_out(choice: Choice, bins: ScoreBins, kept: list[Array], held: list[Array]) -> Counts:
    """Choose on each row of `kept`, count on the same row of `held`, and pool the counts."""
    values, counts = bins.values_within_targets(*kept), bins.counts(*kept)
    # Held-out rows can sit inside a gap of the kept ones: cut in the middle of that gap.
    picks, draws = values.argmax(axis=1), np.arange(len(values))
    same_rows = counts.flagged == counts.flagged[draws, picks][:, None]
    picks += (same_rows.sum(axis=1) - draws % 2) // 2
    picks = np.minimum(picks, values.shape[1] - 1)
    pooled = [cell[draws, picks].sum() for cell in bins.counts(*held).cells]
    share = choice.point.counts.total / sum(pooled)
    return Counts(*(cell * share for cell in pooled))


def _by_unit(bins: ScoreBins, blocks: Blocks, kept: Array) -> Parts:
    rows = blocks.rows(bins.curve, bins.cuts)
    return [kept @ each for each in rows], [(kept == 0) @ each for each in rows]


def _folds(bins: ScoreBins) -> Parts:
    if bins.curve.units:
        blocks = Blocks(bins.curve)
        return _by_unit(bins, blocks, 1 - blocks.folds(min(FOLDS, blocks.size), REPEATS))
    rows, random = bins.whole_rows, np.random.default_rng(0)
    even = np.full(FOLDS, 1 / FOLDS)
    held = [np.hstack([random.multinomial(side, even) for _ in range(REPEATS)]).T for side in rows]
    return [side - out for side, out in zip(rows, held, strict=True)], held


def _bootstrap(bins: ScoreBins) -> Parts:
    if bins.curve.units:
        blocks = Blocks(bins.curve)
        return _by_unit(bins, blocks, blocks.bootstrap(REPEATS * FOLDS))
    rows, random = bins.whole_rows, np.random.default_rng(0)
    held = [random.binomial(side, IN_SAMPLE_SHARE, (REPEATS * FOLDS, len(side))) for side in rows]
    kept = [side - out for side, out in zip(rows, held, strict=True)]
    repeats = IN_SAMPLE_SHARE / (1 - IN_SAMPLE_SHARE)
    return [side + random.poisson(side * repeats) for side in kept], held


def _as_achieved(choice: Choice) -> Goal:
    """A promise leaves a margin. The same place on fewer rows keeps it, to within half a step."""
    goal, curve = replace(choice.goal, confidence=None), choice.curve
    if not choice.goal.is_confident:
        return goal
    below, here = curve.gaps(choice.threshold, of_labelled=True)
    above = np.nextafter(in_precision_of(curve.scores, here), np.inf)
    neighbours = curve.tally(curve.locate([below, above]))
    for name in goal.rates:
        achieved = getattr(choice.point, name)
        a_row = 1 / max(float(as_trials(choice.point.counts, name).trials), 1)
        step = np.nanmax([a_row, *(achieved - METRICS[name](neighbours))])  # longer across ties
        goal = goal.with_target(name, max(achieved - float(step) / 2, goal.rates[name]))
    return goal


def expected_counts(choice: Choice) -> Counts:
    """The counts to expect on as many new rows."""
    observed, curve = choice.point.counts, choice.curve
    if curve.is_blind or (curve.units and curve.units.count < 2):
        return observed
    bins = ScoreBins(curve, rank_cuts(curve, 1000), _as_achieved(choice), choice.ledger)
    if choice.goal.steady and choice.has_trade_off:
        held_out = _held_out(choice, bins, *_bootstrap(bins))
        pairs = zip(choice.exact.counts.cells, held_out.cells, strict=True)
        tn, fp, fn, tp = (IN_SAMPLE_SHARE * a + (1 - IN_SAMPLE_SHARE) * b for a, b in pairs)
    else:
        tn, fp, fn, tp = _held_out(choice, bins, *_folds(bins)).cells
    census = observed.census and observed.census._replace(labelled=None)
    return replace(observed, tn=tn, fp=fp, fn=fn, tp=tp, census=census)
