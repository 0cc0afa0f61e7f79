"""Showing results. Streamlit reads most strings as Markdown, so users' text goes through here."""

import json
from collections.abc import Iterable
from typing import Any

import streamlit as st

from threshold_tuner.charts.chart import Chart
from threshold_tuner.charts.style import literal
from threshold_tuner.metrics import Array, Message
from threshold_tuner.panel import asset, templates
from threshold_tuner.reading import Table
from threshold_tuner.reading.formats.writing import as_csv
from threshold_tuner.text.account import Block
from threshold_tuner.text.messages import paragraph

from . import widgets
from .server import PLOTLY_URL

ROWS_SHOWN = 200
LONGEST_PLAIN_TABLE = 40


def _macros() -> Any:
    return templates().get_template("blocks.html").module


def text(words: str, tone: str = "plain") -> None:
    """`tone` is plain, quiet, lead, good, info, warning or error."""
    st.html(str(_macros().text(words, tone)))


def messages(found: Iterable[Message], tone: str = "plain") -> None:
    if words := paragraph(found, "page"):
        text(words, tone)


def way_to_label(label: str = "Label the rows that matter") -> None:
    st.page_link("pages/label.py", label=label, icon=":material/arrow_forward:")


def blocks(items: Iterable[Block]) -> None:
    for item in items:
        if isinstance(item, str):
            text(item)
        elif len(item.rows) <= LONGEST_PLAIN_TABLE:
            st.html(str(_macros().grid(item)))
        else:
            st.dataframe(
                dict(zip(item.header, zip(*item.rows, strict=True), strict=True)), hide_index=True
            )


def chart(found: Chart, key: str, caption: str, markup: str = "") -> None:
    """One that no slider moves. The `caption` stands under its title in a download."""
    # Registered on each run, because the registry belongs to the running server.
    script = "\n".join(map(asset, ("charts.js", "saving.js", "alone.js")))
    component = st.components.v2.component(
        "threshold_chart",
        css=asset("panel.css") + asset("rates.css"),
        js=script,
        isolate_styles=False,
    )
    markup = markup or templates().get_template("chart.html").render(charts={"alone": found})
    spec = json.dumps(found.to_json(), allow_nan=False)
    component(
        key=key,
        data={"spec": spec, "markup": markup, "caption": literal(caption), "plotly": PLOTLY_URL},
    )


def rows(table: Table, numbers: Array, key: str) -> None:
    """The first of these table rows, with a download of them all."""
    if not len(numbers):
        text("There are no such rows.", "quiet")
        return
    with st.spinner("Fetching the rows…"):
        st.dataframe(table.rows(numbers[:ROWS_SHOWN]).flat().to_arrow(), hide_index=True)
    shown = f"Download all {len(numbers):,} rows" if len(numbers) > 1 else "Download this row"
    widgets.download(shown, f"{key}.csv", lambda: as_csv(table.rows(numbers)))
