"""Was my file read correctly?"""

from dataclasses import replace

import streamlit as st

from threshold_tuner.dashboard import actions, columns_form, show, widgets
from threshold_tuner.dashboard.session import current
from threshold_tuner.dashboard.view import View
from threshold_tuner.dashboard.work import Request, Step
from threshold_tuner.examples import EXAMPLES
from threshold_tuner.reading import Upload
from threshold_tuner.reading.dataset import MISSING_LABELS
from threshold_tuner.text import grids, sentences
from threshold_tuner.text.messages import words
from threshold_tuner.text.phrases import counted

visit = current()
view = visit.view
dataset, request = view.data.whole, view.work.request
table = dataset.table

blank = dataset.unlabelled_rows
used = f"{counted(dataset.curve.rows, 'row')} " + (
    f"with a label, {blank:,} without" if blank else "used"
)
show.text(f"{table.name}: {used}, {dataset.dropped_rows - blank:,} left out", "lead")
if request.name in EXAMPLES:
    show.text(EXAMPLES[request.name].about, "quiet")
show.messages([*dataset.story, *view.data.split.story])
show.text(sentences.lines_text(dataset.lines, blank), "quiet")
if labelling := view.dataset.labelling:
    show.text(
        f"You have labelled {labelling.progress.answered:,} more. Here is the file as it is.",
        "info",
    )
for warning in dataset.warnings:
    if not (labelling and warning.kind in MISSING_LABELS):
        show.messages([warning], "warning")

st.subheader("Columns")
columns_form.roles(view)

left, right = st.columns(2)
if has_labels := bool(dataset.curve.rows):
    with left:
        st.subheader("Class balance" + " of the labelled rows" * bool(blank))
        show.blocks([grids.balance(view.get("balance", dataset.class_sizes))])
with right if has_labels else left:
    st.subheader("Filters")
    columns_form.filters(view)

st.subheader("First rows")
st.dataframe(table.preview(), hide_index=True, height=260)

reasons = {words(why, "page"): rows for why, rows in dataset.left_out.items()}
if blank and has_labels:
    reasons[words(dataset.why_unlabelled, "page")] = dataset.unlabelled
if reasons:
    st.subheader("Left out")
    show.rows(table, reasons[widgets.remembered("Because of", list(reasons))], "left-out")


def with_labels(view: View, file: Upload) -> Step:
    request = view.work.request
    options = replace(request.options, label=None)
    return actions.open_request(
        view, replace(request, labels_file=file, options=options, target=None)
    )


def read_pasted() -> None:
    pasted = Upload("pasted text", st.session_state["pasted"].encode())
    visit.do(actions.open_request, Request(pasted))


st.subheader("Other ways in")
left, right = st.columns(2)
with left:
    widgets.upload(
        "Labels in a second file",
        with_labels,
        help="Matched on a shared id column, or else by row order.",
    )
with right, st.form("paste", border=False, clear_on_submit=True):
    st.text_area("Paste a table", key="pasted", placeholder="label,score\n1,0.93\n0,0.12")
    st.form_submit_button("Read it", on_click=read_pasted)
