"""The Check page: the rule in each period."""

from __future__ import annotations

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.jobs.periods import as_flags, by_period
from threshold_tuner.metrics import Curve, stack
from threshold_tuner.reading.dates import PERIODS

from . import show, widgets
from .view import View


def render(view: View, column: str) -> None:
    st.subheader("Over time")
    wanted = widgets.remembered("Period", ["automatic", *PERIODS], width=200)
    plan, target, has_groups = view.plan, view.one_class.target, bool(view.plan.by)

    def split() -> tuple[dict[str, Curve], str]:
        whole = view.data.whole
        whole = whole if whole.target == target else whole.focused(target)
        curve = as_flags(view.rule, whole) if has_groups else whole.curve
        curve = curve.in_production(plan.prevalence, plan.volume) if plan.is_production else curve
        return by_period(whole, curve, column, wanted if wanted in PERIODS else None)

    key = ("periods", column, wanted, target, plan.prevalence, plan.volume)
    parts, period = (view.at if has_groups else view.get)(key, split, "Reading the dates")
    threshold = 0.5 if has_groups else view.thresholds.flag
    counts = view.at(
        ("over time", key), lambda: stack([part.at(threshold) for part in parts.values()])
    )
    show.text(
        f"Every row under this rule{'’s blocking' * plan.is_band}, with 95% intervals.", "quiet"
    )
    show.chart(checks.over_time(list(parts), counts, period), "over time")
