"""Navigation, and what all pages share. Run it with `streamlit run app.py`."""

import streamlit as st

from threshold_tuner.dashboard import header, session, show, sidebar
from threshold_tuner.dashboard.server import MIDDLEWARE, ROUTES, housekeeping
from threshold_tuner.metrics import InputError

PAGES = ("Tune", "Data", "Label", "Check", "Costs", "Compare", "Export", "Present")
WITHOUT_A_SLIDER = ("Data", "Label", "Export")


def main() -> None:
    st.set_page_config("Threshold Tuner", "🎚️", layout="wide", initial_sidebar_state=310)
    pages = [st.Page(f"pages/{title.lower()}.py", title=title) for title in PAGES]
    page = st.navigation(pages, position="top")
    visit, is_bare = session.current(), page.title == "Present"
    # One container above the page keeps the live panel in place when a notice comes or goes.
    with st.container(gap="xsmall"):
        session.reach_the_browser("top")
        header.render(visit, is_bare)
        if page.title in WITHOUT_A_SLIDER and not header.is_asking(visit):
            header.against_today(visit.view)
    if not is_bare:
        with st.sidebar:
            sidebar.render(visit)
    session.write_address(visit)
    try:
        if not header.is_asking(visit):
            page.run()
    except InputError as error:
        show.messages([error.message], "error")
    session.reach_the_browser("end")


# With a callable, a link straight to a page still passes through `main`.
app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=housekeeping)

if __name__ == "__main__":  # as AppTest runs it
    main()
