"""Navigation, and what all pages share. Run it with `streamlit run app.py`."""

import streamlit as st

from threshold_tuner.dashboard import address, header, sidebar
from threshold_tuner.dashboard.server import ROUTES, housekeeping
from threshold_tuner.dashboard.state import current
from threshold_tuner.metrics import InputError

PAGES = ("Tune", "Data", "Check", "Costs", "Compare", "Export")


def main() -> None:
    st.set_page_config("Threshold Tuner", "🎚️", layout="wide", initial_sidebar_state=310)
    pages = [st.Page(f"pages/{title.lower()}.py", title=title) for title in PAGES]
    page = st.navigation(pages, position="top")
    state = current()
    # One container above the page keeps the live panel in place when a notice comes or goes.
    with st.container(gap="xsmall"):
        header.settle(state)
    with st.sidebar:
        sidebar.render(state)
    address.write(state)
    try:
        if not state.is_asking:
            page.run()
    except InputError as error:
        header.trouble(state, error)


# With a callable, a link straight to a page still passes through `main`.
app = st.App(main, routes=ROUTES, lifespan=housekeeping)

if __name__ == "__main__":  # as AppTest runs it
    main()
