"""The counting query and the SQL snippets on local PySpark, which needs Java."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

import threshold_tuner as tt
from threshold_tuner.export.sql.counting import counting_query

from .harness import ROOT, WORK, peer_python, simulated, verdict

sys.path.append(str(ROOT / "tests"))
from routes import added, as_arrow, by_apply
from shapes import BASE, EVERY_CASE, case


def on_spark(name: str, jobs: dict[str, tuple[str, pd.DataFrame]]) -> dict[str, Path]:
    """Runs each query over its table in one session, and gives the folders of the results."""
    shutil.rmtree(folder := WORK / f"spark-{name}", ignore_errors=True)
    for title, (query, table) in jobs.items():
        (folder / title).mkdir(parents=True)
        (folder / title / "query.sql").write_text(query, encoding="utf-8")
        pq.write_table(as_arrow(table), folder / title / "input.parquet", coerce_timestamps="us")
    words = [peer_python("pyspark"), Path(__file__).with_name("peers") / "spark_check.py", folder]
    subprocess.run(words, check=True, env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"})
    return {title: folder / title / "output" for title in jobs}


if __name__ == "__main__":
    grid = np.arange(1001) / 1000
    edges = np.concatenate([grid, np.nextafter(grid, 0), np.nextafter(grid, 1)])
    raw = pd.concat(
        [simulated(200_000), pd.DataFrame({"label": 1, "score": edges})], ignore_index=True
    )
    vectors = BASE[["label"]].assign(as_vector=[[1 - score, score] for score in BASE.score])
    counting = counting_query("predictions", "label", "score", 3, (), "spark")
    exported = on_spark(
        "exports", {"counts": (counting, raw), "vector": ("SELECT * FROM predictions", vectors)}
    )
    counted, exact = tt.read(exported["counts"]).curve, tt.Curve(raw.label, raw.score)
    verdict(
        "thresholds of 1,001 with other counts",
        sum(counted.at(t) != exact.at(t) for t in grid),
        at_most=0,
    )

    on_vectors = tt.tune(tt.read(exported["vector"]))
    cases = {name: case(name) for name in EVERY_CASE}
    cases["ML vector"] = vectors, on_vectors, by_apply(on_vectors, exported["vector"])
    jobs = {
        name: (decision.snippet("spark"), table) for name, (table, decision, _) in cases.items()
    }
    outputs = on_spark("snippets", jobs)
    wrong = [
        name
        for name, (table, _, applied) in cases.items()
        if added(pq.read_table(outputs[name]).to_pydict(), table.shape[1]) != applied
    ]
    title = f"tables of {len(cases)} where the snippet differs from apply"
    verdict(title, len(wrong), at_most=0, detail=", ".join(wrong))
