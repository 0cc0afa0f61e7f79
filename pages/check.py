"""Will it hold on new data?"""

from dataclasses import replace

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.dashboard import header, show, widgets
from threshold_tuner.dashboard.columns_form import date_column
from threshold_tuner.dashboard.deciding import current_decision
from threshold_tuner.dashboard.state import current
from threshold_tuner.metrics import calibration, stack
from threshold_tuner.reading.dataset import HeldOut
from threshold_tuner.reading.dates import PERIODS
from threshold_tuner.text import account, grids, sentences

state = current()
bench, request, threshold = state.plain, state.request, state.threshold
tuned = current_decision(state)
result = tuned.result

header.rule(state, tuned.decision)
if test := result.get("test"):
    verdict, *tables = account.confirmation(result, test)
    show.text(str(verdict), sentences.verdict_tone(test))
    for warning in (*state.loaded.split.warnings, *test["warnings"]):
        show.text(warning, "warning")
    show.text(state.loaded.split.story, "quiet")
    show.blocks(tables)
elif "tp" in result:
    show.text(sentences.WITHOUT_TEST["expected" in result and "combined" not in result], "info")
    shown = {"On this data": result.get("combined", result)} | (
        {"Expected on new data": result["expected"]}
        if "expected" in result and "combined" not in result
        else {}
    )
    show.blocks([grids.band(result) if "band" in result else grids.side_by_side("", shown)])
else:
    show.text(sentences.WITHOUT_TEST[False], "info")
    show.blocks([grids.parts("Class", result["classes"], with_intervals=True)])

with st.expander("Test rows", expanded=not test):
    widgets.upload(
        "From a second file",
        lambda file: state.ask_for(replace(request, test_file=file, held_out=None)),
    )
    widgets.bound(
        st.toggle,
        f"Set {(request.held_out or HeldOut(0.3)).share:.0%} of this file aside",
        request.held_out is not None,
        lambda on: state.ask_for(
            replace(request, test_file=None, held_out=HeldOut(0.3) if on else None)
        ),
        help="A seeded draw from each class. A goal is tuned again without those rows.",
    )
    if request.test_file:
        st.button(
            "Forget the test file", on_click=state.ask_for, args=(replace(request, test_file=None),)
        )

if dates := date_column(state):
    st.subheader("Over time")
    wanted = widgets.remembered("Period", ["automatic", *PERIODS], width=200)
    whole = replace(bench.study, dataset=state.loaded.dataset)
    groups, period = bench.get(
        ("periods", dates, wanted),
        lambda: whole.periods(str(dates), None if wanted == "automatic" else wanted),
        "Reading the dates",
    )
    counts = bench.at(
        ("over time", dates, wanted, threshold),
        lambda: stack([g.curve.at(threshold) for g in groups]),
    )
    show.text("Every row at this threshold, with 95% intervals.", "quiet")
    show.chart(checks.over_time([group.name for group in groups], counts, period), "over time")

st.subheader("Does 0.8 mean 80%?")
if bench.study.dataset.roles.classes:
    show.text(f"For the class {bench.study.dataset.names[1]}.", "quiet")
if bench.study.curve.is_probability:
    found = bench.get("calibration", lambda: calibration(bench.study.curve))
    left, right = st.columns([2, 3])
    with left:
        show.blocks([sentences.calibration_text(found), sentences.brier_text(found)])
    with right:
        show.chart(checks.reliability(found), "reliability")
else:
    show.text("These scores are not probabilities, so they make no such claim.", "quiet")
