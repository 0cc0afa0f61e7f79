"""Why should we move the threshold? For a room."""

import streamlit as st

from threshold_tuner.dashboard import live
from threshold_tuner.dashboard.session import current_view
from threshold_tuner.dashboard.work import LANGUAGE
from threshold_tuner.panel.present import PresentPanel
from threshold_tuner.text import tour
from threshold_tuner.text.brief import goal_sentence
from threshold_tuner.text.languages import language

view = current_view()
words, test = language(view.work.chosen(LANGUAGE) or "en"), view.test_sample
confirming = (
    test.moving(view.rule, view.plan, view.segment) if test and not view.saw_test_rows else None
)
goal = "" if view.plan.by_hand else goal_sentence(words, view.plan)
scope = tour.scope(words, view.plan.by, view.segment) if view.plan.by and view.subject.rest else ""
with st.container(key="tt-presenting"):
    panel = view.panel(PresentPanel, view.subject.without_costs, words, confirming, goal, scope)
    live.threshold_panel(view, panel, alert="")
