"""The Compare page: groups."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from threshold_tuner.jobs.deciding import remarks
from threshold_tuner.jobs.describing import look_at
from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import Curve, is_too_small
from threshold_tuner.panel.rates import GroupsPanel, Part
from threshold_tuner.reading import sample_of
from threshold_tuner.reading.dates import in_date_order
from threshold_tuner.reading.grouping import group_columns
from threshold_tuner.text import account, grids

from . import actions, header, live, show, widgets
from .view import View
from .work import Step

GROUPS_DRAWN = 30
COLUMN = "Group by"


def _set_column(view: View, name: str) -> Step:
    looking = view.of(actions.remember(view, COLUMN, name).work)
    return actions.set_plan(looking, by=name) if view.plan.by else Step(looking.work)


def _by_group(view: View, column: str) -> Result:
    """The rule as it stands, split by a column that it does not use."""
    plan, thresholds = view.plan, view.thresholds
    looking = replace(plan.without_goal(), by=column, per_class=False)
    return look_at(view.one_class, looking, thresholds.flag, thresholds.review)


def _panel(view: View, column: str) -> GroupsPanel:
    """The largest groups or, of dates, the latest."""
    plan, dataset = replace(view.plan, by=column, per_class=False), view.one_class
    sample = view.sample if view.plan.by else sample_of(dataset, plan)
    upper, lower = view.edges(view.sample)

    def split() -> tuple[tuple[Part, ...], bool]:
        groups = {name: segment.curve for name, segment in sample.segments(plan).items()}
        dated = in_date_order(groups)
        names = (
            dated[-GROUPS_DRAWN:]
            if dated
            else sorted(groups, key=lambda n: -groups[n].rows)[:GROUPS_DRAWN]
        )

        def of_group(curve: Curve, name: str) -> Curve:
            if curve is view.curve:
                return groups[name]
            return curve.subset(sample.group_rows(name), column != sample.cluster_column)

        parts = [Part("All rows", upper, lower)]
        for name in names:
            own = of_group(upper, name)
            wider = own if lower is upper else of_group(lower, name)
            moves = view.rule.moves_with(view.segment, name)
            at = view.rule.thresholds(name).flag if view.plan.by and not moves else None
            parts.append(Part(name, own, wider, is_too_small(own), at))
        return tuple(parts), bool(dated)

    parts, is_dated = view.loader.get(
        view.data.panels, ("groups", sample, upper, lower), split, "Splitting the rows"
    )
    return view.panel(GroupsPanel, view.subject.without_costs, parts, column, is_dated)


def render(view: View, controls: DeltaGenerator) -> None:
    plan = view.plan
    columns = view.get("group columns", lambda: group_columns(view.dataset))
    columns = list(dict.fromkeys([*columns, *filter(None, [plan.by])]))
    if not columns:
        header.against_today(view)
        show.text("This file has no other column to group by.", "quiet")
        return
    name = next(
        each for each in (plan.by, view.work.chosen(COLUMN), *columns) if each and each in columns
    )
    with controls:
        widgets.pick(COLUMN, columns, name, _set_column, width=220, label_visibility="collapsed")
        widgets.switch(
            "Give each group its own threshold",
            bool(plan.by),
            lambda view, is_on: actions.set_plan(view, by=name if is_on else None),
            help="Each is tuned for the current goal. A new group gets the shared one.",
        )
    with st.container(gap="xsmall"):
        live.segment_picker(view)
        panel = _panel(view, name)
    live.threshold_panel(view, panel)

    if plan.by:
        result = view.result
        show.messages(remarks(view.decision, []) if view.is_answer else (), "warning")
    else:
        result = view.at(
            ("groups", name, view.question), lambda: _by_group(view, name), "Splitting the rows"
        )
    show.blocks(account.gaps(result))
    if len(result.segments) > GROUPS_DRAWN:
        which = "latest" if panel.is_dated else "largest"
        show.text(
            f"The chart has the {GROUPS_DRAWN} {which} of {len(result.segments):,} groups.", "quiet"
        )
    with st.expander("Every group in numbers"):
        key = "group grid", name, view.question
        show.blocks([view.at(key, lambda: grids.segments("Group", result, True))])
    if plan.by:
        show.blocks(account.what_groups_gain(result))
        show.text(
            "Measured on the rows that chose them; Check has the test rows. A promise made for "
            "each group is harder to keep, so it can catch less.",
            "quiet",
        )
