"""What a person does in the browser."""

import re

from playwright.sync_api import expect
from samples import CELLS


class Visitor:
    def __init__(self, page):
        self.page = page
        self.slider = page.get_by_role("slider", name="Threshold", exact=True)

    def value(self, name):
        return float(self.page.get_by_test_id(name).get_attribute("data-value"))

    @property
    def threshold(self):
        return self.value("threshold")

    @property
    def cells(self):
        return tuple(map(self.value, CELLS))

    def sees_cells(self, expected):
        for name, value in zip(CELLS, expected, strict=True):
            expect(self.page.get_by_test_id(name)).to_have_attribute("data-value", f"{value:.0f}")

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def has_in_address(self, text):
        expect(self.page).to_have_url(re.compile(re.escape(text) + "(&|$)"))
        self.rests()

    def rests(self):
        self.page.wait_for_timeout(300)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )

    def fill(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(str(text))
        field.press("Enter")

    def best_threshold(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        self.rests()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def close_pop_up(self):
        """A pop-up that is still opening takes no notice of a click outside it."""
        body = self.page.get_by_test_id("stPopoverBody")
        for _ in range(20):
            self.page.get_by_test_id("stHeader").click(position={"x": 700, "y": 10})
            self.page.wait_for_timeout(100)
            if not body.count():
                break
        expect(body).to_have_count(0)

    def go_to(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        self.rests()

    def upload(self, path, where="stSidebar"):
        self.rests()
        self.page.get_by_test_id(where).locator("input[type=file]").first.set_input_files(path)

    def download(self, name, path):
        with self.page.expect_download() as download:
            self.click(name)
        download.value.save_as(path)
        return path

    def drag(self, shares, slider=None):
        """Holds the handle down and yields at each place along the track, without letting go."""
        box = (slider or self.slider).bounding_box()
        middle = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + box["width"] / 2, middle)
        self.page.mouse.down()
        for share in shares:
            self.page.mouse.move(box["x"] + box["width"] * share, middle)
            yield share
