"""The Compare page: classes and labels."""

from dataclasses import replace

import streamlit as st

from threshold_tuner.analysis.evaluating import class_answers, evaluate
from threshold_tuner.charts import checks
from threshold_tuner.metrics import abstention_curve, checked_threshold
from threshold_tuner.panel import Panel
from threshold_tuner.reading import Dataset
from threshold_tuner.text import grids
from threshold_tuner.text.figures import percent, threshold_text

from . import live, show, widgets
from .deciding import current_decision
from .state import State


def _abstention_panel(dataset: Dataset) -> Panel:
    return Panel(
        abstention_curve(*class_answers(dataset), dataset.weights, dataset.counts), "abstain"
    )


def _set_own(state: State, is_on: bool) -> None:
    state.rule, state.restored = "classes" if is_on else "single", None


def render(state: State) -> None:
    bench = state.bench_for(replace(state.economics.without_costs(), prevalence=None))
    study, dataset = bench.study, bench.study.dataset
    if not dataset.roles.classes:
        summary = state.plain.study.summary(state.plain.study.curve.at(state.threshold))
        show.text(
            f"This file has two classes. At threshold {threshold_text(state.threshold)}:", "quiet"
        )
        show.blocks([grids.report(summary)])
        return
    result = bench.get("classes", lambda: evaluate(study.unfocused()), "Counting each class")
    show.text(dataset.roles.story, "quiet")
    left, right = st.columns(2)
    if "matrix" in result:
        with right:
            show.chart(checks.class_matrix(result["matrix"]), "class matrix")
    with left:
        if "matrix" in result:
            show.text(
                f"Taking the highest-scoring class is right for {percent(result['accuracy'])} of "
                "rows."
            )
        else:
            show.text(f"Every label at threshold {threshold_text(result['threshold'])}.")
        show.blocks([grids.report(result | {"report": {}})] if len(result["report"]) > 12 else [])
        show.blocks([grids.report(result)])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.remembered("Class", list(dataset.roles.classes), width=260)
        if st.button("Tune it against the rest"):
            state.reread(positive=name, scores=())
            st.switch_page("pages/tune.py")
    widgets.bound(
        st.toggle,
        "Give each class its own threshold, under the current goal",
        state.rule == "classes",
        lambda on: _set_own(state, on),
    )
    if state.rule == "classes":
        tuned = current_decision(state).result
        show.blocks([grids.parts("Class", tuned["classes"]), grids.report(tuned)])
    if "matrix" in result:
        st.subheader("Answer only when confident")
        panel = bench.get("abstain", lambda: _abstention_panel(dataset))
        live.mount(
            panel,
            {"threshold": state.choices.get("confidence", panel.scale.low)},
            lambda message: state.choices.update(
                confidence=checked_threshold(message["threshold"])
            ),
        )
