"""A rate of errors over time, fitted with every step and ramp that could start in a period."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..counting.counts import Amount, Array, divide

PRIOR_CHANGE = 2.5  # in log-odds; it only keeps a clean break from sending the fit to infinity
FEWEST_ERRORS = 10
WITHOUT_THE_LARGEST = 0.77  # the mean of about 40 squared normal values, less the top two
CAUTION = 1.2  # for a variance that so few periods estimate


# SciPy has these two, but takes longer to import than most files take to tune.
def expit(odds: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -odds)))


def logit(chance: Amount) -> Array:
    return np.asarray(np.log(chance) - np.log1p(-chance))


def scatter(rows: Array, errors: Array) -> float:
    """How many times wider than by chance neighbouring periods differ, if they clearly do.

    Good and bad days that come and go are noise, and no trend.
    """
    rows, errors = rows[rows > 0], errors[rows > 0]
    if len(rows) < 12 or np.median(np.minimum(errors, rows - errors)) < 5:
        return 1.0
    steadied = 2 * np.arcsin(np.sqrt((errors / rows).clip(0, 1)))  # its variance is 1 / rows
    squares = np.sort(np.diff(steadied) ** 2 / (1 / rows[1:] + 1 / rows[:-1]))
    found = float(squares[:-2].mean()) / WITHOUT_THE_LARGEST  # which may be real steps
    return found * CAUTION if found > 1.6 else 1.0


def shapes_over(times: Array, can_start: Array) -> Array:
    """Three creeps, then each ramp and each step: 0 until it starts, and 1 at time 1."""
    before = times[:-1][can_start[1:], None]
    ramps = np.maximum(times - before, 0) / (1 - before)
    steps = times > before
    halved = steps - np.diff(steps, prepend=False) / 2  # a step in the middle of a period
    return np.vstack([times, times**2, times**3, ramps, steps, halved[halved[:, -1] == 1]])


class Fit(NamedTuple):
    """For each shape, the log-odds of an error are `level + change * shape`."""

    level: Array
    change: Array
    variance: Array  # of the change
    support: Array  # how likely each shape is; they add up to 1


@dataclass(frozen=True)
class Series:
    """The rows and the errors of each period, counted as plain rows."""

    shapes: Array
    rows: Array
    errors: Array

    @cached_property
    def trends(self) -> Array:
        """For each shape, by how many standard errors the errors follow it."""
        rate = self.errors.sum() / self.rows.sum()
        centred = self.shapes - (self.shapes @ self.rows / self.rows.sum())[:, None]
        noise = np.sqrt(rate * (1 - rate) * (centred**2 @ self.rows))
        z = np.nan_to_num(divide(centred @ self.errors, noise))
        # Few errors in a short stretch are skewed, and would pass for a trend too often.
        third = rate * (1 - rate) * (1 - 2 * rate) * (centred**3 @ self.rows)
        return np.asarray(z / np.sqrt(1 + (np.nan_to_num(divide(third, noise**3)) * z).clip(0) / 3))

    @cached_property
    def alone(self) -> Fit:
        return self.fit()

    @property
    def has_enough(self) -> bool:
        return bool(min(self.errors.sum(), (self.rows - self.errors).sum()) >= FEWEST_ERRORS)

    @property
    def settled(self) -> int:
        """The first period by which most of the change has happened."""
        shape = self.alone.support @ self.shapes
        return int(np.argmax(shape >= 0.8 * shape[-1]))

    @property
    def misfit(self) -> float:
        """By how many standard errors any further shape improves on the best one."""
        fit = self.alone
        shape = self.shapes[best := int(fit.support.argmax())]
        chance = expit(fit.level[best] + fit.change[best] * shape)
        noise = np.sqrt(self.rows * chance * (1 - chance))
        fitted, others = np.linalg.qr(np.c_[noise, noise * shape])[0], self.shapes * noise
        others -= others @ fitted @ fitted.T
        sizes = np.linalg.norm(others, axis=1)
        excess = np.nan_to_num(divide(self.errors - self.rows * chance, noise))
        return float(np.abs(others @ excess / np.maximum(sizes, 1e-6)).max())

    def fit(self, expected: Array | float = 0.0, doubt: Array | float = PRIOR_CHANGE**2) -> Fit:
        """Logistic regressions, with a normal prior on the change."""
        shapes, rows, errors = self.shapes, self.rows, self.errors
        level = np.full(len(shapes), logit((errors.sum() + 0.5) / (rows.sum() + 1)))
        change = np.zeros(len(shapes))
        for _ in range(20):
            chance = expit(level[:, None] + change[:, None] * shapes)
            excess, information = errors - rows * chance, rows * chance * (1 - chance)
            a, b, c = ((information * shapes**power).sum(axis=1) for power in range(3))
            by_level = excess.sum(axis=1)
            by_change, c = (
                (excess * shapes).sum(axis=1) - (change - expected) / doubt,
                c + 1 / doubt,
            )
            determinant = a * c - b * b
            steps = np.array([c * by_level - b * by_change, a * by_change - b * by_level])
            steps /= np.maximum(determinant, np.abs(steps).max(axis=0))  # none longer than 1
            level, change = level + steps[0], change + steps[1]
            if np.abs(steps).max() < 1e-3:
                break
        odds = level[:, None] + change[:, None] * shapes
        fitness = odds @ errors - np.logaddexp(0, odds) @ rows
        fitness -= (change - expected) ** 2 / doubt / 2
        support = np.exp(fitness - fitness.max()) / np.sqrt(determinant)
        support[:3] *= len(shapes) * np.array([0.2, 0.1, 0.05])  # against all the later starts
        return Fit(level, change, a / determinant, support / support.sum())
