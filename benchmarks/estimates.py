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


def paired_coverage(runs: int = 1000) -> None:
    """Two models of equal skill, so the true difference is zero."""
    random, hits = np.random.default_rng(8), []
    for _ in range(runs):
        y = random.random(600) < 0.15
        shared = random.normal(1.8 * y)
        a, b = (Curve(y, shared + random.normal(0, 0.6, 600)) for _ in range(2))
        f1 = metrics.metric_difference(a, a.at(1.2), b, b.at(1.2), METRICS["f1"])
        auc = metrics.auc_difference(a, b, metrics.placements(a), metrics.placements(b))
        hits.append([found.interval[0] <= 0 <= found.interval[1] for found in (f1, auc)])
    for name, share in zip(("F1", "ROC AUC"), 100 * np.mean(hits, axis=0), strict=True):
        verdict(f"% covered, paired difference in {name}", share, 93, 97)


def false_alarms_of_check(population: Population, runs: int = 1000) -> None:
    """`check` on new data from the same population, with the target exactly at the truth."""
    random, failed = np.random.default_rng(9), []
    for _ in range(runs):
        before = best_threshold(Curve(*population.sample(random, 2000, 0.1)), Goal()).point
        new = Curve(*population.sample(random, 2000, 0.1)).at(before.threshold)
        edge, risk = population.truth(before.threshold, 0.1).recall, metrics.FALSE_ALARM_RISK
        findings = (
            metrics.judge_target(METRICS["recall"], edge, new, risk),
            metrics.judge_drop(METRICS["f1"], before, new, risk),
            metrics.judge_limit(before.flagged_rate, before, new, risk),
        )
        failed.append([finding.status == "broken" for finding in findings])
    for name, share in zip(
        ("a target on the edge", "a tuned F1", "a flag limit that was just met"),
        100 * np.mean(failed, axis=0),
        strict=True,
    ):
        verdict(f"% false alarms of check, {name}", share)


if __name__ == "__main__":
    chosen = DEVELOPMENT if "--development" in sys.argv else FAMILIES
    everyone = {name: Population.of(maker) for name, maker in chosen.items()}
    regret(everyone)
    optimism(everyone)
    coverage(everyone)
    paired_coverage()
    false_alarms_of_check(everyone["normal"])
