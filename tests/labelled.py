"""Rows with some labels or none, and a person who gives more."""

import numpy as np
import pandas as pd

from threshold_tuner.metrics import Curve, find_coverage


def world(rows=20_000, seed=0, prevalence=0.1, distance=3.2):
    random = np.random.default_rng(seed)
    y = random.random(rows) < prevalence
    return y, random.normal(distance * y).round(6)


def reviewed(scores, above=0.9, below=0.06, seed=0, alert=1.5):
    return np.random.default_rng([1, seed]).random(len(scores)) < np.where(
        scores >= alert, above, below
    )


def partly(y, scores, has_label, weights=None, **more):
    labels = np.where(has_label, y, -1).astype(np.int8)
    coverage = find_coverage(labels, {"score": scores}, None, weights, more.get("counts"))
    return Curve(labels == 1, scores, coverage=coverage, **more)


def blank(scores, **more):
    none = np.zeros(len(scores), bool)
    return partly(none, scores, none, **more)


def frame(y, scores, has_label=None, **columns):
    """With `has_label` None, there is no label column."""
    table = pd.DataFrame({"id": [f"r{row}" for row in range(len(y))], "score": scores, **columns})
    if has_label is not None:
        table["label"] = pd.Series(np.where(y, "fraud", "ok")).where(has_label)
    return table


def answered(rounds, y, rows=None):
    rows = rounds.progress.pending if rows is None else rows
    return rounds.at(
        rounds.progress.with_answers(
            {row: None if y[row] is None else bool(y[row]) for row in rows}
        )
    )


def finished(rounds, y):
    while (rounds := rounds.refilled()).progress.pending:
        rounds = answered(rounds, y)
    return rounds


def fill(path, y, share=1.0):
    """Labels the first rows of a batch of a `frame`, and returns their positions."""
    batch = pd.read_csv(path, dtype=str, sep=None, engine="python", encoding="utf-8-sig")
    rows = batch["id"].str[1:].astype(int).to_numpy()[: round(share * len(batch))]
    batch.loc[: len(rows) - 1, "label"] = np.where(y[rows], "yes", "no")
    batch.to_csv(path, index=False)
    return rows
