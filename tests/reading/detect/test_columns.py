"""Working out the label, the score and the positive class."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import cells, class_predictions, count, npy, predictions
from sklearn.metrics import roc_auc_score

import threshold_tuner as tt
from threshold_tuner.reading import Upload
from threshold_tuner.text.messages import words

Y, P = predictions(300).to_numpy().T
Y = Y.astype(int)
EXPECTED = count(Y, P >= 0.5)
RANDOM = np.random.default_rng(5)
WORDS, ANSWER = np.where(Y, "churn", "stay"), (P >= 0.5).astype(int)
CONFIDENCE = np.maximum(P, 1 - P)
LOGIT = np.log(P / (1 - P))
DECOYS = {
    "id": np.arange(300),
    "is_member": RANDOM.integers(0, 2, 300),
    "ratio": RANDOM.random(300),
    "correct": ANSWER == Y,
    "loss": -np.log(np.where(Y, P, 1 - P)),
}
TABLES = {
    "named, among decoys": {**DECOYS, "prediction": ANSWER, "y_true": Y, "y_prob": P},
    "beside an embedding": {"label": Y, "xgb": P, "vector": RANDOM.normal(size=(300, 8)).tolist()},
    "beside topic shares": {
        "label": Y,
        "score": P,
        **dict(zip(("t_0", "t_1", "t_2"), RANDOM.dirichlet([1] * 3, 300).T, strict=True)),
    },
    "beside numbered shares": {
        "label": Y,
        "score": P,
        "share_0": DECOYS["ratio"],
        "share_1": 1 - DECOYS["ratio"],
    },
    "lists ranked within each row": {
        "truth": WORDS,
        "labels": [["churn", "stay"] if p >= 0.5 else ["stay", "churn"] for p in P],
        "scores": np.c_[CONFIDENCE, 1 - CONFIDENCE].tolist(),
    },
    "an answer with its confidence": {
        "label": Y,
        "output": [
            str({"label": "POSITIVE" if a else "NEGATIVE", "score": float(c)})
            for a, c in zip(ANSWER, CONFIDENCE, strict=True)
        ],
    },
    "nothing named": {**DECOYS, "zzz": ANSWER, "bought": Y, "xgb": P},
    "label named by the score": {"is_weekend": DECOYS["is_member"], "is_fraud": Y, "fraud_risk": P},
    "a feature named score": {
        "credit_score": RANDOM.integers(300, 850, 300),
        "target": Y,
        "xgb": P,
    },
    "a feature named class": {
        "class": RANDOM.choice(["a", "b", "c"], 300),
        "survived": Y,
        "probability": P,
    },
    "margin beside its probability": {"label": Y, "score": LOGIT, "probability": P},
    "positive column first": {"status": WORDS, "prob_churn": P, "prob_stay": 1 - P},
    "positive column last": {"status": WORDS, "stay": 1 - P, "churn": P},
    "numbered columns reversed": {"target": Y, "p1": P, "p0": 1 - P},
    "worded columns for coded labels": {"target": Y, "p_sick": P, "p_well": 1 - P},
    "negated class": {
        "label": np.where(Y, "fraud", "not fraud"),
        "p_not_fraud": 1 - P,
        "p_fraud": P,
    },
    "two logits": {"label": Y, "logit_0": -LOGIT / 2, "logit_1": LOGIT / 2},
    "confidence": {
        **DECOYS,
        "bought": Y,
        "prediction_label": ANSWER,
        "prediction_score": CONFIDENCE,
    },
    "confidence, answer named Label": {"Purchase": Y, "Label": ANSWER, "Score": CONFIDENCE},
    "confidence from a pipeline": {
        "label": [f"LABEL_{a}" for a in ANSWER],
        "score": CONFIDENCE,
        "target": Y,
    },
    "confidence, answers spelled otherwise": {
        "sentiment": Y,
        "label": np.where(ANSWER, "POSITIVE", "NEGATIVE"),
        "score": CONFIDENCE,
    },
    "confidence under a moved threshold": {
        "y": Y,
        "prediction_label": (P >= 0.3) * 1,
        "prediction_score": np.where(P >= 0.3, P, 1 - P),
    },
    "answer named Label, a column per class": {
        "Purchase": Y,
        "Label": ANSWER,
        "Score_0": 1 - P,
        "Score_1": P,
    },
    "a constant named class": {
        "is_bad": Y,
        "is_bad_1_pred": P,
        "is_bad_0_pred": 1 - P,
        "positive_class": 1,
    },
    "one-hot labels": {"true_0": 1 - Y, "true_1": Y, "prob_0": 1 - P, "prob_1": P},
    "dictionaries": {"label": Y, "output_probability": [str({0: 1 - p, 1: p}) for p in P.tolist()]},
    "lists of records": {
        "truth": WORDS,
        "top": [
            str([{"label": "stay", "score": 1 - p}, {"label": "churn", "score": p}])
            for p in P.tolist()
        ],
    },
    "confidence as Weka writes it": {
        "inst#": np.arange(300),
        "actual": np.where(Y, "2:yes", "1:no"),
        "predicted": np.where(ANSWER, "2:yes", "1:no"),
        "error": np.where(ANSWER == Y, "", "+"),
        "prediction": CONFIDENCE,
    },
}


@pytest.mark.parametrize("name", TABLES)
def test_right_unaided(name, write, result):
    found = result("evaluate", write(pd.DataFrame(TABLES[name])))
    assert cells(found) == EXPECTED
    assert found["roc_auc"] == approx(roc_auc_score(Y, P))
    assert found["label_column"] in found["reading"]


def test_a_high_probability_is_not_taken_for_a_confidence():
    high = 0.5 + P / 2
    dataset = tt.read({"label": Y, "prediction": (high > 0.8).astype(int), "score": high})
    assert dataset.curve.scores.tolist() == high.tolist()


def test_conversion_can_be_switched_off():
    assert (
        tt.read(TABLES["confidence"], raw_score=True).curve.scores.tolist() == CONFIDENCE.tolist()
    )


@pytest.mark.parametrize(
    ("table", "question"),
    [
        (
            {"label": Y, "model_a": P, "model_b": P * RANDOM.uniform(0.5, 1, 300)},
            "--score: 'model_a', 'model_b'",
        ),
        (
            {"a": Y, "b": np.where(RANDOM.random(300) < 0.1, 1 - Y, Y), "score": P},
            "--label: 'a', 'b'",
        ),
        ({"class": ANSWER, "bought": Y, "score": P}, "--label: 'bought', 'class'"),
        ({"label": WORDS, "score": RANDOM.random(300)}, "--positive: 'churn', 'stay'"),
        ({"label": RANDOM.choice(["a", "b", "c"], 300), "score": P}, "has 3 classes"),
        ({"label": WORDS, "predicted": WORDS}, "predicted classes, not scores"),
        ({"label": Y, "p": RANDOM.random(300), "rf": P}, "--score: 'rf', 'p'"),
    ],
)
def test_asks_when_it_cannot_know(table, question, write, refusal):
    assert question in refusal("evaluate", write(pd.DataFrame(table)))


def test_hard_predictions_are_pointed_out():
    assert "hard predictions" in words(tt.read({"y_true": Y, "y_pred": ANSWER}).warnings[0])


def test_a_typo_is_left_out_and_named():
    dataset = tt.read({"label": ["chrun", *WORDS[1:]], "score": P})
    assert dataset.dropped_rows == 1
    assert "'chrun' looks like a typo of 'churn'" in words(dataset.warnings[0])


def test_bad_options_name_the_cause(write, refusal):
    file = write(pd.DataFrame({"label": Y, "score": P, "w": P - 0.5}))
    assert "Did you mean 'score'" in refusal("evaluate", file, "--score", "scoer")
    assert "has no class 'spam'" in refusal("evaluate", file, "--positive", "spam")
    assert "negative" in refusal("evaluate", file, "--weight", "w")
    assert "whole numbers" in refusal("evaluate", file, "--count", "score", "--score", "w")
    assert "never has the value '7'" in refusal("evaluate", file, "--where", "label=7")


def test_counted_rows_give_the_same_answers(write, result):
    raw = predictions(3000).round(2)
    counted = write(raw.value_counts().reset_index(), "counted.csv")
    for goal in (["--min-precision", 0.8], ["--steady"]):
        expected, found = (
            result("tune", write(raw), *goal),
            result("tune", counted, "--count", "count", *goal),
        )
        assert found | {"lines": 0, "reading": 0} == expected | {"lines": 0, "reading": 0}
    assert cells(result("evaluate", counted)) == cells(result("evaluate", write(raw)))


def test_filters(write, result):
    region = RANDOM.choice(["North", "South", "NA"], 300)
    file = write(pd.DataFrame({"label": Y, "score": P, "region": region}))
    found = result("evaluate", file, "--where", "Region=north", "--where", "region=NA")
    assert cells(found) == count(Y[region != "South"], P[region != "South"] >= 0.5)


IDS = [f"{number:04}" for number in range(300)]


def test_labels_join_on_a_shared_id(write, result):
    scores = write(pd.DataFrame({"id": IDS, "score": P}))
    labels = pd.DataFrame({"id": IDS, "churned": Y}).sample(frac=1, random_state=0)
    assert (
        cells(result("evaluate", scores, "--labels-file", write(labels, "labels.csv"))) == EXPECTED
    )
    assert (
        result("evaluate", scores, "--labels-file", write(labels[5:], "labels.csv"))["dropped_rows"]
        == 5
    )


def test_a_submission_file_names_its_score_like_the_label(write, result):
    scores = write(pd.DataFrame({"id": IDS, "target": P}))
    labels = write(pd.DataFrame({"id": IDS, "target": Y})[::-1], "labels.csv")
    assert cells(result("evaluate", scores, "--labels-file", labels)) == EXPECTED


@pytest.mark.parametrize(
    ("scores", "labels"),
    [
        (npy(P), npy(Y)),
        (npy(np.c_[1 - P, P]), "\n".join(WORDS)),
        (
            "score\n" + "\n".join(f"{p:.6f}".replace(".", ",") for p in P),
            "true label\n" + "\n".join(np.where(Y, "is bad", "is fine")),
        ),
    ],
    ids=["arrays", "matrix and words", "single columns"],
)
def test_labels_join_by_row_order(scores, labels, write, result):
    assert (
        cells(result("evaluate", write(scores), "--labels-file", write(labels, "labels")))
        == EXPECTED
    )


def test_joins_that_cannot_be_trusted(write, refusal):
    assert "cannot be matched" in refusal(
        "evaluate", write(npy(P)), "--labels-file", write(npy(Y[1:]), "y")
    )
    twice = write(pd.DataFrame({"id": [IDS[1], *IDS[1:]], "label": Y}), "labels.csv")
    scores = write(pd.DataFrame({"id": IDS, "score": P}))
    assert "more than once" in refusal("evaluate", scores, "--labels-file", twice)


def test_labels_join_on_two_ids(write, result):
    keys = {"user_id": np.arange(300) // 10, "item_id": np.arange(300) % 10}
    labels = write(pd.DataFrame(keys | {"label": Y})[::-1], "labels.csv")
    assert (
        cells(result("evaluate", write(pd.DataFrame(keys | {"score": P})), "--labels-file", labels))
        == EXPECTED
    )


def test_a_fresh_index_is_not_joined_to_a_shuffled_one(write, refusal):
    labels = pd.DataFrame({"label": Y}, index=RANDOM.permutation(300)).to_csv()
    assert "unnamed index" in refusal(
        "evaluate", write(pd.DataFrame({"score": P}).to_csv()), "--labels-file", write(labels, "y")
    )


def test_a_row_named_total_can_be_data():
    content = b"company,label,score\nShell,1,0.9\nBP,0,0.3\nTotal,1,0.8\n"
    assert tt.read(Upload("oil.csv", content)).curve.rows == 3


def test_a_multiclass_answer_named_label_is_not_the_truth():
    labels, chances, _ = class_predictions()
    answers = np.unique(labels)[chances.argmax(axis=1)]
    scores = {
        f"Score_{name}": column for name, column in zip(np.unique(labels), chances.T, strict=True)
    }
    found = tt.evaluate(tt.read({"species": labels, "Label": answers, **scores}))
    assert found["accuracy"] == approx((answers == labels).mean())
