import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import cells, class_predictions, count, npy, predictions
from scipy.stats import norm
from sklearn import metrics as sk

import threshold_tuner as tt
from threshold_tuner.metrics import abstention_curve

RANDOM = np.random.default_rng(3)
TABLE = predictions(400).rename(columns={"score": "new"})
TABLE["old"] = (TABLE.new + RANDOM.normal(0, 0.3, 400)).round(1)
TABLE["region"] = RANDOM.choice(["north", "south", ""], 400)


def plain_delong(y, a, b):
    def parts(scores):
        wins = (np.sign(scores[y][:, None] - scores[~y]) + 1) / 2
        return wins.mean(axis=1), wins.mean(axis=0)

    covariance = sum(np.cov(pair) / len(pair[0]) for pair in zip(parts(a), parts(b), strict=True))
    difference = parts(a)[0].mean() - parts(b)[0].mean()
    spread = np.sqrt([1, -1] @ covariance @ [1, -1])
    return np.sqrt(covariance[0, 0]), 2 * norm.sf(abs(difference) / spread)


def test_delong_matches_its_definition():
    found = tt.compare(TABLE.label, {"old": TABLE.old, "new": TABLE.new})
    error, p_value = plain_delong(
        TABLE.label.to_numpy(bool), TABLE.old.to_numpy(), TABLE.new.to_numpy()
    )
    old = found["models"]["old"]
    assert old["roc_auc_interval"] == approx(
        [old["roc_auc"] + z * error for z in norm.interval(0.95)]
    )
    assert found["pairs"][0]["p_value"] == approx(p_value)


def test_each_model_is_at_its_own_best_and_a_rescaled_twin_does_not_differ():
    found = tt.compare(TABLE.label, {"a": TABLE.new, "b": TABLE.new * 100, "c": TABLE.old})
    assert cells(found["models"]["a"]) == cells(found["models"]["b"])
    twin, other, _ = found["pairs"]
    assert (twin["p_value"], twin["difference"]) == (1, 0)
    assert (
        0 < other["difference_interval"][0] < other["difference"] < other["difference_interval"][1]
    )


def test_a_retrained_model_keeps_volume_recall_or_precision():
    found = tt.compare(TABLE.label, {"old": TABLE.old, "new": TABLE.new}, threshold=0.5)[
        "replacing"
    ]
    old, kept = found["point"], found["keeping"]["new"]
    assert kept["flagged"]["tp"] + kept["flagged"]["fp"] == old["tp"] + old["fp"]
    assert kept["recall"]["tp"] == old["tp"]
    assert kept["precision"]["metrics"]["precision"] >= old["metrics"]["precision"]
    only_old = (TABLE.old >= 0.5) & (TABLE.new < kept["recall"]["threshold"])
    assert kept["recall"]["only_old"] == only_old.sum()


def test_models_in_separate_files(write, result, refusal):
    rows = TABLE.assign(id=range(400))
    first = write(rows[["id", "label", "new"]].rename(columns={"new": "score"}), "a.csv")
    second = rows[["id", "label", "old"]].rename(columns={"old": "score"})[::-1]
    together = result(
        "compare", write(TABLE), "--score", "new", "--score", "old", "--cost-fp", 1, "--cost-fn", 3
    )
    for other in (second, second.drop(columns="label").rename(columns={"score": "prob"})):
        apart = result("compare", first, write(other, "b.csv"), "--cost-fp", 1, "--cost-fn", 3)
        assert list(apart["models"].values()) == list(together["models"].values())
    assert "differ" in refusal(
        "compare", first, write(second.assign(label=1 - second.label), "b.csv")
    )


def test_groups_add_up_and_none_is_dropped(write, result):
    table = pd.concat([TABLE, pd.DataFrame({"label": [0, 0], "new": [0.1, 0.2], "region": "isle"})])
    found = result("evaluate", write(table), "--score", "new", "--by", "region")
    for name, rows in table.groupby("region"):
        assert cells(found["groups"][name or "(missing)"]) == count(rows.label, rows.new >= 0.5)
    isle = found["groups"]["isle"]
    assert isle["too_small"] and {"precision", "recall", "roc_auc"} <= set(isle["undefined"])
    assert list(found["groups"])[-1] == "isle"
    assert [gap["size"] for gap in found["gaps"]] == sorted(
        (g["size"] for g in found["gaps"]), reverse=True
    )


def test_numbers_are_grouped_in_ranges(write, result):
    table = TABLE.assign(age=RANDOM.integers(18, 90, 400), store_id=RANDOM.integers(0, 30, 400))
    ages = result("evaluate", write(table), "--score", "new", "--by", "age")["groups"]
    youngest = next(name for name in ages if name.startswith("under"))
    assert (
        len(ages) == 5 and ages[youngest]["rows"] == (table.age < float(youngest.split()[1])).sum()
    )
    assert (
        len(result("evaluate", write(table), "--score", "new", "--by", "store_id")["groups"]) == 30
    )


def test_threshold_per_group(write, result):
    found = result(
        "tune", write(TABLE), "--score", "new", "--by", "region", "--maximize", "accuracy"
    )
    for name, rows in TABLE.groupby("region"):
        alone = tt.tune(tt.Curve(rows.label, rows.new), maximize="accuracy")
        assert found["groups"][name or "(missing)"]["threshold"] == alone.threshold
    assert found["combined"]["metrics"]["accuracy"] > found["one_threshold"]["metrics"]["accuracy"]


def class_tables(labels, chances, logits):
    codes = np.unique(labels, return_inverse=True)[1]
    named = {f"p_{name}": chances[:, i] for i, name in reversed(list(enumerate(np.unique(labels))))}
    return {
        "by name": {"label": labels, **named},
        "list": {"label": labels, "probs": [str(row) for row in chances.tolist()]},
        "logits": {"label": codes, "logits": [str(row) for row in logits.tolist()]},
        "numbered": {"label": codes, **{f"prob_{i}": chances[:, i] for i in range(3)}},
        "codes, and names out of order": {"label": codes, **named},
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", list(class_tables(*class_predictions())))
def test_classification_report_agrees_with_scikit_learn(shape, seed, write, result):
    labels, chances, logits = class_predictions(seed=seed)
    weights = (
        np.random.default_rng(seed).uniform(1, 2, len(labels)) if seed else np.ones(len(labels))
    )
    table = pd.DataFrame(class_tables(labels, chances, logits)[shape]).assign(w=weights)
    found = result("evaluate", write(table), "--weight", "w")
    predicted = np.unique(labels)[chances.argmax(axis=1)]
    expected = sk.classification_report(labels, predicted, sample_weight=weights, output_dict=True)
    theirs = [
        *(expected[name] for name in np.unique(labels)),
        expected["macro avg"],
        expected["weighted avg"],
    ]
    ours = [*found["report"].values(), found["averages"]["macro"], found["averages"]["weighted"]]
    for a, b in zip(ours, theirs, strict=True):
        assert (a["precision"], a["recall"], a["f1"]) == approx(
            (b["precision"], b["recall"], b["f1-score"])
        )
    assert found["averages"]["micro"]["f1"] == approx(expected["accuracy"])
    assert found["matrix"]["counts"] == approx(
        sk.confusion_matrix(labels, predicted, sample_weight=weights)
    )
    assert ("softmax" in found["reading"]) == (shape == "logits")
    assert ("by name" in found["reading"]) == (shape in ("by name", "numbered"))


def test_two_class_report_agrees_with_scikit_learn():
    found = tt.evaluate(tt.read(TABLE, score="new"), 0.4)
    expected = sk.classification_report(TABLE.label, (TABLE.new >= 0.4) * 1, output_dict=True)
    assert found["report"]["0"]["precision"] == approx(expected["0"]["precision"])
    assert found["averages"]["weighted"]["f1"] == approx(expected["weighted avg"]["f1-score"])


def test_one_class_against_the_rest(write, result):
    labels, chances, _ = class_predictions()
    words = (write(npy(chances)), "--labels-file", write("\n".join(labels), "y.txt"))
    found = result("evaluate", *words, "--positive", "cat", "--threshold", 0.3)
    assert cells(found) == count(labels == "cat", chances[:, 1] >= 0.3)
    each = result("tune", *words)["classes"]
    assert each["cat"]["threshold"] == tt.tune(tt.Curve(labels, chances[:, 1], "cat")).threshold


def test_a_class_with_no_rows_keeps_its_column():
    labels, chances, _ = class_predictions(names=(0, 1, 2, 3))
    table = {"label": labels[labels != 1], "probs": chances[labels != 1].tolist()}
    assert list(tt.evaluate(tt.read(table))["classes"]) == ["0", "1", "2", "3"]


def test_abstaining_trades_coverage_for_accuracy():
    actual, chances, _ = class_predictions(names=(0, 1, 2))
    point = abstention_curve(actual, list(chances.T), tt.Curve(actual == 0, chances[:, 0])).at(0.7)
    answered = chances.max(axis=1) >= 0.7
    assert point.flagged_rate == approx(answered.mean())
    assert point.precision == approx((chances.argmax(axis=1) == actual)[answered].mean())


@pytest.mark.parametrize("layout", ["paired by name", "two files", "lists"])
def test_multilabel(layout, write, result):
    toxic, spam = predictions(200, 1), predictions(200, 2)
    y, scores = np.c_[toxic.label, spam.label], np.c_[toxic.score, spam.score]
    table = {
        "spam_score": spam.score,
        "toxic": toxic.label,
        "spam": spam.label,
        "toxic_score": toxic.score,
    }
    words = [write(pd.DataFrame(table))]
    if layout == "two files":
        words = [
            write(npy(scores)),
            "--labels-file",
            write(pd.DataFrame(y, columns=["toxic", "spam"]), "y.csv"),
        ]
    elif layout == "lists":
        words = [write(pd.DataFrame({"labels": y.tolist(), "scores": scores.tolist()}))]
    thresholds = [entry["threshold"] for entry in result("tune", *words)["classes"].values()]
    assert thresholds == [tt.tune(tt.Curve(t.label, t.score)).threshold for t in (toxic, spam)]
    micro = result("evaluate", *words)["averages"]["micro"]["f1"]
    assert micro == approx(sk.f1_score(y, scores >= 0.5, average="micro"))
