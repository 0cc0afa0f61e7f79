"""Present mode, the printed report and accessibility, in a real browser."""

import os
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from samples import FRAUD

AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
LINK = "?current=0.5&cost_fp=5&cost_fn=amount&aim=cost"
SERIOUS = """async (ours) => (await axe.run(ours)).violations
  .filter((each) => ["serious", "critical"].includes(each.impact))
  .flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html.slice(0, 120)}`))"""


def test_a_clicker_runs_the_tour_and_changes_no_rule(visit, server):
    visitor = visit(server.url + LINK, reduced_motion="reduce")
    page, lead = visitor.page, visitor.page.get_by_test_id("lead")
    visitor.sees("more fraud cases caught")
    visitor.rests()
    proposed = visitor.threshold
    page.keyboard.press("p")
    expect(page.locator(".tt-present")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    steps = []
    for _ in range(11):
        page.keyboard.press("PageDown")
        steps.append((lead.inner_text(), visitor.threshold, visitor.cells))
        box = page.locator(".tt-toolbar").bounding_box()
        assert box["y"] + box["height"] <= 768
    topics = [
        "a score",
        "Accuracy",
        "A miss",
        "A false alarm",
        "stricter",
        "Easing",
        "F1",
        "other rows",
        "today",
        "lowest cost",
        "saves",
    ]
    assert [
        topic for topic, (said, *_) in zip(topics, steps, strict=True) if topic not in said
    ] == []
    assert steps[1][2][3] == 0 and "602 fraud cases are missed" in steps[1][0]
    assert [threshold for _, threshold, _ in steps[-3:]] == [0.5, proposed, proposed]
    page.keyboard.press("ArrowLeft")
    list(visitor.drag([0.9]))
    page.mouse.up()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    expect(page.get_by_test_id("threshold")).to_have_value(str(proposed))


def test_a_link_opens_it_in_a_language_with_that_languages_plurals(visit, server):
    visitor = visit(server.url + "present?example=defects&lang=ru")
    for threshold, said in ((0.25, "1 ложная тревога"), (0.2, "10 ложных тревог")):
        visitor.fill("Введите: порог", threshold)
        expect(visitor.page.get_by_test_id("lead")).to_contain_text(said, use_inner_text=True)
    visitor.click("Тоҷикӣ")
    visitor.sees("10 ҳушдори бардурӯғ")
    visitor.has_in_address("lang=tg")


@pytest.mark.parametrize("code", ["en", "ru"])
def test_the_first_page_of_the_report_prints_on_one(code, visit, result, tmp_path):
    words = (
        "--current",
        0.5,
        "--min-recall",
        0.8,
        "--cost-fp",
        5,
        "--cost-fn",
        "amount",
        "--cost-review",
        1,
    )
    more = ("--volume", 9000, "--note", "Agreed with the desk. " * 8, "--language", code)
    result(
        "report",
        FRAUD,
        "--score",
        "new_model_score",
        *words,
        *more,
        "--output",
        tmp_path / "r.html",
    )
    page = visit((tmp_path / "r.html").as_uri()).page
    page.evaluate(
        "document.querySelectorAll('main > :not(article)').forEach((each) => each.remove())"
    )
    for paper in ("A4", "Letter"):
        printed = page.pdf(
            format=paper, margin=dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
        )
        assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup(scheme, visit, server, result, tmp_path):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is installed with npm.")
    result(
        "report",
        FRAUD,
        "--score",
        "new_model_score",
        "--current",
        0.3,
        "--output",
        tmp_path / "r.html",
    )
    pages = [name + LINK for name in ("", "data", "check", "costs", "compare", "export", "present")]
    pages += [
        f"compare{LINK}&show.Compare=Groups",
        f"costs{LINK}&cost_review=1",
        "label?example=comments&min_precision=0.9",
    ]
    visitor, found = visit((tmp_path / "r.html").as_uri(), color_scheme=scheme), {}
    for name in ["report", *pages]:
        ours = "main" if name == "report" else ".tt-panel, .tt-text, .tt-grid, .tt-card"
        if name != "report":
            visitor.page.goto(server.url + name)
            expect(visitor.page.locator(ours).first).to_be_visible()
            visitor.rests()
        visitor.page.evaluate(AXE.read_text("utf-8"))
        found[name] = visitor.page.evaluate(SERIOUS, ours)
    assert {name: faults for name, faults in found.items() if faults} == {}
