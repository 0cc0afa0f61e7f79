"""The visitor's work is kept, or they are told."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import cells, predictions
from walking import shops, topics

import threshold_tuner as tt
from threshold_tuner.dashboard import actions, history, keeping
from threshold_tuner.dashboard.studying import as_it_came
from threshold_tuner.dashboard.view import SEGMENT
from threshold_tuner.dashboard.work import Request
from threshold_tuner.export.decision_file import dump, load
from threshold_tuner.jobs.publishing import publication
from threshold_tuner.jobs.studying import Asked
from threshold_tuner.reading import Options, Upload

BASE, SHOPS = predictions(1000), shops(2000).drop(columns="old_score")


def upload(frame, name="mine.csv"):
    return Upload(name, frame.to_csv(index=False).encode())


@pytest.fixture
def mine(tab):
    def on(frame, **settings):
        return tab(**settings).act(actions.open_request, Request(upload(frame)))

    return on


def test_a_band_follows_its_costs(tab):
    visit = tab().act(actions.set_band, True).act(actions.set_cost, "fn", 80.0)
    expected = tt.tune(visit.view.data.whole, costs=tt.Costs(fp=1, fn=80, review=0.25))
    assert visit.view.rule == expected.rule and visit.view.rule.is_band


def test_best_f1_ends_a_band_and_says_so(tab):
    visit = tab().act(actions.set_band, True).act(actions.set_plan, max_review=300.0)
    band = visit.view.rule
    assert "Turned off: the review band" in visit.act(actions.set_aim, "f1").told
    assert visit.view.rule == tt.tune(visit.view.data.whole).rule
    assert (visit.back().view.rule, visit.view.plan.max_review) == (band, 300)


def test_a_band_and_groups_stay_on_together(tab):
    rule = tab().act(actions.set_band, True).act(actions.set_plan, by="region").view.rule
    assert rule.is_band and len(set(rule.own.values())) == 5


def test_groups_are_tuned_for_the_costs_or_else_for_a_goal_that_is_named(tab):
    priced = tab().act(actions.set_cost, "fn", 30.0).act(actions.set_plan, by="region")
    assert (
        priced.view.rule
        == tt.tune(priced.view.data.whole, by="region", costs=tt.Costs(fp=1, fn=30)).rule
    )
    assert "lowest cost" in priced.told
    assert "best F1" in tab().act(actions.set_plan, by="region").told


def test_a_wrong_upload_can_be_undone_and_the_first_is_still_offered(mine):
    visit = mine(BASE).act(actions.set_plan, min_recall=0.8).act(actions.move, 0.2)
    first = visit.act(actions.set_note, "Agreed").work
    visit.act(actions.open_request, Request(upload(SHOPS, "wrong.csv")))
    assert "'mine.csv' is kept" in visit.told and first in visit.history.shelf
    assert visit.back().work == first


def test_the_oldest_upload_goes_with_a_word(mine):
    visit = mine(BASE)
    for index in range(history.MOST_UPLOADS + 1):
        assert "let go" not in visit.told
        visit.act(actions.open_request, Request(upload(BASE, f"{index}.csv")))
    assert "'mine.csv' and your work on it were let go" in visit.told
    assert len(visit.history.uploads) == history.MOST_UPLOADS + 1


def test_only_the_same_browser_comes_back_to_an_upload(mine, tab):
    visit = mine(BASE, browser="laptop").act(actions.move, 0.2).act(actions.set_note, "Agreed")
    again = tab(visit.address, browser="laptop")
    assert (again.work, again.told) == (visit.work, "") and again.back().work.note == ""
    assert tab(browser="laptop").history.shelf[0].request == visit.work.request
    for other in ("colleague", None):
        stranger = tab(visit.address, browser=other)
        assert not stranger.history.uploads and "Open your file again" in stranger.told


def test_departed_work_is_kept_within_its_bounds(mine, monkeypatch):
    keeper, histories = keeping.Keeper(), [mine(BASE).history for _ in range(3)]
    monkeypatch.setattr(keeping, "MOST_BYTES", 2.5 * keeping._size(histories[0]))
    for key, each in enumerate(histories):
        keeper.keep(key, each)
    assert not keeper.keep("large", mine(predictions(9000)).history)
    assert [keeper.find(key) for key in (0, 1, 2, "large")] == [None, *histories[1:], None]
    monkeypatch.setattr(keeping, "KEPT_SECONDS", 0)
    assert keeper.find(2) is None


def test_a_name_used_twice_keeps_both(tab):
    visit = tab().act(actions.name, "safe").act(actions.move, 0.3).act(actions.name, "safe")
    assert [(m.name, m.thresholds.flag) for m in visit.work.named] == [
        ("safe", 0.5),
        ("safe 2", 0.3),
    ]
    assert "'safe 2'" in visit.told


def test_today_is_one_of_the_named_thresholds(tab):
    visit = tab().act(actions.name, "").act(actions.move, 0.3)
    assert (visit.work.plan.current, visit.view.thresholds.flag) == (0.5, 0.3)
    assert visit.act(actions.go_to_mark, "today").view.thresholds.flag == 0.5
    assert visit.act(actions.move, 0.2).act(actions.name, "Today").work.plan.current == 0.2
    assert not visit.act(actions.forget, "today").view.marks


def test_a_served_threshold_of_today_can_be_cleared(tab, serve):
    serve(SHOPS, current=0.4)
    visit = tab({"min_recall": 0.5})
    assert visit.work.plan.current == tab().work.plan.current == 0.4
    assert tab(visit.act(actions.set_current, None).address).work.plan.current is None


def test_rows_that_were_watched_while_it_was_set_confirm_nothing(tab):
    visit = tab({"min_recall": 0.8})
    assert visit.view.result.test.verdict == "confirmed"
    visit.act(lambda view: actions.move_in_view_of_the_test(actions.move(view, 0.01)))
    visit.act(actions.move, 0.011)
    assert tab(visit.address).view.result.test.verdict == "cannot tell"
    assert visit.act(actions.follow).view.result.test.verdict == "confirmed"


def test_a_filter_changes_neither_the_positive_class_nor_the_threshold(mine):
    rare, common = predictions(600, 1, 0.1), predictions(200, 2, 0.8)
    table = pd.concat([rare.assign(shop="a"), common.assign(shop="b", score=1 - common.score)])
    table["label"] = np.where(table.label, "pear", "plum")
    assert tt.read(table, where={"shop": "b"}).target != tt.read(table).target
    visit = mine(table).act(actions.set_aim, "f1")
    target, rule = visit.view.dataset.target, visit.view.rule
    visit.act(actions.keep_rows, "shop", ("b",))
    assert (visit.view.dataset.target, visit.view.rule.shared) == (target, rule.shared)
    assert visit.view.curve.rows == 200 and not visit.view.is_answer and "stay" in visit.told


@pytest.mark.parametrize(("scale", "expected"), [(5000, 1200), (3, 1.2)])
def test_a_comma_in_a_threshold_is_read_by_the_scores(scale, expected, mine):
    visit = mine(BASE.assign(score=(BASE.score + 0.01) * scale))
    assert visit.act(actions.type_threshold, "1,200").view.thresholds.flag == expected


def test_a_comma_that_could_be_either_is_a_question(mine):
    visit = mine(BASE.assign(score=(BASE.score * 5000).round() + 0.5)).act(actions.move, 7.0)
    assert "thousands mark" in visit.act(actions.type_threshold, "1,200").told
    assert visit.view.thresholds.flag == 7


@pytest.mark.parametrize(
    "rows", [BASE, BASE[::-1], BASE[:300], pd.concat([BASE, predictions(900, 5)])]
)
def test_the_rows_that_chose_cannot_confirm(rows, mine):
    visit = mine(BASE).act(actions.set_test, upload(rows, "again.csv"))
    assert "cannot confirm" in visit.told and visit.view.result.test is None


def test_other_rows_confirm_even_when_scores_are_coarse(mine):
    visit = mine(BASE.round(2)).act(actions.set_test, upload(predictions(500, 5).round(2)))
    assert visit.told == "" and visit.view.result.test.source.rows == 500


def test_a_test_file_on_another_scale_is_refused_with_the_next_step(mine):
    other = predictions(500, 5)
    visit = mine(BASE).act(actions.set_test, upload(other.assign(score=other.score * 100)))
    assert "convert them" in visit.told and visit.work.request.test_file is None


def test_setting_rows_aside_keeps_the_files_own_test_rows(tab):
    result = tab().act(actions.set_test, share=0.3).view.result
    assert result.source.rows + result.test.source.rows == 30_000
    assert abs(result.source.rows - 14_000) < 100  # the latest days, each of them whole


def test_a_link_holds_how_the_file_is_read(tab, serve):
    serve(SHOPS, options=Options(where=(("shop", "north"),)))
    visit = tab().act(actions.keep_rows, None).act(actions.set_role, flip=True)
    visit.act(actions.reread, weight="importance").act(actions.set_test, share=0.3)
    again = tab(visit.address)
    assert (again.work.request, again.view.evaluation) == (
        visit.work.request,
        visit.view.evaluation,
    )
    assert again.view.evaluation != tab().view.evaluation


def test_links_of_the_first_release_show_the_same(tab):
    link = {
        "example": "fraud",
        "score": "old_model_score",
        "threshold": 0.4,
        "aim": "f1",
        "pin": 0.2,
    }
    link |= {"cost_fp": 2.0, "cost_fn": "amount", "cost_review": 0.5, "max_review": 300.0}
    single, band = tab(link).view, tab(link | {"review": 0.1}).view
    assert (single.thresholds.flag, single.rule.is_band, single.plan.maximize) == (0.4, False, "f1")
    assert (band.thresholds.review, band.thresholds.flag, band.plan.max_review) == (0.1, 0.4, 300)
    assert (band.plan.current, band.dataset.target.score.column) == (0.2, "old_model_score")
    marks = tab(link | {"candidate": ["today=0.6", "safe=0.9"]}).view.marks
    assert {m.name: m.thresholds.flag for m in marks} == {"today": 0.6, "safe": 0.9, "pinned": 0.2}


def test_a_link_cannot_name_a_path_and_its_nonsense_is_named(tab, write):
    link = {"threshold": "nan", "min_recall": "7", "cost_fn": "nothing", "score": "x", "volume": 50}
    visit = tab(link | {"example": write(BASE)})
    assert (visit.work.request.name, visit.view.thresholds.flag, visit.view.plan.volume) == (
        "fraud",
        0.5,
        50,
    )
    assert "'score', 'min_recall', 'cost_fn', 'threshold'" in visit.told


def workbook():
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as book:
        for name, seed in (("May", 1), ("June", 2)):
            predictions(200, seed).to_excel(book, sheet_name=name, index=False)
    return content.getvalue()


SAVED = {
    "target": (SHOPS, ["--min-recall", 0.7, "--note", "why"]),
    "band": (SHOPS, ["--cost-fp", 2, "--cost-fn", "amount", "--cost-review", 0.5]),
    "groups": (SHOPS, ["--by", "shop", "--maximize", "mcc"]),
    "no split": (SHOPS, ["--split", "none", "--flip", "--weight", "importance"]),
    "filter": (SHOPS, ["--where", "shop=north", "--test-share", 0.25, "--seed", 3]),
    "classes and a draw": (topics(), ["--test-share", 0.25, "--seed", 3]),
    "sheet": (None, ["--sheet", "June"]),
}


@pytest.mark.parametrize("case", SAVED)
def test_a_decision_file_restores_the_work(case, tab, serve, cli, tmp_path):
    table, words = SAVED[case]
    file = serve(workbook(), "book.xlsx", sheet="May") if table is None else serve(table)
    cli("tune", file, *words, "--output", path := tmp_path / "d.json")
    visit = tab().act(actions.restore, Upload("d.json", path.read_bytes()))
    assert "same data" in visit.told and visit.view.is_answer
    assert dump(visit.view.decision) == path.read_text(encoding="utf-8")
    linked = tab(visit.address).view
    assert (linked.rule, linked.evaluation) == (visit.view.rule, visit.view.evaluation)


def test_a_version_1_file_is_restored_with_its_groups(tab):
    path = Path(__file__).parent.parent / "fixtures" / "decision-v1-groups.json"
    visit = tab({"example": "cancer"}).act(actions.restore, Upload("d.json", path.read_bytes()))
    assert visit.view.rule.own == load(path).rule.own
    assert cells(visit.view.outcome.point) == cells(load(path).evaluation.total.point)


def test_a_split_that_was_not_recorded_is_found_by_the_fingerprint(tab, serve):
    saved = tt.tune(tt.read(serve(SHOPS), split="none"))
    saved = replace(saved, provenance=replace(saved.provenance, split_column=None))
    visit = tab().act(actions.restore, Upload("d.json", saved.to_json().encode()))
    assert visit.view.curve.rows == len(SHOPS)


def test_catching_nothing_is_never_about_as_good(tab):
    view = tab({"example": "defects", "aim": "f1"}).view
    assert view.curve.at(view.choice.about_as_good[1]).tp > 0


def test_setting_rows_aside_tunes_again_even_after_a_filter_or_a_drag(mine):
    visit = mine(SHOPS.drop(columns="split")).act(actions.set_plan, min_recall=0.8)
    assert (
        visit.act(actions.keep_rows, "shop", ("north",)).act(actions.keep_rows, None).work.standing
        is None
    )
    assert visit.act(actions.move, 0.2).act(actions.set_test, share=0.3).view.is_answer
    assert "0.2, made way" in visit.told


def test_a_restored_decision_is_not_rewritten_quietly(mine):
    saved = Upload("d.json", tt.tune(tt.read(SHOPS), by="shop").to_json().encode())
    assert (
        "no rows of 'south'" in mine(SHOPS[SHOPS.shop != "south"]).act(actions.restore, saved).told
    )
    visit = mine(SHOPS.assign(score=SHOPS.score * 100)).act(actions.restore, saved)
    assert "another scale" in visit.told and not visit.view.plan.by


def test_a_named_threshold_stays_with_its_group(tab):
    visit = tab({"by": "region"}).act(actions.remember, SEGMENT, "North").act(actions.move, 0.11)
    rule = visit.act(actions.name, "low").view.rule
    visit.act(actions.follow).act(actions.remember, SEGMENT, "South")
    assert tab(visit.address).act(actions.go_to_named, visit.work.named[0]).view.rule == rule


def test_undo_lets_go_of_old_test_files(mine, monkeypatch):
    monkeypatch.setattr(history, "MOST_UNDO_BYTES", 1)
    visit = mine(BASE)
    for seed in range(1, 6):
        visit.act(actions.set_test, upload(predictions(200, seed), f"{seed}.csv"))
    assert {file.name for file in visit.history.uploads} == {"mine.csv", "4.csv", "5.csv"}


def test_thresholds_that_were_set_on_all_rows_are_not_confirmed_by_some_of_them(mine, tab):
    visit = mine(BASE).act(actions.set_aim, "f1").act(actions.set_aim, actions.HAND)
    assert visit.act(actions.set_test, share=0.3).view.result.test.reuses_rows
    assert not visit.act(actions.move, 0.4).view.result.test.reuses_rows
    visit = tab({"aim": "f1", "test_share": 0.3}).act(actions.keep_rows, "region", ("North",))
    assert visit.view.result.test.reuses_rows and tab(visit.address).view.result.test.reuses_rows
    assert not visit.act(actions.follow).view.result.test.reuses_rows


def test_a_paper_says_that_the_data_chose_a_threshold_however_it_was_reached(mine):
    def origin():
        return publication(as_it_came(visit.view), Asked()).origin

    visit = mine(BASE.assign(score=(100 * BASE.score).round() + 2))  # a scale with no usual cut
    assert origin() == "chosen"
    at = visit.act(actions.set_aim, "youden").view.thresholds.flag
    assert not visit.act(actions.move, at + 0.1).view.is_answer and origin() == "chosen"
    assert visit.act(actions.move, at + 9) and origin() == "given"
