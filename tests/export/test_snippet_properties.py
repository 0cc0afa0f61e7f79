"""On generated tables, snippet = `apply` = `predict`."""

import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from awkward import PIECES, SEEDED
from hypothesis import given, settings
from hypothesis import strategies as st
from routes import by_apply, by_pandas, by_sql

import threshold_tuner as tt
from threshold_tuner.reading import Upload

ROWS, EXAMPLES = 120, 60
LETTERS = [*PIECES, *"\xa0\u2009.ßΣé７iI", "7", "0", "1.50", "true", "nan", "2026-01-01"]
words = st.lists(st.sampled_from(LETTERS), max_size=3).map("".join)
times = pd.to_datetime(
    ["2026-01-01", "2026-01-01 08:00", "2026-03-01 08:00:00.5"], format="ISO8601"
)
group_sets = st.one_of(
    st.lists(values | st.none(), min_size=2, max_size=4, unique=True)
    for values in (
        words,
        words,
        st.sampled_from(["007", "7", "7.0", "NA", "", "-1", "0", "no", "0.5", "0.50"]),
        st.integers(-1, 3),
        st.sampled_from([0.1, 0.25, -1e-7, 3.0, 1e12]),
        st.sampled_from(list(times)),
    )
)
STYLES = {
    "double": lambda scores: scores,
    "float32": lambda scores: scores.astype("f4"),
    "percent": lambda scores: scores.map("{:.0%}".format),
    "commas": lambda scores: scores.map(lambda score: str(score).replace(".", ",")),
    "currency": lambda scores: scores.map("${}".format),
    "list": lambda scores: scores.map(lambda s: [1 - s, s] if np.isfinite(s) else None),
    "record": lambda scores: scores.map(lambda s: {"score": s} if np.isfinite(s) else None),
}


@st.composite
def problems(draw):
    """A frame, how to read it, and a goal."""
    random = np.random.default_rng(draw(st.integers(0, 999)))
    groups = draw(group_sets)
    codes, label = np.arange(ROWS) % len(groups), random.integers(0, 2, ROWS)
    scores = pd.Series((random.random(ROWS) + label / 2) / (1.5 + codes / 2)).round(2)
    frame = pd.DataFrame({"label": label, "g": [groups[code] for code in codes]})
    style = draw(st.sampled_from(list(STYLES)))
    if style not in ("list", "record") and draw(st.booleans()):
        frame["predicted"] = np.where(scores >= 0.5, "yes", "no")
        frame.loc[-3 % ROWS :, "predicted"] = draw(st.sampled_from([None, "?", " YES"]))
        scores = np.maximum(scores, 1 - scores).round(2)
    scores[60:63] = draw(st.sampled_from([np.nan, np.inf, -np.inf, 0.5]))
    frame[draw(st.sampled_from(["score", " score", "Score \xa0"]))] = STYLES[style](scores)
    goal = draw(st.sampled_from([{"by": "g"}] * 4 + [{"costs": tt.Costs(fp=2, fn=5, review=0.5)}]))
    return frame, {"label": "label", "flip": draw(st.booleans())}, goal


def compare_on_generated_tables(route):
    """`route` gives the added columns, from a decision and its frame."""
    outcomes = Counter()

    @settings(SEEDED, max_examples=EXAMPLES)
    @given(problems())
    def compare(problem):
        frame, reading, goal = problem
        decision = tt.tune(tt.read(frame, **reading), **goal)
        applied = by_apply(decision, frame)
        decided = [flag is not None for flag in applied["flagged"]]
        assert (
            decision.predict(frame[decided]).tolist()
            == np.compress(decided, applied["flagged"]).tolist()
        )
        try:
            assert route(decision, frame) == applied
            outcomes["equal"] += 1
        except tt.InputError as error:
            assert "currency" in str(error)
            outcomes["refused"] += 1
        except ValueError as error:
            assert "keep_default_na" in str(error)
            outcomes["refused"] += 1

    compare()
    assert outcomes["equal"] >= 0.7 * EXAMPLES, outcomes


def test_pandas():
    compare_on_generated_tables(by_pandas)


@pytest.mark.parametrize(
    ("engine", "dialect"),
    [("duckdb", "standard"), *((name, name) for name in ("duckdb", "sqlite", "postgres"))],
    indirect=["engine"],
)
def test_sql(engine, dialect):
    compare_on_generated_tables(lambda decision, frame: by_sql(decision, frame, engine, dialect))


def test_pandas_after_read_csv_is_right_or_says_how_to_read():
    outcomes = Counter()

    @settings(SEEDED, max_examples=EXAMPLES)
    @given(problems().filter(lambda p: not any(map(str(p[0].iloc[0, -1]).startswith, "${"))))
    def compare(problem):
        frame, reading, goal = problem
        content = frame.to_csv(index=False, lineterminator="\r\n").encode()
        file = Upload("data.csv", content)
        decision = tt.tune(tt.read(file, **reading), **goal)
        try:
            found = by_pandas(decision, pd.read_csv(io.BytesIO(content)))
            outcomes["at once"] += 1
        except ValueError as error:
            assert "dtype={'g': str}, keep_default_na=False" in str(error)
            as_told = pd.read_csv(io.BytesIO(content), dtype={"g": str}, keep_default_na=False)
            found = by_pandas(decision, as_told)
        assert found == by_apply(decision, file)

    compare()
    assert 0.7 * EXAMPLES <= outcomes["at once"] < EXAMPLES
