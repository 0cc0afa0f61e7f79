"""The pages' wiring, without a browser."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from samples import class_predictions, predictions
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

import threshold_tuner as tt
from threshold_tuner.dashboard.loading import Request
from threshold_tuner.dashboard.server import APP_FOLDER
from threshold_tuner.metrics import Ledger
from threshold_tuner.panel import Panel
from threshold_tuner.reading import Upload

PAGES = ("tune", "data", "check", "costs", "compare", "export")
LABELS, CHANCES, _ = class_predictions()
BASE = predictions()
FILES = {
    "two rows": pd.DataFrame({"label": [0, 1], "score": [0.2, 0.8]}),
    "one class": BASE.assign(label=0, group="a"),
    "one score": BASE.assign(score=0.5),
    "logits with gaps": BASE.assign(
        score=(BASE.score * 20 - 9).mask(BASE.index < 5), group=["a", ""] * 200
    ),
    "classes": pd.DataFrame(
        {"label": LABELS, "probs": CHANCES.tolist(), "group": ["a", "b"] * 150}
    ),
    "labels": pd.DataFrame(
        {
            "cat": BASE.label,
            "p_cat": BASE.score,
            "dog": 1 - BASE.label,
            "p_dog": 0.9 - BASE.score * 0.8,
        }
    ),
}


@pytest.fixture(autouse=True)
def _through_the_app(monkeypatch):
    """AppTest would run the files in pages/ on their own, which the real server never does."""
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)


def start(**query):
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120)
    app.query_params.update(query)
    return app.run()


def state(app):
    return app.session_state["state"]


def texts(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def opened(frame):
    app = start()
    state(app).ask_for(Request(Upload("mine.csv", frame.to_csv(index=False).encode())))
    assert state(app.run()).opened.table.name == "mine.csv"
    return app


def on(app, page):
    return app.switch_page(f"pages/{page}.py").run()


@pytest.mark.parametrize("name", ["fraud", "cancer", "defects", *FILES])
def test_every_page_opens(name):
    app = opened(FILES[name]) if name in FILES else start(example=name, aim="f1")
    for page in PAGES:
        assert 'tt-error"' not in texts(on(app, page)), page
    for view in ("Models", "Groups", "Classes"):
        state(app).choices["view"] = view
        assert 'tt-error"' not in texts(on(app, "compare")), view


def test_an_unmet_goal_moves_nothing_until_the_user_accepts_the_observed_answer():
    app = start(example="defects")
    app.number_input(key="Recall ≥ %").set_value(90).run()
    assert "not enough evidence" in texts(app) and state(app).threshold == 0.5
    app.sidebar.button[0].click().run()
    assert state(app).plain.study.curve.at(state(app).threshold).recall == 1


def test_a_look_at_an_example_loses_no_work():
    app = opened(BASE)
    app.number_input(key="Recall ≥ %").set_value(80).run()
    tuned = state(app).threshold
    app.sidebar.selectbox[0].set_value("cancer").run()
    assert (state(app).request.name, state(app).goal) == ("cancer", None)
    app.sidebar.selectbox[0].set_value("own").run()
    assert (state(app).opened.table.name, state(app).threshold) == ("mine.csv", tuned)
    assert state(app).goal.min_recall == 0.8
    assert "Open your file again" in texts(start(**app.query_params))


def test_a_band_stays_put_under_a_target_and_knows_its_limit():
    app = on(start(cost_fp=20, cost_fn=20, max_review=200, review=0.05, threshold=0.3), "export")
    assert "more rows to review than its limit" in texts(app)
    app.number_input(key="Precision ≥ %").set_value(90).run()
    assert state(app).threshold == 0.3


def test_catching_nothing_is_never_about_as_good():
    found = state(start(example="defects", aim="f1"))
    assert found.plain.study.curve.at(found.choice.about_as_good[1]).tp > 0


def test_looking_at_the_test_rows_does_not_retune():
    app = start(aim="f1")
    tuned = state(app).threshold
    state(app).reread(where=(("split", "test"),))
    assert state(app.run()).plain.study.curve.rows == 10_000
    assert state(app).threshold == tuned != state(app).choice.point.threshold


def test_a_link_cannot_name_a_path_and_nonsense_is_ignored(write):
    app = start(
        example=str(write(BASE)), threshold="nan", min_recall="7", cost_fn="nothing", score="x"
    )
    assert not app.exception
    assert (state(app).request.name, state(app).threshold, state(app).goal) == ("fraud", 0.5, None)


def test_a_link_keeps_the_thresholds_per_group():
    assert "a threshold for each of 5 values of region" in texts(on(start(by="region"), "export"))


def test_a_rule_that_cannot_be_met_leaves_a_way_out():
    app = on(start(by="region", max_flagged="200"), "export")
    assert "cannot be tuned per group" in texts(app)
    assert "Flag when" in texts(app.main.button[0].click().run())


def test_shortlist_counts_the_rows_that_flip():
    app = start(example="defects", candidate=["today=0.5", "cautious=0.2"])
    flipped = state(app).plain.study.curve.at(0.2).flagged
    assert f"{flipped} rows become flagged; 2 of them are defect" in texts(app)


def test_changing_a_column_on_the_data_page():
    app = on(start(), "data")
    app.selectbox(key="Score").select("old_model_score").run()
    assert state(app).plain.study.dataset.target.score.column == "old_model_score"
    app.selectbox(key="Label").select("payment_id").run()
    assert "cannot hold the labels" in texts(app)
    assert state(app).plain.study.dataset.target.label_column == "label"


@pytest.mark.parametrize("rule", ["single", "band", "groups", "classes", "held out"])
def test_a_decision_file_restores_the_work(rule, write, result, tmp_path):
    def script(content):
        from threshold_tuner.dashboard.deciding import current_decision, restore
        from threshold_tuner.dashboard.state import current
        from threshold_tuner.reading import Upload

        restore(current(), Upload("d.json", content))
        current().choices["again"] = current_decision(current()).decision

    frame = FILES["classes"] if rule == "classes" else BASE.assign(group=["a", "b"] * 200)
    goals = {
        "band": {"costs": tt.Costs(fp=2, fn=5, review=0.5)},
        "groups": {"by": "group", "maximize": "mcc"},
    }
    decision = tt.tune(tt.read(write(frame)), note="why", **goals.get(rule, {"min_recall": 0.7}))
    if rule == "held out":
        draw = ("--test-share", 0.25, "--seed", 3, "--min-recall", 0.7)
        result("tune", write(frame), *draw, "--output", tmp_path / "d.json")
        decision = tt.Decision.load(tmp_path / "d.json")
    restoring = AppTest.from_function(
        script, args=(decision.to_json().encode(),), default_timeout=60
    )
    restoring.session_state["state"] = state(opened(frame))
    assert not restoring.run().exception
    assert "same data" in state(restoring).notices[0][0]
    again = state(restoring).choices["again"]
    assert again == (replace(decision, goal=None) if rule == "band" else decision)


@pytest.mark.parametrize("kind", ["tune", "costs", "band", "abstain"])
def test_panel_figures_are_valid_plotly(kind):
    curve = tt.Curve(BASE.label, BASE.score)
    charts = json.loads(Panel(curve, kind, Ledger(curve, tt.Costs(fp=1, fn=3))).table)["charts"]
    assert all(go.Figure(chart["figure"]).data for chart in charts.values())


def test_every_cut_is_a_stop_and_the_curve_is_drawn_as_steps():
    curve = tt.Curve(BASE.label, BASE.score)
    panel = Panel(curve)
    assert len(np.unique(curve.counts(panel.stops).flagged)) == BASE.score.nunique() + 1
    model = next(t for t in panel.charts()["main"]["figure"]["data"] if t["name"] == "Model")
    assert model["line"]["shape"] == "vh"
    assert np.diff(model["x"]) @ model["y"][1:] == pytest.approx(curve.average_precision, abs=1e-4)


def test_crowded_scores_get_room_on_the_slider():
    scale = Panel(tt.Curve(BASE.label, BASE.score / 1000)).scale
    low, high = scale.position(np.quantile(BASE.score / 1000, [0.1, 0.9]))
    assert high - low > 0.4
