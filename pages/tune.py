"""What happens at this threshold, and which threshold meets my goal?"""

import streamlit as st

from threshold_tuner.dashboard import compare_classes, live, marks, show, studying
from threshold_tuner.dashboard.session import current_view
from threshold_tuner.examples import EXAMPLES
from threshold_tuner.panel import BandPanel, Panel
from threshold_tuner.reading.dataset import MISSING_LABELS
from threshold_tuner.text.messages import paragraph

view = current_view()
dataset, request = view.dataset, view.work.request
example = EXAMPLES.get(request.name or "")
if example and request.options == example.options:
    story = example.about
elif classes := dataset.roles.classes:
    story = f"Showing {view.class_names[1]!r} against the rest, of {len(classes)} classes."
else:
    story = paragraph([dataset.roles.story], "page")

more = [*dataset.design, *view.data.split.story]

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.text(f"{story} {paragraph(more, 'page')}", "quiet")
        st.page_link("pages/data.py", label="Change")
    for warning in dataset.warnings:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.messages([warning], "warning")
            if warning.kind in MISSING_LABELS and dataset.curve.is_blind:
                show.way_to_label("Start labelling" if not dataset.curve.rows else "Label more")
    if view.plan.is_band and not view.plan.is_grey_zone:
        show.text(
            "The matrix and the curve are of blocking alone. Costs has the whole band.", "info"
        )
    live.segment_picker(view)
    panel = view.panel(BandPanel if view.plan.is_grey_zone else Panel, view.subject.without_costs)
live.threshold_panel(view, panel)

marks.side_by_side(view)

report = st.expander("Classification report", key="report", on_change="rerun")
if report.open:
    with report:
        compare_classes.two_class_report(view)
more_figures = st.expander(
    "Likelihood ratios, DET and how stable the threshold is", key="study", on_change="rerun"
)
if more_figures.open:
    with more_figures:
        studying.figures(view)
