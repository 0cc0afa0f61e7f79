"""Simulated data that is no plain random sample: repeated ids, audits and drift.

Each design draws a frame from a known population, so the truth at any threshold is known.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from threshold_tuner.metrics import Array, Curve

from .families import SIZE, Population

Random = np.random.Generator
DAYS, SHOPS = 180, 8
MODELS = ("score", "b", "c", "d")


@dataclass(frozen=True)
class Design:
    draw: Callable[[Random], pd.DataFrame]
    truth: Curve  # of new data like the latest


def _scores(population: Population, y: Array, normal: Array) -> Array:
    """Each class's scores at the quantiles of these normal values."""
    at, curve = (ndtr(normal) * SIZE).astype(int).clip(max=SIZE - 1), population.curve
    return np.where(y, curve.positive.scores[at], curve.negative.scores[at])


def _frame(
    population: Population,
    random: Random,
    unit: Array,
    prevalence: float,
    shared: float = 0.0,
    label_shared: float = 1.0,
) -> pd.DataFrame:
    """With a shop for each unit, and further models that are exactly as good as the first."""

    def noise(part: float) -> Array:
        common, own = random.normal(size=unit[-1] + 1)[unit], random.normal(size=len(unit))
        return np.asarray(part**0.5 * common + (1 - part) ** 0.5 * own)

    label, seen = ndtr(noise(label_shared)) < prevalence, noise(shared)
    scores = {n: _scores(population, label, 0.8 * seen + 0.6 * noise(shared)) for n in MODELS}
    shop = random.integers(0, SHOPS, unit[-1] + 1)[unit]
    return pd.DataFrame({"label": label, **scores, "shop": shop})


def plain(population: Population, rows: int, prevalence: float) -> Design:
    return Design(
        lambda random: _frame(population, random, np.arange(rows), prevalence),
        population.curve.in_production(prevalence),
    )


def repeated(
    population: Population,
    units: int,
    prevalence: float,
    shared: float,
    label_shared: float = 1.0,
    sizes: Callable[[Random, int], Array] = lambda random, units: random.integers(5, 16, units),
) -> Design:
    """A unit's rows have the part `shared` of their noise in common, and likewise their labels."""

    def draw(random: Random) -> pd.DataFrame:
        unit = np.repeat(np.arange(units), sizes(random, units))
        frame = _frame(population, random, unit, prevalence, shared, label_shared)
        return frame.assign(patient_id=unit)

    return Design(draw, population.curve.in_production(prevalence))


def audit(
    population: Population, rows: int, prevalence: float, chance: Callable[[Array], Array]
) -> Design:
    """A row is labelled with a `chance` that goes by its rank, from 0 at the top to 1."""

    def draw(random: Random) -> pd.DataFrame:
        frame = _frame(population, random, np.arange(rows), prevalence)
        chances = chance(frame.score.rank(ascending=False, pct=True).to_numpy())
        return frame.assign(sample_weight=1 / chances)[random.random(rows) < chances]

    return Design(draw, population.curve.in_production(prevalence))


def drifting(
    population: Population,
    rows: int,
    prevalence: float,
    path: Callable[[Array], Array],
    negatives: float = 0.0,
    positives: float = 0.0,
    last_prevalence: float | None = None,
    change: Callable[[Random, Array, Array], Array] = lambda random, way, scores: scores,
) -> Design:
    """Along a `path` from 0 to 1, each class's scores move by so many standard deviations.

    A `change` then does anything else to the negatives' scores.
    """

    def at(random: Random, way: Array, label: Array) -> Array:
        shift = way * np.where(label, positives, negatives)
        scores = _scores(population, label, random.normal(shift))
        return np.where(label, scores, change(random, way, scores))

    def draw(random: Random) -> pd.DataFrame:
        day = np.sort(random.integers(0, DAYS, rows))
        way = path(day / (DAYS - 1))
        label = random.random(rows) < prevalence + way * (
            (last_prevalence or prevalence) - prevalence
        )
        date = np.datetime64("2026-01-01") + day.astype("timedelta64[D]")
        return pd.DataFrame({"date": date, "label": label, "score": at(random, way, label)})

    labels = np.repeat([True, False], SIZE)
    latest = Curve(labels, at(np.random.default_rng(0), path(np.ones(2 * SIZE)), labels))
    return Design(draw, latest.in_production(last_prevalence or prevalence))
