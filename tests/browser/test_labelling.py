"""From an unlabelled file to a checked decision, in the browser."""

import os

import pytest
from labelled import fill, frame, world
from playwright.sync_api import expect
from serving import dashboard

import threshold_tuner as tt

Y, SCORES = world(3000, prevalence=0.3, distance=4.5)
TEXT = [f"<b>Comment</b> number {row} of many" for row in range(len(Y))]


@pytest.fixture
def served(write, tmp_path):
    path = write(frame(Y, SCORES, text=TEXT))
    settings = os.environ | {"THRESHOLD_TUNER_LABELS": str(tmp_path / "labels")}
    return lambda: dashboard(path, env=settings)


def press(user, times):
    """Answers truly, as fast as the rows come."""
    card = user.page.get_by_test_id("row")
    for _ in range(times):
        expect(card).not_to_have_attribute("data-value", "")
        user.page.keyboard.press("y" if Y[int(user.value("row")) - 1] else "n")


def has_saved(user, labels):
    expect(user.page.get_by_test_id("labelled")).to_have_attribute("data-value", str(labels))
    expect(user.page.locator(".tt-card-saving")).to_have_text("Saved")


def test_labels_survive_a_reload_and_a_crash_and_end_in_a_checked_decision(
    visit, served, write, tmp_path
):
    with served() as server:
        user = visit(server.url)
        user.sees("has a label yet")
        user.go_to("Label")
        user.click("Flags should be right")
        user.fill("Budget, in labels", 80)
        user.sees("0 of 80")
        user.page.get_by_test_id("row").click()
        row = int(user.value("row")) - 1
        shown = user.page.get_by_test_id("row").inner_text()
        assert TEXT[row] in shown and str(SCORES[row]) not in shown
        for key in "su":
            user.page.keyboard.press(key)
        assert user.value("row") == row + 1
        press(user, 20)
        has_saved(user, 20)
        user.page.reload()
        has_saved(user, 20)
        server.kill()
    with served() as server:
        user = visit(server.url + "label")
        user.click("Go on from your 20 labels")
        has_saved(user, 20)
        user.page.get_by_text("Label in a spreadsheet").click()
        batch = user.download("Download the batch", tmp_path / "batch.csv")
        given = 20 + len(fill(batch, Y))
        user.upload(batch, "stMain")
        has_saved(user, given)
        press(user, 80 - given)
        user.sees("can be promised: it flags")
        user.page.get_by_role("link", name="Ship it").click()
        decision = tt.Decision.load(user.download("Decision file", tmp_path / "decision.json"))
        assert decision.meets_goal and Y[decision.predict(SCORES)].mean() >= 0.9

        user.go_to("Check")
        y, scores = world(3000, 1, 0.3, 4.5)
        user.upload(write(frame(y, scores), "later.csv"), "stMain")
        user.click("Audit the test rows")
        user.page.get_by_text("Label in a spreadsheet").click()
        fill(audit := user.download("Download the batch", tmp_path / "audit.csv"), y)
        user.upload(audit, "stMain")
        user.sees("It is confirmed on the test rows")


def test_an_unmet_goal_offers_labelling(visit, server):
    user = visit(server.url + "?example=defects&min_recall=0.9")
    user.page.get_by_role("link", name="Label the rows that matter").click()
    user.click("Try it on an example")
    user.sees("What should the threshold promise?")
