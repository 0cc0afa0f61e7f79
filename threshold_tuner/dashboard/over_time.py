"""The Check page: the rule in each period, and the backtest."""

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.jobs.backtesting import backtest
from threshold_tuner.jobs.periods import by_period
from threshold_tuner.metrics import Curve, InputError, stack
from threshold_tuner.model import Plan
from threshold_tuner.reading import sample_for
from threshold_tuner.reading.dates import PERIODS
from threshold_tuner.text.over_time import backtest_grid, backtest_text

from . import show, widgets
from .view import View

MOST_ROWS_UNASKED = 300_000


def _rates(view: View, wanted: str | None) -> None:
    plan, target, has_groups = view.plan, view.one_class.target, bool(view.plan.by)

    def split() -> tuple[dict[str, Curve], str]:
        whole = view.data.whole
        whole = whole if whole.target == target else whole.focused(target)
        curve = whole.curve
        if has_groups:
            curve = sample_for(whole, view.rule, plan).as_flags(view.rule, Plan())
        curve = curve.in_production(plan.prevalence, plan.volume) if plan.is_production else curve
        return by_period(whole, curve, wanted)

    key = ("periods", wanted, target, plan.prevalence, plan.volume)
    parts, period = (view.at if has_groups else view.get)(key, split, "Reading the dates")
    threshold = 0.5 if has_groups else view.thresholds.flag
    counts = view.at(
        ("over time", key), lambda: stack([part.at(threshold) for part in parts.values()])
    )
    show.text(
        f"Every row under this rule{'’s blocking' * plan.is_band}, with 95% intervals.", "quiet"
    )
    show.chart(checks.over_time(list(parts), counts, period), "over time")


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
        show.chart(figure, "backtest")
    show.blocks([backtest_grid(found)])


def render(view: View) -> None:
    st.subheader("Over time")
    if view.dataset.days is None:
        show.messages([view.dataset.why_undated], "warning")
        return
    wanted = widgets.remembered("Period", ["automatic", *PERIODS], width=200)
    period = wanted if wanted in PERIODS else None
    _rates(view, period)
    st.subheader("Would it have held?")
    _backtest(view, period)
