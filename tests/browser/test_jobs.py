"""Whole jobs, from a file to a shipped decision."""

import socket
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect
from samples import FRAUD, cells, count, predictions
from serving import running, unused_port

import threshold_tuner as tt
from threshold_tuner.dashboard.server import APP_FOLDER


def test_upload_to_goal_to_download_to_apply(visit, server, write, result, tmp_path):
    table, visitor = predictions(5000, distance=2.5), visit(server.url)
    visitor.upload(file := write(table))
    visitor.sees_cells(count(table.label, table.score >= 0.5))
    visitor.fill("Precision ≥ %", 90)
    visitor.sees("Goal met")
    visitor.rests()
    counted = visitor.cells
    visitor.go_to("Export")
    visitor.page.get_by_label("Why this threshold?").fill("Agreed on Monday")
    visitor.page.wait_for_timeout(500)
    visitor.rests()
    saved = visitor.download("Decision file", tmp_path / "decision.json")
    assert "Agreed on Monday" in visitor.download("Live report", tmp_path / "r.html").read_text(
        encoding="utf-8"
    )
    result("apply", saved, file, "--output", tmp_path / "flagged.csv")
    assert count(table.label, pd.read_csv(tmp_path / "flagged.csv").flagged) == counted

    table.loc[2500, "label"] ^= 1
    later = visit(server.url + "export")
    later.upload(write(table))
    later.sees("Flag when score")
    later.upload(saved, "stMain")
    later.sees("this data differs")
    later.go_to("Tune")
    later.sees_cells(count(table.label, table.score >= tt.Decision.load(saved).threshold))


def test_an_edited_file_is_read_anew_and_a_bad_one_loses_nothing(visit, server, write):
    table, visitor = predictions(100_000), visit(server.url)
    for _ in range(2):
        table.loc[54_321, "label"] ^= 1
        visitor.upload(write(table))
        visitor.sees_cells(expected := count(table.label, table.score >= 0.5))
    visitor.upload(write(b"\x00\x01\x02" * 500, "broken.csv"))
    visitor.sees("binary data")
    assert visitor.cells == expected
    visitor.upload(
        write(
            table.assign(
                score_a=table.score,
                score_b=table.score.round(1) * 0.5 + 0.1 * np.sin(table.index) ** 2,
            ).drop(columns="score")
        )
    )
    visitor.sees("Several columns hold scores")
    visitor.best_threshold("Score", "score_a")
    visitor.sees("scores from 'score_a'")


def test_fraud_job_with_amounts_prevalence_and_capacity(visit, server, result, tmp_path):
    visitor = visit(server.url + "costs")
    visitor.fill("A false alarm costs", 8)
    visitor.has_in_address("cost_fp=8.0")
    visitor.click("Amounts and gains")
    visitor.best_threshold("A miss costs this column", "amount")
    visitor.page.keyboard.press("Escape")
    visitor.click("Cheapest")
    visitor.has_in_address("aim=cost")
    visitor.click("Production")
    for label, value, sign in (
        ("True share of positives, %", 1, "prevalence=0.01"),
        ("Rows a day", 50_000, "volume=50000.0"),
    ):
        visitor.fill(label, value)
        visitor.has_in_address(sign)
    visitor.page.keyboard.press("Escape")
    visitor.fill("Flags ≤", 200)
    visitor.has_in_address("max_flagged=200.0")
    options = [
        "--cost-fp",
        8,
        "--cost-fn",
        "amount",
        "--prevalence",
        0.01,
        "--volume",
        50_000,
        "--max-flagged",
        200,
    ]
    expected = result("tune", FRAUD, "--score", "new_model_score", *options)
    assert (visitor.value("cost"), *visitor.cells) == pytest.approx(
        (expected["cost"], *cells(expected))
    )
    visitor.go_to("Export")
    visitor.sees("1.0% prevalence and 50,000 rows a day")
    decision = tt.Decision.load(visitor.download("Decision file", tmp_path / "d.json"))
    assert (decision.threshold, decision.plan.cost_fn) == (expected["threshold"], "amount")
    assert decision.point.flagged <= 200


def test_review_band_is_live(visit, server, tmp_path):
    rows = pd.read_csv(FRAUD).query("split == 'validation'")
    visitor = visit(server.url + "costs")
    visitor.click("Review band")
    visitor.page.get_by_text("Send doubtful rows to a person").click()
    lower = visitor.page.get_by_role("slider", name="Review from")
    expect(lower).to_be_visible()
    visitor.rests()
    visitor.page.keyboard.press("Escape")
    for _ in visitor.drag([0.2, 0.3], lower):
        low, high = visitor.value("review-threshold"), visitor.threshold
        reviewed = rows.new_model_score.between(low, high, inclusive="left").sum()
        assert visitor.value("workload") == reviewed
        assert visitor.value("cost") == visitor.value("fp") + 5 * visitor.value("fn") + reviewed / 4
    visitor.page.mouse.up()
    visitor.has_in_address(f"review={low}")
    visitor.go_to("Export")
    assert (
        tt.Decision.load(visitor.download("Decision file", tmp_path / "d.json")).review_threshold
        == low
    )


def test_names_stay_text_on_every_page(visit, server, write):
    markup = "![x](/probe.png) <img src=/probe.png><a href=/probe>**b**</a>"
    table = predictions()
    hostile = pd.DataFrame(
        {"label": np.where(table.label, markup, "ok"), f"score {markup}": table.score}
    )
    hostile[f"risk {markup}"], hostile[markup] = (
        table.score.round(1) + np.sin(table.index),
        [markup, "b"] * 200,
    )
    visitor, asked = visit(server.url), []
    visitor.page.on("request", lambda request: asked.append(request.url))
    visitor.upload(write(hostile, "![x](probe.png).csv"))
    visitor.sees(f"of {table.label.sum()} {markup};")
    for title in ("Data", "Check", "Costs", "Export", "Compare"):
        visitor.go_to(title)
        expect(visitor.page.locator("[src*=probe], a[*|href*=probe]")).to_have_count(0)
    for view in ("Groups", "Classes"):
        visitor.page.get_by_role("radio", name=view).click()
        visitor.rests()
        visitor.sees(markup)
    assert not [url for url in asked if "probe" in url]


def listening_on(process):
    connections = psutil.Process(process.pid).net_connections()
    return {c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN}


def test_server_listens_on_this_machine_only(server):
    assert listening_on(server) == {"127.0.0.1"}


def test_streamlit_run_serves_a_deep_link_first(visit):
    port = unused_port()
    words = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.port",
        port,
        "--server.headless",
        "true",
    ]
    with running(words, port, cwd=APP_FOLDER) as process:
        visit(process.url + "check").sees("on the test rows")
        assert listening_on(process) == {"127.0.0.1"}


def test_launch_opens_a_frame(visit):
    table = predictions()
    running_dashboard = tt.launch(
        table, port=(port := unused_port()), browser=False, block=False, positive=1
    )
    try:
        (visitor := visit(running_dashboard.url)).sees_cells(count(table.label, table.score >= 0.5))
        # Stopping the server while plotly.js still loads would be an error in the page.
        expect(visitor.page.locator(".tt-plot .cartesianlayer")).to_have_count(3)
    finally:
        running_dashboard.stop()
    with pytest.raises(OSError), socket.create_connection(("127.0.0.1", port), 1):
        pass
