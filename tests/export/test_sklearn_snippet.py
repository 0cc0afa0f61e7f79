import numpy as np
import pytest
from shapes import BASE, CASES, HOSTILE
from sklearn.linear_model import LogisticRegression

import threshold_tuner as tt

FEATURES = BASE[["score"]].to_numpy()


def wrapped(decision, model):
    code, scope = decision.snippet("sklearn"), {"model": model}
    assert code.isascii()
    exec(code, scope)
    return scope["classifier"]


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
@pytest.mark.parametrize(
    ("negative", "positive", "in_file"),
    [
        (0, 1, 1),
        (0.0, 1.0, "yes"),
        (False, True, True),
        (False, True, 1),
        ("0", "1", 1),
        ("False", "True", True),
        ("ok", "FRAUD", "fraud"),
        ("ok", "Брак", "Брак"),
        ("ok", HOSTILE, HOSTILE),
    ],
)
def test_it_flags_the_rows_that_predict_flags(negative, positive, in_file, method):
    model = LogisticRegression().fit(FEATURES, np.where(BASE.label, positive, negative))
    side, scores = list(model.classes_).index(positive), getattr(model, method)(FEATURES)
    scores = scores[:, side] if method == "predict_proba" else scores * (2 * side - 1)
    labels = np.where(BASE.label, str(in_file), "no")
    from_file = tt.read({"label": labels, "score": scores}, positive=str(in_file))
    for data in (from_file, tt.Curve(labels, scores, pos_label=str(in_file))):
        decision = tt.tune(data)
        flagged = wrapped(decision, model).predict(FEATURES) == positive
        assert flagged.tolist() == decision.predict(scores).tolist()


@pytest.mark.parametrize("scores", [100 * BASE.score, np.log(BASE.score / 2 + 0.01)])
def test_scores_on_a_scale_of_their_own_are_refused(scores):
    with pytest.raises(tt.InputError, match="another scale"):
        tt.tune(tt.Curve(BASE.label, scores)).snippet("sklearn")


@pytest.mark.parametrize("name", ["flipped", "band", "groups", "classes"])
def test_wider_rules_are_refused(name):
    frame, reading, goal = CASES[name]
    with pytest.raises(tt.InputError, match="one threshold"):
        tt.tune(tt.read(frame, **reading), **goal).snippet("sklearn")


def test_a_model_with_other_classes_is_an_error():
    model = LogisticRegression().fit(FEATURES, np.where(BASE.label, "cat", "dog"))
    with pytest.raises(ValueError, match="one of them must be 1"):
        wrapped(tt.tune(tt.read(BASE)), model)
