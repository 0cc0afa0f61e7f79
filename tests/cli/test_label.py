"""`threshold-tuner label`, with batches as people hand them back."""

import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from labelled import fill, frame, world

import threshold_tuner as tt

Y, SCORES = world(6000, prevalence=0.2)
TEXT = [f"=строка {row}, with a comma" for row in range(len(Y))]


@pytest.fixture
def batch(tmp_path):
    return tmp_path / "batch.csv"


@pytest.fixture
def scores(write):
    return write(frame(Y, SCORES, text=TEXT), "scores.csv")


@pytest.fixture
def label(result, scores, batch):
    return lambda *words: result("label", scores, "--min-precision", 0.9, "--output", batch, *words)


def to_the_end(label, batch, *words):
    while (found := label(*words))["labelling"]["waiting"]:
        fill(batch, Y)
    return found


def test_from_scores_to_a_decision_as_in_python(label, batch, scores):
    before = scores.read_bytes()
    label("--budget", 150)
    assert list(pd.read_csv(batch)) == ["row", "id", "text", "label", "batch_key"]
    assert pd.read_csv(batch).label.isna().all()
    found = to_the_end(label, batch)
    labelling = tt.Labelling(SCORES, min_precision=0.9, budget=150)
    while len(rows := labelling.next()):
        labelling.record(rows, Y[rows])
    decision = tt.Decision.load(found["output"])
    assert found["threshold"] == decision.threshold == labelling.decision().threshold
    assert Y[decision.predict(SCORES)].mean() >= 0.9 and scores.read_bytes() == before
    assert label() == found


def test_a_half_filled_batch_keeps_its_labels_and_asks_for_the_rest(label, batch):
    asked = label()["labelling"]["waiting"]
    done = fill(batch, Y, 0.5)
    assert label()["labelling"]["answered"] == len(done)
    assert len({*done, *fill(batch, Y)}) == asked


@pytest.mark.parametrize(
    "name, save",
    [
        ("batch.csv", lambda t, path: t.to_csv(path, sep=";", index=False, encoding="cp1251")),
        ("tool.xlsx", lambda t, path: t.assign(label=t.label == "yes").to_excel(path, index=False)),
        (
            "tool.jsonl",
            lambda t, path: t.replace({"yes": 1.0, "no": 0.0}).to_json(
                path, orient="records", lines=True
            ),
        ),
        (
            "tool.csv",
            lambda t, path: (
                t[["batch_key", "label"]].rename(columns={"label": "verdict"}).to_csv(path)
            ),
        ),
    ],
)
def test_a_batch_may_come_back_in_any_order_and_format(name, save, label, batch, tmp_path):
    label()
    untouched = batch.read_bytes()
    rows = fill(batch, Y)
    table = pd.read_csv(batch).sample(frac=1, random_state=0)
    batch.write_bytes(untouched)
    save(table, tmp_path / name)
    label("--labels-file", tmp_path / name, "--export", tmp_path / "all.csv")
    exported = pd.read_csv(tmp_path / "all.csv").label.dropna()
    assert dict(exported) == dict(zip(rows, Y[rows], strict=True))


def test_labels_for_another_file_are_refused(label, batch, refusal, write, tmp_path):
    label()
    fill(batch, Y)
    filled, other = batch.read_bytes(), write(frame(Y, SCORES[::-1], text=TEXT), "other.csv")
    for words in (["--output", batch], ["--output", tmp_path / "b.csv", "--labels-file", batch]):
        assert "another file" in refusal("label", other, "--min-precision", 0.9, *words)
    assert batch.read_bytes() == filled and not (tmp_path / "b.csv").exists()


def test_a_typo_is_named_and_nothing_is_lost(label, batch, scores, refusal):
    label()
    fill(batch, Y)
    batch.write_bytes(typed := batch.read_bytes().replace(b",yes,", b",yse,", 1))
    assert "'yse'" in refusal("label", scores, "--output", batch) and batch.read_bytes() == typed


def test_nothing_but_a_batch_is_overwritten(scores, refusal, write):
    for output in (scores, write("a,b\n1,2\n", "mine.csv")):
        before = output.read_bytes()
        assert "overwrit" in refusal("label", scores, "--min-precision", 0.9, "--output", output)
        assert output.read_bytes() == before


def test_notes_in_a_batch_are_kept(label, batch):
    label()
    fill(batch, Y)
    pd.read_csv(batch).assign(remark="look again").to_csv(batch, index=False)
    label()
    assert "look again" in batch.with_name("batch.1.csv").read_text("utf-8")


def test_too_few_labels_say_what_more_it_takes(cli, label, scores, batch):
    words = "label", scores, "--min-precision", 0.9, "--budget", 25, "--output", batch, "--json"
    while not (done := cli(*words)).status:
        fill(batch, Y)
    budget = 25 + done.json["more_labels"]
    assert done.status == 1 and f"--budget {budget}" in done.err
    assert to_the_end(label, batch, "--budget", budget)["labelling"]["answered"] == budget


def test_a_line_that_a_crash_cut_short_loses_nothing_else(label, batch):
    label()
    given = len(fill(batch, Y))
    label()
    with batch.with_suffix(".labels.jsonl").open("a") as journal:
        journal.write('{"yes":[12')
    given += len(fill(batch, Y))
    label()
    assert label()["labelling"]["answered"] == given


@pytest.mark.parametrize("goal", [{"min_precision": 0.8}, {"min_recall": 0.7}])
@pytest.mark.parametrize("is_worse, verdict", [(False, "confirmed"), (True, "broken")])
def test_an_audit_of_next_month_is_read_by_check(
    goal, is_worse, verdict, cli, result, write, tmp_path
):
    tt.tune(tt.Curve(Y[:1000], SCORES[:1000]), **goal).save(saved := tmp_path / "decision.json")
    y, scores = world(
        seed=1, prevalence=0.05 if is_worse else 0.2, distance=1.8 if is_worse else 3.4
    )
    later, audit = write(frame(y, scores), "later.csv"), tmp_path / "audit.csv"
    planned = result("label", later, "--decision", saved, "--output", audit)["labelling"]
    assert 0 < planned["waiting"] == planned["budget"] <= len(y) / 4
    fill(audit, y, 0.3)
    assert (
        cli("check", saved, later, "--labels-file", audit, "--json").json["verdict"] != "confirmed"
    )
    fill(audit, y)
    for words in (
        ["check", saved, later, "--labels-file", audit],
        ["label", later, "--decision", saved, "--output", audit],
    ):
        done = cli(*words, "--json")
        assert (done.json["verdict"], done.status) == (verdict, is_worse)
    assert tt.check(saved, later, labels_file=audit)["verdict"] == verdict


def test_a_journal_of_version_1_opens(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "fixtures" / "labels-v1.jsonl", tmp_path)
    labelling = tt.Labelling(np.arange(2000), min_precision=0.9, path=path)
    assert (
        repr(labelling).startswith("100 of 100 labelled, 1 skipped.")
        and 1450 < labelling.threshold < 1900
    )


def test_python_takes_up_a_labelling_and_checks_what_it_is_given(tmp_path):
    first = tt.Labelling(SCORES, min_precision=0.9, path=(path := tmp_path / "labels.jsonl"))
    rows = first.next()
    first.record(rows[:3], [True, None, "no"])
    again = tt.Labelling(SCORES, min_precision=0.9, path=path)
    assert again.next().tolist() == rows[3:].tolist() and "1 skipped" in repr(again)
    for given, labels in [
        ([len(Y)], [1]),
        ([-1], [1]),
        ([0.5], [1]),
        (rows, [1]),
        (rows[:1], ["maybe so"]),
    ]:
        with pytest.raises(tt.InputError):
            again.record(given, labels)
    with pytest.raises(tt.GoalNotMet, match="cannot yet"):
        again.decision()
    with pytest.raises(tt.InputError, match="another file"):
        tt.Labelling(SCORES + 1, min_precision=0.9, path=path)


def test_rows_of_a_frame_are_its_positions_whatever_was_left_out():
    table = frame(Y, np.where(np.arange(len(Y)) % 3, SCORES, np.nan), np.zeros(len(Y), bool))
    labelling = tt.Labelling(tt.read(table, positive="fraud"), min_precision=0.9)
    while len(rows := labelling.next()):
        assert (rows % 3).all()
        labelling.record(rows, np.where(Y[rows], "fraud", "ok"))
    assert Y[labelling.decision().predict(table.fillna({"score": -2}))].mean() >= 0.9


def test_a_correction_stays(label, batch, write):
    label()
    fill(batch, Y)
    table = pd.read_csv(batch)
    correction = write(table[:1].assign(label="skip"), "correction.csv")
    for words in (["--labels-file", correction], []):
        with suppress(AssertionError):  # too few labels to finish with
            label("--finish", *words)
    assert label()["labelling"]["skipped"] == 1


def test_an_audit_confirms_nothing_that_it_did_not_sample(
    cli, result, refusal, write, scores, tmp_path
):
    strict, loose, audit = (tmp_path / name for name in ("strict.json", "loose.json", "audit.csv"))
    tt.tune(tt.Curve(Y, SCORES), min_precision=0.9, confidence=1 - 1e-9).save(strict)
    tt.tune(tt.Curve(Y, SCORES - 1.5 * ~Y), min_precision=0.9).save(loose)
    result("label", scores, "--decision", strict, "--output", audit)
    fill(audit, Y)
    verdicts = [
        cli("check", d, scores, "--labels-file", audit, "--json").json["verdict"]
        for d in (strict, loose)
    ]
    assert verdicts == ["confirmed", "cannot tell"]
    assert "all the rows" in refusal(
        "check", strict, scores, "--labels-file", write(pd.read_csv(audit)[1:])
    )
