"""What stands above every page: questions about new data, notices and production figures."""

import re
from dataclasses import replace

import streamlit as st

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import InputError
from threshold_tuner.panel import asset
from threshold_tuner.reading import Ambiguous
from threshold_tuner.reading.problems import filter_text
from threshold_tuner.text import sentences

from . import address, show, widgets
from .loading import ENCODINGS, SERVED, offered
from .state import COST, Attempt, State

_PAGE_STYLE = """
.tt-panel { --tt-sticky-top: 3.75rem; }
[data-testid="stMainBlockContainer"] { padding-inline: max(1rem, 2.2vw); max-width: 1700px; }
[data-testid^="stNumberInputStep"] { display: none; }
.heatmap-label text { fill: currentColor !important; }
[data-stale="true"]:has(.tt-panel) { opacity: 1; }
"""
_PAGE_NAMES = {
    "no-flip": "clearing “Lower scores mean positive”",
    "flip": "“Lower scores mean positive”",
    "raw-score": "“Keep the score as it is”",
}


def for_the_page(message: str) -> str:
    """The reader's messages name command-line options; here they are fields on the Data page."""

    def field(found: re.Match[str]) -> str:
        name = found[1]
        return _PAGE_NAMES.get(name) or f"“{name.replace('-', ' ').capitalize()}”"

    message = re.sub(
        r"--(count|weight) none\b", lambda m: f"“{m[1].capitalize()}” on the Data page", message
    )
    return re.sub(
        r"(?<![\w'-])--(flip|no-flip|raw-score|labels-file|label|count|weight|encoding|positive|score|split)\b",
        field,
        message,
    )


def _answer(state: State, attempt: Attempt, option: str, value: str) -> None:
    request = attempt.request
    if option in ("sheet", "decimal", "encoding"):
        state.ask_for(replace(request, **{option: value}))  # type: ignore[arg-type]
        return
    column, _, wanted = value.partition("=")
    answers = {
        "score": {"scores": (value,)},
        "where": {"where": (*request.options.where, (column, wanted))},
    }
    changes = {"split": "none"} if value == _ALL_ROWS else answers.get(option, {option: value})
    state.ask_for(replace(request, options=replace(request.options, **changes)))  # type: ignore[arg-type]


_ALL_ROWS = "Use all the rows"


def _ask(state: State, attempt: Attempt) -> None:
    """Say why the data did not open, and offer what could settle it."""
    error, fields = attempt.error, {}
    if isinstance(error, Ambiguous):
        show.text(f"{attempt.request.source.name} needs one answer", "lead")
        show.text(for_the_page(re.sub(r" \(--split none.*", "", error.question)), "warning")
        fields[error.option] = error.candidates + ([_ALL_ROWS] if error.option == "where" else [])
    else:
        kept = " The data that was loaded is still here." if state.has_data else ""
        show.text(for_the_page(str(error)) + kept, "error")
    if "--encoding" in str(error):
        fields["encoding"] = ENCODINGS
    is_new_file = not state.has_data or attempt.request.source != state.request.source
    if attempt.opened and is_new_file and not attempt.request.test_file and not state.is_asking:
        fields |= {
            name: attempt.opened.table.names for name in ("label", "score") if name not in fields
        }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, candidates in fields.items():
            label = {"where": "Rows", "positive": "Class to flag"}.get(option, option.capitalize())
            widgets.pick(
                label,
                candidates,
                None,
                lambda value, option=option: _answer(state, attempt, option, value),  # type: ignore[misc]
                key=f"answer {option}",
                placeholder="Choose",
                width=230,
            )
        if "--labels-file" in str(error):
            widgets.upload(
                "Labels file",
                lambda file: state.ask_for(replace(attempt.request, labels_file=file)),
                width=320,
            )
        if state.has_data:
            st.button("Dismiss", on_click=setattr, args=(state, "attempt", None))
    if attempt.opened and state.is_asking:
        st.dataframe(attempt.opened.table.preview(), hide_index=True)


def settle(state: State) -> None:
    st.html(f"<style>{asset('text.css')}{_PAGE_STYLE}</style>")
    is_first = not state.has_data
    if state.attempt and not state.attempt.error:
        with st.spinner("Reading the data…", show_time=True):
            state.settle()
    if not state.has_data and state.attempt:
        plain = offered[state.attempt.request.name or SERVED]
        if (
            "score" in st.query_params or "positive" in st.query_params
        ):  # from a link that is out of date
            st.query_params.clear()
            state.ask_for(plain)
            st.rerun()
    if is_first and state.has_data:
        address.read(state)
    if state.attempt:
        _ask(state, state.attempt)
    while state.notices:
        words, tone = state.notices.pop(0)
        show.text(for_the_page(words), tone)
    if not state.has_data:
        st.stop()
    if where := state.loaded.dataset.options.where:
        show.text(filter_text(where), "info")
    if state.economics.is_production:
        show.text(
            sentences.production_text(state.economics.prevalence, state.economics.volume), "info"
        )


def rule(state: State, decision: Decision) -> None:
    """The decision in words, with what it does not cover."""
    show.text(sentences.rule_text(decision), "lead")
    dataset = state.loaded.dataset
    if dataset.roles.classes and not decision.classes:
        show.text(
            f"This is {dataset.names[1]} against the rest. For a threshold for each of the "
            f"{len(dataset.roles.classes)} classes, see Compare.",
            "info",
        )
    if not decision.meets_goal:
        show.text(sentences.unmet_text(decision), "warning")
    elif decision.goal and decision.goal.targets:
        show.text(f"Goal: {sentences.goal_text(decision.goal, state.aim == COST)}", "quiet")


def trouble(state: State, error: InputError) -> None:
    """A page that cannot go on must leave a way out."""
    show.text(for_the_page(str(error)), "error")
    if state.rule != "single":
        st.button("Go back to one threshold", on_click=setattr, args=(state, "rule", "single"))
