"""The Compare page: classes and labels."""

from dataclasses import replace

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.jobs.describing import class_answers, look_at
from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import (
    abstention_curve,
    both_classes,
    classification_report,
)
from threshold_tuner.model import Plan
from threshold_tuner.panel import AbstainPanel, Subject
from threshold_tuner.reading import Dataset
from threshold_tuner.text import account, grids
from threshold_tuner.text.figures import percent

from . import actions, header, live, show, widgets
from .session import current
from .view import SEGMENT, View
from .work import Step

CONFIDENCE = "Confidence"


def two_class_report(view: View) -> None:
    show.blocks(
        [grids.report(classification_report(both_classes(view.outcome.point, *view.class_names)))]
    )


def _abstention_panel(dataset: Dataset) -> AbstainPanel:
    curve = abstention_curve(*class_answers(dataset), dataset.curve)
    return AbstainPanel(Subject(curve), ("wrong answers", "right answers"))


def _abstaining(view: View) -> None:
    st.subheader("Answer only when confident")
    panel = view.get("abstain", lambda: _abstention_panel(view.dataset))
    live.side_panel(view, panel, CONFIDENCE, panel.scale.low)


def _every_class(view: View) -> Result:
    dataset, plan = view.dataset, Plan(by_hand=True, volume=view.plan.volume)
    unfocused = replace(dataset, roles=replace(dataset.roles, is_focused=False))
    return view.get(("classes", plan), lambda: look_at(unfocused, plan), "Counting each class")


def _tune(view: View, name: str) -> Step:
    if view.plan.per_class:
        return actions.remember(view, SEGMENT, name)
    return actions.set_role(view, positive=name, scores=())


def render(view: View) -> None:
    dataset = view.dataset
    header.against_today(view)
    if not dataset.roles.classes:
        show.text(f"This file has two classes. {view.rule_text}", "quiet")
        two_class_report(view)
        return
    result = _every_class(view)
    classes, report = result.classes, result.class_report
    assert classes
    show.messages(dataset.story, "quiet")
    left, right = st.columns(2)
    if classes.matrix:
        with right:
            show.chart(
                checks.class_matrix(list(classes.targets), classes.matrix),
                "class matrix",
                "With no threshold",
            )
    with left:
        if result.rule:
            flag = result.rule.thresholds(view.focus).flag
            show.text(f"Every label at threshold {view.words.threshold(flag)}.")
        else:
            show.text(
                f"The highest-scoring class is right for {percent(classes.accuracy)} of rows."
            )
        show.blocks([grids.report(report, with_classes=False)] if len(report.classes) > 12 else [])
        show.blocks([grids.report(report)])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.remembered("Class", list(classes.targets), width=260)
        if st.button("Tune it against the rest"):
            current().do(_tune, name)
            st.switch_page("pages/tune.py")
    widgets.switch(
        "Give each class its own threshold, under the current goal",
        view.plan.per_class,
        lambda view, is_on: actions.set_plan(view, per_class=is_on),
    )
    if view.plan.per_class:
        show.blocks(account.headline(view.evaluation, view.class_names, view.plan, view.words))
        show.blocks([grids.segments("Class", view.result), grids.report(view.result.class_report)])
    if classes.matrix:
        _abstaining(view)
