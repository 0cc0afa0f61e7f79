"""Whether the statistics for one marker keep their word. The data is simulated.

With the argument `development`, it runs on the families on which methods may be adjusted.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product

import numpy as np

import threshold_tuner as tt
from threshold_tuner.metrics import (
    METRICS,
    Curve,
    Goal,
    GoalNotMet,
    Point,
    Stretch,
    area_intervals,
    best_threshold,
    equal_error_rate,
    expected_counts,
    judge_target,
    miss_rate,
    partial_auc,
    threshold_interval,
)

from .designs import Design, audit, drifting, plain, repeated
from .families import DEVELOPMENT, FAMILIES, HELD_OUT, Population, just_under

RUNS = 150
RATIOS = ("lr_positive", "lr_negative", "diagnostic_odds_ratio")
SHAPES: dict[str, Callable[[Population], Design]] = {
    "120 rows": lambda p: plain(p, 120, 0.35),
    "2,000 rows": lambda p: plain(p, 2000, 0.15),
    "200 ids": lambda p: repeated(p, 200, 0.35, 0.7),
    "audit": lambda p: audit(p, 10_000, 0.15, lambda q: np.where(q < 0.15, 0.4, 0.08)),
}
GOALS = {
    "Youden's J": Goal(maximize="youden"),
    "F1": Goal(),
    "90% recall": Goal(min_recall=0.9, confidence=None),
}
CORRECTED = {
    "Youden's J": Goal(maximize="youden"),
    "a recall promise": Goal(min_recall=0.8),
    "a precision promise": Goal(min_precision=0.7),
}
Tally = dict[str, list[float]]


def _curves(design: Design, runs: int, seed: int = 16) -> Iterator[Curve]:
    random = np.random.default_rng(seed)
    for frame in (design.draw(random) for _ in range(runs)):
        more = {"clusters": frame.get("patient_id"), "dates": frame.get("date")}
        yield Curve(frame.label, frame.score, None, frame.get("sample_weight"), **more)


def _figures(curve: Curve, at: float) -> dict[str, tuple[float, ...]]:
    """Each as its value and the ends of its interval."""
    point, found = curve.at(at), {}
    described = point.to_dict()
    for name in RATIOS:
        ends = described["intervals"].get(name) or (described["infinite"].get(name, 0), np.inf)
        found[name] = getattr(point, name), *ends
    found |= {name: (getattr(curve, name), *ends) for name, ends in area_intervals(curve).items()}
    found["partial AUC"] = partial_auc(curve, Stretch(low=0.8))
    found["equal error rate"] = equal_error_rate(curve)
    found["miss rate at 5%"] = miss_rate(curve, 0.05).estimate
    for name, goal in GOALS.items():
        choice = best_threshold(curve, goal)
        found[f"threshold for {name}"] = choice.threshold, *(threshold_interval(choice) or ())
    return found


def _covers(name: str, ends: tuple[float, ...], value: float, truth: Curve) -> bool:
    """Where scores are tied, thresholds that flag the same rows are the same."""
    if name.startswith("threshold"):
        value, *ends = truth.gaps([value, *ends])[1]
    return bool(ends[0] - 1e-9 <= value <= ends[1] + 1e-9)


def _promises(curve: Curve, truth: Curve, npv: float, tally: Tally) -> None:
    for title, rates in {
        "NPV": {"min_npv": npv},
        "grey zone": {"rule_out": 0.85, "rule_in": 0.9},
    }.items():
        is_missed = False
        with suppress(GoalNotMet):
            decision = tt.tune(curve, **rates)
            upper = truth.at(decision.threshold)
            lower = truth.at(decision.rule.thresholds().lowest)
            is_missed = (
                upper.npv < npv
                if title == "NPV"
                else lower.recall < 0.85 or upper.specificity < 0.9
            )
        tally[f"missed: {title}"].append(is_missed)


def _optimism(curve: Curve, truth: Curve, tally: Tally) -> None:
    for name, goal in CORRECTED.items():
        with suppress(GoalNotMet):
            choice = best_threshold(curve, goal, explain=False)
            real, corrected = truth.at(choice.threshold), Point.of(0, expected_counts(choice))
            for kind, point in (("uncorrected", choice.point), ("corrected", corrected)):
                tally[f"bias of Youden's J, {kind}: {name}"].append(point.youden - real.youden)


def _setting(family: str, shape: str, runs: int = RUNS) -> Tally:
    design, tally = SHAPES[shape](Population.of(FAMILIES[family])), defaultdict(list)
    truth = design.truth
    at = best_threshold(truth, GOALS["Youden's J"]).threshold
    true, npv = _figures(truth, at), round(truth.at(at).npv - 0.03, 2)
    for curve in _curves(design, runs, list(FAMILIES).index(family)):
        for name, (_, *ends) in _figures(curve, at).items():
            tally[f"covers: {name}"].append(
                bool(ends) and _covers(name, ends, true[name][0], truth)
            )
        _promises(curve, truth, npv, tally)
        _optimism(curve, truth, tally)
    return tally


def _npv_missed(design: Design, target: float, runs: int) -> float:
    def is_missed(curve: Curve) -> bool:
        with suppress(GoalNotMet):
            choice = best_threshold(curve, Goal(min_npv=target), explain=False)
            return design.truth.at(choice.threshold).npv < target
        return False

    return 100 * float(np.mean(list(map(is_missed, _curves(design, runs)))))


def hard_cases(family: str) -> None:
    flat = just_under(0.899, 0.3)
    mirrored = Population(-flat.negatives, -flat.positives, flat.curve.mirrored)
    creep = drifting(Population.of(FAMILIES[family]), 10_000, 0.3, lambda way: way, positives=-0.6)
    print(
        f"NPV missed where it is 0.899 throughout: "
        f"{_npv_missed(plain(mirrored, 2000, 0.7), 0.9, 4000):.1f}"
    )
    print(f"NPV missed where the positives creep down: {_npv_missed(creep, 0.95, 1000):.1f}")


def planned_power(runs: int = 4000) -> None:
    random, powers = np.random.default_rng(16), []
    for target, expected in ((0.8, 0.9), (0.9, 0.95), (0.95, 0.99), (0.7, 0.75), (0.98, 0.995)):
        size = tt.plan(min_sensitivity=target, sensitivity=expected)["positives"]
        caught, times = np.unique(random.binomial(size, expected, runs), return_counts=True)
        points = (Point(0, 1, 1, size - each, each) for each in caught.tolist())
        found = [
            judge_target(METRICS["recall"], target, None, p, 0.05).is_confirmed for p in points
        ]
        powers.append(100 * np.average(found, weights=times))
    print(f"A study planned for 80% confirms its target: {min(powers):.1f} to {max(powers):.1f}")


def main(families: list[str]) -> None:
    settings = list(product(families, SHAPES))
    with ProcessPoolExecutor(2) as pool:
        tallies = dict(zip(settings, pool.map(_setting, *zip(*settings, strict=True)), strict=True))
    print("In percent: the mean, with the lowest and highest family.", *SHAPES, sep=" | ")
    for name in sorted({name for tally in tallies.values() for name in tally}):
        cells = []
        for shape in SHAPES:
            each = [
                100 * np.mean(t[name]) for (_, s), t in tallies.items() if s == shape and t[name]
            ]
            cells.append(f"{np.mean(each):.1f} ({min(each):.0f} to {max(each):.0f})")
        print(name, *cells, sep=" | ")
    hard_cases(families[0])
    planned_power()


if __name__ == "__main__":
    main(list(DEVELOPMENT if "development" in sys.argv else HELD_OUT))
