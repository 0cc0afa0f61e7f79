"""A rule against the threshold in use today, through the command line, Python and the report."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from labelled import frame, reviewed, world
from samples import CELLS, class_predictions, count, predictions
from walking import shops

import threshold_tuner as tt

TABLE = shops(seed=1).drop(columns=["old_score", "importance", "split"])
COSTS = ("--cost-fp", 4, "--cost-fn", "amount")


def first_page(path):
    markup = re.search(r"(?s)<article.*</article>", path.read_text("utf-8"))[0]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


@pytest.mark.parametrize("shape", [(), ("--by", "shop"), ("--cost-review", 1)], ids=str)
def test_the_change_is_the_whole_rule_less_today(shape, result, write, tmp_path):
    file, saved = write(TABLE), tmp_path / "d.json"
    found = result("tune", file, *COSTS, *shape, "--current", 0.5, "--output", saved)
    was, change, today = TABLE.score >= 0.5, found["change"], found["current"]
    assert tuple(today[cell] for cell in CELLS) == count(TABLE.label == 1, was)
    result("apply", saved, file, "--output", tmp_path / "flagged.csv")
    rows = pd.read_csv(tmp_path / "flagged.csv")
    now = rows.action != "pass" if "action" in rows else rows.flagged == 1
    assert (change["rows"], change["flagged"]) == (np.sum(now != was), now.sum() - was.sum())
    assert change["caught"] == TABLE.label[now].sum() - TABLE.label[was].sum()
    assert change["saved"] == pytest.approx(today["cost"] - found["cost"])
    assert all(low < change[name] < high for name, (low, high) in change["intervals"].items())
    assert tt.Decision.load(saved).current.tp == today["tp"]
    assert result("check", saved, file)["change"] == change
    assert result("check", saved, file, "--current", 0.7)["current"]["threshold"] == 0.7


def test_python_takes_it_as_a_keyword():
    curve = tt.Curve(TABLE.label, TABLE.score)
    assert tt.tune(curve, current=np.float64(0.4)).current == curve.at(0.4)
    assert tt.tune(curve).current is None
    assert tt.evaluate(tt.read(TABLE), 0.4, current=0.4)["change"]["text"].endswith(
        "no row changes sides."
    )
    with pytest.raises(tt.InputError, match="threshold"):
        tt.tune(curve, current=float("nan"))


def test_each_class_has_its_own_change(result, write):
    labels, chances, _ = class_predictions()
    file = write(pd.DataFrame({"label": labels, "probs": chances.tolist()}))
    for entry in result("tune", file, "--current", 0.5)["classes"].values():
        assert entry["change"]["caught"] == entry["tp"] - entry["current"]["tp"]


def test_catches_are_unknown_only_where_rows_without_labels_change_sides(result, write):
    y, scores = world(4000)
    file = write(frame(y, scores, has_label := reviewed(scores, 1, 0)))
    edge = float(scores[has_label].min())
    lower, higher = (
        result("evaluate", file, "--current", edge + 0.3, "--threshold", edge + step)["change"]
        for step in (-1, 1)
    )
    assert (lower["caught"], lower["flagged"]) == (
        None,
        np.sum((scores >= edge - 1) & (scores < edge + 0.3)),
    )
    assert higher["caught"] == pytest.approx(
        -y[(scores >= edge + 0.3) & (scores < edge + 1)].sum(), rel=0.05
    )


def test_a_week_allows_for_rows_that_are_set_aside(result, write):
    days = pd.date_range("2026-01-01", periods=70).repeat(10)
    file = write(predictions(700).assign(date=days, split=["validation", "test"] * 350))
    assert result("tune", file, "--current", 0.5)["change"]["weeks"] == pytest.approx(5)


def test_a_threshold_of_another_scale_is_questioned(result, write):
    assert "outside the scores" in result("tune", write(TABLE), "--current", 50)["warnings"][-1]


def test_the_answer_leads_and_other_metrics_wait_for_all(cli, write):
    file = write(predictions())
    plain, every = (cli("tune", file, "--maximize", "mcc", *more).out for more in ((), ("--all",)))
    assert plain.startswith("Threshold ") and "MCC" in plain
    assert [name in plain for name in ("Kappa", "ROC AUC")] == [False, False]
    assert [name in every for name in ("Kappa", "ROC AUC")] == [True, True]


def test_one_of_anything_is_singular(cli, write):
    file = write(pd.DataFrame({"label": [1, 0, 1, 0], "score": [0.9, 0.8, 0.4, 0.1]}))
    said = cli("evaluate", file, "--current", 0.85).out
    assert (
        "1 is a false alarm" in said and "1 more flag (" in said and "1 row changes sides" in said
    )


@pytest.mark.parametrize(("ids", "said"), [(1, "are 1 customer ("), (2, "are 2 customers (")])
def test_the_noun_of_an_id_column_agrees_with_its_count(ids, said, cli, write):
    rows = range(40)
    frame = pd.DataFrame({"label": [i % 3 == 0 for i in rows], "score": [i / 40 for i in rows]})
    file = write(frame.assign(customer_id=[i % ids for i in rows]))
    assert said in " ".join(cli("evaluate", file, "--cluster", "customer_id").out.split())


@pytest.mark.parametrize(
    "months",
    [
        ["2025-12", "2026-01", "2026-10"],
        ["Dec 2025", "Jan 2026", "Oct 2026"],
        ["12/13/2025", "1/14/2026", "10/1/2026"],
        ["9.12.2025", "10.01.2026", "2.10.2026"],
        ["January", "April", "December"],
        ["2025-Q4", "2026-Q1", "2026-Q3"],
        ["Q4 2025", "Q1 2026", "Q2 2026"],
        ["2026-9", "2026-10", "2027-1"],
        ["2026-W9", "2026-W10", "2026-W11"],
    ],
    ids=str,
)
def test_groups_of_dates_are_in_their_order(months, result, write):
    file = write(predictions(600).assign(batch=[months[1], months[2], months[0]] * 200))
    assert list(result("evaluate", file, "--by", "batch")["groups"]) == months


def test_the_report_opens_with_what_a_signer_needs(result, write, tmp_path):
    words = (
        "report",
        write(TABLE),
        *COSTS,
        "--current",
        0.5,
        "--test-share",
        0.3,
        "--output",
        tmp_path / "r.html",
    )
    found, said = result(*words), first_page(tmp_path / "r.html")
    wanted = [
        f"from 0.5 to {found['threshold']}",
        found["change"]["text"],
        "How sure we are",
        "The test rows alone",
        "data.csv",
    ]
    places = [said.index(each) for each in wanted]
    assert places == sorted(places)
    for code in ("ru", "tg"):
        result(*words, "--language", code)
        latin = set(re.findall("[A-Za-z_]{2,}", first_page(tmp_path / "r.html")))
        assert latin <= {"Threshold", "Tuner", "score", "data", "csv", "amount", "user_id", "The"}


def test_the_report_recommends_no_threshold_that_fails(cli, write, tmp_path):
    test = write(predictions(2000, 1, distance=0.2), "test.csv")
    cli(
        "report",
        write(predictions(2000, distance=3)),
        "--min-precision",
        0.9,
        "--test",
        test,
        "--output",
        tmp_path / "r.html",
    )
    assert "Do not put this into use" in first_page(tmp_path / "r.html")
