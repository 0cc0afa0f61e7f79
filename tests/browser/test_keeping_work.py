"""What a person typed or chose is still there, whatever they do next."""

import json

import pytest
from playwright.sync_api import expect
from samples import count, predictions

import threshold_tuner as tt


def field(visitor, label):
    return visitor.page.get_by_label(label, exact=True)


def test_pop_ups_show_what_was_entered_elsewhere_and_erase_nothing(visit, server, tmp_path):
    visitor = visit(server.url + "costs")
    visitor.fill("Flags ≤", 200)
    visitor.fill("Out of how many rows a day", "50,000")
    visitor.has_in_address("volume=50000.0")
    visitor.click("Cheapest")
    visitor.click("Production")
    expect(field(visitor, "Rows a day")).to_have_value("50000")
    visitor.fill("True share of positives, %", 1)
    visitor.has_in_address("prevalence=0.01")
    assert "volume=50000.0" in visitor.page.url and visitor.value("tp") + visitor.value("fp") <= 200
    visitor.close_pop_up()
    visitor.fill("Out of how many rows a day", 60_000)
    visitor.click("Review band")
    visitor.page.get_by_text("Send doubtful rows to a person").click()
    visitor.fill("Most rows to review", 30)
    visitor.has_in_address("max_review=30.0")
    visitor.close_pop_up()
    visitor.go_to("Tune")
    visitor.go_to("Costs")
    visitor.fill("A miss costs", "7,50")
    visitor.has_in_address("cost_fn=7.5")
    for pop_up, label, value in (
        ("Review band", "Most rows to review", "30"),
        ("Production", "Rows a day", "60000"),
    ):
        visitor.click(pop_up)
        expect(field(visitor, label)).to_have_value(value)
        visitor.close_pop_up()
    visitor.go_to("Export")
    saved = tt.Decision.load(visitor.download("Decision file", tmp_path / "d.json"))
    assert (saved.plan.volume, saved.plan.prevalence, saved.plan.max_review) == (60_000, 0.01, 30)
    assert saved.evaluation.total.reviewed.flagged <= 30 and saved.meets_goal


def test_the_box_follows_a_drag_after_its_own_value_was_typed(visit, server):
    visitor = visit(server.url)
    field(visitor, "Type the threshold").click()
    visitor.page.keyboard.type("0.5\n")
    for _ in visitor.drag([0.3, 0.8]):
        assert float(field(visitor, "Type the threshold").input_value()) == visitor.threshold != 0.5
    visitor.page.mouse.up()


@pytest.mark.parametrize("then", ["False alarms", "Check"])
def test_a_typed_threshold_survives_the_next_click(then, visit, server):
    visitor = visit(server.url)
    field(visitor, "Type the threshold").click()
    visitor.rests()
    visitor.page.keyboard.type("0.0123457")
    visitor.go_to(then) if then == "Check" else visitor.click(then)
    visitor.has_in_address("threshold=0.0123457")
    if then == "Check":
        expect(field(visitor, "Type the threshold")).to_have_value("0.0123457")
    else:
        visitor.sees("at threshold 0.0123457")


def test_a_typed_threshold_is_the_one_that_is_named(visit, server):
    visitor = visit(server.url + "?current=0.5")
    for value in ("0.41", "0.0123457", "0.77"):
        visitor.rests()
        field(visitor, "Type the threshold").fill(value)
        visitor.page.get_by_text("Mark", exact=True).click()
        visitor.click("Mark it")
        visitor.has_in_address(f"candidate=at+{value}%3D{value}")


def test_typing_through_the_targets_raises_no_error(visit, server):
    visitor = visit(server.url)
    field(visitor, "Precision ≥ %").click()
    for text in ("80", "50", "90", "900"):
        visitor.page.keyboard.type(text, delay=100)
        visitor.page.keyboard.press("Tab")
    visitor.has_in_address("min_precision=0.8&min_recall=0.5&min_specificity=0.9&max_flagged=900.0")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_a_comma_among_thousands(visit, server, write):
    table, visitor = (
        predictions().assign(score=lambda t: (t.score * 5000).round() + 20),
        visit(server.url),
    )
    visitor.upload(write(table))
    visitor.sees("of 400")
    visitor.fill("Type the threshold", "1,200")
    visitor.sees_cells(count(table.label, table.score >= 1200))
    assert visitor.threshold == 1200


def test_a_note_typed_just_before_a_download_is_in_it(visit, server, tmp_path):
    visitor = visit(server.url + "export")
    for note in ("First", "Second thoughts"):
        field(visitor, "Why this threshold?").fill(note)
        saved = visitor.download("Decision file", tmp_path / "d.json")
        assert json.loads(saved.read_text())["note"] == note


def test_drags_leave_the_back_button_to_pages(visit, server):
    visitor = visit(server.url + "data")
    visitor.go_to("Tune")
    entries = visitor.page.evaluate("history.length")
    for value in (0.2, 0.3, 0.4):
        visitor.fill("Type the threshold", value)
        visitor.has_in_address(f"threshold={value}")
    assert visitor.page.evaluate("history.length") == entries
    visitor.page.go_back()
    visitor.sees("Class balance")
    visitor.has_in_address("threshold=0.4")


def test_an_upload_and_its_work_outlast_a_reload_and_a_wrong_file(visit, server, write):
    table, visitor = predictions(), visit(server.url)
    visitor.upload(write(table, "right.csv"))
    visitor.sees("of 400")
    visitor.fill("Recall ≥ %", 80)
    visitor.sees("Goal met")
    visitor.fill("Type the threshold", 0.11)
    visitor.sees("The goal's answer is")
    visitor.page.reload()
    visitor.sees_cells(expected := count(table.label, table.score >= 0.11))
    visitor.upload(write(predictions(90, 3), "wrong.csv"))
    visitor.sees("of 90")
    visitor.click("Undo")
    visitor.sees_cells(expected)
    visitor.rests()  # until then, the other upload's field is still on the page
    expect(field(visitor, "Recall ≥ %")).to_have_value("80")
