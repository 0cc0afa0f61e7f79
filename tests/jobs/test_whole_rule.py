"""Every figure and verdict is that of the rule that ships."""

import json
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from routes import by_apply, by_pandas
from samples import cells, class_predictions, count, every_flagging, predictions
from walking import recount, shops, topics

import threshold_tuner as tt

COSTS = ("--cost-fp", 20, "--cost-fn", "amount", "--cost-review", 1)


def with_a_weak_shop(size, seed, weak_distance=0.7):
    parts = [
        predictions(size, seed + 100 * i, distance=3).assign(shop=n) for i, n in enumerate("ab")
    ]
    weak = predictions(size, seed + 900, distance=3).assign(shop="outlet")
    signal = np.random.default_rng(seed).normal(size=size) + weak_distance * weak.label
    return pd.concat([*parts, weak.assign(score=1 / (1 + np.exp(-2 * signal)))], ignore_index=True)


@pytest.fixture
def saved(write, result, tmp_path):
    def save(table, *words):
        result("tune", write(table, "chose.csv"), *words, "--output", tmp_path / "d.json")
        return tmp_path / "d.json"

    return save


@pytest.mark.parametrize("weak_distance", [0.0, 0.7, 1.4])
def test_a_weak_group_does_not_pull_the_whole_rule_below_its_target(weak_distance):
    new, misses = with_a_weak_shop(60_000, 999, weak_distance), 0
    for seed in range(12):
        decision = tt.tune(
            tt.read(with_a_weak_shop(1500, seed, weak_distance)), min_precision=0.9, by="shop"
        )
        flagged = decision.predict(new)
        misses += new.label[flagged].mean() < 0.9
        assert decision.point.precision >= 0.9 and flagged[new.label == 1].mean() > 0.4
    assert misses == 0


@pytest.mark.parametrize("target", ["min_precision", "min_recall", "min_specificity"])
def test_small_groups_share_a_threshold_that_holds_on_their_rows(target):
    table = predictions(1200, distance=3).assign(
        shop=[*["big"] * 600, *map(str, np.arange(600) % 30)]
    )
    table.loc[600:, "score"] **= 3
    decision, small = tt.tune(tt.read(table), by="shop", **{target: 0.9}), table[600:]
    assert list(decision.groups) == ["big"]
    # The two promises share the risk.
    alone = tt.tune(tt.Curve(small.label, small.score), confidence=0.975, **{target: 0.9})
    assert decision.threshold == alone.threshold


def test_a_goal_that_no_layout_meets_is_not_met(write, cli):
    done = cli(
        "tune",
        write(with_a_weak_shop(900, 0)),
        "--by",
        "shop",
        "--min-precision",
        0.9,
        "--min-recall",
        0.95,
    )
    assert done.status == 1 and "each value of 'shop'" in done.err


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--min-precision", 0.8],
        ["--max-flagged", 200, "--volume", 1000, "--prevalence", 0.4],
        COSTS,
        [*COSTS, "--max-review", 60, "--min-recall", 0.7],
        [*COSTS, "--max-review", 60, "--max-flagged", "30%"],
    ],
)
def test_figures_with_groups_are_the_whole_rules(words, write, result, tmp_path):
    table = shops(2000).drop(columns=["split", "old_score"])
    found = result("tune", write(table), "--by", "shop", *words, "--output", tmp_path / "d.json")
    decision = tt.Decision.load(tmp_path / "d.json")
    expected, reviews, cost = recount(json.loads(decision.to_json()), table)
    assert cells(found) == cells(decision.point) == cells(found["combined"]) == approx(expected)
    assert np.sum([cells(group) for group in found["groups"].values()], axis=0) == approx(expected)
    if "band" in found:
        assert found["band"]["workload"] == approx(reviews) and reviews <= (
            decision.plan.max_review or 2000
        )
        assert (found["cost"], sum(found["cost_by_cell"].values())) == approx((cost, cost))
        assert sum(group["cost"] for group in found["groups"].values()) == approx(cost)
    if limit := {200: 200, "30%": 600}.get(decision.plan.max_flagged):
        assert 0.9 * limit < decision.point.flagged + reviews <= limit


def test_the_groups_costs_add_up_under_one_band(write, result):
    words = ("--score", "score", "--by", "shop", "--review-threshold", 0.2, "--threshold", 0.8)
    found = result("evaluate", write(shops()), *words, *COSTS)
    assert sum(group["cost"] for group in found["groups"].values()) == approx(found["cost"])


def small_groups(seed):
    table = predictions(21, seed, 0.45, 1.2).round(1).assign(shop=list("abc") * 7)
    table.loc[:5, "label"] = [0, 0, 0, 1, 1, 1]
    return table, [rows for _, rows in table.groupby("shop")]


@pytest.mark.parametrize("seed", range(8))
def test_a_shared_limit_catches_the_most_that_brute_force_can(seed):
    table, groups = small_groups(seed)
    options = [[(f.sum(), g.label[f].sum()) for f in every_flagging(g.score)] for g in groups]
    best = max(
        tp for flags, tp in (np.sum(each, axis=0) for each in product(*options)) if flags <= 7
    )
    point = tt.tune(tt.read(table, label="label", score="score"), by="shop", max_flagged=7).point
    assert point.tp == best and point.flagged <= 7


@pytest.mark.parametrize("seed", range(5))
def test_bands_that_share_their_reviews_cost_the_least_that_brute_force_can(seed):
    def bands(rows):
        for block, wide in combinations_with_replacement(every_flagging(rows.score), 2):
            reviews = (wide & ~block).sum()
            yield (
                reviews,
                5 * (block & (rows.label == 0)).sum() + 7 * rows.label[~wide].sum() + reviews,
            )

    table, groups = small_groups(seed)
    totals = (
        map(sum, zip(*each, strict=True)) for each in product(*(set(bands(g)) for g in groups))
    )
    costs = tt.Costs(fp=5, fn=7, review=1)
    decision = tt.tune(
        tt.read(table, label="label", score="score"), by="shop", costs=costs, max_review=4
    )
    assert decision.evaluation.total.bill.total == min(
        cost for reviews, cost in totals if reviews <= 4
    )


@pytest.mark.parametrize("overlap", [False, True])
def test_labels_share_one_limit_on_rows(overlap, saved, write, result, cli, tmp_path):
    table = topics(1000)
    if overlap:
        table = table.assign(
            spam=table.toxic ^ (table.index % 17 == 0), spam_score=table.toxic_score**2
        )
    path = saved(table, "--max-flagged", 100)
    assert (
        90 <= result("apply", path, write(table), "--output", tmp_path / "o.csv")["flagged"] <= 100
    )
    busier = table.assign(spam_score=table.spam_score**0.02, toxic_score=table.toxic_score**0.02)
    assert (cli("check", path, write(table)).status, cli("check", path, write(busier)).status) == (
        0,
        1,
    )


def test_a_band_with_no_costs_holds_each_target_at_its_edge():
    curve = tt.Curve(*predictions(3000).to_numpy().T)
    band = tt.tune(curve, min_recall=0.95, min_specificity=0.95, max_review="100%")
    lower = tt.tune(curve, min_recall=0.95, confidence=0.975)
    assert band.review_threshold == lower.threshold and band.point.specificity > 0.95
    with pytest.raises(tt.GoalNotMet, match="reviews, and the limit is 10") as caught:
        tt.tune(curve, min_recall=0.95, min_specificity=0.95, max_review=10)
    assert caught.value.closest == {"reviewed": band.evaluation.total.reviewed.flagged}


def broken(done):
    assert done.status == 1, done.err
    return {(f["of"], f["metric"]) for f in done.json["findings"] if f["status"] == "broken"}


@pytest.mark.parametrize(
    "goal", [["--min-precision", 0.8], ["--max-flagged", "30%"], ["--min-specificity", 0.9]]
)
@pytest.mark.parametrize("shape", ["group", "class"])
def test_check_fails_when_a_segment_flags_nothing(shape, goal, saved, write, cli):
    if shape == "group":
        table = predictions(3000, distance=3).assign(shop=["a", "b", "c"] * 1000)
        path, dead = (
            saved(table, "--by", "shop", *goal),
            table.assign(score=table.score.mask(table.shop == "c", 0)),
        )
    else:
        table = topics(3000).rename(columns=lambda name: name.replace("spam", "c"))
        path, dead = saved(table, *goal), table.assign(c_score=table.c_score / 1e6)
    assert cli("check", path, write(table)).status == 0
    assert ("c", "recall") in broken(cli("check", path, write(dead), "--json"))


@pytest.mark.parametrize("spelling", ["outlet", "OUTLET", " Outlet "])
def test_check_follows_a_group_that_is_respelled(spelling, saved, write, cli):
    def month(seed):
        return predictions(6000, seed, distance=3).assign(shop=(["north"] * 9 + ["outlet"]) * 600)

    path, new = saved(month(0), "--by", "shop", "--min-recall", 0.8), month(1)
    new.loc[new.shop == "outlet", "score"] **= 6
    done = cli("check", path, write(new.replace("outlet", spelling)), "--json")
    assert ("outlet", "recall") in broken(done)


def test_check_fails_when_positives_have_lost_their_scores(saved, write, cli):
    path, new = saved(predictions(4000), "--min-recall", 0.8), predictions(4000, 1)
    draw = np.random.default_rng(0).random(4000)
    lost = new.assign(score=new.score.mask((new.label == 1) & (draw < 0.7)))
    assert broken(cli("check", path, write(lost), "--json")) == {(None, "scored_positives")}
    assert cli("check", path, write(new.assign(score=new.score.mask(draw < 0.1)))).status == 0
    assert cli("check", saved(lost, "--min-recall", 0.8), write(lost)).status == 0


def test_check_fails_when_one_small_group_has_lost_all_its_scores(saved, write, cli):
    table = predictions(4000).assign(shop=(["north"] * 19 + ["outlet"]) * 200)
    lost = table.assign(score=table.score.mask(table.shop == "outlet"))
    done = cli("check", saved(table, "--by", "shop"), write(lost), "--json")
    assert broken(done) == {("outlet", "scored_positives")}


def test_tune_exits_with_1_when_the_test_rows_break_the_target(write, cli):
    words = (
        "tune",
        write(predictions(3000, distance=3)),
        "--min-precision",
        0.9,
        "--json",
        "--test",
    )
    assert cli(*words, write(predictions(3000, 1, distance=3), "t.csv")).status == 0
    done = cli(
        *words,
        write(predictions(3000, 1, distance=1).assign(score=lambda t: t.score**0.3), "t.csv"),
    )
    assert done.status == 1 and not done.json["test"]["passed"] and "test rows" in done.err


def test_thresholds_per_class_refuse_another_scale(saved, write, refusal, tmp_path):
    actual, chances, _ = class_predictions()
    table = pd.DataFrame(chances, columns=["p_bird", "p_cat", "p_dog"])
    path = saved(table.assign(label=actual))
    assert "another scale" in refusal(
        "apply", path, write(table * 100), "--output", tmp_path / "o.csv"
    )


@pytest.mark.parametrize(
    ("scale", "off", "fine"),
    [(1, [999, -1], [1.02, -0.01]), (100, [999, -9999, 1e9], [250, -30]), (-1, [999, -1], [1.02])],
)
def test_scores_far_off_the_scale_get_no_decision(scale, off, fine, saved, write, result, tmp_path):
    table, flip = predictions(), ["--flip"] * (scale < 0)
    table["score"] = 1 - table.score if flip else table.score * scale
    decision = tt.Decision.load(path := saved(table, *flip))
    new = table.assign(score=[*off, *fine, *table.score[len(off + fine) :]])
    found = result("apply", path, write(new), "--output", tmp_path / "o.csv")
    assert found["dropped_rows"] == len(off) and "999" in found["warnings"][0]
    applied = by_apply(decision, new)
    assert [flag is None for flag in applied["flagged"]] == (new.index < len(off)).tolist()
    assert by_pandas(decision, new) == applied
    checked, kept = result("check", path, write(new)), new[len(off) :]
    assert (cells(checked), checked["dropped_rows"]) == (
        count(kept.label, decision.predict(kept)),
        len(off),
    )
    with pytest.raises(tt.InputError, match="999"):
        decision.predict(new.score)


def test_codes_in_the_rows_that_choose_do_not_widen_the_scale(saved, write, result, tmp_path):
    table = predictions(2000)
    table.loc[:2, "score"] = 999
    decision = tt.Decision.load(path := saved(table))
    applied = result("apply", path, write(table), "--output", tmp_path / "o.csv")
    assert (applied["dropped_rows"], applied["flagged"]) == (3, decision.point.flagged)


def test_percentages_of_a_rare_class_are_another_scale(saved, write, refusal, tmp_path):
    table = predictions(8000, prevalence=0.015, distance=3)
    assert (table.score * 100 > 1).mean() < 0.2
    new = write(table.assign(score=table.score * 100))
    assert "another scale" in refusal("apply", saved(table), new, "--output", tmp_path / "o.csv")


def test_a_test_share_does_not_change_the_share_that_has_a_score(saved):
    table = predictions(4000).assign(score=lambda t: t.score.mask(t.index % 10 < 3))
    scored = tt.Decision.load(saved(table, "--test-share", 0.5)).evaluation.scored[""]
    assert scored.scored_positives / scored.positives == approx(0.7, abs=0.02)


def test_groups_never_put_a_goal_out_of_reach():
    data = tt.read(predictions(8000, distance=3).assign(shop=list("abcdefgh") * 1000))
    goal = {"min_precision": 0.9, "max_flagged": 150}
    assert tt.tune(data, by="shop", **goal).point == tt.tune(data, **goal).point


@pytest.mark.parametrize("by", ["shop", None])
def test_the_steady_pick_keeps_to_a_shared_limit(by):
    table = topics(500)
    data = tt.read(table, positive="toxic" if by else None)
    free = tt.tune(data, by=by, maximize="f1", steady=True)
    loose, tight = (
        tt.tune(data, by=by, maximize="f1", max_flagged=n, steady=True) for n in (450, 100)
    )
    assert loose.rule == free.rule != tt.tune(data, by=by, maximize="f1").rule
    assert 80 < tight.evaluation.total.point.flagged <= 100


def test_many_groups_do_not_hide_the_whole_rules_shortfall(saved, write, cli):
    def month(flags, right):
        label = (np.arange(flags) < right).astype(int)
        flagged = pd.DataFrame({"label": label, "score": 0.9})
        return pd.concat([flagged, flagged.assign(label=0, score=0.1)], ignore_index=True)

    chose = pd.concat(month(20, 20).assign(shop=f"s{index}") for index in range(30))
    path = saved(chose, "--label", "label", "--by", "shop", "--min-precision", 0.8, "--observed")
    new = month(180, 131).assign(shop=lambda t: "s" + (t.index % 30).astype(str))
    assert broken(cli("check", path, write(new), "--json")) == {(None, "precision")}


def test_it_says_when_one_threshold_does_better_than_groups(write, result):
    table = predictions(3000).assign(
        shop=lambda t: np.where(t.index % (1 + 40 * t.label) == 0, "rare", "usual")
    )
    table.loc[(table.label == 0) & (table.index % 2 == 0), "shop"] = "usual"
    found = result("tune", write(table), "--by", "shop", "--min-recall", 0.9, "--observed")
    assert found["one_threshold"]["tp"] + found["one_threshold"]["fp"] < found["tp"] + found["fp"]
    assert "one threshold does better" in " ".join(found["warnings"])
