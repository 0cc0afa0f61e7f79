"""Records docs/tune.gif: a drag on the fraud example."""

import io
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.serving import dashboard, find_chromium

LINK = "?current=0.5&cost_fp=5&cost_fn=amount&aim=hand"
PATH = (0.6, 0.36, 0.86, 0.6)  # along the track
FRAMES_A_LEG = 14

if __name__ == "__main__":
    with sync_playwright() as playwright, dashboard() as server:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.url + LINK)
        page.locator("[data-chart=main] .cartesianlayer").wait_for()
        page.wait_for_timeout(2000)
        track, panel = (page.locator(name).bounding_box() for name in (".tt-track", ".tt-panel"))
        bottom = page.locator(".tt-main").bounding_box()
        shown = {"x": panel["x"] - 12, "y": panel["y"] - 4, "width": panel["width"] + 24}
        shown["height"] = bottom["y"] + bottom["height"] + 8 - shown["y"]
        eased = (1 - np.cos(np.linspace(0, np.pi, FRAMES_A_LEG + 1)[1:])) / 2
        frames = []
        for share in np.concatenate([a + (b - a) * eased for a, b in pairwise(PATH)]):
            page.mouse.move(track["x"] + share * track["width"], track["y"] + 30)
            if not frames:
                page.mouse.down()
            frames.append(Image.open(io.BytesIO(page.screenshot(clip=shown))).convert("RGB"))
    palette = frames[FRAMES_A_LEG - 1].quantize(160)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    pauses = ([90] * (FRAMES_A_LEG - 1) + [1400]) * (len(PATH) - 1)
    target = Path(__file__).parents[1] / "docs" / "tune.gif"
    first.save(target, save_all=True, append_images=rest, duration=pauses, loop=0, optimize=True)
