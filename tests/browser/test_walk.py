"""A short random walk, with pop-ups, page switches and no waiting between the keys.

BROWSER_WALKS sets how many there are.
"""

import json
import os
import random

import pandas as pd
import pytest
from playwright.sync_api import expect
from pytest import approx
from samples import FRAUD
from walking import recount

ROWS = pd.read_csv(FRAUD).query("split == 'validation'")
# Where each field is, its place in the decision file, and what may be typed with what it means.
FIELDS = {
    "Precision ≥ %": (None, "goal", "min_precision", {"70": 0.7, "80,5": 0.805, "": None}),
    "Recall ≥ %": (None, "goal", "min_recall", {"30": 0.3, "": None}),
    "Flags ≤": (None, "goal", "max_flagged", {"1,200": 1200, "4%": "4%", "": None}),
    "A miss costs": ("", "economics", "fn", {"12,5": 12.5, "40": 40}),
    "A false alarm costs": ("", "economics", "fp", {"2": 2, "3,50": 3.5}),
    "Rows a day": ("Production", "economics", "volume", {"30 000": 30_000, "": None}),
    "True share of positives, %": ("Production", "economics", "prevalence", {"2": 0.02, "": None}),
    "A catch costs": ("Amounts and gains", "economics", "tp", {"-1": -1, "0,5": 0.5}),
}


class Walk:
    def __init__(self, visitor, draw):
        self.visitor, self.page, self.draw = visitor, visitor.page, draw
        self.title, self.entered, self.threshold = "Tune", {}, None

    def go_to(self, title):
        if title != self.title:
            self.visitor.go_to(title)
        self.title = title

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.press("Delete")
        self.page.keyboard.type(text)
        self.page.keyboard.press(self.draw.choice(["Enter", "Tab"]))

    def enter_a_figure(self):
        label = self.draw.choice(list(FIELDS))
        place, part, key, meanings = FIELDS[label]
        if place is not None:
            self.go_to("Costs")
        if place:
            self.visitor.click(place)
        self.type(label, text := self.draw.choice(list(meanings)))
        if place:
            self.visitor.close_pop_up()
        self.entered[part, key] = meanings[text]
        self.threshold = None if part == "goal" else self.threshold

    def enter_a_threshold(self):
        self.go_to(self.title if self.title == "Costs" else "Tune")
        self.threshold = round(self.draw.uniform(0.3, 0.9), 7)
        self.type("Type the threshold", str(self.threshold))

    def drag(self):
        self.go_to("Tune")
        list(self.visitor.drag([self.draw.uniform(0.4, 0.9) for _ in range(3)]))
        self.page.mouse.up()
        self.threshold = None

    def switch_page(self):
        self.go_to(
            self.draw.choice(["Tune", "Data", "Label", "Check", "Costs", "Compare", "Export"])
        )

    def switch_the_band(self):
        self.go_to("Costs")
        self.visitor.click("Review band")
        self.page.get_by_text("Send doubtful rows to a person").click()
        self.visitor.close_pop_up()
        self.visitor.rests()
        self.threshold = None

    def switch_groups(self):
        self.go_to("Compare")
        self.page.get_by_role("radio", name="Groups").click()
        self.page.get_by_text("Give each group its own threshold").click()
        self.threshold = None

    def reload(self):
        self.visitor.rests()
        self.page.reload()
        expect(self.page.get_by_label("Recall ≥ %")).to_be_visible()


@pytest.mark.parametrize("seed", range(int(os.environ.get("BROWSER_WALKS", 2))))
def test_walk_in_a_browser(seed, visit, server, result, tmp_path):
    walk = Walk(visitor := visit(server.url), draw := random.Random(seed))
    moves = [walk.enter_a_figure] * 6 + [walk.enter_a_threshold, walk.switch_page] * 2
    moves += [walk.drag, walk.switch_the_band, walk.switch_groups, walk.reload]
    for _ in range(2):
        for _ in range(10):
            draw.choice(moves)()
        walk.go_to("Export")
        saved = json.loads(
            (path := visitor.download("Decision file", tmp_path / "d.json")).read_text()
        )
        assert {
            (part, key): (saved[part] or {}).get(key) for part, key in walk.entered
        } == walk.entered
        own = [part["threshold"] for part in (saved["groups"] or {}).get("thresholds", {}).values()]
        assert walk.threshold in (None, saved["threshold"], *own)

        expected, _, _ = recount(saved, ROWS)
        walk.go_to("Tune")
        assert visitor.cells == approx(expected)
        assert visit(visitor.page.url).cells == approx(expected)
        counted = result("report", FRAUD, "--decision", path, "--output", tmp_path / "r.html")
        assert [counted[cell] for cell in ("tn", "fp", "fn", "tp")] == approx(expected)
