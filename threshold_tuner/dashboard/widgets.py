"""Widgets that show the visitor's work, and send an action only when a person changes them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import eq
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from threshold_tuner.jobs.planning import READERS
from threshold_tuner.metrics import InputError
from threshold_tuner.reading import Upload
from threshold_tuner.reading.tables.numbers import typed_number

from . import actions
from .browser import Download
from .session import current
from .view import View
from .work import Step

Change = Callable[[View, Any], Step]


@dataclass
class _Shown:
    """What a widget holds. It is replaced by one of the next `turn` to hold anything else.

    Setting a widget's value does not reach one in a closed pop-up, which would later report its
    old value as a change.
    """

    value: Any
    options: object
    turn: int = 0


def _bound(
    draw: Callable[..., Any],
    key: str,
    value: Any,
    change: Change,
    options: object = None,
    stands_for: Callable[[Any, Any], bool] = eq,
) -> None:
    visit = current()
    every = st.session_state.setdefault("shown", {})
    shown = every.setdefault(key, _Shown(value, options))
    if not stands_for(shown.value, value) or shown.options != options:
        shown = every[key] = _Shown(value, options, shown.turn + 1)  # the old one may still report
    key = f"{key} #{shown.turn}"

    def changed(new: Any) -> None:
        if new != shown.value:
            shown.value = new
            visit.do(change, new)

    held = draw(shown.value, key=key, on_change=lambda: changed(st.session_state[key]))
    if held != shown.value:  # a newer run cut the callback short
        changed(held)
        st.rerun()


def switch(
    label: str, value: bool, change: Change, widget: Any = st.toggle, **settings: Any
) -> None:
    _bound(lambda shown, **more: widget(label, shown, **more, **settings), label, value, change)


def text(label: str, value: str, change: Change, **settings: Any) -> None:
    _bound(
        lambda shown, **more: st.text_input(label, shown, **more, **settings), label, value, change
    )


def figure(
    label: str,
    value: str,
    change: Change,
    read: Callable[[str], Any] = typed_number,
    key: str | None = None,
    **settings: Any,
) -> None:
    """A number as people type it, or None for a blank. A number field reads 2,50 as 250."""

    def parsed(typed: str) -> Any:
        return read(typed.strip()) if typed.strip() else None

    def stands_for(typed: str, wanted: str) -> bool:
        with suppress(InputError):
            return typed == wanted or bool(parsed(typed) == parsed(wanted))
        return False

    def draw(shown: str, **more: Any) -> Any:
        return st.text_input(label, shown, autocomplete="off", **more, **settings)

    _bound(
        draw, key or label, value, lambda view, typed: change(view, parsed(typed)), None, stands_for
    )


def written(value: float | str | None) -> str:
    return "" if value is None else value if isinstance(value, str) else f"{value:.15g}"


def percent(typed: str) -> float:
    return round(typed_number(typed.removesuffix("%")) / 100, 14)


def setting(label: str, name: str, in_percent: bool = False, **settings: Any) -> None:
    """One figure of the plan."""
    value = getattr(current().view.plan, name)
    figure(
        label,
        written(round(100 * value, 12) if value and in_percent else value),
        lambda view, new: actions.set_plan(view, **{name: new}),
        percent if in_percent else READERS.get(name, typed_number),
        **settings,
    )


def pick(
    label: str,
    options: Sequence[Any],
    value: Any,
    change: Change,
    title: Callable[[Any], str] = str,
    key: str = "",
    **settings: Any,
) -> None:
    def draw(shown: Any, **more: Any) -> Any:
        index = None if shown is None else options.index(shown)
        return st.selectbox(label, options, index, title, **more, **settings)

    _bound(
        draw, key + label, value if value in options else None, change, list(map(title, options))
    )


def several(
    label: str, options: list[str], values: list[str], change: Change, **settings: Any
) -> None:
    def draw(shown: list[str], **more: Any) -> Any:
        return st.multiselect(label, options, shown, **more, **settings)

    _bound(draw, label, values, change, options)


def _choosing(name: str) -> Change:
    return lambda view, new: actions.remember(view, name, new)


def remembered(label: str, options: Sequence[str], name: str = "", **settings: Any) -> str:
    """A choice that only one page cares about. It starts on the first option."""
    chosen = current().view.work.chosen(name or label)
    value = chosen if chosen is not None and chosen in options else options[0]
    pick(label, options, value, _choosing(name or label), **settings)
    return value


def tabs(label: str, options: list[str], first: str) -> str:
    def draw(shown: str, **more: Any) -> Any:
        return st.segmented_control(
            label, options, default=shown, required=True, label_visibility="collapsed", **more
        )

    value = chosen if (chosen := current().view.work.chosen(label)) in options else first
    _bound(draw, label, value, _choosing(label))
    return str(value)


def button(label: str, action: Callable[[View], Step], **settings: Any) -> None:
    st.button(label, on_click=current().click, args=(action,), **settings)


def upload(label: str, change: Callable[[View, Upload], Step], **settings: Any) -> None:
    """A file field that empties itself, so that the same name can be uploaded again."""
    visit, turns = current(), st.session_state.setdefault("upload turns", {})
    turn = turns.setdefault(label, 0)
    key = f"{label} {turn}"

    def take(file: Any) -> None:
        if file and turns[label] == turn:
            turns[label] += 1
            visit.do(change, Upload(file.name, file.getvalue()))
            _release(file.file_id)

    if held := st.file_uploader(
        label, key=key, on_change=lambda: take(st.session_state[key]), **settings
    ):
        take(held)
        st.rerun()


def _release(file_id: str) -> None:
    """Streamlit would hold every upload until the visitor leaves."""
    context = get_script_run_ctx()
    if context and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
        remove(context.session_id, file_id)


def download(label: str, name: str, make: Callable[[], str | bytes], **settings: Any) -> None:
    """Made in the run that follows the click, so it has whatever was typed just before.

    Streamlit's own button fetches at once, and loses the click to a typed value's run.
    """
    wanted = st.session_state.setdefault("wanted", set())
    st.button(label, key=f"download {name}", on_click=wanted.add, args=(name,), **settings)
    if name in wanted:
        with st.spinner("Making the file…"):
            try:
                content = make()
            except InputError:
                wanted.discard(name)
                raise
        made = Download(name, content.encode() if isinstance(content, str) else content)
        st.session_state["downloads"] = [*st.session_state.get("downloads", [])[-1:], made]
        wanted.discard(name)
