"""After any actions, the screen, the decision file, the link and the command line agree.

WALKS sets how many walks there are.
"""

import base64
import json
import os
import random
from functools import partial

import numpy as np
import pytest
from pytest import approx
from samples import CELLS, cells
from walking import recount, shops, topics

from threshold_tuner.dashboard import actions
from threshold_tuner.dashboard.goal_status import ways_on
from threshold_tuner.dashboard.view import SEGMENT
from threshold_tuner.dashboard.work import Request
from threshold_tuner.export.decision_file import dump, parse
from threshold_tuner.metrics import GoalNotMet
from threshold_tuner.model import Plan
from threshold_tuner.panel import BandPanel, CostsPanel, Panel
from threshold_tuner.reading import Options, Upload

WALKS, STEPS = int(os.environ.get("WALKS", 8)), 40
FIGURES = {
    "min_precision": [None, 0.7, 0.9, 0.999],
    "min_recall": [None, 0.5, 0.8],
    "min_specificity": [None, None, 0.9],
    "min_npv": [None, None, 0.9],
    "max_flagged": [None, None, 150.0, "30%"],
    "confidence": [None, 0.95],
    "steady": [False, True],
    "prevalence": [None, 0.1, 1.0],
    "volume": [None, 5000.0],
    "by": [None, "shop"],
}
AIM, BAND, COSTS = {"maximize", "beta"}, {"cost_review", "max_review"}, {"cost_fp", "cost_fn"}
GREY = {"min_recall", "min_specificity"}
ROLES = {"label", "scores", "positive", "flip"}
THRESHOLDS = {"thresholds", "named", "current"}
# What a visitor has been told about, by the kind of the notice.
TOLD = {
    "goal is f1": AIM,
    "hand gave way": {"thresholds"},
    "costs dropped": {*COSTS, "cost_tp"},
    "grey zone off": BAND,
    "carried over": {"thresholds"},
    "thresholds cleared": THRESHOLDS,
    "share given back": {"test_share"},
    "test file dropped": {"test_file"},
}


def entries(view):
    """All that a visitor can enter."""
    work, dataset = view.work, view.dataset
    target, read = dataset.target, dataset.options
    found = {
        name: getattr(work.plan, name) for name in Plan.__dataclass_fields__ if name != "by_hand"
    }
    found |= {name: getattr(work, name) for name in ("note", "named")}
    found |= {"weight": read.weight, "where": read.where, "split": read.split}
    found |= {"cluster": dataset.cluster_column, "date": dataset.date_column, "since": read.since}
    found |= {"label": target.label_column, "positive": target.positive_label}
    found |= {"scores": target.score.column, "flip": target.score.flip}
    rule = view.rule
    return found | {
        "thresholds": (rule.shared, {**view.absent, **rule.own}),
        "test_file": work.request.test_file,
    }


def some_action(draw, view, other):
    """An action as a page could send it, and what it is meant to change."""
    plan, pick, has_classes = view.plan, draw.choice, bool(view.dataset.roles.classes)
    name = pick(list(FIGURES))
    aims = ["f1", "fbeta", "mcc", "equal_error", actions.COST]
    aims += [actions.HAND] if not plan.goal.targets else [] if plan.prices else [actions.TARGETS]
    cell, scores = pick(["fp", "fn", "tp"]), view.curve.scores
    prices = [None, 2.5, 20.0, *["amount"] * (not has_classes)]
    starting = set() if plan.prices else COSTS
    threshold = round(float(pick(scores)), pick([1, 3]))
    choices = [
        *[(partial(actions.set_plan, **{name: pick(FIGURES[name])}), {name})] * 6,
        (partial(actions.set_aim, aim=pick(aims)), AIM | starting),
        (partial(actions.set_cost, cell=cell, price=pick(prices)), {f"cost_{cell}"} | starting),
        (partial(actions.set_band, is_on=not plan.is_band), BAND | starting),
        (
            partial(actions.move, value=threshold, is_lower=pick([False, plan.is_band])),
            {"thresholds"},
        ),
        (partial(actions.type_threshold, text=str(threshold).replace(".", ",")), {"thresholds"}),
        (partial(actions.set_grey_zone, is_on=not plan.is_grey_zone), BAND | GREY),
        (actions.follow, {"thresholds"}),
        (partial(actions.set_current, value=pick([None, threshold, 0.5])), {"current"}),
        (partial(actions.name, given=pick(["", "today", "a=b"])), {"named", "current"}),
        (partial(actions.set_note, note=pick(["", "Agreed & signed"])), {"note"}),
        (lambda view: actions.remember(view, SEGMENT, pick(view.segments)), set()),
        (
            partial(
                actions.keep_rows, column="shop", values=pick([(), ("north",), ("north", "south")])
            ),
            {"where"},
        ),
        (partial(actions.set_test, share=pick([None, 0.3])), {"test_share", "test_file"}),
    ]
    if fitting := [each for each in view.work.named if actions.can_try(view, each)]:
        choices.append((partial(actions.go_to_named, named=pick(fitting)), {"thresholds"}))
    if plan.is_band:
        limit = partial(actions.set_plan, max_review=pick([None, 40.0, "5%"]), cost_review=0.5)
        choices += [(limit, BAND)] * 2
    if isinstance(view.answer, GoalNotMet) and (ways := list(ways_on(view, view.answer))):
        changes = pick(ways)[1]
        choices += [(partial(actions.set_plan, **changes), set(changes))] * 5
    if has_classes:
        choices += [(partial(actions.set_plan, per_class=not plan.per_class), {"per_class"})] * 3
        choices.append(
            (partial(actions.set_role, positive=pick(["toxic", "spam"]), scores=()), ROLES)
        )
    else:
        choices += [
            (partial(actions.set_role, scores=(pick(["score", "old_score"]),)), {"scores"}),
            (partial(actions.set_role, flip=draw.random() < 0.2), {"flip"}),
            (partial(actions.reread, weight=pick(["none", "none", "importance"])), {"weight"}),
            (partial(actions.reread, split=pick(["none", "split"])), {"split"}),
            (partial(actions.reread, cluster=pick(["none", "user_id"])), {"cluster"}),
            (partial(actions.reread, date=pick(["none", "date"])), {"date"}),
            (partial(actions.reread, since=pick([None, "2026-02"])), {"since"}),
            (partial(actions.set_test, file=other), {"test_file"}),
        ]
    return pick(choices)


def on_screen(view, kind, *more):
    """The numbers that the browser would look up for the handles, by column."""
    at = view.thresholds
    sent = view.panel(kind, view.subject, *more).state({"threshold": at.flag, "lower": at.review})[
        "stops"
    ]
    stops = {
        n: np.frombuffer(base64.b64decode(text), f"<f{size}") for n, (size, text) in sent.items()
    }
    upper, lower = (list(stops["threshold"]).index(each) for each in (at.flag, at.lowest))
    return [{name: values[row] for name, values in stops.items()} for row in (upper, lower)]


def command_words(view):
    plan, read, target = view.plan, view.dataset.options, view.dataset.target
    usual, skipped = Plan(), ("by_hand", "per_class", "confidence", "steady")
    given = {
        n: v for n, v in vars(plan).items() if n in Plan.__dataclass_fields__ and n not in skipped
    }
    words = [f"--{n.replace('_', '-')}={v}" for n, v in given.items() if v != getattr(usual, n)]
    words += ["--observed"] * (plan.confidence is None) + ["--steady"] * plan.steady
    words += [f"--where={column}={value}" for column, value in read.where]
    words += [f"--weight={read.weight or 'none'}", f"--split={read.split}"]
    words += [f"--{n}={v}" for n in ("cluster", "date", "since") if (v := getattr(read, n))]
    if view.dataset.roles.classes:
        return words + [f"--positive={view.focus}"] * (not plan.per_class)
    return [
        *words,
        f"--score={target.score.column}",
        "--flip" if target.score.flip else "--no-flip",
    ]


def check_agreement(visit, tab, table, file, cli, tmp_path):
    view, plan = visit.view, visit.view.plan
    text = dump(view.decision)
    rows = table if view.dataset.rows is None else table.iloc[view.dataset.rows]
    expected, reviews, cost = recount(saved := json.loads(text), rows, view.segment)

    upper, lower = on_screen(view, Panel)
    assert [upper[cell] for cell in CELLS] == approx(expected, abs=1e-6)
    if today := view.today:
        now, was = view.outcome, today.outcome
        assert today.change.caught.value == approx(now.held.tp - was.point.tp, abs=1e-6)
        assert today.change.flagged.value == approx(now.held.flagged - was.point.flagged, abs=1e-6)
        assert lower["change_caught_high"] == approx(today.change.caught.high, abs=1e-6)
        if plan.prices:
            assert today.change.saved.value == approx(was.bill.total - cost, abs=1e-6)
    if plan.is_band:
        upper, lower = on_screen(view, BandPanel)
        assert lower["wide_flagged"] - upper["flagged"] == approx(reviews, abs=1e-6)
        if plan.prices:
            assert lower["lower_part"] + upper["upper_part"] == approx(cost, abs=1e-6)
    elif plan.prices:
        assert on_screen(view, CostsPanel, None)[0]["cost"] == approx(cost, abs=1e-6)
    part = saved["classes"][view.segment] if plan.per_class else saved
    assert cells(part["evidence"]) == approx(expected, abs=1e-6)
    assert parse("d", text.encode()).rule == view.rule

    reloaded = tab(visit.address)
    if not view.work.uploads:
        assert (reloaded.told, entries(reloaded.view)) == ("", entries(view))
    assert (reloaded.view.evaluation, reloaded.view.saw_test_rows) == (
        view.evaluation,
        view.saw_test_rows,
    )
    restored = tab().act(actions.restore, Upload("d.json", text.encode()))
    assert "same data" in restored.told
    assert (restored.view.rule, restored.view.evaluation) == (view.rule, view.evaluation)

    if view.is_answer:
        cli("tune", file, *command_words(view), "--json", "--output", tmp_path / "d.json")
        again = parse("d", (tmp_path / "d.json").read_bytes())
        assert (again.rule, again.evaluation) == (view.rule, view.evaluation)


@pytest.mark.parametrize("seed", range(WALKS))
def test_walk(seed, tab, serve, cli, tmp_path):
    draw, table = random.Random(seed), topics() if seed % 4 == 3 else shops(seed=seed)
    file = serve(table, options=Options(scores=() if seed % 4 == 3 else ("score",)))
    other = Upload("other.csv", shops(300, seed + 1).to_csv(index=False).encode())
    visit = tab()
    for _ in range(STEPS):
        before, entered = visit.view, entries(visit.view)
        if draw.random() < 0.04:
            assert visit.act(actions.open_request, Request(other)).work != before.work
            assert visit.back().work == before.work
        action, meant = some_action(draw, before, other)
        visit.act(action)
        if visit.unopened or any(notice.is_refusal for notice in visit.notices):
            assert visit.work == before.work and "--" not in visit.told
            continue
        for message in (notice.message for notice in visit.notices):
            named = set(message.values.get("settings", ()))
            meant = meant | TOLD.get(message.kind, set()) | named
            meant |= (AIM if named & AIM else set()) | (BAND if named & BAND else set())
        is_reshaped = before.plan.is_band != visit.view.plan.is_band
        is_reshaped &= before.thresholds.flag == visit.view.thresholds.flag
        if is_reshaped or not before.work.is_entered:  # those not entered follow the goal
            meant = meant | {"thresholds"}
        changed = {name for name, value in entries(visit.view).items() if value != entered[name]}
        assert changed <= meant, (action, visit.told)
        check_agreement(visit, tab, table, file, cli, tmp_path)
        if changed and draw.random() < 0.1:
            assert entries(visit.back().view) == entered
