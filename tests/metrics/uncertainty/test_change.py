import numpy as np
import pytest
from scipy.optimize import brentq

from threshold_tuner.metrics import Costs, Curve, Ledger, change_from

Z = 1.959963984540054


@pytest.mark.parametrize("seed", range(24))
def test_the_change_is_that_of_counting_both_ways(seed):
    random, size = np.random.default_rng(seed), 60
    y, scores = (
        random.random(size) < 0.4,
        random.random(size).round(1).astype(["f4", "f8"][seed % 2]),
    )
    weights = random.integers(0, 4, size) if seed % 3 else np.ones(size)
    counts = random.integers(1, 4, size) if seed % 4 == 0 else None
    ids = random.integers(0, 20, size) if seed % 4 == 1 else None
    curve = Curve(y, scores, sample_weight=weights, counts=counts, clusters=ids)
    amounts, mass = random.uniform(1, 50, size), weights * (1 if counts is None else counts)
    ledger = Ledger(curve, Costs(fp=2.0, fn=amounts, tp=-1.0, review=0.5))
    was, thresholds = random.random(size) < 0.5, [0.0, 0.3, 0.35, 0.7, 2.0]
    found = change_from(was, curve, thresholds, ledger)
    for index, threshold in enumerate(thresholds):
        now = scores >= threshold
        step = (now * 1.0 - was) * mass
        assert found.rows[index] == np.sum(
            (now != was) * (mass > 0) * (1 if counts is None else counts)
        )
        assert found.flagged.value[index] == pytest.approx(step.sum())
        assert found.caught.value[index] == pytest.approx(step[y].sum())
        saved = (ledger.row_costs(was) - ledger.row_costs(now)) @ mass
        assert found.saved.value[index] == pytest.approx(saved)
        alone = change_from(was, curve, threshold, ledger)
        assert np.array(alone[1:])[..., 0] == pytest.approx(np.array(found[1:])[..., index])
    band = change_from(scores >= 0.5, curve, 0.3, ledger, scores >= 0.7)
    assert band.saved.value == pytest.approx(ledger.bill(0.5).total - ledger.bill(0.7, 0.3).total)


@pytest.mark.parametrize("moved", [0, 1, 7, 200])
def test_plain_rows_get_the_score_interval_of_a_poisson_count(moved):
    curve = Curve([1] * moved + [0] * 99, [0.4] * (moved + 1) + [0.1] * 98)
    found = change_from(curve.scores >= 0.5, curve, 0.3).caught
    high = brentq(lambda mean: (mean - moved) / np.sqrt(mean) - Z, 1e-9, 1e4)
    low = brentq(lambda mean: (moved - mean) / np.sqrt(mean) - Z, 1e-9, 1e4) if moved else 0
    assert np.ravel(found) == pytest.approx([moved, low, high], abs=1e-9)


def test_rows_that_repeat_one_another_count_as_one_draw():
    random = np.random.default_rng(0)
    y, scores = random.random(300) < 0.3, random.random(300)
    once, thrice = (
        Curve(y, scores),
        Curve(y.repeat(3), scores.repeat(3), clusters=np.arange(900) // 3),
    )
    single, triple = (change_from(c.scores >= 0.5, c, [0.2, 0.8]) for c in (once, thrice))
    assert np.array(triple[1:3]) == pytest.approx(3 * np.array(single[1:3]))


def test_the_same_flags_change_nothing_for_certain():
    curve = Curve([0, 1, 1], [0.1, 0.6, 0.9])
    found = change_from(
        curve.scores >= 0.5, curve, [0.0, 0.4], Ledger(curve, Costs(fp=1.0, fn=9.0))
    )
    assert not np.array(found[1:])[..., 1].any() and found.rows.tolist() == [1, 0]
