"""The command line as a whole process, beside a pandas and scikit-learn script."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from .harness import COMMAND, WORK, cached, plain_csv, rich_table, simulated, verdict, whole_process

SCRIPT = Path(__file__).with_name("peers") / "best_f1_script.py"
MILLION = 1_000_000


def beside_the_script(
    title: str, file: Path, target: float, *words: str, positive: Any = 1, **reading: Any
) -> tuple[float, float, float]:
    theirs = whole_process(
        [sys.executable, SCRIPT, file, json.dumps(positive), json.dumps(reading)]
    )
    ours = whole_process([COMMAND, "tune", file, *words])
    detail = (
        f"{ours[0]:.2f} s and {ours[1]:,.0f} MB, against {theirs[0]:.2f} s and {theirs[1]:,.0f} MB"
    )
    verdict(title, theirs[0] / ours[0], target, detail=detail)
    return *ours, ours[1] / theirs[1]


def plain_files() -> None:
    runs = [
        beside_the_script(
            f"CSV to best threshold, {rows:,} rows", plain_csv(rows), 3 if rows > MILLION else 2
        )
        for rows in (1000, 100_000, MILLION, 10 * MILLION)
    ]
    verdict("  share of the script's peak memory at 10M rows", runs[3][2], at_most=0.5)
    verdict("  ten times the rows take, in time", runs[3][0] / runs[2][0], at_most=12)
    verdict("  and in memory", runs[3][1] / runs[2][1], at_most=10)


def other_shapes(rows: int = 2 * MILLION) -> None:
    random = np.random.default_rng(3)

    def table(size: int = rows) -> pl.DataFrame:
        return pl.from_pandas(simulated(size, 0.2, seed=3))

    def wide(path: Path) -> None:
        features = pl.DataFrame(random.random((100_000, 198)).round(4))
        pl.concat([features, table(100_000)], how="horizontal").write_csv(path)

    words = pl.col("label").replace_strict({0: "legitimate", 1: "fraud"})
    shapes: list[tuple[str, Callable[[Path], object], list[str], dict[str, Any]]] = [
        ("200-columns.csv", wide, [], {"usecols": ["label", "score"]}),
        (
            "string-labels.csv",
            lambda p: table().with_columns(words).write_csv(p),
            [],
            {"positive": "fraud"},
        ),
        ("heavy-ties.csv", lambda p: table().write_csv(p, float_precision=1), [], {}),
        (
            "weights.csv",
            lambda p: table().with_columns(weight=random.random(rows)).write_csv(p),
            ["--weight", "weight"],
            {},
        ),
        (
            "decimal-commas.csv",
            lambda p: table().write_csv(p, separator=";", decimal_comma=True),
            [],
            {"sep": ";", "decimal": ","},
        ),
        ("plain.parquet", lambda p: table().write_parquet(p), [], {}),
        ("excel.xlsx", lambda p: table(100_000).write_excel(p), [], {"engine": "calamine"}),
    ]
    for name, write, options, reading in shapes:
        beside_the_script(name, cached(name, write), 2, *options, **reading)


def every_command() -> None:
    """Seconds for each feature, on a file with a date, a region, an amount and two models."""
    decision, sizes = WORK / "decision.json", (1000, 100_000, MILLION, 10 * MILLION)
    score = ["--score", "score"]
    jobs = {
        "tune to a target, and save": [
            "tune",
            None,
            *score,
            "--min-specificity",
            0.9,
            "--output",
            decision,
        ],
        "evaluate by group": ["evaluate", None, *score, "--by", "region"],
        "tune by per-row cost": ["tune", None, *score, "--cost-fp", 5, "--cost-fn", "amount"],
        "compare two models": ["compare", None, *score, "--score", "old_score"],
        "check": ["check", decision, None],
        "apply": ["apply", decision, None, "--output", WORK / "flagged.csv"],
        "report": ["report", None, *score, "--output", WORK / "report.html"],
        "tune --all": ["tune", None, *score, "--all"],
        "tune to an NPV": ["tune", None, *score, "--min-npv", 0.97],
        "a grey zone": ["tune", None, *score, "--rule-out", 0.9, "--rule-in", 0.95],
        "paper": ["paper", None, *score, "--output", WORK / "paper"],
    }
    times: dict[str, list[float]] = {title: [] for title in jobs}
    for rows in sizes:
        file = cached(f"rich-{rows}.csv", lambda path, rows=rows: rich_table(rows).write_csv(path))
        for title, words in jobs.items():
            command = [COMMAND, *(file if word is None else word for word in words)]
            times[title].append(whole_process(command, 1 if rows > MILLION else 2)[0])
    for title, each in times.items():
        detail = "seconds: " + ", ".join(f"{seconds:.2f}" for seconds in each)
        verdict(f"{title}: 10M over 1M rows", each[3] / each[2], at_most=12, detail=detail)
    verdict("report at 10M rows, MB", (WORK / "report.html").stat().st_size / 1e6, at_most=6)


if __name__ == "__main__":
    plain_files()
    other_shapes()
    every_command()
