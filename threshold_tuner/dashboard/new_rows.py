"""The Export page: the decision on another file. That file is no part of the visitor's work."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from threshold_tuner.export.decision_file import FORMAT
from threshold_tuner.jobs import applying, checking
from threshold_tuner.jobs.matching import saved_filters, with_columns
from threshold_tuner.jobs.results import Flagging, Result
from threshold_tuner.metrics import InputError
from threshold_tuner.model import Decision, Memo
from threshold_tuner.reading import OPENING, Ambiguous, Options, Table, Upload, open_source
from threshold_tuner.reading.formats.writing import FORMATS, write_table
from threshold_tuner.text import account, grids, verdicts

from . import actions, show, widgets
from .view import View
from .work import Step


@dataclass
class _Given:
    file: Upload
    answers: dict[str, str] = field(default_factory=dict)  # to questions about reading it
    memo: Memo = field(default_factory=lambda: Memo(3))

    def read(self, decision: Decision) -> tuple[Table, Options]:
        opening = [self.answers.get(name) for name in OPENING]
        table = self.memo.get(tuple(opening), lambda: open_source(self.file, None, *opening))
        others: dict[str, Any] = {
            n: answer for n, answer in self.answers.items() if n not in OPENING
        }
        if "score" in others:
            others["scores"] = (others.pop("score"),)
        return table, Options(where=saved_filters(decision, table), **others)


def _with_a_file(label: str, view: View, use: Callable[[View, _Given], None]) -> None:
    files = st.session_state.setdefault("other files", {})

    def take(view: View, file: Upload) -> Step:
        if FORMAT.encode() in file.content[:200]:
            return actions.restore(view, file)
        files[label] = _Given(file)
        return Step(view.work)

    def answer(option: str, view: View, value: str) -> Step:
        files[label].answers[option] = value
        return Step(view.work)

    widgets.upload(label, take)
    if not (given := files.get(label)):
        return
    show.text(given.file.name, "quiet")
    try:
        use(view, given)
    except Ambiguous as error:
        show.messages([error.question], "warning")
        widgets.pick(
            error.option.capitalize(),
            error.candidates,
            None,
            partial(answer, error.option),
            key=label,
        )
    except InputError as error:
        show.messages([error.message], "error")


def _flag(view: View, given: _Given) -> None:
    table, options = given.read(view.decision)
    flagged, found = view.loader.get(
        given.memo,
        (table, view.rule, options),
        lambda: applying.apply(with_columns(view.decision, table, options), table, options),
        "Flagging",
    )
    show.blocks(account.account(found))
    for warning in found.warnings:
        show.messages([warning], "warning")
    suffix = suffix if (suffix := PurePath(given.file.name).suffix.lower()) in FORMATS else ".csv"

    def write() -> bytes:
        file = io.BytesIO()
        show.messages(
            write_table(flagged, file, suffix, table.delimiter, table.wants_bom), "warning"
        )
        return file.getvalue()

    widgets.download("Download it flagged", f"flagged{suffix}", write, type="primary")


def _check(view: View, given: _Given) -> None:
    table, options = given.read(view.decision)
    found: Result | Flagging = view.loader.get(
        given.memo,
        (table, view.rule, view.plan, view.data, options),
        lambda: checking.check(view.decision, table, options),
        "Checking",
    )
    if isinstance(found, Flagging):
        show.messages(found.warnings, "warning")
        show.blocks(account.account(found))
        return
    show.text(*verdicts.verdict(found))
    for warning in found.source.warnings:
        show.messages([warning], "warning")
    show.blocks(
        [
            *account.against_today(found),
            *account.headline(found.evaluation, found.source.class_names, found.plan, view.words),
        ]
    )
    show.blocks([grids.checks(found.evaluation)])


def render(view: View) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        _with_a_file("Flag a new file", view, _flag)
    with right:
        _with_a_file("Check it on a newer file with labels", view, _check)
