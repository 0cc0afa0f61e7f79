import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from routes import by_apply
from samples import cells, predictions
from walking import topics

import threshold_tuner as tt

FIXTURES = Path(__file__).parent.parent / "fixtures"
CURVE = tt.Curve(*predictions().to_numpy().T)


def test_round_trip(tmp_path):
    decision = tt.tune(CURVE, min_precision=0.8, prevalence=0.4, note="Барои ҳамин")
    decision.save(tmp_path / "d.json")
    assert tt.Decision.load(tmp_path / "d.json") == decision


def lost(old, new, place=""):
    """The places at which `new` lacks what `old` says. Figures from the counts are made anew."""
    if place.endswith(".undefined"):  # which later metrics may join
        return [] if set(old) <= set(new) else [place]
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [place]
    keys = old.keys() - {"metrics", "intervals", "version"}
    return [each for key in keys for each in lost(old[key], new.get(key, ...), f"{place}.{key}")]


@pytest.mark.parametrize("kind", ["single", "band", "groups", "classes"])
def test_version_1_files_open_whole(kind, write):
    decision = tt.Decision.load(path := FIXTURES / f"decision-v1-{kind}.json")
    old, new = json.loads(path.read_text(encoding="utf-8")), json.loads(decision.to_json())
    assert new["version"] == 2 and tt.Decision.load(write(decision.to_json())) == decision
    if kind == "groups":  # the top evidence is now the whole rule's
        assert lost(old["groups"]["evidence"], new["evidence"]) == []
        new["evidence"] = new["groups"]["one_threshold"]["evidence"]
    assert lost(old, new) == []


@pytest.mark.parametrize("kind", ["single", "band", "groups", "classes"])
def test_version_1_files_flag_the_rows_that_their_keys_say(kind):
    saved = json.loads((path := FIXTURES / f"decision-v1-{kind}.json").read_text(encoding="utf-8"))
    parts, random = saved["classes"] or {"": saved}, np.random.default_rng(0)
    table = pd.DataFrame(
        {part["columns"]["score"]["column"]: random.random(500) for part in parts.values()}
    )
    cuts = {name: part["threshold"] for name, part in parts.items()}
    if groups := saved["groups"]:
        table[groups["by"]["column"]] = measure = random.uniform(8, 22, 500)
        own = np.array([part["threshold"] for part in groups["thresholds"].values()])
        cuts[""] = own[np.digitize(measure, groups["by"]["edges"])]
    applied = by_apply(tt.Decision.load(path), table)
    if kind == "classes":  # of logits
        table = np.exp(table).div(np.exp(table).sum(axis=1), axis=0)
    for (name, cut), column in zip(cuts.items(), table, strict=False):
        assert applied[f"flagged_{name}".rstrip("_")] == (table[column] >= cut).tolist()
    if kind == "band":
        is_reviewed = table.iloc[:, 0].between(saved["review_threshold"], saved["threshold"])
        assert [action == "review" for action in applied["action"]] == is_reviewed.tolist()


def test_version_1_file_still_decides_the_same():
    decision = tt.Decision.load(FIXTURES / "decision-v1-single.json")
    assert (decision.threshold, cells(decision.point)) == (0.74, (19376, 22, 302, 300))
    assert decision.predict([0.7399, 0.74]).tolist() == [False, True]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:100], "damaged"),
        (lambda text: "[]", "not a Threshold Tuner decision"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer"),
        (lambda text: text.replace('">="', '">"'), "operator"),
        (lambda text: text.replace('"threshold": 0.74', '"threshold": NaN'), "threshold"),
        (lambda text: text.replace('"threshold": 0.74', '"threshold": "0.74"'), "threshold"),
        (lambda text: text.replace('"threshold": 0.74', '"threshold": null'), "damaged"),
        (lambda text: text.replace('"tp": 300', '"tp": -1'), "evidence.tp"),
        (lambda text: text.replace('"flip"', '"flop"'), "columns.score"),
        (lambda text: text.replace('"min_precision": 0.9', '"min_precision": 9'), "goal"),
    ],
)
def test_damage_is_refused(damage, cause, write):
    text = (FIXTURES / "decision-v1-single.json").read_text(encoding="utf-8")
    with pytest.raises(tt.InputError, match=cause):
        tt.Decision.load(write(damage(text)))


def test_it_records_how_columns_were_stored_and_no_other_cell(tmp_path):
    table = predictions(400).assign(name="Ada Lovelace", shop=["007", "7", "a\xa0b", "c"] * 100)
    table[" model "] = [{"probs": [1 - score, score]} for score in table.pop("score")]
    decision = tt.tune(tt.read(table), by="shop")
    decision.save(tmp_path / "d.json")
    assert tt.Decision.load(tmp_path / "d.json") == decision
    saved = json.loads(text := decision.to_json())
    (score,), by = saved["storage"].values(), saved["groups"]["by"]
    assert (score["path"], score["position"], score["length"]) == ([" model ", "probs"], 1, 2)
    assert (sorted(by["lookalikes"]), by["stored"]["spellings"]) == (["007", "7"], ["a\xa0b"])
    assert "Ada" not in text


def test_a_failed_write_keeps_the_old_file(write, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = write(old := tt.tune(CURVE, min_recall=0.5).to_json(), "d.json")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(tt.InputError, match="No space"):
        tt.tune(CURVE).save(path)
    assert [file.read_text() for file in path.parent.iterdir()] == [old]


def test_fingerprint_ignores_order_and_format_but_not_one_label(write):
    table = predictions(3000)
    edited = table.copy()
    edited.loc[1234, "label"] ^= 1
    same = {tt.read(source).fingerprint for source in (table, table[::-1], write(table))}
    assert len(same) == 1 and tt.read(edited).fingerprint not in same


def test_predict_refuses_missing_scores():
    with pytest.raises(tt.InputError, match="missing"):
        tt.tune(CURVE).predict([0.1, float("nan")])


def test_a_decision_with_many_long_group_names_loads(tmp_path):
    table = predictions(4000, prevalence=0.5, distance=4)
    table["shop"] = [f"{row % 200}{'x' * 200_000}" for row in range(200)] * 20
    decision = tt.tune(tt.read(table.astype({"shop": "category"})), by="shop")
    decision.save(tmp_path / "d.json")
    assert (tmp_path / "d.json").stat().st_size > 33 << 20
    assert tt.Decision.load(tmp_path / "d.json") == decision


def test_what_could_not_load_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("threshold_tuner.export.decision_file.MAX_BYTES", 100)
    with pytest.raises(tt.InputError, match="limit"):
        tt.tune(CURVE).save(tmp_path / "d.json")
    assert not list(tmp_path.iterdir())


def test_in_version_1_each_class_keeps_its_own_limit():
    """Made by 0.1.0 on `topics(1000)`, for the steady best F1 with at most 200 flagged."""
    decision, table = tt.Decision.load(FIXTURES / "decision-v1-class-limit.json"), topics(1000)
    assert decision.predict(table).any(axis=1).sum() > 200 and tt.check(decision, table)["passed"]
    assert not tt.check(decision, table.assign(spam_score=table.spam_score**0.02))["passed"]
