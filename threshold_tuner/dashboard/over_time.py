"""The Check page: the length of a period, and the backtest."""

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.jobs.backtesting import backtest
from threshold_tuner.metrics import InputError
from threshold_tuner.reading.dates import PERIODS
from threshold_tuner.text.over_time import backtest_grid, backtest_text
from threshold_tuner.text.sentences import aim_text

from . import show, widgets
from .view import View

MOST_ROWS_UNASKED = 300_000


def chosen_period(view: View) -> str | None:
    return wanted if (wanted := view.work.chosen("Period")) in PERIODS else None


def _backtest(view: View, period: str | None) -> None:
    plan, split = view.plan, view.data.split
    if plan.by_hand:
        show.text("Set a goal to see whether tuning for it in the past would have held.", "quiet")
        return
    if split.validation.curve.rows > MOST_ROWS_UNASKED and not st.toggle("Run the backtest"):
        return
    try:
        found = view.get(
            ("backtest", plan, period), lambda: backtest(split.history, plan, period), "Backtesting"
        )
    except InputError as error:
        show.messages([error.message], "quiet")
        return
    show.text(*backtest_text(found))
    if figure := checks.backtest(found):
        show.chart(figure, "backtest", f"{aim_text(plan)}. The rule in view: {view.rule_text}")
    show.blocks([backtest_grid(found)])


def render(view: View) -> None:
    st.subheader("Would it have held?")
    if view.dataset.days is None:
        show.messages([view.dataset.why_undated], "warning")
        return
    widgets.remembered("Period", ["automatic", *PERIODS], width=200)
    _backtest(view, chosen_period(view))
