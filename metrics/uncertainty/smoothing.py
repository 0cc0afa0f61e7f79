"""A smooth estimate of the chance of being positive at each score."""

import numpy as np
lazy from scipy.interpolate import BSpline
lazy from scipy.special import expit, logit, ndtri

from ..counting.counts import Array

BINS, SPLINES = 200, 12
PENALTIES = (1000.0, 30.0, 3.0, 0.3, 0.03)
_DIFFERENCES = np.diff(np.eye(SPLINES), 2, axis=0)
_ROUGHNESS = _DIFFERENCES.T @ _DIFFERENCES


def _basis(places: Array) -> Array:
    knots = np.arange(-3, SPLINES + 1) / (SPLINES - 3)
    return np.asarray(BSpline.design_matrix(places, knots, 3).toarray())


def _fit(
    basis: Array, hits: Array, rows: Array, penalty: float, start: Array
) -> tuple[Array, float]:
    """Penalised logistic regression: its coefficients and Laplace marginal likelihood."""
    prior = penalty * _ROUGHNESS + 1e-8 * np.eye(SPLINES)

    def fitness(beta: Array) -> float:
        logit = basis @ beta
        return float(hits @ logit - rows @ np.logaddexp(0, logit) - beta @ prior @ beta / 2)

    beta, value = start, fitness(start)
    for _ in range(50):
        chance = np.exp(-np.logaddexp(0, -basis @ beta))
        curvature = (basis.T * (rows * chance * (1 - chance))) @ basis + prior
        step = np.linalg.solve(curvature, basis.T @ (hits - rows * chance) - prior @ beta)
        while (moved := fitness(beta + step)) < value and np.abs(step).max() > 1e-9:
            step /= 2
        beta, gain, value = beta + step, moved - value, moved
        if gain < 1e-5:
            break
    return beta, value + ((SPLINES - 2) * np.log(penalty) - np.linalg.slogdet(curvature)[1]) / 2


def smoothed_chances(scores: Array, positives: Array, negatives: Array) -> Array:
    """For groups of rows by descending score, the fitted share of positives in each.

    Splines are fitted on two axes and with several penalties, and the best supported fit is kept.
    """
    rows = positives + negatives
    total_positives, total_negatives = positives.sum(), negatives.sum()
    # Soft labels keep a clean separation from sending the fit to infinity.
    hits = positives * (total_positives + 1) / (total_positives + 2)
    hits += negatives / (total_negatives + 2)
    by_score = scores
    inner = scores[(scores > 0) & (scores < 1)]
    if scores[-1] >= 0 and scores[0] <= 1 and len(inner):
        by_score = logit(np.clip(scores, inner[-1] / 2, min((1 + inner[0]) / 2, 1 - 1e-16)))
    by_rank = -ndtri((rows.cumsum() - rows / 2) / rows.sum())
    basis = _basis((np.arange(BINS) + 0.5) / BINS)
    fits = []
    for axis in (by_score, by_rank):
        places = (axis - axis.min()) / (np.ptp(axis) or 1.0)
        bins = np.minimum((places * BINS).astype(int), BINS - 1)
        binned = np.bincount(bins, hits, BINS), np.bincount(bins, rows, BINS)
        beta = np.full(SPLINES, logit(hits.sum() / rows.sum()))
        for penalty in PENALTIES:
            beta, evidence = _fit(basis, *binned, penalty, beta)
            fits.append((evidence, beta, places))
    _, beta, places = max(fits, key=lambda fit: fit[0])
    return np.asarray(expit(_basis(places) @ beta))
