"""The counting query and the SQL snippet on local PySpark, which needs Java."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

import threshold_tuner as tt
from threshold_tuner.export.sql import counting_query, sql_snippet

from .harness import WORK, peer_python, simulated, verdict


def on_spark(query: str, table: pd.DataFrame) -> Path:
    source, target = WORK / "spark-input.parquet", WORK / "spark-output"
    words = [peer_python("pyspark"), Path(__file__).with_name("peers") / "spark_check.py"]
    table.to_parquet(source)
    local = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}
    subprocess.run([*words, query, "predictions", source, target], check=True, env=local)
    return target


if __name__ == "__main__":
    grid = np.arange(1001) / 1000
    edges = np.concatenate([grid, np.nextafter(grid, 0), np.nextafter(grid, 1)])
    raw = pd.concat(
        [simulated(200_000), pd.DataFrame({"label": 1, "score": edges})], ignore_index=True
    )
    counted = tt.read(
        on_spark(counting_query("predictions", "label", "score", 3, (), "spark"), raw)
    ).curve
    exact = tt.Curve(raw.label, raw.score)
    verdict(
        "thresholds of 1,001 with other counts",
        sum(counted.at(t) != exact.at(t) for t in grid),
        at_most=0,
    )

    raw["it's a `group`"] = np.resize(["a'b", "c\\", '"d"'], len(raw))
    decision = tt.tune(tt.read(raw), by="it's a `group`")
    flagged = pd.read_parquet(on_spark(sql_snippet(decision, "spark"), raw))
    verdict(
        "rows that the snippet flags otherwise",
        (flagged.pop("flagged") != decision.predict(flagged)).sum(),
        at_most=0,
    )
