"""A snippet flags exactly the rows that `apply` flags, or is refused with the reason."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import databases
import numpy as np
import pandas as pd
import pytest
import sqlglot
from routes import by_apply, by_pandas, by_sql
from shapes import ANSWERS, BASE, CASES, EVERY_CASE, HOSTILE, by_group, case, tuned

import threshold_tuner as tt
from threshold_tuner.export.sql.dialects import DIALECTS
from threshold_tuner.model import Thresholds

ENGINES = ["duckdb", "sqlite", "postgres"]
on_each_engine = pytest.mark.parametrize(
    ("engine", "dialect"), [(name, name) for name in ENGINES], indirect=["engine"]
)
LISTS = {"list", "classes", "logits", "nested list", "ragged lists", "extreme logits"}
DUCKDB_ONLY = LISTS | {"nested"}


def at(decision, threshold):
    return replace(decision, rule=replace(decision.rule, shared=Thresholds(threshold)))


@pytest.mark.parametrize("name", EVERY_CASE)
def test_pandas_on_a_typed_frame(name):
    frame, decision, applied = case(name)
    assert {0, 1} <= set(next(iter(applied.values())))
    assert by_pandas(decision, frame) == applied
    assert by_pandas(decision, frame.set_axis([0] * len(frame))) == applied
    with np.errstate(invalid="ignore"):
        assert by_pandas(decision, frame.convert_dtypes(dtype_backend="pyarrow")) == applied


@pytest.mark.parametrize("name", [name for name in EVERY_CASE if "nested" not in name])
def test_pandas_on_what_read_csv_gives(name, write):
    frame, reading, goal = EVERY_CASE[name]
    decision, file = tuned(write(frame), reading, goal), write(case(name)[0])
    # pandas 2 misreads a float's last digit, at which the snippet stops.
    read = pd.read_csv(file, dtype={"g": str} if name == "float groups" else None)
    if name in ("NA as a group", "007 beside 7"):
        with pytest.raises(ValueError, match=r"dtype=\{'g': str\}, keep_default_na=False"):
            by_pandas(decision, read)
        read = pd.read_csv(file, dtype={"g": str}, keep_default_na=False)
    assert by_pandas(decision, read) == by_apply(decision, file)


@on_each_engine
@pytest.mark.parametrize("name", EVERY_CASE)
def test_sql(name, engine, dialect):
    frame, decision, applied = case(name)
    assert by_sql(decision, frame, engine, dialect) == applied
    is_duckdb_only = "DuckDB's way" in decision.snippet("sql")
    assert is_duckdb_only == (name in DUCKDB_ONLY)
    if dialect == "duckdb" or not is_duckdb_only:
        assert by_sql(decision, frame, engine, "standard") == applied


@pytest.mark.parametrize("dialect", ["spark", "bigquery", "snowflake", "mysql", "tsql"])
def test_the_other_dialects_parse(dialect):
    for name in EVERY_CASE:
        _, decision, applied = case(name)
        has_backtick = name == "hostile names" or HOSTILE in decision.classes
        if {"tsql": name in LISTS, "bigquery": has_backtick}.get(dialect):
            with pytest.raises(tt.InputError, match=DIALECTS[dialect]):
                decision.snippet(dialect=dialect)
        else:
            (query,) = sqlglot.parse(decision.snippet(dialect=dialect), dialect)
            assert len(query.selects) == 1 + len(applied) - bool(decision.classes)


@pytest.mark.parametrize(
    ("dialect", "name", "wanted"),
    [
        ("bigquery", "list", "`score`[OFFSET(1)]"),
        ("bigquery", "flagged is taken", "AS `flagged_1`"),
        ("snowflake", "list", '"score"[1]'),
        ("snowflake", "percent", "TRY_CAST("),
        ("mysql", "dotted I", "COLLATE utf8mb4_bin"),
        ("tsql", "dotted I", "WHEN N'ızmir'"),
        ("tsql", "dotted I", "COLLATE Latin1_General_100_BIN2"),
        ("tsql", "plain", "THEN 1 ELSE 0 END"),
    ],
)
def test_the_traps_of_engines_that_are_not_run(dialect, name, wanted):
    assert wanted in case(name)[1].snippet(dialect=dialect)


RESPELLED = [
    (["North Pole", "Straße", "é"], [" NORTH\xa0 pole.", "STRASSE", "E\u0301", "Mars", None]),
    ([True, False], ["1", "0.0", "Yes", "ДА", "-1", "maybe"]),
    ([1, 0], [True, False]),
    ([1, 2, None], ["+1", "02", "2.00", "1,0", "NA", "", "x", "1-2"]),
    ([0.5, 0.25], ["0.50", "0,25", ".5", "5"]),
    (["７", "8"], ["7", "７", "8.0"]),
    (["007", "7"], ["007", " 7", "7.0", "0007"]),
    (["2026-01-01", "2026-01-02"], pd.to_datetime(["2026-01-01", "2026-01-02", "2026-01-03"])),
]


@on_each_engine
@pytest.mark.parametrize(("groups", "respelled"), RESPELLED, ids=lambda v: ascii(v[0]))
def test_groups_respelled_in_a_new_table(groups, respelled, engine, dialect):
    decision, new = tuned(*by_group(groups)), by_group(respelled)[0].assign(score=BASE.score)
    applied = by_apply(decision, new)
    assert applied != by_apply(replace(decision, rule=replace(decision.rule, own={})), new)
    assert by_pandas(decision, new) == applied
    assert by_sql(decision, new, engine, dialect) == applied
    assert by_sql(decision, new, engine, "standard") == applied


@pytest.mark.parametrize("groups", [["007", "7"], ["0", "1", "-1"], [None, "NA"]])
def test_a_group_that_kept_the_shared_threshold_does_not_borrow_a_lookalikes(groups):
    frame = by_group(groups)[0]
    frame.loc[frame.g == groups[-1], "label"] = 0
    decision = tt.tune(tt.read(frame), by="g")
    assert decision.groups and groups[-1] not in decision.groups
    assert decision.predict(frame).sum() == decision.point.flagged


@on_each_engine
@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("source", [BASE, ANSWERS], ids=["score", "confidence"])
def test_scores_at_and_beside_a_typed_threshold(source, dtype, flip, engine, dialect):
    decision = tuned(source.astype({"score": dtype}), {"flip": flip}, {})
    grid = (np.arange(101) / 100).astype(dtype)
    scores = np.concatenate([grid, np.nextafter(grid, -1), np.nextafter(grid, 2)])
    new = pd.DataFrame({"score": np.tile(scores, 2), "predicted": np.repeat([0, 1], len(scores))})
    for threshold in (0.07, 0.3, 0.45, 0.7, 0.93, 1.0):
        typed = at(decision, -threshold if flip else threshold)
        assert by_sql(typed, new, engine, dialect) == by_apply(typed, new) == by_pandas(typed, new)


@on_each_engine
def test_a_file_with_words_among_its_scores_and_a_table_without(engine, dialect, write):
    decision = at(tuned(write(EVERY_CASE["words among scores"][0]), {}, {}), 0.3)
    new = pd.DataFrame({"score": [0.3, np.nextafter(0.3, 0), 1e-300, np.nan, np.inf]})
    for each in (dialect, "standard"):
        assert by_sql(decision, new, engine, each) == {"flagged": [1, 0, 0, None, None]}


@pytest.mark.parametrize("kind", ["single", "band", "groups", "classes"])
def test_version_1_files_still_give_snippets(kind):
    decision = tt.Decision.load(Path(__file__).parents[1] / f"fixtures/decision-v1-{kind}.json")
    assert sqlglot.parse_one(decision.snippet(dialect="bigquery"), "bigquery").selects[1:]
    new = pd.DataFrame({"mean radius": BASE.index / 15, "logits": CASES["logits"][0].logits[:300]})
    if not decision.classes:
        new[decision.rule.questions[""].score.column] = BASE.score
    applied = by_apply(decision, new)
    assert (
        by_pandas(decision, new)
        == by_sql(decision, new, databases.on_duckdb, "standard")
        == applied
    )


@pytest.mark.parametrize(
    ("table", "languages", "reason"),
    [
        ((BASE.assign(score=BASE.score.map("${:.2f}".format)), {}, {}), "pandas sql", "currency"),
        (
            (BASE.assign(score=[str({"0": 1 - s, "1": s}) for s in BASE.score]), {}, {}),
            "pandas sql",
            "its class's name",
        ),
        (by_group(pd.to_timedelta([1, 2], "D")), "pandas sql", "not text, a number or a date"),
        ((BASE.assign(score=[str([1 - s, s]) for s in BASE.score]), {}, {}), "sql", "as text"),
        (by_group(pd.date_range("2026", periods=2, tz="Asia/Tokyo")), "sql", "zone"),
        ((BASE.rename(columns={"score": ""}), {"score": "Unnamed: 1"}, {}), "sql", "no heading"),
    ],
)
def test_what_cannot_be_exact_is_refused(table, languages, reason, write):
    decision = tuned(*table)
    for language in languages.split():
        with pytest.raises(tt.InputError, match=reason):
            decision.snippet(language)
    if "pandas" not in languages:
        file = write(table[0])
        assert by_pandas(decision, pd.read_csv(file)) == by_apply(decision, table[0])


def test_pandas_stops_where_read_csv_has_rounded_long_ids(write):
    decision = tuned(file := write(by_group([2**60, 2**60 + 1, None], object)[0]), {}, {"by": "g"})
    with pytest.raises(ValueError, match="Read the file with dtype"):
        by_pandas(decision, pd.read_csv(file))
    assert by_pandas(decision, pd.read_csv(file, dtype={"g": str})) == by_apply(decision, file)


def test_pandas_stops_at_a_float_group_that_is_off_in_its_last_digit():
    frame, decision, _ = case("float groups")
    with pytest.raises(ValueError, match="last digits"):
        by_pandas(decision, frame.assign(g=np.nextafter(frame.g, 1)))


@pytest.mark.parametrize(("second", "name"), [("p", "p.1"), (" p", "p.1"), ("P", "P")])
def test_a_heading_that_repeats_another(second, name, write):
    file = write(
        BASE.assign(other=1 - BASE.score)
        .iloc[:, [0, 2, 1]]
        .set_axis(["label", "p", second], axis=1)
    )
    decision = tuned(file, {"score": name}, {})
    assert by_pandas(decision, pd.read_csv(file)) == by_apply(decision, file)
    with pytest.raises(tt.InputError, match="no heading of its own"):
        decision.snippet("sql")


def test_pandas_stops_at_a_number_that_it_cannot_read():
    with pytest.raises(ValueError, match=r"\$0\.9"):
        by_pandas(case("plain")[1], pd.DataFrame({"score": ["0.1", "$0.9"]}))


@pytest.mark.parametrize("value", ["North", "a\nDROP TABLE t\r*/ \u2028 coding: rot13 Юг \\"])
def test_a_filter_is_shown_in_a_comment_that_nothing_leads_out_of(value):
    plain = case("plain")[1]
    filtered = replace(plain, provenance=replace(plain.provenance, filters=(("region", value),)))
    for asked in [("pandas",), ("sklearn",), *(("sql", dialect) for dialect in DIALECTS)]:
        code, mark = plain.snippet(*asked), "-- " if asked[0] == "sql" else "# "
        note = filtered.snippet(*asked).removesuffix(code)
        assert note.startswith(f"{mark}Chosen on the rows where region is {value[0]}")
        assert (
            "flags every row" in note
            and note.replace("\n", "").isprintable()
            and "coding:" not in note
        )
        assert all(line.startswith(mark) and line[-1] != "\\" for line in note.splitlines())


def test_apply_warns_of_a_filter_that_is_not_repeated(write, result, tmp_path):
    file, saved = write(by_group(["North", "South", "East"])[0]), tmp_path / "d.json"
    result("tune", file, "--where", "g=North", "--where", "g=South", "--output", saved)

    def warned(*values):
        where = [word for value in values for word in ("--where", f"G={value}")]
        found = result("apply", saved, file, *where, "--output", tmp_path / "o.csv")
        return any("where g is North or South" in warning for warning in found["warnings"])

    assert warned() and warned("East") and warned("North", "East")
    assert not warned("south", "north") and not warned("North")


def test_the_command_takes_a_language_or_a_dialect(cli, refusal, tmp_path):
    decision = case("hostile names")[1]
    decision.save(saved := tmp_path / "d.json")
    spark = decision.snippet("sql", dialect="spark")
    for words in ("--language spark", "--dialect spark", "--language sql --dialect spark"):
        assert cli("snippet", saved, *words.split()).out == spark
    assert HOSTILE in [
        name.name for name in sqlglot.parse_one(spark, "spark").find_all(sqlglot.exp.Column)
    ]
    assert "goes with" in refusal("snippet", saved, "--language", "pandas", "--dialect", "mysql")
    with pytest.raises(tt.InputError, match="tsql"):
        decision.snippet(dialect="oracle")


def test_only_sql_imports_sqlglot(tmp_path):
    case("groups")[1].save(saved := tmp_path / "d.json")
    code = (
        "import sys; from threshold_tuner.cli import main; main(); print('sqlglot' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, "snippet", saved], text=True)
    assert printed.endswith(".where(decided))\nFalse\n")
