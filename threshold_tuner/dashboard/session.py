"""A visit as a Streamlit session."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from .browser import COOKIE, hand_over
from .loading import Loader
from .view import View
from .visit import Visit

_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")


def _progress(doing: str) -> AbstractContextManager[object]:
    return st.spinner(f"{doing}…", show_time=True) if get_script_run_ctx(True) else nullcontext()


def _link() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(
            _link(), Loader(_progress), st.context.cookies.get(COOKIE)
        )
    found: Visit = st.session_state["visit"]
    return found


def current_view() -> View:
    return current().view


def write_address(visit: Visit) -> None:
    """Not on arriving, as the browser would remember that as a second page."""
    if st.session_state.get("has arrived") and (wanted := visit.address) != _link():
        st.query_params.from_dict(wanted)
    st.session_state["has arrived"] = True


def reach_the_browser(key: str) -> None:
    """Starts any download that is ready, and listens for the key that starts present mode."""
    # Registered on each run, because the registry belongs to the running server.
    component = st.components.v2.component("threshold_browser", js=_SCRIPT)
    with st.container(key=f"tt-hidden-{key}"):
        ready = hand_over(st.session_state.get("downloads", ()))
        asked = component(
            key=f"browser {key}",
            data=ready,
            on_connected_change=lambda: None,
            on_present_change=lambda: None,
        )
    if asked.get("present"):
        st.switch_page("pages/present.py")
