"""Showing results. Streamlit reads most strings as Markdown, so users' text goes through here."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from threshold_tuner.charts.style import Figure
from threshold_tuner.metrics import Array, Message
from threshold_tuner.panel import templates
from threshold_tuner.reading import Table
from threshold_tuner.reading.formats.writing import as_csv
from threshold_tuner.text.account import Block
from threshold_tuner.text.messages import paragraph

from . import widgets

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


def chart(figure: Figure, key: str) -> None:
    layout = figure["layout"]
    roomy = layout | {
        "margin": layout["margin"] | {"autoexpand": True}
    }  # no markers to keep in place
    st.plotly_chart(figure | {"layout": roomy}, key=key, config={"displayModeBar": False})


def rows(table: Table, numbers: Array, key: str) -> None:
    """The first of these table rows, with a download of them all."""
    if not len(numbers):
        text("There are no such rows.", "quiet")
        return
    with st.spinner("Fetching the rows…"):
        st.dataframe(table.rows(numbers[:ROWS_SHOWN]).flat().to_arrow(), hide_index=True)
    shown = f"Download all {len(numbers):,} rows" if len(numbers) > 1 else "Download this row"
    widgets.download(shown, f"{key}.csv", lambda: as_csv(table.rows(numbers)))
