"""How often the intervals of a change from today cover the true change. The data is simulated."""

from itertools import product

import numpy as np

from threshold_tuner.metrics import Costs, Curve, Ledger, change_from

from .harness import verdict

RUNS, TRUTH_ROWS = 1000, 4_000_000
DESIGNS = ("plain", "repeated ids", "sampled negatives")
SIZES, PREVALENCES = (500, 5000), (0.03, 0.3)
MOVES = ((0.5, 0.3), (0.5, 0.45), (0.3, 0.7))  # from today's threshold to the new one


def draw(random: np.random.Generator, design: str, rows: int, prevalence: float) -> Ledger:
    """A false alarm costs 5, and a miss its lognormal amount."""
    size = 5 if design == "repeated ids" else 1
    y = (random.random(rows // size) < prevalence).repeat(size)
    noise = 0.8 * random.normal(size=rows // size).repeat(size) + 0.6 * random.normal(size=rows)
    scores, amounts = 1 / (1 + np.exp(2 - 2.5 * y - noise)), random.lognormal(4, 1, rows)
    kept = y | (random.random(rows) < 0.2) if design == "sampled negatives" else slice(None)
    curve = Curve(
        y[kept],
        scores[kept],
        sample_weight=np.where(y, 1, 5)[kept] if design == "sampled negatives" else None,
        clusters=np.arange(rows) // size if size > 1 else None,
    )
    return Ledger(curve, Costs(fp=5.0, fn=amounts[kept]))


def changes(ledger: Ledger) -> np.ndarray:
    """By move, by figure: the value and both ends."""
    curve = ledger.curve
    return np.array([change_from(curve.scores >= a, curve, b, ledger)[1:] for a, b in MOVES])[
        ..., 0
    ]


def coverage(design: str, rows: int, prevalence: float, runs: int, truth_rows: int) -> np.ndarray:
    """By move and by figure. A run in which no row changes sides has no interval."""
    random = np.random.default_rng(2027)
    truth = changes(draw(random, design, truth_rows, prevalence))[..., 0] * rows / truth_rows
    found = np.array([changes(draw(random, design, rows, prevalence)) for _ in range(runs)])
    is_covered = (found[..., 1] <= truth) & (truth <= found[..., 2])
    has_moved = found[:, :, 1:2, 0] != 0
    return (is_covered & has_moved).sum(axis=0) / has_moved.sum(axis=0)


if __name__ == "__main__":
    for design in DESIGNS:
        found = [coverage(design, *s, RUNS, TRUTH_ROWS) for s in product(SIZES, PREVALENCES)]
        for name, shares in zip(
            ("caught", "flagged", "saved"), 100 * np.vstack(found).T, strict=True
        ):
            detail = f"from {shares.min():.1f} to {shares.max():.1f}"
            verdict(f"% covered, {design}, {name}", shares.mean(), 94, detail=detail)
