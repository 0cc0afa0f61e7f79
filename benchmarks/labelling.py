"""Missing labels: partly labelled files, labelling for a target, audits, and their speed.

The score families are those held out from development. Name the parts to run, or else all run.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

import threshold_tuner as tt
from threshold_tuner.metrics import Array

from .families import HELD_OUT, Population, just_under
from .harness import fastest, peer_python, simulated, verdict

ROWS, RUNS, PREVALENCES, BUDGETS = 50_000, 20, (0.01, 0.03, 0.1, 0.35), {100: 50, 300: 80}
# The chance of a label, by a row's rank from 0 at the bottom to 1 at the top.
REVIEWS: dict[str, Callable[[Array], Array]] = {
    "90% of the alerts and 6% of the rest": lambda rank: np.where(rank > 0.9, 0.9, 0.06),
    "rising smoothly from 3% to 80%": lambda rank: 0.03 + 0.77 * expit(25 * (rank - 0.88)),
    "three tiers": lambda rank: np.select([rank > 0.97, rank > 0.8], [1, 0.3], 0.04),
    "a fifth, at random": lambda rank: np.full(len(rank), 0.2),
}
# The rows, and the share of the positives that come before any false row.
HARDEST = {"throughout": (20_000, 0), "after a clean top": (20_000, 0.2), "small file": (1000, 0)}


@cache
def population(family: str) -> Population:
    return Population.of(HELD_OUT[family])


def drawn(family: str, prevalence: float, run: int, rows: int = ROWS) -> tuple[Array, Array]:
    random = np.random.default_rng([list(HELD_OUT).index(family), round(1000 * prevalence), run])
    return population(family).sample(random, rows, prevalence)


def each(work: Callable[..., Any], *axes: Any) -> Array:
    with ProcessPoolExecutor(2) as pool:
        found = list(pool.map(work, *zip(*product(*axes), strict=True), chunksize=8))
    return np.array(found, float).reshape(*map(len, axes), -1)


def label_all(labelling: tt.Labelling, labels: Array) -> float | None:
    while len(rows := labelling.next()):
        labelling.record(rows, labels[rows])
    return labelling.threshold


def reachable(labels: Array, scores: Array) -> float:
    with suppress(tt.GoalNotMet):
        return tt.tune(tt.Curve(labels, scores), min_precision=0.9, confidence=None).point.tp
    return np.nan


@cache
def is_possible() -> Array:
    """By family and prevalence: whether true precision is 90% anywhere from 1% recall on.

    Elsewhere a file reaches the target only by the luck of its first few rows.
    """
    found = np.zeros((len(HELD_OUT), len(PREVALENCES)), bool)
    for (i, family), (j, prevalence) in product(enumerate(HELD_OUT), enumerate(PREVALENCES)):
        curve = population(family).curve.in_production(prevalence)
        with suppress(tt.GoalNotMet):
            found[i, j] = tt.tune(curve, min_precision=0.9, confidence=None).point.recall >= 0.01
    return found


def _partly(review: str, family: str, run: int) -> list[float]:
    labels, scores = drawn(family, 0.08, run, 40_000)
    rank = np.sort(scores).searchsorted(scores) / len(scores)
    has_label = np.random.default_rng(run).random(len(scores)) < REVIEWS[review](rank)
    data = tt.read({"label": np.where(has_label, labels, np.nan), "score": scores})
    recall = precision = np.nan
    with suppress(tt.GoalNotMet):
        recall = population(family).truth(tt.tune(data, min_recall=0.8).threshold, 0.08).recall
    with suppress(tt.GoalNotMet):
        precision = (
            population(family).truth(tt.tune(data, min_precision=0.9).threshold, 0.08).precision
        )
    flagged = np.sum(scores >= tt.tune(data, max_flagged=3000).threshold)
    return [recall, precision, flagged, bool(data.labels_follow)]


def partly() -> None:
    for review, runs in zip(REVIEWS, each(_partly, REVIEWS, HELD_OUT, range(80)), strict=True):
        recall, precision, flagged, is_weighted = runs.reshape(-1, 4).T
        print(f"Labelled: {review}. Weighted in {is_weighted.mean():.1%} of {len(recall)} runs.")
        refused = f"refused in {np.isnan(recall).mean():.1%}"
        verdict("  80% recall missed, %", 100 * np.mean(recall < 0.8), at_most=5, detail=refused)
        verdict("  Mean recall, %", 100 * np.nanmean(recall), at_most=88)
        verdict("  90% precision missed, %", 100 * np.mean(precision < 0.9), at_most=5)
        verdict("  Most rows flagged under a limit of 3,000", flagged.max(), at_most=3000)


def _precision(budget: int, family: str, prevalence: float, run: int) -> list[float]:
    labels, scores = drawn(family, prevalence, run)
    threshold = label_all(tt.Labelling(scores, min_precision=0.9, budget=budget, seed=run), labels)
    if threshold is None:
        return [0 / reachable(labels, scores), False, False]
    flagged = labels[scores >= threshold]
    is_missed = population(family).truth(threshold, prevalence).precision < 0.9
    return [flagged.sum() / reachable(labels, scores), is_missed, flagged.mean() < 0.9]


def _bargain(budget: int, cuts: int, family: str, prevalence: float) -> list[float]:
    """It returns a set of rows: those above a threshold, and any others that it saw to be right."""
    labels, scores = map(
        np.array, zip(*(drawn(family, prevalence, r) for r in range(RUNS)), strict=True)
    )
    with tempfile.TemporaryDirectory() as folder:
        given, returned = Path(folder, "runs.npz"), Path(folder, "returned.npy")
        np.savez(given, labels=labels, scores=scores)
        script = Path(__file__).parent / "peers" / "bargain_rows.py"
        subprocess.run(
            [peer_python("bargain"), script, given, returned, str(budget), str(cuts)], check=True
        )
        sets = np.load(returned)
    runs = []
    for y, score, returned in zip(labels, scores, sets, strict=True):
        most, above = reachable(y, score), score > score[~returned].max(initial=-np.inf)
        truth = above.any() and population(family).truth(score[above].min(), prevalence)
        runs.append(
            [
                np.minimum(y[returned].sum() / most, 1),
                np.minimum(y[above].sum() / most, 1),
                y[returned].sum() < 0.9 * returned.sum(),
                truth and truth.precision < 0.9,
            ]
        )
    return list(np.ravel(runs))


def _kept(case: str, kept: Array, least: float | None = None) -> None:
    """Over the runs in which some threshold reaches the target on the file's own rows."""
    possible = np.where(is_possible()[..., None], kept, np.nan)
    settings = f"the {is_possible().sum()} possible settings"
    for name, runs in ((f"all {is_possible().size} settings", kept), (settings, possible)):
        shares = " ".join(f"{100 * share:.0f}" for share in np.nanmean(runs, (0, 2)))
        verdict(
            f"{case}, {name}: kept, %",
            100 * np.nanmean(runs),
            least,
            detail=f"by prevalence {shares}",
        )


def precision() -> None:
    found = each(_precision, BUDGETS, HELD_OUT, PREVALENCES, range(RUNS))
    for (budget, least), runs in zip(BUDGETS.items(), found, strict=True):
        kept, missed, missed_here = np.moveaxis(runs, -1, 0)
        worst = f"worst family {100 * missed.mean(axis=(1, 2)).max():.1f}"
        _kept(f"{budget} labels", kept, least)
        verdict("  Missed on new data, %", 100 * missed.mean(), at_most=5, detail=worst)
        verdict("  Missed on the rows themselves, %", 100 * missed_here.mean(), at_most=5)


def bargain() -> None:
    peer_python("bargain")
    found = each(_bargain, BUDGETS, (20, 500), HELD_OUT, PREVALENCES)
    for (budget, cuts), runs in zip(
        product(BUDGETS, (20, 500)), found.reshape(4, *found.shape[2:]), strict=True
    ):
        returned, above, missed_here, missed = np.moveaxis(
            runs.reshape(*runs.shape[:2], RUNS, 4), -1, 0
        )
        print(f"BARGAIN, {budget} labels, M={cuts}")
        _kept("  Its rows", returned)
        _kept("  Its threshold", above)
        verdict("  Missed on new data, %", 100 * missed.mean())
        verdict("  Missed on the rows themselves, %", 100 * missed_here.mean())


@cache
def _hardest_population(clean_top: float) -> Population:
    return just_under(0.8995, 0.2, clean_top)


def _hardest(is_greedy: bool, shape: str, budget: int, run: int) -> bool:
    """A greedy user looks after every ten labels, and doubles the budget twice if they must."""
    rows, clean_top = HARDEST[shape]
    world = _hardest_population(clean_top)
    labels, scores = world.sample(
        np.random.default_rng([8, list(HARDEST).index(shape), budget, run]), rows, 0.2
    )
    labelling = tt.Labelling(scores, min_precision=0.9, budget=budget, seed=run)

    def is_wrong() -> bool:
        threshold = labelling.threshold
        return threshold is not None and world.truth(threshold, 0.2).precision < 0.9

    if not is_greedy:
        label_all(labelling, labels)
        return is_wrong()
    for _ in range(3):
        while len(rows := labelling.next()[:10]):
            labelling.record(rows, labels[rows])
            if is_wrong():
                return True
        labelling.budget *= 2
    return False


def hardest() -> None:
    for (is_greedy, budget), shape in product([(False, 100), (False, 300), (True, 100)], HARDEST):
        runs = each(_hardest, [is_greedy], [shape], [budget], range(2000))
        case = f"{budget} labels, {shape}{', greedy' * is_greedy}"
        verdict(f"True precision 0.8995, {case}: missed, %", 100 * runs.mean(), at_most=5)


def _skipping(family: str, run: int) -> bool:
    """The person cannot tell four false rows in five, and one true row in fifty."""
    labels, scores = drawn(family, 0.1, run)
    is_hard = np.random.default_rng(run).random(ROWS) < np.where(labels, 0.02, 0.8)
    labelling = tt.Labelling(scores, min_precision=0.9, budget=300, seed=run)
    threshold = label_all(labelling, np.where(is_hard, np.nan, labels))
    return threshold is not None and population(family).truth(threshold, 0.1).precision < 0.9


def _recall(family: str, prevalence: float, run: int) -> list[float]:
    """With the budget that the product asks for after its first batches."""
    labels, scores = drawn(family, prevalence, run)
    labelling = tt.Labelling(scores, min_recall=0.8, budget=1000, seed=run)
    for _ in range(3):
        labelling.record(rows := labelling.next(), labels[rows])
    labelling.budget = labelling.labels_needed or 1000
    threshold = label_all(labelling, labels)
    recall = np.nan if threshold is None else population(family).truth(threshold, prevalence).recall
    return [recall, labelling.budget]


def _audit(name: str, family: str, run: int) -> list[float]:
    """Of a promise made on 3,000 labelled rows, with the budget that the audit asks for."""
    goal = {f"min_{name}": 0.8}
    try:
        decision = tt.tune(tt.Curve(*drawn(family, 0.1, 1000 + run, 3000)), **goal)
    except tt.GoalNotMet:
        return [np.nan] * 3
    labels, scores = drawn(family, 0.1, run)
    audit = tt.Labelling(scores, audit=decision, seed=run)
    label_all(audit, labels)
    said = audit.check()["verdict"]
    holds = getattr(population(family).truth(decision.threshold, 0.1), name) >= 0.8
    return [said == "confirmed", said == ("broken" if holds else "confirmed"), audit.budget]


def audits() -> None:
    verdict(
        "Hard rows skipped: missed, %", 100 * each(_skipping, HELD_OUT, range(40)).mean(), at_most=5
    )
    found = each(_recall, HELD_OUT, (0.03, 0.1), range(40))
    for prevalence, runs in zip((0.03, 0.1), found.swapaxes(0, 1), strict=True):
        recall, budget = runs.reshape(-1, 2).T
        detail = (
            f"promised in {np.isfinite(recall).mean():.0%}, at a mean of {np.nanmean(recall):.0%}, "
            f"on a median of {np.median(budget):,.0f} labels"
        )
        verdict(
            f"80% recall at {prevalence:.0%} positives: missed, %",
            100 * np.mean(recall < 0.8),
            None,
            5,
            detail,
        )
    names = ("precision", "recall")
    for name, runs in zip(names, each(_audit, names, HELD_OUT, range(30)), strict=True):
        confirmed, wrong, budget = runs.reshape(-1, 3).T
        detail = f"confirmed {np.nanmean(confirmed):.0%}, median labels {np.nanmedian(budget):,.0f}"
        verdict(f"Audit of {name}: wrong verdict, %", 100 * np.nanmean(wrong), None, 5, detail)


def speed() -> None:
    for rows, goal in product((100_000, 10_000_000), ("min_precision", "min_recall")):
        table = simulated(rows, seed=3)
        labels, scores = table.label.to_numpy(), table.score.to_numpy()
        start = time.perf_counter()
        labelling, times = tt.Labelling(scores, **{goal: 0.9}, budget=300), []
        loading = f"loading {time.perf_counter() - start:.2f} s"
        while start := time.perf_counter():
            batch = labelling.next()
            times.append(time.perf_counter() - start)
            if not len(batch):
                break
            labelling.record(batch, labels[batch])
        verdict(f"{goal}, {rows:,} scores: slowest batch, s", max(times), at_most=1, detail=loading)
    table = simulated(1_000_000, seed=3)
    some = table.assign(
        label=table.label.where(
            np.random.default_rng(0).random(len(table)) < np.where(table.score > 0.2, 0.9, 0.06)
        )
    )
    whole, part = (fastest(lambda t=t: tt.tune(tt.read(t), min_recall=0.8)) for t in (table, some))
    verdict(
        "Reading and tuning 1M partly labelled rows, s", part, detail=f"all labelled {whole:.2f} s"
    )


PARTS = {part.__name__: part for part in (partly, precision, bargain, hardest, audits, speed)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
