import subprocess
import sys

import pandas as pd
import pytest
from samples import FRAUD, class_predictions, predictions

SCORE = ("--score", "new_model_score")
COSTS = ("--cost-fp", 5, "--cost-fn", "amount")


def test_fixed_json_keys(result):
    found = result("tune", FRAUD, *SCORE, *COSTS, "--by", "region")
    keys = set(
        "threshold tn fp fn tp label_column score_column positive_label rows dropped_rows warnings "
        "metrics undefined intervals roc_auc average_precision cost".split()
    )
    for part in (found, found["test"], found["groups"]["South"]):
        assert keys <= set(part)
    assert set(found["metrics"]) == set(
        "accuracy precision recall f1 specificity npv balanced_accuracy mcc kappa youden "
        "flagged_rate net_benefit lr_positive lr_negative diagnostic_odds_ratio".split()
    )


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        (["evaluate", *SCORE, "--by", "region"], "Catches 547 of 875 fraud"),
        (["evaluate", *SCORE, *COSTS, "--review-threshold", 0.1], "to review"),
        (["tune", *SCORE, "--steady", "--split", "none"], "optimism of tuning"),
        (["tune", *SCORE, "--min-precision", "90%"], "Taken as observed"),
        (["tune", *SCORE, *COSTS, "--prevalence", 0.01, "--volume", 5000], "stays the cheapest"),
        (["tune", *SCORE, *COSTS, "--cost-review", 1, "--max-review", 300], "Review from"),
        (["tune", *SCORE, "--by", "region", "--min-recall", 0.8], "One per group"),
        (["compare"], "new_model_score ranks better"),
        (["compare", "--min-precision", 0.9], "same alert volume"),
    ],
)
def test_readable_output(words, phrase, cli):
    done = cli(words[0], FRAUD, *words[1:])
    assert done.status == 0 and phrase in done.out


def test_readable_classes(write, cli):
    labels, chances, _ = class_predictions()
    file = write(pd.DataFrame({"label": labels, "probs": chances.tolist(), "half": [0, 1] * 150}))
    assert "Macro average" in cli("evaluate", file, "--by", "half").out
    assert "Threshold" in cli("tune", file, "--test-share", 0.3).out


def test_unmet_goal_exits_1_and_writes_nothing(write, cli, tmp_path):
    done = cli(
        "tune",
        write(predictions(60)),
        "--min-recall",
        0.95,
        "--json",
        "--output",
        tmp_path / "d.json",
    )
    assert done.status == 1 and "--observed" in done.err and "more labelled positives" in done.err
    assert "threshold" not in done.json and done.json["observed"]["metrics"]["recall"] >= 0.95
    assert not (tmp_path / "d.json").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["--nope"],
        ["--maximize", "auc"],
        ["--min-recall", "x"],
        ["--where", "x"],
        ["--observed", "--confidence", 0.9],
        ["--cost-fp", "nan"],
        ["--max-review", 5],
        ["--cost-fp", 1, "--max-review", 5, "--steady"],
    ],
)
def test_bad_usage_exits_2(words, write, refusal):
    assert refusal("tune", write(predictions()), *words).startswith("Error: ")


def test_text_reaches_the_terminal_as_text(write, cli):
    table = predictions().assign(group=["[red]x[/red]", "\x1b[2J\x07"] * 200)
    done = cli("evaluate", write(table.to_parquet()), "--by", "group")
    assert "[red]x[/red]" in done.out and "\x1b" not in done.out and "\x07" not in done.out


def test_a_plain_run_imports_nothing_heavy(write):
    code = (
        "import sys; from threshold_tuner.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    )
    words = [sys.executable, "-c", code, "tune", write(predictions().assign(note="a b")), "--json"]
    loaded = subprocess.run(words, capture_output=True, text=True, check=True).stdout.split()
    assert "pyarrow" in loaded and not {"pandas", "sklearn", "scipy", "streamlit", "plotly"} & set(
        loaded
    )


def test_report_holds_no_cell_but_scores_and_stays_small(write, result, tmp_path):
    table = (
        predictions(3000)
        .assign(email="patient-77@example.com", amount=7.5)
        .astype({"score": object})
    )
    table.loc[5, "score"] = "patient-77@example.com"
    result(
        "report",
        write(table),
        *COSTS,
        "--cost-review",
        1,
        "--note",
        "</script>x",
        "--output",
        tmp_path / "r.html",
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "patient-77" not in page and "&lt;/script&gt;x" in page
    result("report", write(table), "--output", tmp_path / "r.html")
    assert (tmp_path / "r.html").stat().st_size < 6_000_000


def test_a_filter_is_shown_wherever_the_decision_is(write, cli, result, tmp_path):
    file, decision = write(predictions().assign(shop=["a", "b"] * 200)), tmp_path / "d.json"
    words = "Chosen on the rows where shop is a."
    assert words in cli("tune", file, "--where", "shop=a", "--output", decision).out
    assert words in cli("check", decision, file).err
    assert words not in cli("check", decision, file, "--where", "shop=a").err
    found = result("report", file, "--decision", decision, "--output", tmp_path / "r.html")
    assert (found["rows"], found["warnings"]) == (200, [])
    assert words in (tmp_path / "r.html").read_text(encoding="utf-8")
