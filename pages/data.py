"""Was my file read correctly?"""

from dataclasses import replace

import streamlit as st

from threshold_tuner.dashboard import columns_form, show, widgets
from threshold_tuner.dashboard.header import for_the_page
from threshold_tuner.dashboard.loading import Request
from threshold_tuner.dashboard.state import current
from threshold_tuner.examples import EXAMPLES
from threshold_tuner.reading import Upload
from threshold_tuner.text import grids, sentences

state = current()
dataset, request = state.loaded.dataset, state.request
table = dataset.table

show.text(
    f"{table.name}: {dataset.curve.rows:,} rows used, {dataset.dropped_rows:,} left out", "lead"
)
if request.name in EXAMPLES:
    show.text(EXAMPLES[request.name].about, "quiet")
show.text(for_the_page(f"{dataset.describe()['reading']} {state.loaded.split.story}"))
show.text(sentences.lines_text(dataset.lines.to_dict()), "quiet")
for warning in dataset.warnings:
    show.text(for_the_page(warning), "warning")

st.subheader("Columns")
columns_form.roles(state)

left, right = st.columns(2)
with left:
    st.subheader("Class balance")
    show.blocks([grids.balance(state.plain.get("balance", dataset.class_sizes))])
with right:
    st.subheader("Filters")
    columns_form.filters(state)

st.subheader("First rows")
st.dataframe(table.preview(), hide_index=True, height=260)

if dataset.left_out:
    st.subheader("Left out")
    reason = widgets.remembered("Because of", list(dataset.left_out))
    show.rows(table, dataset.left_out[reason], "left-out")

st.subheader("Other ways in")
left, right = st.columns(2)
with left:
    widgets.upload(
        "Labels in a second file",
        lambda file: state.ask_for(
            replace(
                request, labels_file=file, options=replace(request.options, label=None), target=None
            )
        ),
        help="Matched on a shared id column, or else by row order.",
    )
with right, st.form("paste", border=False, clear_on_submit=True):
    st.text_area("Paste a table", key="pasted", placeholder="label,score\n1,0.93\n0,0.12")
    st.form_submit_button(
        "Read it",
        on_click=lambda: state.ask_for(
            Request(Upload("pasted text", st.session_state["pasted"].encode()))
        ),
    )
