"""What a tuned threshold will score on new data, with the optimism of tuning taken out."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..counting.counts import Array, Counts
from ..counting.thinning import rank_cuts
from .choice import Choice
from .resampling import ScoreBins
from .targets import observed_test

REPEATS, FOLDS = 5, 10
IN_SAMPLE_SHARE = 0.368  # the chance that a bootstrap sample misses a row


def _held_out(choice: Choice, bins: ScoreBins, kept: list[Array], held: list[Array]) -> Counts:
    """Choose on each row of `kept`, count on the same row of `held`, and pool the counts."""
    values, counts = bins.values(*kept), bins.counts(*kept)
    for name, target in choice.goal.targets_among(choice.point.counts.total).items():
        if name == "flagged":
            target = target * counts.total / choice.point.counts.total
        values = np.where(observed_test(name, target)(counts), values, -np.inf)
    # Held-out rows can sit inside a gap of the kept ones: cut in the middle of that gap.
    picks, draws = values.argmax(axis=1), np.arange(len(values))
    same_rows = counts.flagged == counts.flagged[draws, picks][:, None]
    picks += (same_rows.sum(axis=1) - draws % 2) // 2
    picks = np.minimum(picks, values.shape[1] - 1)
    pooled = [cell[draws, picks].sum() for cell in bins.counts(*held).cells]
    share = choice.point.counts.total / sum(pooled)
    return Counts(*(cell * share for cell in pooled))


def expected_counts(choice: Choice) -> Counts:
    """The counts to expect on as many new rows.

    A confident target is not fitted to the noise, so its own counts are returned.
    """
    observed = choice.point.counts
    if choice.goal.is_confident:
        return observed
    curve = choice.curve
    bins = ScoreBins(curve, rank_cuts(curve, 1000), choice.goal, choice.ledger)
    rows = [bins.positives.astype(int), bins.negatives.astype(int)]
    random = np.random.default_rng(0)
    if choice.goal.steady and choice.has_trade_off:
        shape = (REPEATS * FOLDS, len(rows[0]))
        held = [random.binomial(side, IN_SAMPLE_SHARE, shape) for side in rows]
        repeats = IN_SAMPLE_SHARE / (1 - IN_SAMPLE_SHARE)
        kept = [side - out for side, out in zip(rows, held, strict=True)]
        kept = [side + random.poisson(side * repeats) for side in kept]
        pairs = zip(
            choice.exact.counts.cells, _held_out(choice, bins, kept, held).cells, strict=True
        )
        tn, fp, fn, tp = (IN_SAMPLE_SHARE * a + (1 - IN_SAMPLE_SHARE) * b for a, b in pairs)
    else:
        even = np.full(FOLDS, 1 / FOLDS)
        held = [
            np.hstack([random.multinomial(side, even) for _ in range(REPEATS)]).T for side in rows
        ]
        kept = [side - out for side, out in zip(rows, held, strict=True)]
        tn, fp, fn, tp = _held_out(choice, bins, kept, held).cells
    return replace(observed, tn=tn, fp=fp, fn=fn, tp=tp)
