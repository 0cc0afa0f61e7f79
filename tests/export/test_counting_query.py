import numpy as np
import pandas as pd
import pytest
import sqlglot
from routes import as_arrow
from samples import cells, count, predictions
from shapes import HOSTILE

import threshold_tuner as tt
from threshold_tuner.export.sql.dialects import DIALECTS

GRID = np.arange(101) / 100
NAMES = ("--label", "label", "--score", "score")


@pytest.mark.parametrize("scale", [1, -7])
@pytest.mark.parametrize("is_standard", [False, True])
@pytest.mark.parametrize(
    ("engine", "dialect"), [(n, n) for n in ("duckdb", "sqlite", "postgres")], indirect=["engine"]
)
def test_it_is_exact_at_the_thresholds_offered(
    engine, dialect, is_standard, scale, write, cli, result, refusal
):
    edges = [*GRID, *np.nextafter(GRID, 0), *np.nextafter(GRID, 1), np.nan, np.inf, -np.inf]
    raw = pd.concat([predictions(3000), pd.DataFrame({"label": 1, "score": edges})])
    raw["score"] = raw.score if scale == 1 else raw.score * 14 + scale
    words = [*NAMES, "--by", HOSTILE, "--digits", 2, *["--dialect", dialect] * (not is_standard)]
    query = cli("sql", "--table", "predictions", *words).out
    file = write(pd.DataFrame(engine(query, as_arrow(raw.assign(**{HOSTILE: "a"})))))
    data, scored = tt.read(file), raw[np.isfinite(raw.score)]
    assert data.dropped_rows == 3
    for threshold in [*GRID.tolist(), result("tune", file)["threshold"]]:
        assert cells(data.curve.at(threshold)) == count(scored.label, scored.score >= threshold)
    assert "Use 0.51" in refusal("evaluate", file, "--threshold", 0.505)


@pytest.mark.parametrize("dialect", list(DIALECTS)[1:])
def test_it_parses_in_every_dialect(dialect, cli):
    query = cli("sql", "--table", "a-b.risk.t 1", *NAMES, "--dialect", dialect).out
    parsed = sqlglot.parse_one(query, dialect)
    assert parsed.named_selects == ["label", "score", "row_count", "score_step"]
    assert [part.name for part in parsed.find(sqlglot.exp.Table).parts] == ["a-b", "risk", "t 1"]
