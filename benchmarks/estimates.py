"""The steady pick's regret, the expectation's bias, and how often intervals hold the truth."""

import sys
from collections import defaultdict
from itertools import product

import numpy as np

from threshold_tuner import metrics
from threshold_tuner.metrics import METRICS, Costs, Curve, Goal, Ledger, Point, best_threshold

from .families import DEVELOPMENT, FAMILIES, HELD_OUT, Population
from .harness import verdict

SETTINGS = [
    (200, 0.1),
    (200, 0.5),
    (1000, 0.02),
    (1000, 0.1),
    (1000, 0.5),
    (10_000, 0.02),
    (10_000, 0.1),
]
COSTS = Costs(fp=1, fn=5)


def _value(point: Point, aim: str) -> float:
    return -(point.fp + 5 * point.fn) / point.counts.total if aim == "cost" else getattr(point, aim)


def _choice(curve: Curve, aim: str) -> metrics.Choice:
    if aim == "cost":
        return best_threshold(curve, Goal(), Ledger(curve, COSTS))
    return best_threshold(curve, Goal(maximize=aim))


def regret(populations: dict[str, Population], runs: int = 60) -> None:
    random, ratios = np.random.default_rng(5), {}
    for (family, population), (rows, prevalence), aim in product(
        populations.items(), SETTINGS, ("f1", "youden", "cost")
    ):
        whole = population.curve.in_production(prevalence)
        best, lost = _value(_choice(whole, aim).point, aim), np.zeros(2)
        for _ in range(runs):
            choice = _choice(Curve(*population.sample(random, rows, prevalence)), aim)
            lost += [
                best - _value(whole.at(p.threshold), aim) for p in (choice.steady, choice.exact)
            ]
        if lost.min() > 0:  # with few distinct scores, a method can be right every time
            ratios[family, rows, prevalence, aim] = lost[0] / lost[1]

    def mean(families: object) -> float:
        return float(
            np.exp(np.mean([np.log(r) for key, r in ratios.items() if key[0] in families]))
        )

    verdict("steady regret over exact regret, geometric mean", mean(populations), at_most=0.5)
    if set(HELD_OUT) <= set(populations):
        verdict("  on the held-out families", mean(HELD_OUT))
    print("  by family:", ", ".join(f"{family} {mean([family]):.2f}" for family in populations))
    worst = max(ratios, key=lambda key: ratios[key])
    verdict("  worst case", ratios[worst], detail=str(worst))


def optimism(populations: dict[str, Population], runs: int = 40) -> None:
    random = np.random.default_rng(6)
    for rows, prevalence in ((200, 0.1), (1500, 0.1)):
        gaps = []
        for population, _ in product(populations.values(), range(runs)):
            curve = Curve(*population.sample(random, rows, prevalence))
            exact, steady = (best_threshold(curve, Goal(steady=flag)) for flag in (False, True))
            truth = [
                population.truth(c.point.threshold, prevalence).f1 for c in (exact, exact, steady)
            ]
            expected = [METRICS["f1"](metrics.expected_counts(c)) for c in (exact, steady)]
            gaps.append(np.array([exact.point.f1, *expected]) - truth)
        seen, exact_gap, steady_gap = np.mean(gaps, axis=0)
        detail = f"as seen {seen:+.3f}, steady pick {steady_gap:+.3f}"
        verdict(f"bias of expected F1, {rows * prevalence:.0f} positives", exact_gap, detail=detail)


def coverage(populations: dict[str, Population], runs: int = 100) -> None:
    random = np.random.default_rng(7)
    covered: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for population, (rows, prevalence) in product(populations.values(), SETTINGS):
        threshold = float(np.quantile(population.positives, 0.35))
        points: dict[str, list[Point]] = defaultdict(list)
        for _ in range(runs):
            y, scores = population.sample(random, rows, prevalence)
            rebalanced = Curve(*population.sample(random, rows, 0.5)).in_production(prevalence)
            weighted = Curve(y, scores, sample_weight=random.lognormal(0, 0.7, rows))
            for kind, curve in (
                ("plain", Curve(y, scores)),
                ("weights", weighted),
                ("prevalence", rebalanced),
            ):
                points[kind].append(curve.at(threshold))
        truth = population.truth(threshold, prevalence)
        for kind, each in points.items():
            for entry in metrics.describe(each):
                for name, (low, high) in entry["intervals"].items():
                    covered[kind][name].append(low <= getattr(truth, name) <= high)
    for kind, by_metric in covered.items():
        shares = {name: 100 * np.mean(hits) for name, hits in by_metric.items()}
        detail = ", ".join(f"{name} {share:.1f}" for name, share in shares.items())
        verdict(f"% covered, {kind}", np.mean(list(shares.values())), 93, 97, detail)


if __name__ == "__main__":
    chosen = DEVELOPMENT if "--development" in sys.argv else FAMILIES
    everyone = {name: Population.of(maker) for name, maker in chosen.items()}
    regret(everyone)
    optimism(everyone)
    coverage(everyone)
