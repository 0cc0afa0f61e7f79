"""Do confident targets hold, and how much recall do they keep beside MAPIE?"""

import subprocess
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.isotonic import IsotonicRegression

from threshold_tuner.metrics import Array, Curve, Goal, Point, search

from .families import FAMILIES, HELD_OUT, Population, just_under
from .harness import WORK, peer_python, verdict

RUNS = 150
SETTINGS = list(product((300, 2000, 10_000), (0.02, 0.1, 0.5)))
GOALS = {
    "precision 0.9": Goal(min_precision=0.9),
    "precision 0.8": Goal(min_precision=0.8),
    "recall 0.9": Goal(min_recall=0.9),
    "specificity 0.95": Goal(min_specificity=0.95),
    "precision 0.8 and recall 0.4": Goal(min_precision=0.8, min_recall=0.4),
    "precision 0.9 as observed": Goal(min_precision=0.9, confidence=None),
    "recall 0.9 as observed": Goal(min_recall=0.9, confidence=None),
}


def _truth(population: Population, curve: Curve, goal: Goal, prevalence: float) -> Point | None:
    cut, _ = search(curve, goal)
    return None if cut is None else population.truth(curve.shorten(cut)[0], prevalence)


def _is_missed(truth: Point | None, goal: Goal) -> bool:
    return truth is not None and any(getattr(truth, n) < target for n, target in goal.rates.items())


def misses(populations: dict[str, Population]) -> None:
    random = np.random.default_rng(1)
    missed: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for (family, population), (rows, prevalence) in product(populations.items(), SETTINGS):
        for _ in range(RUNS):
            curve = Curve(*population.sample(random, rows, prevalence))
            for name, goal in GOALS.items():
                missed[name, family].append(
                    _is_missed(_truth(population, curve, goal, prevalence), goal)
                )
    for name, goal in GOALS.items():
        shares = {family: 100 * np.mean(missed[name, family]) for family in populations}
        held_out = np.mean([shares[family] for family in HELD_OUT])
        detail = f"held out {held_out:.1f}, worst family {max(shares.values()):.1f}"
        verdict(
            f"% missed: {name}",
            np.mean(list(shares.values())),
            at_most=goal.confidence and 5,
            detail=detail,
        )


def hard_cases() -> None:
    """Precision just under the target: from the top, after a clean top, and when rebalanced."""
    random, goal = np.random.default_rng(2), GOALS["precision 0.9"]
    cases = (("", 0, None), (", clean top", 0.3, None), (", rebalanced", 0, 0.5))
    for title, clean_top, sampled in cases:
        shares = []
        for rows, prevalence in product((500, 3000, 20_000), (0.1, 0.3)):
            population, runs = just_under(0.899, prevalence, clean_top), []
            for _ in range(10_000):
                curve = Curve(*population.sample(random, rows, sampled or prevalence))
                curve = curve.in_production(prevalence) if sampled else curve
                runs.append(_is_missed(_truth(population, curve, goal, prevalence), goal))
            shares.append(100 * np.mean(runs))
        verdict(
            f"% missed, true precision 0.899{title}: worst",
            max(shares),
            at_most=5,
            detail=f"mean {np.mean(shares):.1f}",
        )


def changed_prevalence(populations: dict[str, Population]) -> None:
    random, goal, shares = np.random.default_rng(3), GOALS["precision 0.8"], []
    for population, (sampled, real) in product(populations.values(), ((0.5, 0.05), (0.1, 0.3))):
        curves = (
            Curve(*population.sample(random, 5000, sampled)).in_production(real)
            for _ in range(1000)
        )
        shares.append(
            100 * np.mean([_is_missed(_truth(population, c, goal, real), goal) for c in curves])
        )
    verdict(
        "% missed: precision 0.8 at another prevalence",
        np.mean(shares),
        at_most=5,
        detail=f"worst {max(shares):.1f}",
    )


def _on_the_unit_scale(
    population: Population, prevalence: float, recalibrated: bool
) -> Callable[[Array], Array]:
    """MAPIE needs scores from 0 to 1. Its fixed grid suits true probabilities best."""
    whole = population.curve
    if recalibrated:
        mass = np.where(whole.is_positive, prevalence, 1 - prevalence)
        fit: Callable[[Array], Array] = (
            IsotonicRegression().fit(whole.scores, whole.is_positive, mass).predict
        )
        return fit
    low, high = (0, 1) if whole.is_probability else (whole.lowest, whole.highest)
    return lambda scores: (scores - low) / (high - low)


def beside_mapie(
    populations: dict[str, Population],
    recalibrated: bool,
    sizes: Sequence[int] = (200, 500, 1000, 2000, 5000, 10_000),
    runs: int = 40,
) -> None:
    """Both methods see the same samples. Returning no threshold keeps no recall."""
    random, goal = np.random.default_rng(4), GOALS["precision 0.9"]
    samples, ours, truths = {}, [], []
    for population, prevalence in product(populations.values(), (0.02, 0.1, 0.5)):
        rescaled = _on_the_unit_scale(population, prevalence, recalibrated)
        truth = Curve(population.curve.is_positive, rescaled(population.curve.scores))
        for rows, _ in product(sizes, range(runs)):
            y, scores = population.sample(random, rows, prevalence)
            samples[str(len(samples))] = np.c_[y, rescaled(scores)]
            curve = Curve(y, rescaled(scores))
            cut, _ = search(curve, goal)
            ours.append(0.0 if cut is None else truth.at(curve.shorten(cut)[0]).recall)
            truths.append(truth)
    WORK.mkdir(parents=True, exist_ok=True)
    np.savez(WORK / "samples.npz", **samples)
    words = [peer_python("mapie"), Path(__file__).with_name("peers") / "mapie_thresholds.py"]
    lines = subprocess.check_output([*words, WORK / "samples.npz"], text=True).split()
    theirs = [
        0.0 if t == "None" else truth.at(float(t)).recall
        for t, truth in zip(lines, truths, strict=True)
    ]
    title = f"recall kept over MAPIE's, scores {'recalibrated' if recalibrated else 'as they come'}"
    kept = np.array([ours, theirs])
    rows = np.array([len(sample) for sample in samples.values()])
    parts = {title: kept} | {f"  {size:,} rows": kept[:, rows == size] for size in sizes}
    for name, part in parts.items():
        here, there = part.mean(axis=1)
        detail = f"{here:.4f} against {there:.4f}"
        verdict(name, here / there, 1.3 if name == title else None, detail=detail)


if __name__ == "__main__":
    everyone = {name: Population.of(maker) for name, maker in FAMILIES.items()}
    misses(everyone)
    hard_cases()
    changed_prevalence(everyone)
    beside_mapie(everyone, recalibrated=False)
    beside_mapie(everyone, recalibrated=True)
