"""Widgets that mirror the visitor's state."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from threshold_tuner.analysis.economics import parse_limit
from threshold_tuner.metrics import InputError, Limit, limit_text
from threshold_tuner.reading import Upload

from .state import current


def _guarded(change: Callable[[Any], object], value: Any) -> None:
    try:
        change(value)
    except InputError as error:
        current().notices.append((str(error), "error"))


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    change: Callable[[Any], object],
    key: str | None = None,
    **settings: Any,
) -> Any:
    """Shows `value`, and hands a new one to `change`. If that refuses, the old value comes back."""
    key = key or label
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return widget(
        label, key=key, on_change=lambda: _guarded(change, st.session_state[key]), **settings
    )


def number(
    label: str, value: float | None, change: Callable[[float | None], object], **settings: Any
) -> None:
    def field(label: str, **more: Any) -> Any:
        return st.number_input(label, value=None, format="%g", step=1.0, **more)

    bound(field, label, None if value is None else float(value), change, **settings)


def percentage(
    label: str, share: float | None, change: Callable[[float | None], object], **settings: Any
) -> None:
    def to_share(typed: float | None) -> object:
        return change(None if not typed else round(typed / 100, 12))

    shown = None if share is None else round(share * 100, 10)
    number(label, shown, to_share, min_value=0.0, max_value=100.0, **settings)


def limit(
    label: str, value: Limit | None, change: Callable[[Limit | None], object], **settings: Any
) -> None:
    """A number of rows, or a share of them."""

    def typed(text: str) -> object:
        return change(parse_limit(text.strip() or None, current().economics.volume))

    shown = "" if value is None else limit_text(value).replace(",", "")
    bound(st.text_input, label, shown, typed, **settings)


def pick(
    label: str, options: Sequence[Any], value: Any, change: Callable[[Any], object], **settings: Any
) -> None:
    bound(
        st.selectbox,
        label,
        value if value in options else None,
        change,
        options=options,
        **settings,
    )


def remembered(label: str, options: Sequence[Any], **settings: Any) -> Any:
    """A choice that only one page cares about. It starts on the first option."""
    choices = current().choices
    value = choices[label] if choices.get(label) in options else options[0]
    pick(label, options, value, lambda new: choices.update({label: new}), **settings)
    return value


def upload(label: str, receive: Callable[[Upload], object], **settings: Any) -> None:
    """A file field that empties itself, so that the same name can be uploaded again."""
    turn = st.session_state.setdefault(f"{label} turn", 0)
    key = f"{label} {turn}"

    def take() -> None:
        if file := st.session_state[key]:
            st.session_state[f"{label} turn"] += 1
            _guarded(receive, Upload(file.name, file.getvalue()))
            _release(file.file_id)

    st.file_uploader(label, key=key, on_change=take, **settings)


def _release(file_id: str) -> None:
    """Streamlit would hold every upload until the visitor leaves."""
    context = get_script_run_ctx()
    if context and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
        remove(context.session_id, file_id)
