"""Seeded data, and slow but obvious counting to check against."""

import io

import numpy as np
import pandas as pd

from threshold_tuner.examples import EXAMPLES

FRAUD = EXAMPLES["fraud"].path
CELLS = ("tn", "fp", "fn", "tp")


def cells(found):
    return tuple(found[cell] if isinstance(found, dict) else getattr(found, cell) for cell in CELLS)


def count(y, flagged, weights=None):
    y, flagged = np.asarray(y, bool), np.asarray(flagged, bool)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights)
    masks = (~y & ~flagged, ~y & flagged, y & ~flagged, y & flagged)
    return tuple(weights[mask].sum() for mask in masks)


def every_flagging(scores):
    return [scores >= cut for cut in [np.inf, *np.unique(scores)[::-1]]]


def awkward(seed, most=60):
    """Labels of both classes, scores on some scale with or without ties, and perhaps weights."""
    random = np.random.default_rng(seed)
    size = random.integers(4, most)
    y = random.random(size) < random.uniform(0.15, 0.7)
    y[:2] = True, False
    scores = random.normal(size=size) + y * random.uniform(0, 2.5)
    scores = [scores, scores.round(), 1 / (1 + np.exp(-scores)), scores.astype("f4") * 300][
        seed % 4
    ]
    weights = [None, random.uniform(0.1, 3, size), random.integers(0, 4, size) * 1.0][seed % 3]
    if weights is not None:
        weights[:2] = 1
    return y, scores, weights


def predictions(size=400, seed=0, prevalence=0.3, distance=2.0):
    random = np.random.default_rng(seed)
    y = (random.random(size) < prevalence).astype(int)
    signal = random.normal(size=size) + distance * y
    chance = 1 / (1 + np.exp(-(distance * signal - distance**2 / 2)) * (1 / prevalence - 1))
    return pd.DataFrame({"label": y, "score": chance.round(6)})


def class_predictions(size=300, seed=0, names=("bird", "cat", "dog")):
    random = np.random.default_rng(seed)
    actual = random.integers(0, len(names), size)
    logits = random.normal(size=(size, len(names))) + 2 * np.eye(len(names))[actual]
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return np.array(names)[actual], chances, logits


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def repeated(units, shared=0.8, distance=2.5, seed=0, prevalence=0.35):
    """Labels, scores and ids. A unit has one label, and its rows share part of their noise."""
    random = np.random.default_rng(seed)
    ids = np.repeat(np.arange(units), random.integers(3, 12, units))
    y = (random.random(units) < prevalence)[ids]
    noise = shared**0.5 * random.normal(size=units)[ids]
    return y, distance * y + noise + (1 - shared) ** 0.5 * random.normal(size=len(ids)), ids


def dated(rows=6000, path=lambda way: 0 * way, seed=0):
    """Over 120 days the negatives' scores rise by `path`, in standard deviations."""
    random = np.random.default_rng(seed)
    day, label = np.sort(random.integers(0, 120, rows)), (random.random(rows) < 0.25).astype(int)
    score = random.normal(np.where(label, 3.2, path(day / 119)))
    date = np.datetime64("2026-01-01") + day.astype("timedelta64[D]")
    return pd.DataFrame({"date": date, "label": label, "score": score.round(5)})
