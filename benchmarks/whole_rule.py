"""How often a rule with groups, or a band with targets, misses its promise on new data."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import norm

import threshold_tuner as tt

from .harness import verdict

RUNS, PREVALENCE, GOOD = 200, 0.3, 3.0
SHOPS, ROWS, WEAK = (3, 8), (300, 1500), (0.0, 0.7, 1.4)


def _true_rates(
    thresholds: list[float], distances: list[float], sizes: list[int]
) -> dict[str, float]:
    """Negatives score N(0, 1), and a shop's positives N(distance, 1)."""
    caught = np.average(norm.sf(np.subtract(thresholds, distances)), weights=sizes)
    alarms = np.average(norm.sf(thresholds), weights=sizes)
    flagged = PREVALENCE * caught + (1 - PREVALENCE) * alarms
    return {"precision": PREVALENCE * caught / flagged, "recall": caught}


def _shops(random: np.random.Generator, distances: list[float], sizes: list[int]) -> pd.DataFrame:
    shop = np.repeat(np.arange(len(sizes)), sizes)
    label = random.random(len(shop)) < PREVALENCE
    score = random.normal(np.take(distances, shop) * label)
    return pd.DataFrame(
        {"label": label, "score": score, "shop": np.char.add("s", shop.astype(str))}
    )


def groups(target: str) -> None:
    """One shop scores badly, and one has a tenth of the rows."""
    random, missed, unmet, gains = np.random.default_rng(0), [], [], []
    for shops, rows, weak in product(SHOPS, ROWS, WEAK):
        distances, sizes = [weak, *[GOOD] * shops], [*[rows] * shops, rows // 10]
        misses = []
        for _ in range(RUNS):
            data = tt.read(_shops(random, distances, sizes), label="label", score="score")
            try:
                decision = tt.tune(data, by="shop", **{f"min_{target}": 0.9})
            except tt.GoalNotMet:
                misses.append(False)
                unmet.append(True)
                continue
            thresholds = [decision.rule.thresholds(f"s{i}").flag for i in range(len(sizes))]
            rates = _true_rates(thresholds, distances, sizes)
            misses.append(rates[target] < 0.9)
            unmet.append(False)
            if one := decision.one_threshold:
                alone = _true_rates([one.point.threshold] * len(sizes), distances, sizes)
                other = "recall" if target == "precision" else "precision"
                gains.append((rates[other], alone[other]))
        missed.append(100 * np.mean(misses))
    ours, alone = np.mean(gains, axis=0)
    detail = f"worst setting {max(missed):.1f}; no answer in {100 * np.mean(unmet):.1f}%"
    verdict(f"% missed, {target} 0.9 by group", np.mean(missed), at_most=5, detail=detail)
    verdict(
        "  the other rate, over one threshold's", ours / alone, detail=f"{ours:.3f}, {alone:.3f}"
    )


def bands() -> None:
    """Precision 0.9 of what is blocked, and recall 0.9 with the reviews."""
    random, missed = np.random.default_rng(1), []
    for rows, distance in product((500, 2000, 10_000), (2.0, GOOD)):
        misses = 0
        for _ in range(5 * RUNS):
            table = _shops(random, [distance], [rows])
            try:
                band = tt.tune(
                    tt.Curve(table.label, table.score),
                    min_precision=0.9,
                    min_recall=0.9,
                    max_review="100%",
                )
            except tt.GoalNotMet:
                continue
            upper, lower = (
                _true_rates([t], [distance], [1]) for t in (band.threshold, band.review_threshold)
            )
            misses += upper["precision"] < 0.9 or lower["recall"] < 0.9
        missed.append(100 * misses / (5 * RUNS))
    verdict(
        "% missed, either target of a band",
        np.mean(missed),
        at_most=5,
        detail=f"worst setting {max(missed):.1f}",
    )


if __name__ == "__main__":
    groups("precision")
    groups("recall")
    bands()
