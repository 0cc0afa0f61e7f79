"""The card that shows one row at a time, as a Streamlit component."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from threshold_tuner.metrics import Answer, InputError, Progress
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.batches import shown_rows
from threshold_tuner.reading.tables.column import Column
from threshold_tuner.reading.tables.values import texts_of
from threshold_tuner.text.sentences import nouns

from .desk import Desk
from .session import current
from .view import View
from .work import Step

ROWS_AHEAD, ROWS_BEHIND = 40, 20
LONGEST_TEXT, MOST_COLUMNS = 20_000, 60
_SCRIPT, _STYLE = (
    Path(__file__).with_suffix(end).read_text(encoding="utf-8") for end in (".js", ".css")
)
_ANSWERS: dict[str, Any] = {"yes": True, "no": False, "skip": None, "undo": "undo"}
_WORDS: dict[Answer, str] = {True: "yes", False: "no", None: "skip"}


@dataclass
class _Browser:
    session: str = field(default_factory=secrets.token_hex)
    received: int = 0  # the last event that was taken
    saved: int = 0  # and the last that is on the disk


def _rows(dataset: Dataset, progress: Progress) -> list[dict[str, Any]]:
    """The rows that wait, after the latest that have an answer."""
    answers = progress.answers
    near = {*list(answers)[-ROWS_BEHIND:], *progress.pending[:ROWS_AHEAD]}
    rows = [row for row in progress.asked if row in near]
    shown, first_rows = shown_rows(dataset, rows), dataset.table.sample
    columns = [texts_of(cells).to_pylist() for cells in shown.columns[:MOST_COLUMNS]]
    is_long = [name in first_rows and _is_prose(first_rows[name]) for name in shown.header]
    found = []
    for row, cells in zip(rows, zip(*columns, strict=True), strict=True):
        named = [
            (n, (c or "")[:LONGEST_TEXT], long)
            for n, c, long in zip(shown.header, cells, is_long, strict=False)
        ]
        found.append(
            {
                "row": row,
                "number": cells[0],
                "answer": _WORDS[answers[row]] if row in answers else None,
                "texts": [text for _, text, long in named if long],
                "fields": [(name, text) for name, text, long in named if not long],
            }
        )
    return found


def _is_prose(column: Column) -> bool:
    texts = [text or "" for text in column.spellings.names[:50]] if column.is_text else []
    words = sum(text.count(" ") for text in texts) / max(len(texts), 1)
    return words > (1.5 if 10 * column.distinct > len(column) else 10)


def render(desk: Desk, view: View, progress: Progress) -> None:
    dataset, visit, subject = desk.dataset(view), current(), desk.journal(view).path.stem
    browser: _Browser = st.session_state.setdefault(f"card {subject}", _Browser())
    key, size = f"card of {desk.purpose}", len(dataset.curve.scores)

    def save(now: View, events: list[dict[str, Any]]) -> Step:
        if desk.journal(now).path.stem != subject:
            raise InputError("labels for other data")
        given = [(int(event["row"]), _ANSWERS[event["answer"]]) for event in events]
        step = desk.answer(now, [(row, answer) for row, answer in given if 0 <= row < size])
        browser.saved = events[-1]["serial"]
        return step

    def receive(message: dict[str, Any] | None) -> bool:
        if not message or (message["session"], message["subject"]) != (browser.session, subject):
            return False
        events = [event for event in message["events"] if event["serial"] > browser.saved]
        if not events or events[-1]["serial"] <= browser.received:
            return False
        browser.received = events[-1]["serial"]
        visit.do(save, events)
        return True

    def on_message() -> None:
        receive(st.session_state[key].get("message"))

    names = nouns(*dataset.names)
    words = {
        "yes": f"Yes: {names['positive']}",
        "no": f"No: {names['negative']}",
        "skip": "Skip",
        "undo": "Undo",
    }
    data = {
        "rows": _rows(dataset, progress),
        "answered": progress.answered,
        "budget": progress.budget,
    }
    data |= {"subject": subject, "session": browser.session, "saved": browser.saved, "words": words}
    # Registered on each run, because the registry belongs to the running server.
    component = st.components.v2.component(
        "threshold_card", css=_STYLE, js=_SCRIPT, isolate_styles=False
    )
    held = component(key=key, data=data, on_message_change=on_message)
    if receive(held.get("message")):  # a newer run cut the callback short
        st.rerun()
