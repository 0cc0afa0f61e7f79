import numpy as np
import pytest
from pytest import approx
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, log_expit, logit
from scipy.stats import norm
from threshold_tuner.metrics.uncertainty.smoothing import _basis, _fit, smoothed_chances

MARGINS = np.linspace(4, -4, 400)


@pytest.mark.parametrize(
    ("scores", "truth"),
    [
        (MARGINS, expit(1.5 * MARGINS - 1)),
        (expit(3 * MARGINS), expit(MARGINS)),
        (MARGINS, expit(2 * np.sin(MARGINS))),
        (np.exp(5 * MARGINS), expit(norm.ppf(np.linspace(399.5, 0.5, 400) / 400))),
    ],
    ids=["margins", "probabilities", "not monotone", "only the rank is smooth"],
)
def test_plenty_of_rows_give_back_the_true_chances(scores, truth):
    assert smoothed_chances(scores, 500 * truth, 500 * (1 - truth)) == approx(truth, abs=0.012)


@pytest.mark.parametrize("as_chances", [False, True])
def test_few_rows_on_a_straight_line_give_platts_fit(as_chances):
    margins = norm.isf((np.arange(400) + 0.5) / 400)  # so that scores and ranks are one axis
    truth = expit(margins - 1)
    positives, negatives = truth / 20, (1 - truth) / 20
    ones, zeros = positives.sum(), negatives.sum()
    soft = truth * (ones + 1) / (ones + 2) + (1 - truth) / (zeros + 2)

    def loss(line):
        odds = line[0] * margins + line[1]
        return -np.sum(soft * log_expit(odds) + (1 - soft) * log_expit(-odds))

    slope, shift = minimize(loss, [1, 0]).x
    found = smoothed_chances(expit(margins) if as_chances else margins, positives, negatives)
    assert found == approx(expit(slope * margins + shift), abs=0.003)


def test_noise_is_smoothed_better_than_by_isotonic_regression():
    truth, errors = expit(MARGINS), []
    for seed in range(5):
        y = 1.0 * (np.random.default_rng(seed).random(400) < truth)
        fits = smoothed_chances(MARGINS, y, 1 - y), isotonic_regression(y, increasing=False).x
        errors.append([np.mean((fit - truth) ** 2) for fit in fits])
    smooth, steps = np.mean(errors, axis=0)
    assert smooth < 0.6 * steps


@pytest.mark.parametrize("scores", [[1, 0], [1, 0.6, 0.4, 0], [9, 3, 2, -7]])
def test_a_clean_separation_stays_finite_and_in_order(scores):
    y = np.repeat([10.0, 0.0], len(scores) // 2)
    found = smoothed_chances(np.array(scores, float), y, 10 - y)
    assert ((found > 0.5) == (y > 0)).all() and np.abs(logit(found)).max() < 9


@pytest.mark.parametrize(("penalty", "start"), [(0.3, 0.0), (30.0, 6.0)])
def test_the_fit_and_its_evidence_match_a_general_optimiser(penalty, start):
    places = np.linspace(0.01, 0.99, 40)
    basis, rows = _basis(places), np.full(40, 9.0)
    hits = np.random.default_rng(0).binomial(9, expit(2 * np.sin(6 * places))) * 1.0
    assert basis.sum(axis=1) == approx(1) and basis == approx(basis[::-1, ::-1])

    def loss(beta):
        odds = basis @ beta
        fit = hits @ log_expit(odds) + (rows - hits) @ log_expit(-odds)
        return penalty * np.sum(np.diff(beta, 2) ** 2) / 2 - fit

    best, steps = minimize(loss, np.zeros(12)), 1e-3 * np.eye(12)
    curvature = [
        [sum(i * j * loss(best.x + i * a + j * b) for i in (1, -1) for j in (1, -1)) for a in steps]
        for b in steps
    ]
    # Laplace's approximation. The prior is flat along straight lines, which leaves 10 dimensions.
    laplace = 5 * np.log(penalty) - best.fun - np.log(np.linalg.det(np.array(curvature) / 4e-6)) / 2
    beta, evidence = _fit(basis, hits, rows, penalty, np.full(12, start))
    assert beta == approx(best.x, abs=1e-3) and evidence == approx(laplace, abs=0.01)


def test_chances_of_exactly_nought_and_one_are_fitted_just_beyond_the_others():
    inner = expit(np.linspace(3, -3, 9))
    on_the_line = np.r_[(1 + inner[0]) / 2, inner, inner[-1] / 2]
    rows = np.random.default_rng(0).integers(10, 900, 11)
    sides = rows * on_the_line, rows * (1 - on_the_line)
    found = smoothed_chances(np.r_[1, inner, 0], *sides)
    assert found == approx(smoothed_chances(logit(on_the_line), *sides))
    assert found == approx(on_the_line, abs=0.005)


def test_scores_beyond_nought_and_one_keep_their_own_scale():
    scores = np.linspace(1.5, 0, 12)
    rows = np.random.default_rng(0).integers(10, 900, 12)
    sides = rows * expit(3 * scores - 2), rows * expit(2 - 3 * scores)
    for moved in (scores, 0.7 * scores - 0.05):
        assert smoothed_chances(moved, *sides) == approx(smoothed_chances(scores + 9, *sides))
