"""How do I ship and share it?"""

import shlex
from dataclasses import replace

import streamlit as st

from threshold_tuner.dashboard import header, show, widgets
from threshold_tuner.dashboard.deciding import current_decision, restore
from threshold_tuner.dashboard.state import current
from threshold_tuner.export import outcomes, tables
from threshold_tuner.export.languages import DIALECTS
from threshold_tuner.export.report import report_html
from threshold_tuner.metrics import InputError
from threshold_tuner.reading.formats.writing import as_csv
from threshold_tuner.text import sentences

state = current()
study = state.bench.study
tuned = current_decision(state)
decision = tuned.decision

header.rule(state, decision)
if "tp" in tuned.result:
    show.text(sentences.outcome(tuned.result | tuned.result.get("combined", {})))
widgets.bound(
    st.text_input,
    "Why this threshold?",
    state.note,
    lambda note: setattr(state, "note", note),
    placeholder="Kept in the decision file and the report.",
    live=True,  # a rerun on leaving the field would race with the click on a download
)


def download(label: str, content: object, name: str, mime: str, **settings: object) -> None:
    st.download_button(label, content, name, mime, on_click="ignore", **settings)  # type: ignore[arg-type]


# Made on the click, so that a note typed just before it is included.
with st.container(horizontal=True):
    download(
        "Decision file",
        lambda: replace(decision, note=state.note).to_json(),
        "decision.json",
        "application/json",
        type="primary",
    )
    download(
        "Live report",
        lambda: report_html(study, replace(decision, note=state.note), tuned.result),
        "report.html",
        "text/html",
    )
    download(
        "Threshold table",
        lambda: as_csv(tables.threshold_table(study.curve)),
        "thresholds.csv",
        "text/csv",
    )
    with st.popover("Rows in a cell"):
        for cell, title in outcomes.outcome_titles(decision).items():
            download(
                title,
                lambda cell=cell: as_csv(
                    study.dataset.table.rows(outcomes.outcome_rows(decision, study, cell))
                ),
                f"rows-{cell}.csv",
                "text/csv",
            )

st.subheader("In your code")


def snippet(language: str, dialect: str | None = None) -> None:
    try:
        code = decision.snippet(language, dialect)
        st.code(code, "sql" if dialect else "python", wrap_lines=True)
    except InputError as error:
        show.text(str(error), "quiet")


pandas_tab, sql_tab, sklearn_tab, commands = st.tabs(
    ["pandas", "SQL", "scikit-learn", "Command line"]
)
with pandas_tab:
    snippet("pandas")
with sql_tab:
    snippet(
        "sql", st.selectbox("Dialect", list(DIALECTS), format_func=DIALECTS.__getitem__, width=240)
    )
with sklearn_tab:
    snippet("sklearn")
where = "".join(f" --where {shlex.quote(f'{name}={value}')}" for name, value in decision.filters)
commands.code(
    f"threshold-tuner apply decision.json new.csv{where} --output flagged.csv\n"
    f"threshold-tuner check decision.json labelled.csv{where}  # exits 1 if it no longer holds",
    "bash",
    wrap_lines=True,
)

st.subheader("Pick up earlier work")
widgets.upload("Open a decision file", lambda file: restore(state, file), width=420)
