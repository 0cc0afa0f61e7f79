"""The dashboard in Chromium, beside a plain Streamlit page and two peers."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from tests.serving import dashboard, find_chromium, running, unused_port

from .harness import WORK, cached, peer_python, plain_csv, rich_table, verdict

PEERS = Path(__file__).with_name("peers")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
DRAWN = "[data-chart=main] .cartesianlayer"
# From the dispatch of the last pointer event to the end of the frame that shows a change.
STOPWATCH = """(target) => {
  window.laps = [];
  for (const type of ["pointerdown", "pointermove", "pointerup"])
    addEventListener(type, () => (window.began = performance.now()), true);
  let text = target.textContent;
  new MutationObserver(() => {
    if (target.textContent === text) return;
    text = target.textContent;
    const began = window.began;
    requestAnimationFrame(() => setTimeout(() => laps.push(performance.now() - began)));
  }).observe(target, { subtree: true, childList: true, characterData: true });
}"""


@contextmanager
def _page(browser: Browser) -> Iterator[Page]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(90_000)
    # Peers load styles from the internet, which has no place in a timing.
    page.route(
        lambda url: url.startswith("http") and "//127.0.0.1" not in url, lambda route: route.abort()
    )
    yield page
    page.close()


def _drag(page: Page, slider: Locator, watched: Locator, moves: int = 40) -> list[float]:
    """The laps that end while the handle is still held."""
    page.wait_for_timeout(3000)
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.wait_for_timeout(500)
    watched.evaluate(STOPWATCH)
    for share in np.linspace(0.22, 0.85, moves):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        page.wait_for_timeout(40)
    laps = page.evaluate("laps")
    page.mouse.up()
    return laps


def _clicks(page: Page, track: Locator, watched: Locator) -> list[float]:
    """For sliders that answer on a click or a release."""
    track.scroll_into_view_if_needed()
    page.wait_for_timeout(3000)
    watched.evaluate(STOPWATCH)
    box = track.bounding_box()
    for number, share in enumerate(np.linspace(0.15, 0.8, 7)):
        page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        page.wait_for_function(f"laps.length > {number}", polling=200)
        page.wait_for_timeout(1500)
    return page.evaluate("laps")


def _appears(page: Page, selector: str) -> None:
    """Checked on every frame. A locator's own wait backs off, and can end half a second late."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)


def ours(
    browser: Browser, rows: int, path: str = "", file: Path | None = None
) -> tuple[float, list[float]]:
    """Seconds from the command to the drawn chart, and the laps of a drag."""
    file = file or plain_csv(rows)
    with _page(browser) as page:
        start = time.perf_counter()
        with dashboard(file, **QUIET) as server:
            page.goto(server.url + path)
            _appears(page, DRAWN)
            seconds = time.perf_counter() - start
            return seconds, _drag(page, page.get_by_role("slider"), page.locator(".tt-matrix"))


def live_drag(browser: Browser) -> None:
    port = unused_port()
    words = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        PEERS / "plain_slider.py",
        "--server.headless=true",
        f"--server.port={port}",
        "--",
        plain_csv(1_000_000),
    ]
    with running(words, port, **QUIET) as server, _page(browser) as page:
        page.goto(server.url)
        page.get_by_test_id("stText").wait_for()
        track = page.get_by_test_id("stSlider").locator("> div").last
        plain = median(_clicks(page, track, page.get_by_test_id("stText")))
    for path in ("", "costs"):
        _, laps = ours(browser, 1_000_000, path)
        verdict(f"% of moves that repaint, 1M rows, {path or 'tune'}", 100 * len(laps) / 40, 95)
        verdict(
            "  input to paint, times shorter than st.slider",
            plain / median(laps),
            30,
            detail=f"{median(laps):.1f} ms against {plain:.0f} ms",
        )


def every_page(browser: Browser) -> None:
    """With dates, groups, two models, test rows, costs and today's threshold."""
    file = cached("rich-1000000.csv", lambda path: rich_table(1_000_000).write_csv(path))
    link = "?current=0.5&cost_fp=1&cost_fn=5&aim=hand&test_share=0.3"
    pages = {name: name + link for name in ("tune", "check", "costs", "compare", "present")}
    pages |= {"tune": link, "groups": f"compare{link}&show.Compare=Groups"}
    with dashboard(file, "--score", "score", **QUIET) as server:
        for name, path in pages.items():
            with _page(browser) as page:
                page.goto(server.url + path)
                page.get_by_test_id("tp").wait_for()
                page.locator("[data-test-script-state=notRunning]").wait_for()
                laps = _drag(page, page.get_by_role("slider"), page.get_by_test_id("lead"))
            verdict(f"% of moves that repaint, 1M rows, {name}", 100 * len(laps) / 40, 95)
            detail = f"the slowest {max(laps):.1f} ms"
            verdict("  median ms from input to paint", median(laps), at_most=16.7, detail=detail)


def first_view(browser: Browser) -> None:
    small, large = (min(ours(browser, rows)[0] for _ in range(2)) for rows in (1000, 1_000_000))
    verdict(
        "first view, 1M over 1,000 rows",
        large / small,
        at_most=1.5,
        detail=f"{large:.2f} s against {small:.2f} s",
    )


def peers(browser: Browser) -> None:
    file, found = plain_csv(100_000), {}
    binclass, explainer = peer_python("binclass-tools"), peer_python("explainerdashboard")
    with _page(browser) as page:
        start = time.perf_counter()
        subprocess.run(
            [binclass, PEERS / "binclass_page.py", file, WORK / "binclass.html"],
            check=True,
            **QUIET,
        )
        page.goto((WORK / "binclass.html").as_uri())
        _appears(page, ".slider-rail-touch-rect")
        seconds = time.perf_counter() - start
        found["binclass-tools"] = (
            seconds,
            _drag(
                page, page.locator(".slider-rail-touch-rect"), page.locator(".cartesianlayer"), 12
            ),
        )
    port = unused_port()
    with _page(browser) as page:
        start = time.perf_counter()
        with running(
            [explainer, PEERS / "explainer_server.py", file, port], port, **QUIET
        ) as server:
            page.goto(server.url)
            matrix = page.locator("[id^=confusionmatrix-graph]")
            _appears(page, "[id^=confusionmatrix-graph] .annotation")
            seconds = time.perf_counter() - start
            track = (
                page.locator("[id^=confusionmatrix-cutoff-div]")
                .first.locator("[class*=slider-rail], [class*=slider-track]")
                .first
            )
            found["explainerdashboard"] = seconds, _clicks(page, track, matrix)
    seconds, laps = ours(browser, 100_000)
    for name, (their_seconds, their_laps) in found.items():
        verdict(
            f"first view beside {name}",
            their_seconds / seconds,
            5,
            detail=f"{seconds:.1f} s against {their_seconds:.1f} s",
        )
        detail = f"{median(laps):.1f} ms against {median(their_laps):.0f} ms"
        verdict(
            f"slider to paint beside {name}", median(their_laps) / median(laps), 5, detail=detail
        )


def _settled(page: Page, act: Callable[[], object]) -> float:
    """Seconds from an action until the rerun that it causes has ended."""
    page.evaluate(
        """() => { window.ended = new Promise((resolve, reject) => {
          setTimeout(() => reject(new Error("No rerun was seen.")), 90_000);
          const app = document.querySelector("[data-testid=stApp]");
          new MutationObserver(() => app.dataset.testScriptState === "notRunning" && resolve())
            .observe(app, { attributeFilter: ["data-test-script-state"] });
        }); }"""
    )
    start = time.perf_counter()
    act()
    page.evaluate("ended")
    seconds = time.perf_counter() - start
    page.wait_for_timeout(700)
    return seconds


def _interactions(browser: Browser, rows: int) -> dict[str, list[float]]:
    """Each action three times. The first also computes its analysis."""
    file = cached(f"rich-{rows}.csv", lambda path: rich_table(rows).write_csv(path))
    times: dict[str, list[float]] = {}
    with dashboard(file, "--score", "score", **QUIET) as server, _page(browser) as page:

        def timed(name: str, act: Callable[[], object]) -> None:
            times.setdefault(name, []).append(_settled(page, act))

        page.goto(server.url)
        page.locator(DRAWN).wait_for()
        page.wait_for_timeout(3000)
        for x in (200, 300, 400, 500, 350):
            timed(
                "release the slider",
                lambda x=x: page.get_by_role("slider").click(position={"x": x, "y": 20}),
            )
        for target in ("50", "60") * 3:
            (field := page.get_by_label("Recall ≥ %")).fill(target)
            timed("change the goal", lambda: field.press("Enter"))
        for title in ("Data", "Check", "Costs", "Compare", "Export", "Tune") * 3:
            timed(f"switch to {title}", page.get_by_role("link", name=title, exact=True).click)
    return times


def after_loading(browser: Browser) -> None:
    small, large = _interactions(browser, 1000), _interactions(browser, 10_000_000)
    for name in small:
        few, many = median(small[name][-2:]), median(large[name][-2:])
        detail = f"{many:.2f} s against {few:.2f} s; the first time {large[name][0]:.2f} s"
        verdict(f"{name}, 10M over 1,000 rows", many / few, at_most=2, detail=detail)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (live_drag, every_page, first_view, after_loading, peers)
    }
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        for chosen in sys.argv[1:] or parts:
            parts[chosen](chromium)
