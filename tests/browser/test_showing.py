"""The picture, today's threshold, the live pages and downloads, in a real browser."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from samples import CELLS, FRAUD, count, predictions

from threshold_tuner.examples import EXAMPLES

EVERY = pd.read_csv(FRAUD, parse_dates=["date"])
ROWS, TEST = (EVERY[EVERY.split == name] for name in ("validation", "test"))


def cells(rows, threshold, column="new_model_score"):
    return count((rows.label == "fraud").to_numpy(), rows[column].to_numpy() >= threshold)


def recall(rows, threshold):
    return pytest.approx(
        (rows.new_model_score[rows.label == "fraud"] >= threshold).mean(), abs=6e-4
    )


def shown(locator):
    return float(locator.locator("[data-show]").first.get_attribute("data-value"))


def opacities(page):
    page.wait_for_timeout(300)
    pieces = {cell: page.locator(f".tt-half svg[data-piece={cell}]") for cell in CELLS}
    return [
        cell
        for cell, piece in pieces.items()
        if piece.evaluate("e => getComputedStyle(e).opacity") == "1"
    ]


def test_each_row_is_a_dot_that_changes_sides_with_the_handle(visit, server):
    visitor = visit(server.url + "?example=cancer")
    expect(visitor.page.locator(".tt-row-dot")).to_have_count(
        len(pd.read_csv(EXAMPLES["cancer"].path))
    )
    for _ in visitor.drag([0.05, 0.4, 0.93]):
        dots = tuple(
            visitor.page.locator(f".tt-row-dot[data-piece={cell}]").count() for cell in CELLS
        )
        assert dots == visitor.cells
    visitor.page.mouse.up()
    visitor.page.get_by_test_id("fn").hover()
    assert opacities(visitor.page) == ["fn"]
    visitor.page.locator("[data-metric=precision] summary").hover()
    assert opacities(visitor.page) == ["fp", "tp"]


def test_the_change_is_live_and_its_rows_open(visit, server, result, tmp_path):
    visitor = visit(server.url + "?current=0.5&cost_fp=5&cost_fn=amount&aim=hand")
    visitor.sees("The same as today")
    said, box = {}, visitor.slider.bounding_box()
    for _ in visitor.drag([0.8, 0.595, 0.3]):
        said[visitor.threshold] = visitor.page.get_by_test_id("lead").inner_text()
        assert visitor.slider.bounding_box() == box
    visitor.page.mouse.up()
    words = ("--score", "new_model_score", "--current", 0.5, "--output", tmp_path / "r.html")
    for threshold, sentence in said.items():
        found = result(
            "report",
            FRAUD,
            *words,
            "--cost-fp",
            5,
            "--cost-fn",
            "amount",
            "--threshold",
            threshold,
        )
        assert sentence == found["change"]["text"]
    visitor.click("rows change sides")
    rows = pd.read_csv(visitor.download("Download all", tmp_path / "rows.csv"))
    assert len(rows) == ROWS.new_model_score.between(threshold, 0.5, "left").sum()


def test_marks_are_made_followed_and_removed_by_keyboard(visit, server):
    visitor = visit(server.url + "?threshold=0.3")
    menu, keyboard = visitor.page.locator(".tt-naming summary"), visitor.page.keyboard
    menu.press("Enter")
    visitor.fill("Name", "<b>low</b>")
    visitor.slider.press("End")
    visitor.page.get_by_role("button", name="<b>low</b> 0.3").press("Enter")
    visitor.has_in_address("threshold=0.3")
    menu.press("Enter")
    visitor.page.get_by_role("button", name="Remove <b>low</b>").press("Enter")
    expect(visitor.page.locator(".tt-mark")).to_have_count(0)
    keyboard.press("Escape")


def test_check_is_live_for_the_test_rows_and_each_period(visit, server):
    visitor = visit(server.url + "check?min_recall=0.8")
    page, verdict = visitor.page, visitor.page.get_by_test_id("verdict")
    expect(verdict).to_contain_text("It is confirmed")
    week = EVERY[EVERY.date.between("2026-01-12", "2026-01-18")]
    for _ in visitor.drag([0.25, 0.5, 0.8]):
        at = visitor.threshold
        assert visitor.cells == cells(ROWS, at)
        assert tuple(visitor.value(f"test-{cell}") for cell in CELLS) == cells(TEST, at)
        assert shown(page.get_by_test_id("test-recall")) == recall(TEST, at)
        assert shown(page.locator("[data-period='2026-01-12'] td").nth(1)) == recall(week, at)
        assert "Let go" in verdict.inner_text()
    page.mouse.up()
    expect(verdict).to_contain_text("broken")


def test_compare_is_live_for_both_models_and_each_group(visit, server):
    visitor = visit(server.url + "compare")
    page = visitor.page
    visitor.sees_cells(cells(ROWS, 0.5))
    for _ in visitor.drag([0.3, 0.8]):
        old = shown(page.locator("[data-model=old_model_score]"))
        assert visitor.cells == cells(ROWS, visitor.threshold)
        assert tuple(visitor.value(f"m1-{cell}") for cell in CELLS) == cells(
            ROWS, old, "old_model_score"
        )
        assert (
            0
            <= np.sum(visitor.threshold <= ROWS.new_model_score)
            - np.sum(ROWS.old_model_score >= old)
            < 3
        )
    page.mouse.up()
    visitor.rests()
    page.get_by_text("Groups", exact=True).click()
    expect(page.locator("[data-group=North]")).to_be_visible()
    for _ in visitor.drag([0.35, 0.7]):
        for name, rows in ROWS.groupby("region"):
            assert shown(page.locator(f"[data-group={name}]")) == recall(rows, visitor.threshold)
    page.mouse.up()
    visitor.has_in_address(f"threshold={visitor.threshold}")
    recalls = [shown(row) for row in page.locator("[data-sort]").all()]
    assert recalls == sorted(recalls, reverse=True)


def test_a_bands_cells_open_their_rows(visit, server, tmp_path):
    visitor = visit(
        server.url + "costs?cost_fp=5&cost_fn=50&cost_review=1&review=0.1&threshold=0.8"
    )
    visitor.click("Found in review")
    rows = pd.read_csv(visitor.download("Download all", tmp_path / "rows.csv"))
    assert (
        len(rows) == cells(ROWS, 0.1)[3] - cells(ROWS, 0.8)[3] == visitor.value("reviewed-positive")
    )


@pytest.mark.parametrize("path", ["", "check?aim=f1&", "compare?show.Compare=Groups&"])
def test_every_chart_downloads_with_its_title_and_threshold(path, visit, server):
    visitor = visit(server.url + (path if "?" in path else path + "?") + "threshold=0.37")
    page = visitor.page
    expect(page.get_by_test_id("threshold")).to_have_value("0.37")
    visitor.rests()
    for menu in page.locator(".tt-save").all():
        title, files = (
            menu.locator("summary").get_attribute("aria-label").removeprefix("Download: "),
            {},
        )
        for kind in ("PNG", "SVG", "CSV"):
            menu.locator("summary").press("Enter")
            with page.expect_download() as download:
                menu.get_by_role("button", name=kind).press("Enter")
            files[kind] = download.value.path().read_bytes()
        assert title.split(",")[0] in files["SVG"].decode() and "0.37" in files["SVG"].decode()
        assert len(Image.open(io.BytesIO(files["PNG"])).getcolors(1 << 24)) > 20
        table = pd.read_csv(io.BytesIO(files["CSV"]))
        assert len(table) and len(table.columns) > 3
        for row in table.iloc[::400].itertuples() if "tn" in table else ():
            assert (row.tn, row.fp, row.fn, row.tp) == cells(ROWS, row.threshold)


def test_a_new_file_is_flagged_and_a_labelled_one_is_judged(visit, server, write, tmp_path):
    visitor = visit(server.url + "export")
    visitor.upload(write(predictions(3000, distance=3)))
    visitor.sees("of 3,000")
    fields, new = (
        visitor.page.get_by_test_id("stMain").locator("input[type=file]"),
        predictions(500, 1),
    )
    visitor.rests()
    fields.first.set_input_files(write(new[["score"]].to_csv(sep=";"), "new.csv"))
    flagged = pd.read_csv(visitor.download("Download it flagged", tmp_path / "out.csv"), sep=";")
    assert flagged.flagged.tolist() == (new.score >= 0.5).astype(int).tolist()
    for distance, verdict in (
        (3, "It is confirmed on these rows"),
        (0.3, "It is broken on these rows"),
    ):
        visitor.rests()
        fields.nth(1).set_input_files(write(predictions(3000, 2, distance=distance), "next.csv"))
        visitor.sees(verdict)
