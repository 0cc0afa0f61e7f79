"""Writes the example files. Seeded, so they come out the same each time."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from threshold_tuner.metrics import Array

from . import EXAMPLES, FOLDER
from .comments import comments


def breast_cancer() -> pd.DataFrame:
    """A model on five of the thirty features: with them all there is hardly a trade-off to see."""
    data = load_breast_cancer(as_frame=True)
    names = ["mean radius", "mean texture", "mean smoothness", "mean symmetry", "mean compactness"]
    is_malignant = data.target == 0
    chances = cross_val_predict(
        make_pipeline(StandardScaler(), LogisticRegression()),
        data.data[names],
        is_malignant,
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        method="predict_proba",
    )
    diagnosis = np.where(is_malignant, "malignant", "benign")
    return pd.DataFrame(
        data.data[names[:2]].assign(diagnosis=diagnosis, p_malignant=chances[:, 1].round(6))
    )


def defects() -> pd.DataFrame:
    """At 0.5 the model flags nothing, although both defects are among its highest scores."""
    scores = np.random.default_rng(1).beta(1.6, 16, 200)
    labels = np.full(200, "ok", object)
    scores[[57, 143]], labels[[57, 143]] = [0.44, 0.21], "defect"
    parts = [f"P{number:03}" for number in range(1, 201)]
    return pd.DataFrame({"part_id": parts, "label": labels, "p_defect": scores.round(4)})


def customers(region: Array, is_fraud: Array, signal: Array) -> list[str]:
    """A customer's payments are of one region and class, and the models see them much alike."""
    random = np.random.default_rng(8)
    order = np.lexsort((signal + random.normal(scale=1.0, size=len(signal)), is_fraud, region))
    is_first = random.random(len(order)) < np.where(is_fraud[order], 1 / 2, 1 / 6)
    is_first[1:] |= is_fraud[order][1:] != is_fraud[order][:-1]
    ids = np.empty(len(order), int)
    ids[order] = random.permutation(is_first.sum() + 1)[is_first.cumsum()]
    return [f"C{number:05}" for number in ids]


def fraud(size: int = 30_000) -> pd.DataFrame:
    """Fraud is harder to spot in one region, and the last third of the period is the test set."""
    random = np.random.default_rng(7)
    region = random.choice(
        ["North", "South", "East", "West", "Islands"], size, p=[0.3, 0.28, 0.2, 0.21, 0.01]
    )
    is_fraud = random.random(size) < 0.03
    distance = np.where(region == "South", 2.5, 3.1)
    signal = random.normal(size=size) + distance * is_fraud
    blurred = (signal + random.normal(scale=0.6, size=size)) / np.hypot(1, 0.6)
    days = np.sort(random.integers(0, 182, size))
    return pd.DataFrame(
        {
            "payment_id": [f"{number:06}" for number in range(1, size + 1)],
            "date": np.datetime64("2026-01-05") + days.astype("timedelta64[D]"),
            "customer_id": customers(region, is_fraud, signal),
            "region": region,
            "amount": random.lognormal(3.7 + 0.9 * is_fraud, 0.9).round(2),
            "split": np.where(np.arange(size) < size * 2 // 3, "validation", "test"),
            "label": np.where(is_fraud, "fraud", "legit"),
            "new_model_score": expit(2.9 * signal - 7.7).round(6),
            "old_model_score": expit(1.5 * blurred - 3.2).round(6),
        }
    )


if __name__ == "__main__":
    breast_cancer().to_csv(EXAMPLES["cancer"].path, index=False)
    defects().to_csv(EXAMPLES["defects"].path, index=False)
    packed: Any = {"method": "gzip", "mtime": 0}
    fraud().to_csv(EXAMPLES["fraud"].path, index=False, compression=packed)
    spam, example = comments(), EXAMPLES["comments"]
    spam.drop(columns="label").to_csv(example.path, index=False, compression=packed)
    spam[["comment_id", "label"]].to_csv(
        FOLDER / str(example.answers), index=False, compression=packed
    )
