"""A researcher's job."""

import zipfile

import pandas as pd
from playwright.sync_api import expect
from samples import count, predictions
from serving import dashboard

import threshold_tuner as tt

TABLE = predictions(800)
ALBUMIN = pd.DataFrame({"label": TABLE.label, "albumin": (5 - 3 * TABLE.score).round(2)})


def test_from_a_file_to_the_paper(visit, server, write, tmp_path):
    visitor = visit(server.url)
    visitor.upload(file := write(TABLE))
    visitor.sees_cells(count(TABLE.label, TABLE.score >= 0.5))
    expect(visitor.page.get_by_text("LR+")).to_have_count(0)
    visitor.best_threshold("Goal", "Best Youden")
    visitor.page.get_by_text("Likelihood ratios, DET").click()
    visitor.sees("the best threshold would lie")
    visitor.fill("Miss rate at a false-alarm rate of %", 5)
    visitor.sees("missed at 5%")
    visitor.go_to("Export")
    visitor.page.get_by_text("For a paper").click()
    visitor.sees("chosen on these same data")
    with zipfile.ZipFile(visitor.download("Download it all", tmp_path / "p.zip")) as files:
        expected = tt.paper(file, maximize="youden", false_alarm_rate=0.05)
        assert files.read("paper.md").decode().startswith(expected) and len(files.namelist()) == 9


def test_a_marker_where_low_is_bad_is_typed_and_shown_as_written(visit, write):
    def at(value):
        return count(ALBUMIN.label, ALBUMIN.albumin <= value)

    with dashboard(write(ALBUMIN), "--score", "albumin", "--flip") as served:
        visitor = visit(served.url)
        visitor.sees("albumin ≤")
        visitor.fill("Type the threshold", 3.265)
        visitor.sees_cells(at(3.265))
        visitor.has_in_address("threshold=-3.265")
        visitor.fill("Threshold today", "3,5")
        visitor.sees("Against today's 3.5:")
        visitor.slider.press("ArrowRight")
        assert 3.265 < visitor.threshold < 3.3 and visitor.cells == at(visitor.threshold)
        low, high = [visitor.threshold for _ in visitor.drag([0.2, 0.8])]
        visitor.page.mouse.up()
        assert 2 < low < 3 < 4 < high < 5 and visitor.cells == at(high)
        visitor.rests()
        visitor.click("NPV, rule out")
        visitor.page.get_by_text("Two cuts, with a grey zone").click()
        visitor.sees("Rule in up to")
        visitor.close_pop_up()
        visitor.go_to("Export")
        visitor.sees(
            tt.evaluate(
                data := tt.read(ALBUMIN, score="albumin", flip=True),
                tt.tune(data, rule_out=0.9, rule_in=0.9),
            ).rule
        )
