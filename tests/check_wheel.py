"""Installs the built wheel in a new environment and uses it from a folder with clashing names."""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from notebooks import run_example
from playwright.sync_api import expect, sync_playwright
from serving import NO_BROWSER, dashboard, find_chromium

ROOT = Path(__file__).parent.parent


def check(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True
    )
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist() if ".dist-info" not in name}
    assert tops == {"threshold_tuner"}, tops
    venv.create(folder / "env", with_pip=True)
    python = folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "--no-compile", wheel, "ipykernel"], check=True
    )
    for name in ("metrics.py", "app.py"):
        (folder / name).write_text("raise SystemExit('the wrong module was imported')")
    (folder / "p.csv").write_text("label,score\n0,0.1\n1,0.4\n1,0.9\n")
    words = [python.with_name("threshold-tuner"), "tune", "p.csv", "--json"]
    assert json.loads(subprocess.check_output(words, cwd=folder))["tp"] == 2
    assert all("data" in output for output in run_example(python, folder))
    with dashboard("p.csv", python=python, cwd=folder) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=find_chromium() or sys.exit(NO_BROWSER)
        ).new_page()
        page.goto(server.url)
        expect(page.get_by_test_id("fn")).to_have_attribute("data-value", "1", timeout=120_000)
        expect(page.locator(".tt-plot .main-svg").first).to_be_visible(timeout=60_000)
        # The theme comes from the packaged config.
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(27, 36, 48)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
    print("The wheel installs and runs.")
