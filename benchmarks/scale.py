"""100 million rows in one process, and many visitors on one server."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.serving import dashboard, find_chromium

from .harness import COMMAND, cached, plain_csv, simulated, verdict, whole_process

PARTS, PART_ROWS = 20, 5_000_000


def _write_parts(path: Path) -> None:
    with pq.ParquetWriter(path, pa.schema({"label": pa.int64(), "score": pa.float64()})) as writer:
        for seed in range(PARTS):
            writer.write_table(pa.table(dict(simulated(PART_ROWS, seed=seed))))


def hundred_million() -> None:
    file = cached("hundred-million.parquet", _write_parts)
    for goal in ([], ["--min-precision", "0.9"]):
        seconds, megabytes = whole_process([COMMAND, "tune", file, *goal], 1)
        verdict(
            f"100M rows {' '.join(goal)}: peak GB",
            megabytes / 1024,
            at_most=4,
            detail=f"{seconds:.1f} s",
        )
    found = json.loads(subprocess.check_output([COMMAND, "tune", file, "--json"]))
    parts = (simulated(PART_ROWS, seed=seed) for seed in range(PARTS))
    recount = sum(
        np.bincount(2 * part.label + (part.score >= found["threshold"])) for part in parts
    )
    wrong = np.abs(recount - [found[cell] for cell in ("tn", "fp", "fn", "tp")]).sum()
    verdict("  rows that a recount puts elsewhere", wrong, at_most=0)


def _visit(browser: Browser, url: str, threshold: float, upload: Path | None = None) -> Page:
    page = browser.new_page()
    page.goto(url)
    field = page.get_by_label("Type the threshold")
    if upload:
        field.wait_for()
        page.locator("input[type=file]").set_input_files(upload)
        page.get_by_text("of 100,000.").wait_for()
    field.fill(str(threshold))
    field.press("Enter")
    expect(page.get_by_test_id("threshold")).to_have_attribute(
        "data-value", str(threshold), timeout=60_000
    )
    return page


def visitors() -> None:
    with dashboard(plain_csv(1_000_000)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())

        def megabytes() -> float:
            return psutil.Process(server.pid).memory_info().rss / 2**20

        pages = [_visit(browser, server.url, 0.05)]
        alone = megabytes()
        pages += [_visit(browser, server.url, number / 20) for number in range(2, 11)]
        shown = [
            float(page.get_by_test_id("threshold").get_attribute("data-value")) for page in pages
        ]
        verdict(
            "visitors of 10 who kept their own threshold",
            sum(t == (i + 1) / 20 for i, t in enumerate(shown)),
            10,
        )
        verdict(
            "memory with 10 visitors, over 1",
            megabytes() / alone,
            at_most=1.2,
            detail=f"{alone:.0f} MB with 1",
        )
        for page in pages:
            page.close()
        for number in range(50):
            _visit(browser, server.url, 0.3, plain_csv(100_000) if number % 2 else None).close()
        busy = megabytes()
        time.sleep(120)
        detail = f"{busy:.0f} MB as the last left, {megabytes():.0f} MB two minutes later"
        kept = 25 * plain_csv(100_000).stat().st_size / 2**20  # for visitors who may come back
        verdict(
            "memory after 50 more, less the uploads that are kept, over 1",
            (megabytes() - kept) / alone,
            at_most=1.2,
            detail=detail,
        )


if __name__ == "__main__":
    hundred_million()
    visitors()
