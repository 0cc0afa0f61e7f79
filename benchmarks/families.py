"""Simulated populations. Samples are drawn from them, so the truth at any threshold is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from threshold_tuner.metrics import Array, Curve, Point

SIZE = 300_000
Maker = Callable[[np.random.Generator, bool], Array]


def _mixture(random: np.random.Generator, share: float, rare: Array, usual: Array) -> Array:
    return np.where(random.random(SIZE) < share, rare, usual)


# Each maker draws the scores of the positive class, or of the negative one.
DEVELOPMENT: dict[str, Maker] = {
    "normal": lambda r, y: r.normal(2.5 * y, 1, SIZE),
    "weak normal": lambda r, y: expit(r.normal(1.2 * y - 1, 1, SIZE)),
    "wide positives": lambda r, y: expit(r.normal(3 * y - 3, 1 + 0.8 * y, SIZE)),
    "beta": lambda r, y: r.beta(*((5, 2) if y else (1.5, 6)), SIZE),
    "two kinds of positive": lambda r, y: r.normal(
        _mixture(r, 0.4, np.array(0.8), np.array(4)) * y
    ),
    "forest votes": lambda r, y: r.binomial(50, expit(r.normal(2.6 * y - 2, 1, SIZE))) / 50,
}
# No method was tuned on these. docs/figures.md says where a run on them showed a fault.
HELD_OUT: dict[str, Maker] = {
    "heavy tails": lambda r, y: r.standard_t(4, SIZE) + 4 * y,
    "lab value": lambda r, y: r.gamma(2 + 5 * y, 10 + 4 * y, SIZE),
    "saturated": lambda r, y: expit(r.normal(16 * y - 8, 5, SIZE)),
    "mislabelled": lambda r, y: r.normal(3.2 * ((r.random(SIZE) < (0.05 if y else 0.004)) != y)),
    "skewed": lambda r, y: expit(r.gumbel(3.5 * y - 3, 0.9, SIZE)),
    "single tree": lambda r, y: (
        np.digitize(r.normal(2.6 * y, 1, SIZE), [-1, 0, 0.7, 1.3, 2, 2.6, 3.4]) / 8
    ),
}
FAMILIES = DEVELOPMENT | HELD_OUT


@dataclass(frozen=True)
class Population:
    positives: Array
    negatives: Array
    curve: Curve

    @classmethod
    def of(cls, maker: Maker) -> Population:
        random = np.random.default_rng(0)
        positives, negatives = maker(random, True), maker(random, False)
        return cls(
            positives,
            negatives,
            Curve(np.repeat([1, 0], SIZE), np.concatenate([positives, negatives])),
        )

    def sample(
        self, random: np.random.Generator, rows: int, prevalence: float
    ) -> tuple[Array, Array]:
        y = random.random(rows) < prevalence
        y[:2] = True, False
        picks = random.integers(0, SIZE, rows)
        return y, np.where(y, self.positives[picks], self.negatives[picks])

    def truth(self, threshold: float, prevalence: float) -> Point:
        return self.curve.in_production(prevalence).at(threshold)


def just_under(precision: float, prevalence: float, clean_top: float = 0) -> Population:
    """True precision is flat at this value up to 80% recall: the hardest case.

    With a `clean_top`, that share of the positives comes first, and its false rows right after.
    """
    negatives_on_top = 0.8 * prevalence * (1 - precision) / precision / (1 - prevalence)

    def maker(random: np.random.Generator, y: bool) -> Array:
        on_top = round(SIZE * (0.8 if y else negatives_on_top))
        # Evenly spaced, so that the population's own noise never lifts precision to the target.
        top = np.linspace(1, 2 if not y else 2 - 1e-4, on_top)
        top += (top > 2 - clean_top / 0.8) * (1 + y)
        return np.concatenate([top, random.random(SIZE - on_top)])

    return Population.of(maker)
