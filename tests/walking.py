"""What a random walk through the dashboard needs: files to walk on, and a recount of a decision."""

import numpy as np
import pandas as pd
from samples import count, predictions


def shops(size=900, seed=0):
    """Two models, four shops of which one scores badly, weights, a split, ids and drift."""
    random, table = np.random.default_rng([seed, 1]), predictions(size, seed, distance=3)
    table["shop"] = random.choice(
        ["north", "south", "outlet", "kiosk"], size, p=[0.4, 0.35, 0.23, 0.02]
    )
    noise = random.random(size).round(6)
    table["score"] = table.score.where(
        table.shop != "outlet", (table.score * 0.3 + noise * 0.7).round(6)
    )
    table["old_score"] = ((table.score + random.random(size)) / 2).round(4)
    table["amount"] = random.uniform(1, 40, size).round(2)
    table["importance"] = random.integers(1, 4, size)
    table["split"] = random.choice(["validation", "test"], size, p=[0.8, 0.2])
    table["user_id"] = random.integers(0, size // 3, size)
    day = random.integers(0, 90, size)
    table["date"] = np.datetime64("2026-01-01") + day.astype("m8[D]")
    is_lifted = (day > 60) & (table.label == 0) & (seed % 2 == 0)
    table["score"] = table.score.where(~is_lifted, (table.score**0.5).round(6))
    return table


def topics(size=500):
    toxic, spam = predictions(size, 1, distance=3), predictions(size, 2, distance=3)
    columns = {"toxic": toxic.label, "toxic_score": toxic.score, "spam": spam.label}
    return pd.DataFrame(
        columns | {"spam_score": spam.score, "shop": ["north", "south"] * (size // 2)}
    )


def _thresholds(saved, table, key):
    groups = saved["groups"]
    if not groups:
        return saved[key]
    own = {name: part[key] for name, part in groups["thresholds"].items()}
    return table[groups["by"]["column"]].map(own).fillna(saved[key])


def recount(saved, table, segment=None):
    """From a decision file's JSON and the rows that chose: the four cells, reviews and the cost."""
    money = saved["economics"]
    part = saved["classes"][segment] if saved["classes"] else saved
    columns = part["columns"]
    y = (table[columns["label_column"]].astype(str) == columns["positive_label"]).to_numpy()
    scores = table[columns["score"]["column"]] * (-1 if columns["score"]["flip"] else 1)
    mass = (
        table[saved["weight_column"]].to_numpy(float) if saved["weight_column"] else np.ones(len(y))
    )
    total = money["volume"] or mass.sum()
    if share := money["prevalence"]:
        mass = mass * np.where(y, share / mass[y].sum(), (1 - share) / mass[~y].sum()) * total
    else:
        mass = mass * total / mass.sum()
    flagged = scores >= (
        part["threshold"] if saved["classes"] else _thresholds(saved, table, "threshold")
    )
    reviewed = np.zeros(len(y), bool)
    if saved["review_threshold"] is not None:
        reviewed = (scores >= _thresholds(saved, table, "review_threshold")) & ~flagged
    fp, fn, tp, tn = (
        table[price] if isinstance(price := money[cell], str) else price or 0
        for cell in ("fp", "fn", "tp", "tn")
    )
    each = np.where(y, np.where(flagged | reviewed, tp, fn), np.where(flagged, fp, tn))
    cost = (mass * (each + (money["review"] or 0) * reviewed)).sum()
    return count(y, flagged, mass), mass[reviewed].sum(), cost
