"""How do I ship and share it?"""

import shlex
from functools import partial

import streamlit as st

from threshold_tuner.dashboard import actions, header, new_rows, show, studying, widgets
from threshold_tuner.dashboard.session import current_view
from threshold_tuner.dashboard.work import LANGUAGE
from threshold_tuner.export.decision_file import dump
from threshold_tuner.export.languages import snippet
from threshold_tuner.export.report import report_html
from threshold_tuner.export.sql.dialects import DIALECTS
from threshold_tuner.export.tables import threshold_table
from threshold_tuner.jobs.outcomes import outcome_rows
from threshold_tuner.metrics import InputError
from threshold_tuner.reading.formats.writing import as_csv
from threshold_tuner.text.languages import LANGUAGES
from threshold_tuner.text.sentences import OUTCOMES, REVIEWED

view = current_view()
decision = view.decision
header.rule(view)
with st.container(horizontal=True):
    widgets.text(
        "Why this threshold?",
        view.work.note,
        actions.set_note,
        placeholder="Kept in the decision file and the report.",
    )
    language = widgets.remembered(
        "The report's first page", list(LANGUAGES), LANGUAGE, title=LANGUAGES.get, width=180
    )


def rows_with(outcome: str) -> bytes:
    return as_csv(
        view.dataset.table.rows(outcome_rows(view.rule, view.dataset, outcome, view.question))
    )


with st.container(horizontal=True):
    widgets.download("Decision file", "decision.json", lambda: dump(decision), type="primary")
    widgets.download(
        "Live report",
        "report.html",
        lambda: report_html(decision, view.sample, view.result, language),
    )
    widgets.download(
        "Threshold table", "thresholds.csv", lambda: as_csv(threshold_table(view.curve))
    )
    with st.popover("Rows in a cell"):
        for outcome, title in (OUTCOMES | REVIEWED if view.plan.is_band else OUTCOMES).items():
            widgets.download(title, f"rows-{outcome}.csv", partial(rows_with, outcome))

for_a_paper = st.expander(
    "For a paper: tables, figures and methods", key="paper", on_change="rerun"
)
if for_a_paper.open:
    with for_a_paper:
        studying.for_a_paper(view)

st.subheader("On other rows")
new_rows.render(view)

st.subheader("In your code")


def code(language: str, dialect: str | None = None) -> None:
    try:
        st.code(
            snippet(decision, language, dialect), "sql" if dialect else "python", wrap_lines=True
        )
    except InputError as error:
        show.messages([error.message], "quiet")


pandas_tab, sql_tab, sklearn_tab, commands = st.tabs(
    ["pandas", "SQL", "scikit-learn", "Command line"]
)
with pandas_tab:
    code("pandas")
with sql_tab:
    code("sql", widgets.remembered("Dialect", list(DIALECTS), title=DIALECTS.get, width=240))
with sklearn_tab:
    code("sklearn")
where = "".join(f" --where {shlex.quote('='.join(pair))}" for pair in decision.provenance.filters)
commands.code(
    f"threshold-tuner apply decision.json new.csv{where} --output flagged.csv\n"
    f"threshold-tuner check decision.json labelled.csv{where}  # exits 1 if it no longer holds",
    "bash",
    wrap_lines=True,
)

st.subheader("Pick up earlier work")
widgets.upload("Open a decision file", actions.restore, width=420)
