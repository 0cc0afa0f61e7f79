"""What stands above every page: questions about new data, notices and production figures."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from threshold_tuner.metrics import InputError
from threshold_tuner.model import Message, Rule
from threshold_tuner.panel import asset
from threshold_tuner.reading import Ambiguous, Table
from threshold_tuner.reading.dataset import MISSING_LABELS
from threshold_tuner.text import account, changes, sentences
from threshold_tuner.text.phrases import filter_text

from . import actions, show, widgets
from .loading import ENCODINGS
from .view import View
from .visit import Visit
from .work import Request, Step

_STYLE = asset("text.css") + Path(__file__).with_name("page.css").read_text("utf-8")
_ALL_ROWS = "Use all the rows"
_NO_LABELS = "(none)"
_OTHER_ANSWERS = {"where": [_ALL_ROWS], "label": [_NO_LABELS]}
_SWITCHES = {"raw_score": "Use the raw score", "hand_picked": "The labels were picked by hand"}
_LABELS = {"where": "Rows", "positive": "Positive class"}


def _answer(request: Request, option: str, view: View, value: Any) -> Step:
    if option in ("sheet", "decimal", "encoding", "labels_file"):
        return actions.open_request(view, replace(request, **{option: value}))
    column, _, wanted = value.partition("=")
    answers: dict[str, dict[str, Any]] = {
        "score": {"scores": (value,)},
        "label": {"label": "none" if value == _NO_LABELS else value},
        "where": {"split": "none"}
        if value == _ALL_ROWS
        else {"where": (*request.options.where, (column, wanted))},
    }
    options = replace(request.options, **answers.get(option, {option: value}))
    return actions.open_request(view, replace(request, options=options))


def _table_of(visit: Visit, request: Request) -> Table | None:
    try:
        return visit.view.loader.table(request).table
    except InputError:
        return None


def is_asking(visit: Visit) -> bool:
    """While a question about new data is open, the old data's numbers would mislead."""
    return visit.unopened is not None and isinstance(visit.unopened.cause, Ambiguous)


def _ask(visit: Visit, error: InputError, request: Request) -> None:
    """Say why the data did not open, and offer what could settle it."""
    table, fields = _table_of(visit, request), {}
    remedies = {remedy.setting for remedy in error.message.remedies}
    if isinstance(error, Ambiguous):
        show.text(f"{request.source.name} needs one answer", "lead")
        show.messages([error.question], "warning")
        fields[error.option] = [*error.candidates, *_OTHER_ANSWERS.get(error.option, ())]
    else:
        show.messages([error.message, *[Message("data still here")] * visit.is_open], "error")
        if table and (not visit.is_open or request.source != visit.view.work.request.source):
            fields = dict.fromkeys(("label", "score"), table.names)
    if "encoding" in remedies:
        fields["encoding"] = ENCODINGS
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, candidates in fields.items():
            label, answer = (
                _LABELS.get(option, option.capitalize()),
                partial(_answer, request, option),
            )
            widgets.pick(
                label, candidates, None, answer, key="answer", placeholder="Choose", width=230
            )
        if "labels_file" in remedies:
            widgets.upload(
                "Labels in a second file", partial(_answer, request, "labels_file"), width=320
            )
        for name in sorted(remedies & _SWITCHES.keys()):
            switched: dict[str, Any] = {name: True}
            other = replace(request, options=replace(request.options, **switched))
            widgets.button(_SWITCHES[name], partial(actions.open_request, request=other))
        if visit.is_open:
            st.button("Dismiss", on_click=visit.dismiss)
    if table and is_asking(visit):
        st.dataframe(table.preview(), hide_index=True)


def _notices(visit: Visit) -> None:
    """They float, so that the slider does not move under the hand when one comes or goes."""
    with st.container(key="tt-notices", horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            for notice in visit.notices:
                show.messages([notice.message], "error" if notice.is_refusal else "info")
        latest = (n for n in visit.notices if n.work is visit.history.work and not n.is_refusal)
        if any(latest) and visit.history.past:
            st.button("Take it back", on_click=visit.undo, type="tertiary")
        st.button("OK", on_click=visit.dismiss, type="tertiary")


def render(visit: Visit, is_bare: bool) -> None:
    st.html(f"<style>{_STYLE}</style>")
    visit.settle()
    if visit.unopened:
        _ask(visit, visit.unopened.cause, visit.unopened.request)
    if not visit.is_open:
        st.stop()
    if not is_bare and (where := visit.view.dataset.options.where):
        show.text(filter_text(where, "Chosen" if visit.view.is_answer else "Counted"), "info")
    if not is_bare and visit.view.plan.is_production:
        show.text(sentences.production_text(visit.view.plan), "info")
    if visit.notices:
        _notices(visit)


def off_the_answer(view: View) -> str:
    """For a rule that is not what its goal now gives."""
    if view.is_answer or not isinstance(view.answer, Rule):
        return ""
    best = view.of(replace(view.work, standing=None))
    return sentences.off_the_answer(view.evaluation, best.rule, best.evaluation, view.plan)


def lacks_labels(view: View, what: str) -> bool:
    """Says so, if a page cannot be shown while a range of the scores has no labels."""
    if view.dataset.curve.is_blind:
        against_today(view)
        show.text(f"{what} labels over the whole range of the scores.", "lead")
        show.messages((w for w in view.dataset.warnings if w.kind in MISSING_LABELS), "info")
        show.way_to_label()
    return view.dataset.curve.is_blind


def against_today(view: View) -> None:
    """For a page with no live panel to say it."""
    if today := view.today:
        show.text(changes.change_text(today, view.class_names[1], view.plan, view.words), "lead")
        show.text(changes.detail_text(today), "quiet")


def rule(view: View) -> None:
    """The decision in words, with what it does not cover."""
    show.text(view.rule_text, "plain" if view.today else "lead")
    for line in account.headline(view.evaluation, view.class_names, view.plan, view.words):
        show.text(line)
    classes = view.dataset.roles.classes
    if classes and not view.plan.per_class:
        show.text(
            f"This is {view.class_names[1]} against the rest. For a threshold for each of the "
            f"{len(classes)} classes, see Compare.",
            "info",
        )
    if not view.plan.by_hand:
        show.text(f"Goal: {sentences.goal_text(view.plan)}", "quiet")
    if view.absent:
        show.messages([Message("groups absent", names=list(view.absent))], "warning")
    if not view.meets_goal:
        show.text(sentences.unmet_text(view.decision), "warning")
    if words := off_the_answer(view):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.text(words, "warning")
            widgets.button("Use the goal's answer", actions.follow)
