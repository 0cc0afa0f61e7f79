"""The interval of a difference between tuned models, against tuning again on redrawn rows."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import repeated

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, Ledger, best_threshold, judged_by


def two_models(units, seed=0):
    y, shared, ids = repeated(units, 0.6, seed=seed)
    noise = np.random.default_rng(seed + 1000).normal(0, 0.6, (2, len(y)))
    return y, {"a": shared + noise[0], "b": shared + noise[1]}, ids


def reach(found):
    return np.ptp(found["pairs"][0]["difference_interval"]) / 2


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"min_recall": 0.8},
        {"min_precision": 0.75, "confidence": None},
        {"max_flagged": "20%"},
        {"costs": "per row"},
        {"prevalence": 0.1},
    ],
    ids=str,
)
@pytest.mark.parametrize("by_unit", [False, True])
def test_it_is_as_wide_as_a_bootstrap_that_tunes_again(settings, by_unit):
    y, scores, ids = two_models(300)
    random, ids = np.random.default_rng(0), ids if by_unit else np.arange(len(y))
    costs = tt.Costs(fp=2, fn=random.uniform(0, 20, len(y))) if "costs" in settings else None
    goal = Goal(**{k: v for k, v in settings.items() if k not in ("costs", "prevalence")})
    differences, size = [], ids.max() + 1
    for drawn in random.multinomial(size, np.full(size, 1 / size), 150):
        values = []
        for each in scores.values():
            curve = tt.Curve(y, each, counts=drawn[ids]).in_production(settings.get("prevalence"))
            ledger = costs and Ledger(curve, costs)
            point = best_threshold(curve, goal, ledger).point
            values.append(
                ledger.total(point.threshold) if ledger else judged_by(goal)(point.counts)
            )
        differences.append(values[0] - values[1])
    found = tt.compare(y, scores, clusters=ids, **settings | {"costs": costs})
    assert reach(found) == approx(1.96 * np.std(differences), rel=0.33)


def test_equal_models_are_rarely_called_different_on_a_precision_target():
    ends = []
    for seed in range(80):
        y, scores, _ = two_models(250, seed)
        ends.append(tt.compare(y, scores, min_precision=0.8)["pairs"][0]["difference_interval"])
    assert sum(not low <= 0 <= high for low, high in ends) <= 9


def test_a_better_model_is_still_seen():
    y, scores, _ = two_models(400)
    scores["a"] = scores["a"] + 0.7 * y
    assert tt.compare(y, scores, min_precision=0.8)["pairs"][0]["difference_interval"][0] > 0


def test_more_pairs_take_more_evidence():
    y, scores, _ = two_models(200)
    two, four = tt.compare(y, scores), tt.compare(y, scores | {"c": scores["a"], "d": scores["b"]})
    assert reach(four) == approx(reach(two) * 2.638 / 1.96, rel=1e-3)
    assert two["pairs"][0]["adjusted_p_value"] == four["pairs"][0]["p_value"]
    assert four["pairs"][0]["adjusted_p_value"] == approx(min(6 * two["pairs"][0]["p_value"], 1))


def test_models_that_never_disagreed_still_might():
    y, scores, _ = two_models(30)
    pair = tt.compare(y, {"a": scores["a"], "b": scores["a"]})["pairs"][0]
    assert pair["difference"] == 0 < pair["difference_interval"][1]


def test_counted_rows_vary_as_the_rows_that_they_stand_for(write, result):
    y, scores, _ = two_models(600)
    frame = pd.DataFrame({"label": y, **{n: s.round(1) for n, s in scores.items()}})
    merged = frame.value_counts().rename("row_count").reset_index()
    found = [
        result("compare", write(rows), "--score", "a", "--score", "b") for rows in (frame, merged)
    ]
    assert reach(found[1]) == approx(reach(found[0]), rel=0.2)
