"""What ids, weights and dates cost, beside the same rows without them."""

from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from playwright.sync_api import sync_playwright

import threshold_tuner as tt
from tests.serving import find_chromium

from .harness import COMMAND, cached, fastest, verdict, whole_process
from .speed_browser import ours

MILLION = 1_000_000
KINDS = {"ids": "user_id", "text ids": "user", "weights": "sample_weight", "dates": "date"}
KEYWORDS = {"user_id": "clusters", "user": "clusters", "date": "dates"}


def _table(rows: int, prevalence: float) -> pd.DataFrame:
    random = np.random.default_rng(3)
    unit = random.integers(0, rows // 8, rows)
    label = (random.random(rows // 8) < prevalence)[unit].astype(int)
    score = 3 * label + 0.7 * (random.normal(size=rows // 8)[unit] + random.normal(size=rows))
    return pd.DataFrame(
        {
            "label": label,
            "score": score.round(6),
            "user_id": unit,
            "user": "U" + pd.Series(unit).astype(str),
            "sample_weight": random.lognormal(0, 0.7, rows).round(3),
            "date": np.datetime64("2026-01-01") + random.integers(0, 180, rows).astype("m8[D]"),
        }
    )


def _tuned(table: pd.DataFrame, column: str | None, target: str) -> None:
    more: dict[str, Any] = {KEYWORDS.get(column, column): table[column]} if column else {}
    goal: dict[str, Any] = {f"min_{target}": 0.9}
    tt.tune(tt.Curve(table.label, table.score, **more), **goal)


def python() -> None:
    for prevalence in (0.05, 0.5):
        table = _table(MILLION, prevalence)
        for target in ("precision", "recall"):
            usual = fastest(partial(_tuned, table, None, target), 9)
            for kind, column in KINDS.items():
                ratio = fastest(partial(_tuned, table, column, target), 9) / usual
                title = f"Python, {prevalence:.0%} positives, {target}: {kind}"
                verdict(title, ratio, at_most=3, detail=f"plain {1000 * usual:.0f} ms")


def _file(rows: int, column: str | None) -> Path:
    def write(path: Path) -> None:
        table = pl.from_pandas(_table(rows, 0.05)).with_columns(pl.col("date").cast(pl.Date))
        table.select("label", "score", *filter(None, [column])).write_csv(path)

    return cached(f"real-{rows}-{column}.csv", write)


def command() -> None:
    for rows in (1000, MILLION, 10 * MILLION):
        found = {
            kind: whole_process([COMMAND, "tune", _file(rows, column), "--min-specificity", 0.9])
            for kind, column in {"plain": None, **KINDS}.items()
        }
        for kind in KINDS:
            (seconds, memory), (usual, _) = found[kind], found["plain"]
            detail = f"{seconds:.2f} s and {memory:.0f} MB; plain {usual:.2f} s"
            verdict(f"command, {rows:,} rows: {kind}", seconds / usual, at_most=3, detail=detail)


def browser() -> None:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        for kind, column in {"plain": None, **KINDS}.items():
            seconds, laps = ours(chromium, MILLION, "?min_precision=0.9", _file(MILLION, column))
            detail = f"{len(laps)} of 40 moves repaint; first view {seconds:.1f} s"
            verdict(f"ms from input to paint, 1M rows: {kind}", median(laps), detail=detail)


if __name__ == "__main__":
    python()
    command()
    browser()
