"""The examples in the manual run. Blocks marked `sh` or `py` start a server or are fragments."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from samples import predictions

import threshold_tuner as tt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```(bash|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, cli, write, tmp_path, monkeypatch):
    table, random = predictions(4000, distance=2.5), np.random.default_rng(0)
    table["old_score"] = (table.score + random.random(4000)) / 2
    table["region"], table["amount"] = (
        random.choice(["north", "south"], 4000),
        random.random(4000) * 90,
    )
    write(table, "predictions.csv")
    write(table.drop(columns="label"), "new.csv")
    customers, days = random.integers(0, 1500, 4000), random.integers(0, 120, 4000)
    history = table.assign(
        customer_id=customers, date=np.datetime64("2026-01-01") + days.astype("m8[D]")
    )
    write(history.drop(columns="old_score"), "history.csv")
    monkeypatch.chdir(tmp_path)
    scope = {"tt": tt, "y_true": table.label, "y_score": table.score, "amounts": table.amount}
    scope["curve"] = tt.Curve(table.label, table.score)
    scope |= {"customer_ids": history.customer_id, "dates": history.date}
    for language, code in examples(page):
        if language == "python":
            exec(code, scope)
        for line in code.splitlines() if language == "bash" else ():
            program, *words = shlex.split(line, comments=True)
            done = cli(*words)
            assert (program, done.status) == ("threshold-tuner", 0), (line, done.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
