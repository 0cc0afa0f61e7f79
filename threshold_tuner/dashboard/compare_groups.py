"""The Compare page: groups."""

from dataclasses import replace

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.jobs.deciding import remarks
from threshold_tuner.jobs.describing import look_at
from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import GAP_METRICS, stack
from threshold_tuner.reading.grouping import group_columns
from threshold_tuner.text import account, grids, sentences

from . import actions, show, widgets
from .view import View
from .work import Step

GROUPS_DRAWN = 15
COLUMN = "Group by"


def _set_column(view: View, name: str) -> Step:
    looking = view.of(actions.remember(view, COLUMN, name).work)
    return actions.set_plan(looking, by=name) if view.plan.by else Step(looking.work)


def _by_group(view: View, column: str) -> Result:
    """The rule as it stands, split by a column that it does not use."""
    plan, thresholds = view.plan, view.thresholds
    looking = replace(plan.without_goal(), by=column, per_class=False)
    return look_at(view.one_class, looking, thresholds.flag, thresholds.review)


def render(view: View) -> None:
    plan = view.plan
    columns = view.get("group columns", lambda: group_columns(view.dataset))
    columns = list(dict.fromkeys([*columns, *filter(None, [plan.by])]))
    if not columns:
        show.text("This file has no other column to group by.", "quiet")
        return
    name = next(
        each for each in (plan.by, view.work.chosen(COLUMN), *columns) if each and each in columns
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.pick(COLUMN, columns, name, _set_column, width=300)
        widgets.switch(
            "Give each group its own threshold",
            bool(plan.by),
            lambda view, is_on: actions.set_plan(view, by=name if is_on else None),
            help="Each is tuned for the current goal. A new group gets the shared one.",
        )
    if plan.by:
        result = view.result
        show.messages(remarks(view.decision, []) if view.is_answer else (), "warning")
    else:
        result = view.at(
            ("groups", name, view.question), lambda: _by_group(view, name), "Splitting the rows"
        )
    assert result.rule
    show.text(f"{sentences.rule_text(result.rule)} Furthest from the overall rates first.", "quiet")
    show.blocks(account.gaps(result))
    drawn = dict(list(result.segments.items())[:GROUPS_DRAWN])
    counts, overall = (
        stack([outcome.point for outcome in drawn.values()]),
        result.total.point.counts,
    )
    for place, metric in zip(st.columns(3), GAP_METRICS, strict=True):
        with place:
            show.chart(
                checks.by_group(list(drawn), counts, metric, float(metric(overall))), metric.name
            )
    show.blocks(
        [
            view.at(
                ("group grid", name, view.question), lambda: grids.segments("Group", result, True)
            )
        ]
    )
    if plan.by:
        show.blocks(account.what_groups_gain(result))
        show.text(
            "Measured on the rows that chose them; Check has the test rows. A promise made for "
            "each group is harder to keep, so it can catch less.",
            "quiet",
        )
