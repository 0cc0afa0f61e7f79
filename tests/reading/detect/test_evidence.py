"""Whole readings are weighed by their values: right or a question, and never silently wrong."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from samples import cells, class_predictions, count, predictions
from sklearn.metrics import roc_auc_score

import threshold_tuner as tt
from threshold_tuner.reading import Ambiguous, Upload
from threshold_tuner.text.messages import paragraph

Y, P = predictions(300).to_numpy().T
Y, ANSWER = Y.astype(int), (P >= 0.5).astype(int)
EXPECTED = count(Y, P >= 0.5)
RANDOM = np.random.default_rng(3)
OTHER = (P + RANDOM.random(300)) / 2


def question(table, **options):
    with pytest.raises(Ambiguous) as asked:
        tt.read(table, **options)
    return asked.value.option, asked.value.candidates


def modelled(seed):
    """A logistic model's output beside its own features, under names that say little."""
    random = np.random.default_rng(seed)
    size, strength = random.choice([120, 400, 3000]), random.uniform(0.6, 2)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    flags = {
        name: random.random(size) < random.uniform(0.1, 0.6)
        for name in ("vip", "renter", "urban", "abroad", "web")[: random.integers(6)]
    }
    flags |= dict(pd.get_dummies(random.integers(2010, 2010 + any_of(1, 4), size), prefix="year"))
    amounts = {
        name: random.random(size) * any_of(1, 100)
        for name in ("ratio", "age", "load")[: random.integers(4)]
    }
    features = pd.DataFrame(flags | amounts).astype(float)
    logit = (features / features.std().clip(0.1)) @ random.normal(
        0, 0.6, features.shape[1]
    ) + random.normal(size=size)
    logit = strength * (logit - logit.mean()) + random.uniform(-1.5, 0.5)
    chance = 1 / (1 + np.exp(-logit))
    label, score = (
        any_of("went.bad", "Outcome", "y_true", "churned"),
        any_of("gbm", "oof_prob", "score", "pred"),
    )
    truth = (random.random(size) < chance).astype(int)
    columns = list(features.items())
    columns.insert(any_of(0, len(columns)), (label, truth))
    columns += [(score, 1 / (1 + np.exp(-logit * any_of(1, 1, 2.5) + any_of(0, 0, 1))))]
    answer = columns[-1][1] >= 0.5
    columns += any_of(
        [], [("predicted", answer * 1)], [("y_hat", answer * 1), ("correct", answer == truth)]
    )
    return pd.DataFrame(dict(columns)), label, score


def test_generated_models_are_read_right_or_asked_about():
    outcomes = Counter()
    for seed in range(150):
        table, label, score = modelled(seed)
        try:
            found = tt.read(table).target
            assert (found.label_column, found.score.title) == (label, score), seed
            outcomes["right"] += 1
        except Ambiguous as asked:
            assert {"label": label, "score": score}[asked.option] in asked.candidates[:6], seed
    assert outcomes["right"] >= 135


@pytest.mark.parametrize(
    "table",
    [
        {"a_prediction": OTHER, "blend_score": P, "blend_prediction": ANSWER, "truth": Y},
        {"label": Y, "rule_score": OTHER, "blend_score": P, "predicted": ANSWER},
        {"label": Y, "iso_score": 50 * OTHER, "blend_score": 50 * P, "predicted": ANSWER},
    ],
)
def test_several_models_are_a_question_with_the_one_in_use_first(table):
    option, candidates = question(table)
    assert (option, candidates[0], len(candidates)) == ("score", "blend_score", 2)


RIGHT = {
    "behind dummies": {
        **{f"y{year}": np.arange(300) % 15 == year for year in range(15)},
        "went.bad": Y,
        "gbc": P,
    },
    "after many flags": {
        **{f"sign_{n}": RANDOM.random(300) < 0.2 + 0.3 * Y for n in "abcdefghijklmn"},
        "moved": Y,
        "oof_p": P,
        "oof_prediction": ANSWER,
    },
    "named decision": {"left": np.arange(300) % 7, "decision": np.where(Y, "Yes", "No"), "net": P},
    "hard predictions beside two sigmoids": {
        "no_owl": 1 - (3 * P + OTHER) / 4,
        "owl": P,
        "pred": ANSWER,
        "target": Y,
    },
    "the truth twice": {"Label": np.where(Y, "G+", "G-"), "label_numeric": Y, "probability": P},
    "a score beside its confidence": {
        "label": Y,
        "confidence": np.maximum(P, 1 - P),
        "p_1": P,
        "p_0": 1 - P,
    },
    "goals of a match": {
        "elo_prob1": P,
        "score1": RANDOM.poisson(1 + 2 * Y),
        "score2": RANDOM.poisson(3 - 2 * Y),
        "result1": Y,
    },
    "answers named after their models": {"xgb_label": ANSWER, "xgb_score": P, "bought": Y},
    "classes that differ by a sign": {
        "class": np.where(Y, ">50K", "<=50K"),
        " <=50K": 1 - P,
        " >50K": P,
    },
    "a tool's prefixes": {"churn": Y, "$L-churn": ANSWER, "$LP-churn": np.maximum(P, 1 - P)},
    "an error as the score": {"attack": Y, "reconstruction_error": P},
    "a body weight": {
        "label": Y,
        "score": P,
        "weight": 60 + 30 * OTHER,
        "w": OTHER.round(),
        "count": np.arange(300) % 5,
    },
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_unaided(name):
    dataset = tt.read(RIGHT[name])
    assert (cells(dataset.curve.at(0.5)), dataset.warnings) == (EXPECTED, [])


def test_a_score_that_was_passed_over_is_named():
    reading = paragraph(tt.read({"label": Y, "old_score": OTHER, "score": P}).story)
    assert "scores from 'score'" in reading and "'old_score'" in reading


def test_two_labels_with_a_score_each_are_a_question():
    heard = RANDOM.integers(0, 2, 300)
    table = {"visual_clip_score": P, "audio_clip_score": (heard + 2 * RANDOM.random(300)) / 3}
    assert question(table | {"video_label": Y, "audio_label": heard})[0] == "label"


def test_two_models_answers_are_not_two_labels():
    table = {"a_label": ANSWER, "a_score": P, "b_label": OTHER >= 0.5, "b_score": OTHER, "kept": Y}
    assert question(table) == ("score", ["a_score", "b_score"])


def test_rows_without_a_clear_label_are_left_out():
    weka = {"actual": np.where(Y, "1:yes", "2:no").tolist(), "score": P}
    weka["actual"][:200] = ["1:?"] * 200
    draws = {"result": np.where(np.arange(300) < 9, 0.5, Y), "p": P}
    for table, unclear in ((weka, 200), (draws, 9)):
        dataset = tt.read(table)
        assert dataset.dropped_rows == unclear
        assert cells(dataset.curve.at(0.5)) == count(Y[unclear:], P[unclear:] >= 0.5)


@pytest.mark.parametrize("options", [{}, {"score": "predicted_scores"}])
def test_logits_in_a_list_beside_the_predicted_class(options):
    labels, chances, logits = class_predictions(names=(0, 1, 2))
    table = {
        "label": labels,
        "predicted_scores": logits.tolist(),
        "predicted_label": logits.argmax(1),
    }
    assert tt.read(table, positive=1, **options).curve.scores == pytest.approx(chances[:, 1])


def test_of_two_grains_of_label_the_one_with_scores():
    labels, chances, _ = class_predictions(names=("down", "flat", "up"))
    fine = np.char.add(RANDOM.choice(["mild_", "strong_"], 300), labels)
    scores = dict(zip(("p_down_dir", "p_flat", "p_up_dir"), chances.T, strict=True))
    assert (
        tt.read({"label_true": fine, "dir_true": labels, **scores}).target.label_column
        == "dir_true"
    )


def test_the_confidence_in_one_of_many_classes_is_no_score():
    labels, chances, _ = class_predictions()
    table = {
        "label": labels,
        "predicted": np.unique(labels)[chances.argmax(1)],
        "score": chances.max(1),
    }
    with pytest.raises(tt.InputError, match="confidence in the class"):
        tt.read(table, positive="cat")


def test_a_file_without_labels_is_not_read_by_a_feature():
    assert question({"male": RANDOM.integers(0, 2, 300), "score": P})[0] == "label"
    assert tt.read({"prediction": ANSWER, "score": P}).curve.rows == 0


@pytest.mark.parametrize(
    "labels, answers",
    [
        (Y, ANSWER),
        (Y, 1 - 2 * ANSWER),
        (np.where(Y, "attack", "normal"), 1 - 2 * ANSWER),
        (np.where(Y, "anomaly", "normal"), np.where(ANSWER, "anomaly", "normal")),
    ],
    ids=["0 and 1", "-1 for an anomaly", "words and -1", "words"],
)
def test_the_files_own_predictions_show_that_lower_is_positive(labels, answers):
    table = {"actual": labels, "predicted": answers, "anomaly_score": 0.5 - P}
    for options in ({}, {"flip": True}):
        dataset = tt.read(table, **options)
        assert (cells(dataset.curve.at(0)), dataset.warnings) == (EXPECTED, [])
        assert "flipped" in paragraph(dataset.story)


@pytest.mark.parametrize("answers", [ANSWER == 1, np.where(ANSWER, "Anomaly", "Normal")])
def test_answers_under_any_name_show_the_direction(answers):
    assert tt.read({"actual": Y, "verified": answers, "distance": 5 - P}).target.score.flip


def test_a_strong_feature_is_not_taken_for_the_label():
    random = np.random.default_rng(0)
    pain, age, load = random.random(900) < 0.4, random.normal(size=900), random.normal(size=900)
    chance = 1 / (1 + np.exp(1 - 2.5 * pain - 0.6 * age - 0.6 * load))
    table = {
        "age": age,
        "chd": random.random(900) < chance,
        "load": load,
        "pain": pain,
        "p": chance,
    }
    assert roc_auc_score(pain, chance) > roc_auc_score(table["chd"], chance) + 0.1
    assert tt.read(table).target.label_column == "chd"


def test_the_label_is_offered_first_among_very_many_flags():
    random = np.random.default_rng(0)
    titles = [first + second for first in "abcdef" for second in "abcdefghijklmnopqrstuvwxz"]
    flags = pd.DataFrame(random.random((2000, 150)) < 0.3, columns=titles).astype(int)
    logit = flags.to_numpy() @ random.normal(0, 0.3, 150)
    chance = 1 / (1 + np.exp(logit.mean() - logit))
    table = flags.assign(bought=(random.random(2000) < chance) * 1, gbm=chance)
    try:
        first = tt.read(table).target.label_column
    except Ambiguous as asked:
        first = asked.candidates[0]
    assert first == "bought"


def test_a_confidence_in_percent_is_not_taken_for_a_score():
    with pytest.raises(tt.InputError, match="93%"):
        tt.read({"label": Y, "predicted": ANSWER, "confidence": 100 * np.maximum(P, 1 - P)})


def test_nothing_is_flipped_without_that_evidence(write, result):
    lower = {"actual": Y, "anomaly_score": 0.5 - P}
    for table, words in (
        (lower, []),
        (lower | {"predicted": 1 - ANSWER}, []),
        (lower | {"predicted": ANSWER}, ["--no-flip"]),
    ):
        found = result("evaluate", write(pd.DataFrame(table)), *words)
        assert found["roc_auc"] < 0.5 and "worse than chance" in found["warnings"][0]
    assert not tt.read(
        {"actual": Y, "predicted": 2 * ANSWER - 1, "margin": P - 0.5}
    ).target.score.flip


@pytest.mark.parametrize("kind", [float, np.float32])
def test_a_converted_confidence_meets_the_threshold_that_it_names(kind):
    confidence = np.arange(50, 101) / 100
    table = {
        "label": np.arange(52) % 2,
        "predicted": [0] * 51 + [1],
        "score": np.append(confidence, 0.9).astype(kind),
    }
    curve = tt.read(table).curve
    assert [curve.at(n / 100).flagged for n in range(51)] == list(range(52, 1, -1))


@pytest.mark.parametrize("name", ["row_count", "n", "num_customers"])
def test_a_grouped_table_is_counted(name, write, result):
    raw = predictions(3000).round(1).rename(columns={"label": "bought"})
    file = write(raw.value_counts().reset_index(name=name))
    found = result("evaluate", file)
    assert cells(found) == count(raw.bought, raw.score >= 0.5) and name in found["reading"]
    assert result("evaluate", file, "--label", "bought", "--count", "none")["rows"] < 23


def test_plain_sample_weights_are_used_and_can_be_turned_off(write, result, tmp_path):
    file = write(pd.DataFrame({"label": Y, "score": P, "sample_weight": OTHER}))
    found = result("evaluate", file)
    assert cells(found) == pytest.approx(count(Y, P >= 0.5, OTHER))
    assert "weighted by 'sample_weight'" in found["reading"]
    tuned = result("tune", file, "--weight", "none", "--output", tmp_path / "d.json")
    assert (
        cells(tuned)
        == count(Y, tuned["threshold"] <= P)
        == cells(result("check", tmp_path / "d.json", file))
    )


def test_a_second_file_without_the_weights_says_so(write, result, tmp_path):
    weighted = write(pd.DataFrame({"label": Y, "score": P, "sample_weight": OTHER}))
    plain = write(pd.DataFrame({"label": Y, "score": P}), "plain.csv")
    tuned = result("tune", weighted, "--test", plain, "--output", tmp_path / "d.json")
    for found in (tuned["test"], result("check", tmp_path / "d.json", plain)):
        assert "no column 'sample_weight'" in found["warnings"][0]


def test_a_wide_file_is_read_for_its_two_named_columns_alone(monkeypatch):
    features = pd.DataFrame(RANDOM.random((300, 40)).round(1)).add_prefix("x")
    table = tt.reading.open_source(
        Upload("wide", features.assign(f=Y[::-1], label=Y, score=P).to_csv().encode())
    )
    passes, read = [], table.read
    monkeypatch.setattr(
        table, "read", lambda names, verbatim: passes.append(names) or read(names, verbatim)
    )
    tt.read(table)
    assert passes == [["label", "score"]]
