import numpy as np
import pytest
from pytest import approx
from samples import predictions, repeated
from scipy.stats import norm
from threshold_tuner.metrics.uncertainty.effective import as_trials

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, search


def true_rates(threshold, prevalence=0.35, distance=2.5):
    recall, alarms = norm.sf(threshold - distance), norm.sf(threshold)
    precision = prevalence * recall / (prevalence * recall + (1 - prevalence) * alarms)
    return {"precision": precision, "recall": recall, "specificity": 1 - alarms}


def promised(curve, name):
    cut, _ = search(curve, Goal().with_target(name, 0.9))
    return None if cut is None else curve.shorten(cut)[0]


@pytest.mark.parametrize("name", ["precision", "recall", "specificity"])
def test_plain_rows_are_their_own_trials(name):
    counts = tt.Curve(*predictions().to_numpy().T).counts(np.linspace(0.1, 0.9, 9))
    wrong, right = {"precision": "fp tp", "recall": "fn tp", "specificity": "fp tn"}[name].split()
    found = as_trials(counts, name)
    assert found.misses == approx(getattr(counts, wrong), abs=1e-6)
    assert found.trials == approx(getattr(counts, wrong) + getattr(counts, right))


@pytest.mark.parametrize("name", ["precision", "recall", "specificity"])
def test_a_promise_holds_when_ids_repeat_and_would_not_without_them(name):
    missed, kept = np.zeros(2), []
    for seed in range(150):
        y, scores, ids = repeated(500, 0.9, seed=seed)
        found = [promised(tt.Curve(y, scores, clusters=each), name) for each in (ids, None)]
        missed += [t is not None and true_rates(t)[name] < 0.9 for t in found]
        kept.append(0 if found[0] is None else true_rates(found[0])["recall"])
    assert missed[0] <= 12 and missed[1] >= 20 and np.mean(kept) > 0.6


@pytest.mark.parametrize(
    ("name", "prevalence"), [("recall", None), ("precision", None), ("precision", 0.3)]
)
def test_a_promise_holds_on_an_audit(name, prevalence):
    random, missed, made = np.random.default_rng(0), 0, 0
    for _ in range(150):
        y = random.random(12_000) < 0.15
        scores = random.normal(2.5 * y)
        chance = np.where(scores > 1.6, 0.5, 0.05)
        kept = random.random(len(y)) < chance
        curve = tt.Curve(y[kept], scores[kept], None, 1 / chance[kept]).in_production(prevalence)
        if (threshold := promised(curve, name)) is not None:
            made, missed = (
                made + 1,
                missed + (true_rates(threshold, prevalence or 0.15)[name] < 0.9),
            )
    assert made > 140 and missed <= 12


def test_heavy_negatives_alone_do_not_make_a_miss_heavy():
    """Negatives that were thinned at random weigh more at every score, so misses do not."""
    y, scores = predictions(3000).to_numpy().T
    weights = np.random.default_rng(0).uniform(0.9, 1.1, 3000) * np.where(y, 1, 50)
    found = promised(tt.Curve(y, scores, sample_weight=weights), "recall")
    assert found == approx(promised(tt.Curve(y, scores), "recall"), abs=0.02)


def test_it_takes_29_units_to_promise_90_percent():
    def curve(units):
        y = np.repeat([1, 0], 10 * units)
        return tt.Curve(y, -np.arange(len(y)), clusters=np.arange(len(y)) // 10)

    for name in ("precision", "recall", "specificity"):
        assert promised(curve(28), name) is None and promised(curve(32), name) is not None
    assert promised(curve(29), "recall") is not None
