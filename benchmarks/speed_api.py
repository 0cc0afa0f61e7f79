"""The Python API beside scikit-learn, from arrays to the answer."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics as sk

import threshold_tuner as tt

from .harness import fastest, simulated, verdict

MILLION = 1_000_000


def _their_best_f1(y: Any, scores: Any, weights: Any) -> float:
    precision, recall, thresholds = sk.precision_recall_curve(y, scores, sample_weight=weights)
    return float(thresholds[(2 * precision * recall / (precision + recall + 1e-300))[:-1].argmax()])


def _tuned(y: Any, scores: Any, weights: Any = None, **goal: Any) -> None:
    with suppress(tt.GoalNotMet):
        tt.tune(tt.Curve(y, scores, sample_weight=weights), **goal)


def _ratio(
    title: str, theirs: float, ours: Callable[[], object], target: float | None, repeats: int = 5
) -> float:
    seconds = fastest(ours, repeats)
    verdict(
        title,
        theirs / seconds,
        target,
        detail=f"{1000 * seconds:,.1f} ms against {1000 * theirs:,.1f} ms",
    )
    return seconds


def best_f1() -> None:
    for title, prevalence, target in (
        ("5% positives", 0.05, 8),
        ("50% positives", 0.5, 4),
        ("weights", 0.05, 2),
    ):
        times = {}
        for rows in (1000, 100_000, MILLION, 10 * MILLION):
            table = simulated(rows, prevalence)
            weights = np.random.default_rng(1).random(rows) if title == "weights" else None
            arrays = table.label.to_numpy(copy=True), table.score.to_numpy(copy=True), weights
            repeats = 3 if rows > MILLION else 9
            theirs = fastest(partial(_their_best_f1, *arrays), repeats)
            goal = target if rows >= MILLION else 2
            times[rows] = _ratio(
                f"best F1, {title}, {rows:,} rows", theirs, partial(_tuned, *arrays), goal, repeats
            )
        verdict("  ten times the rows take", times[10 * MILLION] / times[MILLION], at_most=12)


def goals() -> None:
    for prevalence in (0.05, 0.5):
        table = simulated(MILLION, prevalence)
        y, scores = table.label.to_numpy(), table.score.to_numpy()
        amounts = np.random.default_rng(1).lognormal(3, 1, MILLION)
        one_call = fastest(partial(sk.precision_recall_curve, y, scores))
        every: dict[str, dict[str, Any]] = {
            "MCC": {"maximize": "mcc"},
            "steady F1": {"steady": True},
            "confident precision": {"min_precision": 0.9},
            "three targets": {"min_precision": 0.5, "min_recall": 0.3, "max_flagged": 600_000},
            "an unmet goal, explained": {"min_precision": 0.99, "min_recall": 0.9},
            "costs": {"costs": tt.Costs(fp=1, fn=5)},
            "per-row costs": {"costs": tt.Costs(fp=5, fn=amounts)},
            "review band": {"costs": tt.Costs(fp=5, fn=20, review=1), "max_review": 20_000},
        }
        for title, goal in every.items():
            _ratio(
                f"1M rows, {prevalence:.0%} positives: {title}",
                one_call,
                partial(_tuned, y, scores, **goal),
                1,
            )
    small = simulated(MILLION // 10, prevalence)
    band = every["review band"]
    growth = fastest(partial(_tuned, y, scores, **band)) / fastest(
        partial(_tuned, small.label, small.score, **band)
    )
    verdict("review band: ten times the rows take", growth)


def _their_report(y: Any, scores: Any) -> None:
    sk.confusion_matrix(y, scores >= 0.5)
    sk.roc_auc_score(y, scores)
    sk.average_precision_score(y, scores)


def groups_and_classes() -> None:
    random = np.random.default_rng(2)
    table = simulated(MILLION).assign(store=random.integers(0, 1000, MILLION))
    theirs = fastest(
        lambda: [_their_report(g.label, g.score) for _, g in table.groupby("store")], 2
    )
    _ratio(
        "1M rows in 1,000 groups",
        theirs,
        lambda: tt.evaluate(tt.read(table), 0.5, by="store"),
        4,
        3,
    )
    actual = random.integers(0, 100, 100_000)
    odds = np.exp(random.normal(size=(100_000, 100)) + 3 * np.eye(100)[actual])
    wide = (
        pd.DataFrame(odds / odds.sum(axis=1, keepdims=True))
        .add_prefix("prob_")
        .assign(label=actual)
    )
    theirs = fastest(lambda: [_their_report(actual == k, wide[f"prob_{k}"]) for k in range(100)], 2)
    _ratio("100,000 rows in 100 classes", theirs, lambda: tt.evaluate(tt.read(wide), 0.5), 4, 3)


if __name__ == "__main__":
    best_f1()
    goals()
    groups_and_classes()
