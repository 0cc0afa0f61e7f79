"""The live panel, in a real browser."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from samples import FRAUD, count, predictions
from sklearn.metrics import precision_score

import threshold_tuner as tt

ROWS = pd.read_csv(FRAUD).query("split == 'validation'")
Y, SCORES = (ROWS.label == "fraud").to_numpy(), ROWS.new_model_score.to_numpy()


@pytest.fixture
def visitor(visit, server):
    visitor = visit(server.url)
    visitor.sees_cells(count(Y, SCORES >= 0.5))
    expect(visitor.page.locator(".tt-plot .cartesianlayer")).to_have_count(3)
    return visitor


def test_everything_follows_the_handle_before_it_is_released(visitor):
    page, places = visitor.page, set()
    for _ in visitor.drag([0.2, 0.35, 0.7, 0.9]):
        flagged = visitor.threshold <= SCORES
        assert visitor.cells == count(Y, flagged)
        expect(page.locator("[data-metric=precision] .tt-big")).to_have_text(
            f"{precision_score(Y, flagged):.1%}"
        )
        places |= {
            (i, m.bounding_box()["x"], m.bounding_box()["y"])
            for i, m in enumerate(page.locator(".tt-overlay i:visible").all())
        }
    assert len(places) == 3 * 4
    held = (
        visitor.threshold,
        visitor.slider.input_value(),
        page.locator(".tt-handle").bounding_box(),
    )
    page.mouse.up()
    visitor.has_in_address(f"threshold={held[0]}")
    assert (
        visitor.threshold,
        visitor.slider.input_value(),
        page.locator(".tt-handle").bounding_box(),
    ) == held


def test_typing_and_arrow_keys_reach_any_cut(visitor):
    visitor.fill("Type the threshold", "0,0123456")
    visitor.sees_cells(count(Y, SCORES >= 0.0123456))
    assert visitor.threshold == 0.0123456
    visitor.rests()
    cuts = np.unique(SCORES[SCORES >= 0.0123456])
    for cut in cuts[1:4]:
        visitor.slider.press("ArrowRight")
        assert visitor.cells == count(Y, cut <= SCORES)
    visitor.fill("Type the threshold", "abc")
    visitor.sees("is not a number")
    assert visitor.cells == count(Y, cuts[3] <= SCORES)


def test_best_f1_today_and_clicking_the_curve(visitor):
    visitor.fill("Threshold today", 0.5)
    visitor.sees("The same as today")
    visitor.click("Best F1")
    best = tt.tune(tt.Curve(Y, SCORES))
    visitor.has_in_address("aim=f1")
    assert visitor.threshold == best.threshold
    gained = best.point.tp - (Y & (SCORES >= 0.5)).sum()
    expect(visitor.page.locator("[data-delta=tp]")).to_have_text(f"+{gained}")
    plot = visitor.page.locator("[data-chart=main] .tt-overlay").bounding_box()
    visitor.page.mouse.click(plot["x"] + 0.3 * plot["width"], plot["y"] + 0.04 * plot["height"])
    assert visitor.value("tp") / Y.sum() == pytest.approx(0.3, abs=0.02)


def test_metrics_explain_themselves_and_cells_open(visitor, tmp_path):
    _, fp, fn, tp = map(int, visitor.cells)
    visitor.page.locator("[data-metric=precision] summary").press("Enter")
    expect(visitor.page.locator("[data-metric=precision] .tt-formula")).to_contain_text(
        f"{tp} / ({tp} + {fp})"
    )
    visitor.page.keyboard.press("Escape")
    visitor.click("Missed")
    rows = pd.read_csv(visitor.download("Download all", tmp_path / "rows.csv"))
    assert len(rows) == fn and rows.new_model_score.is_monotonic_decreasing


def test_the_essentials_fit_one_screen(visitor):
    for selector in (".tt-matrix", ".tt-numbers", "[data-chart=main]", ".tt-track"):
        box = visitor.page.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= 768 and box["x"] + box["width"] <= 1366


def test_a_link_shows_the_same_view_and_visitors_keep_their_own(visitor, visit):
    visitor.fill("Recall ≥ %", 80)
    visitor.has_in_address("min_recall=0.8")
    colleague = visit(visitor.page.url)
    colleague.sees_cells(visitor.cells)
    expect(colleague.page.locator(".tt-spans i")).to_have_count(1)
    colleague.fill("Type the threshold", 0.9)
    colleague.has_in_address("threshold=0.9")
    visitor.go_to("Costs")
    visitor.go_to("Tune")
    assert (
        visitor.threshold
        == tt.tune(tt.Curve(Y, SCORES, clusters=ROWS.customer_id), min_recall=0.8).threshold
    )


def test_report_is_live_from_a_file_with_no_network(visit, result, tmp_path):
    result(
        "report",
        FRAUD,
        "--score",
        "new_model_score",
        "--min-precision",
        0.9,
        "--note",
        "Why",
        "--output",
        tmp_path / "r.html",
    )
    reader = visit((tmp_path / "r.html").as_uri(), offline=True)
    expect(reader.page.locator(".tt-plot .cartesianlayer")).to_have_count(3)
    reader.sees("too few rows to tell whether it holds on the test rows")
    decided = reader.threshold
    for _ in reader.drag([0.15, 0.55]):
        assert reader.threshold != decided and reader.cells == count(Y, reader.threshold <= SCORES)
    reader.page.mouse.up()
    reader.fill("Type the threshold", 0.000123456)
    reader.sees("nearest threshold")
    assert reader.cells == count(Y, reader.threshold <= SCORES)


def test_a_curve_is_live_in_a_notebook(visit, write):
    table = predictions()
    notebook = visit(write(tt.Curve(table.label, table.score)._repr_html_(), "cell.html").as_uri())
    frame = notebook.page.frame_locator("iframe")
    frame.get_by_role("slider").press("Home")
    expect(frame.get_by_test_id("tp")).to_have_attribute("data-value", str(table.label.sum()))
    expect(frame.locator(".tt-plot .cartesianlayer")).to_have_count(3)
