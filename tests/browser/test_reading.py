"""Files as people have them, in the browser."""

import json

import pandas as pd
from samples import cells, count, dated, predictions

import threshold_tuner as tt

TABLE = predictions(400).assign(shop=["north", "south"] * 200)


def test_encoding_lines_and_weights_on_the_data_page(visit, server, write):
    table = TABLE.assign(sample_weight=2).rename(columns={"score": "оценка"})
    visitor = visit(server.url + "data")
    visitor.upload(write(("Отчёт за май\n" + table.to_csv(index=False)).encode("cp866")))
    visitor.sees("scores from 'оценка'")
    visitor.sees("402 lines: 400 used, 1 above the table, 1 of header")
    visitor.best_threshold("Encoding", "koi8-r")
    visitor.sees(f"scores from '{'оценка'.encode('cp866').decode('koi8-r')}'")
    visitor.best_threshold("Encoding", "cp866")
    visitor.sees("weighted by 'sample_weight'")
    visitor.best_threshold("Weight", "(none)")
    visitor.go_to("Tune")
    visitor.sees_cells(count(TABLE.label, TABLE.score >= 0.5))


def test_a_share_of_filtered_rows_from_the_page_to_the_downloads(visit, server, write, tmp_path):
    records = (
        json.dumps(row | {"id": 2**64 + n}) for n, row in enumerate(TABLE.to_dict("records"))
    )
    visitor = visit(server.url + "data")
    visitor.upload(write("\n".join(records)))
    visitor.sees("400 rows used")
    visitor.best_threshold("Keep rows by", "shop")
    visitor.best_threshold("Values to keep", "north")
    visitor.page.keyboard.press("Escape")
    visitor.fill("Flags ≤", "10%")
    visitor.sees("Goal met")
    visitor.go_to("Export")
    visitor.sees("Chosen on the rows where shop is north.")
    decision = tt.Decision.load(visitor.download("Decision file", tmp_path / "d.json"))
    assert (decision.goal.max_flagged, decision.point.flagged) == ("10%", 20)
    visitor.click("Rows in a cell")
    caught = pd.read_csv(visitor.download("Caught", tmp_path / "tp.csv"), dtype=str)
    assert [int(each) - 2**64 + 1 for each in caught.id] == list(map(int, caught.row))
    assert len(caught) == decision.point.tp


def test_ids_and_dates_are_used_unasked_and_can_be_switched_off(visit, server, write):
    table = dated(path=lambda way: 0.9 * way).assign(user_id=lambda rows: rows.index % 1500)
    visitor = visit(server.url)
    visitor.upload(write(table))
    visitor.sees("6,000 rows are 1,500 users")
    visitor.fill("Precision ≥ %", 90)
    visitor.sees("chosen for the present")
    visitor.rests()
    assert visitor.threshold == tt.tune(tt.read(table), min_precision=0.9).threshold
    visitor.go_to("Check")
    visitor.sees("The latest rows")
    visitor.sees("Tuned again each month, the rule was broken in")
    visitor.go_to("Data")
    visitor.fill("Since", "2026-03")
    visitor.sees(f"{(table.date >= '2026-03').sum():,} rows used")
    visitor.best_threshold("Date", "(none)")
    visitor.best_threshold("Repeating id", "(none)")
    visitor.page.reload()
    visitor.sees("6,000 rows used")
    visitor.go_to("Tune")
    plain = tt.tune(tt.Curve(table.label, table.score), min_precision=0.9)
    visitor.sees_cells(cells(plain.point))
