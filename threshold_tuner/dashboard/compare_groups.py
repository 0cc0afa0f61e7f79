"""The Compare page: groups."""

import streamlit as st

from threshold_tuner.analysis.evaluating import describe_groups
from threshold_tuner.charts import checks
from threshold_tuner.metrics import GAP_METRICS, stack
from threshold_tuner.reading.grouping import group_columns, grouping_for
from threshold_tuner.text import account, grids, sentences
from threshold_tuner.text.figures import threshold_text

from . import show, widgets
from .deciding import current_decision
from .state import State

GROUPS_DRAWN = 15


def _set_column(state: State, name: str) -> None:
    state.group_column, state.restored = name, None


def _set_own(state: State, name: str, is_on: bool) -> None:
    state.rule, state.group_column, state.restored = "groups" if is_on else "single", name, None


def render(state: State) -> None:
    bench, threshold = state.bench, state.threshold
    study = bench.study
    columns = state.plain.get("group columns", lambda: group_columns(study.dataset))
    if not columns:
        show.text("This file has no other column to group by.", "quiet")
        return
    name = state.group_column if state.group_column in columns else columns[0]
    widgets.pick("Group by", columns, name, lambda new: _set_column(state, new), width=300)
    groups = bench.get(
        ("groups", name),
        lambda: study.groups(grouping_for(study.dataset, name)),
        "Splitting the rows",
    )
    overall = study.curve.at(threshold)
    points = bench.at(
        ("group points", name, threshold), lambda: {g.name: g.curve.at(threshold) for g in groups}
    )
    result = bench.at(
        ("group result", name, threshold),
        lambda: describe_groups(study, groups, list(points.values()), overall),
    )
    show.text(
        f"Every group at the shared threshold, {threshold_text(threshold)}, furthest from the "
        "overall rates first.",
        "quiet",
    )
    show.blocks(map(sentences.gap_text, result["gaps"]))
    drawn = list(result["groups"])[:GROUPS_DRAWN]
    counts = stack([points[group] for group in drawn])
    for place, metric in zip(st.columns(3), GAP_METRICS, strict=True):
        with place:
            show.chart(
                checks.by_group(drawn, counts, metric, float(metric(overall.counts))), metric.name
            )
    show.blocks(
        [
            bench.at(
                ("group grid", name, threshold),
                lambda: grids.parts("Group", result["groups"], True),
            )
        ]
    )
    widgets.bound(
        st.toggle,
        "Give each group its own threshold",
        state.rule == "groups",
        lambda is_on: _set_own(state, name, is_on),
        disabled=state.targets.max_flagged is not None and state.rule != "groups",
        help=(
            "Each is tuned for the current goal. A group that was not seen here gets the shared "
            "threshold. A limit on flags is shared by all groups, so it rules this out."
        ),
    )
    if state.rule == "groups":
        tuned = current_decision(state).result
        show.text(
            "Measured on the rows that chose them; Check has the test rows. A promise made for "
            "each group is harder to keep, so it can catch less.",
            "quiet",
        )
        show.blocks([account.own_thresholds(tuned), grids.parts("Group", tuned["groups"])])
        show.blocks(
            f"{group}: {w}"
            for group, entry in list(tuned["groups"].items())[:GROUPS_DRAWN]
            for w in entry["warnings"]
        )
