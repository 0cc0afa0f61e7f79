"""What each page says, without a browser."""

import base64
import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from labelled import frame, reviewed, world
from samples import CELLS, FRAUD, class_predictions, count, predictions
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest
from walking import shops

import threshold_tuner as tt
from threshold_tuner.dashboard import actions
from threshold_tuner.dashboard.server import APP_FOLDER
from threshold_tuner.dashboard.work import Request
from threshold_tuner.examples import EXAMPLES
from threshold_tuner.reading import Upload, divide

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


def visit(app):
    return app.session_state["visit"]


def texts(app):
    assert not app.exception
    markup = " ".join(element.proto.body for element in app.get("html"))
    assert 'tt-error"' not in markup or visit(app).notices or visit(app).unopened
    words = html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", " ", markup))
    assert not re.search(r"\s--[a-z]", words)
    return " ".join(words.split())


def upload(frame, name="mine.csv"):
    return Upload(name, frame.to_csv(index=False).encode())


def opened(frame):
    app = start()
    visit(app).do(actions.open_request, Request(upload(frame)))
    assert visit(app.run()).view.dataset.table.name == "mine.csv"
    return app


def on(app, page):
    return app.switch_page(f"pages/{page}.py").run()


def widget(app, label):
    kinds = (app.text_input, app.selectbox, app.toggle, app.button, app.multiselect)
    return next(each for kind in kinds for each in kind if each.label == label)


def panel_data(app):
    sent = (json.loads(each.proto.json) for each in app.get("bidi_component"))
    return next(each for each in sent if "stops" in each)


def in_the_panel(app, *names):
    """The figures that the page sends for the threshold in view."""
    data = panel_data(app)
    stops = {n: np.frombuffer(base64.b64decode(t), f"<f{s}") for n, (s, t) in data["stops"].items()}
    return tuple(stops[name][list(stops["threshold"]).index(data["threshold"])] for name in names)


@pytest.mark.parametrize("name", [*(n for n, e in EXAMPLES.items() if not e.answers), *FILES])
def test_every_page_answers_its_question(name):
    app = opened(FILES[name]) if name in FILES else start(example=name, aim="f1")
    whole = tt.read(FILES[name]) if name in FILES else None
    whole = whole or tt.read(EXAMPLES[name].path, score=EXAMPLES[name].options.scores)
    curve, threshold = divide(whole).validation.curve, visit(app).view.thresholds.flag
    tn, fp, fn, tp = count(curve.is_positive, curve.scores >= threshold)
    outcome = f"Flags {tp + fp:,.0f} of {curve.rows:,}. Catches {tp:,.0f} of {tp + fn:,.0f}"

    assert texts(on(app, "tune")) and in_the_panel(app, *CELLS) == (tn, fp, fn, tp)
    assert "Every row here has a label" in texts(on(app, "label"))
    assert texts(on(app, "costs")) and in_the_panel(app, "cost") == (fp + 5 * fn,)
    assert f"{whole.curve.rows:,} rows used, {whole.dropped_rows} left out" in texts(
        on(app, "data")
    )
    assert outcome in (said := texts(on(app, "check"))) and f"Missed {fn:,.0f} " in said
    assert in_the_panel(app, *(f"p0_{cell}" for cell in CELLS)) == (tn, fp, fn, tp)
    assert not texts(on(app, "present")) and in_the_panel(app, *CELLS) == (tn, fp, fn, tp)
    assert outcome in texts(on(app, "export")) and f">= {threshold}" in app.code[0].value
    answers = {
        "Models": "ranks better" if name in ("fraud", "labels") else "to compare",
        "Groups": "Group TN FP|30 largest of|no other column",
        "Classes": "Macro average",
    }
    for part, answer in answers.items():
        visit(app).do(actions.remember, "Compare", part)
        assert re.search(answer, texts(on(app, "compare"))), part


def test_an_unmet_goal_moves_nothing_until_the_user_takes_a_way_on():
    app = start(example="defects")
    widget(app, "Recall ≥ %").set_value("90").run()
    assert "not enough evidence" in texts(app) and in_the_panel(app, "threshold") == (0.5,)
    next(each for each in app.button if "with no promise" in each.label).click().run()
    assert in_the_panel(app, "fn") == (0,)


def test_an_unreachable_target_offers_the_best_that_there_is():
    app = opened(pd.DataFrame({"label": [0, 1, 1, 0] * 30, "score": [0.9, 0.8, 0.7, 0.1] * 30}))
    widget(app, "Precision ≥ %").set_value("99").run()
    assert "not reachable" in texts(app)
    widget(app, "Aim for 66.6% precision, with no promise").click().run()
    assert "Goal met" in texts(app) and widget(app, "Precision ≥ %").value == "66.6"


def test_a_look_at_an_example_loses_no_work():
    app = opened(BASE)
    widget(app, "Recall ≥ %").set_value("80").run()
    tuned = in_the_panel(app, *CELLS)
    widget(app, "Data").set_value(EXAMPLES["cancer"].title).run()
    assert widget(app, "Recall ≥ %").value == "" and sum(in_the_panel(app, *CELLS)) == 569
    widget(app, "Data").set_value("mine.csv").run()
    assert (widget(app, "Recall ≥ %").value, in_the_panel(app, *CELLS)) == ("80", tuned)
    assert "Open your file again" in texts(start(**app.query_params))


@pytest.mark.parametrize(
    ("label", "typed", "setting", "value"),
    [
        ("A false alarm costs", "2,50", "cost_fp", 2.5),
        ("Rows a day", "50,000", "volume", 50_000),
        ("Rows a day", "50 000", "volume", 50_000),
        ("True share of positives, %", "1,5%", "prevalence", 0.015),
        ("Flags ≤", "1,200", "max_flagged", 1200),
    ],
)
def test_numbers_as_people_type_them(label, typed, setting, value):
    app = on(start(), "costs")
    assert getattr(visit(widget(app, label).set_value(typed).run()).view.plan, setting) == value


@pytest.mark.parametrize(
    ("label", "typed", "cause"),
    [
        ("True share of positives, %", "100", "above 0% and below 100%, not 100%"),
        ("Precision ≥ %", "900", "at most 100%, such as 90%, not 900%"),
        ("A miss costs", "1,200", "decimal mark or a thousands mark"),
        ("Rows a day", "lots", "'lots' is not a number"),
    ],
)
def test_a_refused_figure_is_explained_in_its_own_units_and_changes_nothing(label, typed, cause):
    app = on(start(), "costs")
    before, work = widget(app, label).value, visit(app).history.work
    assert cause in texts(widget(app, label).set_value(typed).run())
    assert (widget(app, label).value, visit(app).history.work) == (before, work)


def test_costs_and_tune_count_the_thresholds_of_every_group(result):
    words = ("--score", "new_model_score", "--by", "region", "--cost-fp", 2, "--cost-fn", "amount")
    expected, app = result("tune", FRAUD, *words), start(by="region", cost_fp=2, cost_fn="amount")
    assert in_the_panel(app, *CELLS) == tuple(expected[cell] for cell in CELLS)
    assert in_the_panel(on(app, "costs"), "cost") == pytest.approx((expected["cost"],))
    assert expected["cost"] < expected["one_threshold"]["cost"]


def test_a_band_set_by_hand_is_not_exported_quietly():
    app = on(start(cost_fp=20, cost_fn=20, max_review=200, review=0.05, threshold=0.3), "export")
    assert "more rows to review than its limit" in texts(app) and "and these cost" in texts(app)
    assert "goal's answer" not in texts(widget(app, "Use the goal's answer").click().run())


def test_every_page_leads_with_the_change_from_today(result):
    words = ("--score", "new_model_score", "--current", 0.37, "--cost-fp", 2, "--cost-fn", "amount")
    change, app = (
        result("tune", FRAUD, *words)["change"],
        start(aim="cost", cost_fp=2, cost_fn="amount"),
    )
    widget(app, "Threshold today").set_value("0,37").run()
    for page in ("data", "label", "export"):
        assert texts(on(app, page)).startswith(change["text"])
    for page in ("tune", "check", "costs", "compare", "present"):
        found = in_the_panel(on(app, page), "change_caught", "change_flagged_low", "change_saved")
        wanted = change["caught"], change["intervals"]["flagged"][0], change["saved"]
        assert found == pytest.approx(wanted), page


def test_named_thresholds_stand_side_by_side_and_on_the_track():
    app = start(example="defects", current=0.5, candidate=["cautious=0.2"])
    assert "today cautious Threshold 0.5 0.2 " in texts(app) and "Caught 0 2 " in texts(app)
    assert [(m["name"], m["flag"]) for m in panel_data(app)["marks"]] == [
        ("today", 0.5),
        ("cautious", 0.2),
    ]


def test_the_cheapest_on_the_chart_is_where_the_button_goes():
    app = on(start(cost_fp=1, cost_fn=50, max_flagged=200, threshold=0.9), "costs")
    table = json.loads(panel_data(app)["table"])
    diamond = next(t for t in table["charts"]["main"]["figure"]["data"] if "Cheapest" in t["name"])
    visit(app).do(actions.set_aim, actions.COST)
    threshold, flagged, cost = in_the_panel(app.run(), "threshold", "flagged", "cost")
    assert (table["best"], diamond["y"]) == (threshold, [cost]) and flagged <= 200


@pytest.mark.parametrize("plan", [{}, {"by": "shop"}, {"by": "shop", "cost_review": 1}])
def test_the_test_rows_the_periods_and_the_groups_follow_the_whole_rule(plan, serve):
    serve((table := shops()).drop(columns=["old_score", "importance"]))
    app = start(aim="cost", cost_fp=5, cost_fn=9, current=0.5, **plan)
    rule = visit(app).view.rule
    is_blocked = table.score >= table.shop.map(lambda shop: rule.thresholds(shop).flag)
    is_test, week = table.split == "test", table.date.dt.to_period("W")

    def precision(rows):
        return pytest.approx(table.label[is_blocked & rows].mean(), abs=6e-4)

    assert in_the_panel(on(app, "check"), "p1_fp") == (
        np.sum(is_blocked & is_test & (table.label == 0)),
    )
    assert in_the_panel(app, "p1_precision", "t2_precision") == (
        precision(is_test),
        precision(week == week.min() + 2),
    )
    visit(app).do(actions.remember, "Compare", "Groups")
    largest = table.shop[~is_test].mode()[0]
    negatives = ~is_test & (table.shop == largest) & (table.label == 0)
    rate = pytest.approx(is_blocked[negatives].mean(), abs=6e-4)
    assert in_the_panel(on(app, "compare"), "p1_false_positive_rate") == (rate,)


def test_changing_a_column_on_the_data_page():
    app = on(start(), "data")
    widget(app, "Score").select("old_model_score").run()
    assert "scores from 'old_model_score'" in texts(app)
    widget(app, "Label").select("payment_id").run()
    assert "cannot hold the labels" in texts(app) and widget(app, "Label").value == "label"


@pytest.mark.parametrize("link", [{"by": "shop"}, {"cost_fp": 5, "cost_fn": 9, "cost_review": 1}])
def test_every_page_shows_a_wider_rule(link, serve):
    serve(shops().drop(columns="old_score").assign(date=pd.date_range("2026-01-01", periods=900)))
    app = start(min_recall=0.6, **link)
    total = visit(app).view.evaluation.total
    for page in ("tune", "data", "costs", "compare"):
        assert "Goal met by the whole rule" in texts(on(app, page))
    for page in ("check", "export"):
        assert re.search(f"(Flags|Blocks) {total.point.flagged} ", texts(on(app, page)))


@pytest.mark.parametrize("shares", [(0.9, 0.06), (0.3, 0.3), (0.9, 0), (0, 0), None], ids=str)
@pytest.mark.parametrize(
    "plan", [{"max_flagged": 300.0}, {"min_precision": 0.8, "by": "region"}], ids=str
)
def test_every_page_copes_with_missing_labels(shares, plan):
    y, scores = world(4000)
    has_label = reviewed(scores, *shares or (0, 0))
    days = np.datetime64("2026-01-01") + np.arange(4000) // 40 * np.timedelta64(1, "D")
    table = frame(y, scores, has_label if shares else None, region=["a", "b"] * 2000, date=days)
    app = opened(table.assign(score=1 / (1 + np.exp(1.5 - scores))))
    assert texts(on(app, "tune")) and in_the_panel(app, "flagged") == (np.sum(scores >= 1.5),)
    if has_label.any():
        assert in_the_panel(app, *CELLS) == count(y[has_label], scores[has_label] >= 1.5)
    visit(app).do(actions.set_plan, **plan)
    assert f"{np.sum(~has_label):,} without" in texts(on(app, "data"))
    for page in ("costs", "compare"):
        assert ("labels over the whole range" in texts(on(app, page))) == (
            not (shares and shares[1])
        )
    assert all("Flag" in texts(on(app, page)) for page in ("check", "export"))
    assert "promise" in texts(on(app, "label"))
