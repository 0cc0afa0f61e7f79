"""Will it hold on new data?"""

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.dashboard import actions, header, over_time, show, widgets
from threshold_tuner.dashboard.session import current, current_view
from threshold_tuner.metrics import calibration
from threshold_tuner.model import Message, Outcome
from threshold_tuner.text import account, grids, sentences, verdicts
from threshold_tuner.text.over_time import present_text

USUAL_SHARE = 0.3

view = current_view()
result, plan, split = view.result, view.plan, view.data.split
header.rule(view)

if test := result.test:
    show.text(*verdicts.verdict(test, "the test rows"))
    if view.saw_test_rows:
        show.messages([Message("chosen in view")], "info")
    for warning in (*split.warnings, *test.source.warnings):
        show.messages([warning], "warning")
    show.messages(result.source.split or (), "quiet")
    show.blocks(account.beside_the_test(result, test))
elif split.test and not split.test.curve.rows:
    show.text(
        f"The {split.test.scored_rows:,} test rows have no labels yet. An audit labels a sample.",
        "info",
    )
else:
    show.messages((w for w in result.source.warnings if w.kind == "test unusable"), "error")
    expected = result.advice and result.advice.expected
    latest = result.present and result.present.latest
    if result.present:
        show.text(present_text(result.present), "info")
    else:
        show.text(sentences.WITHOUT_TEST[bool(expected)], "info")
    if result.classes:
        show.blocks([grids.segments("Class", result, with_intervals=True)])
    else:
        shown = {"The latest rows": latest} if latest else {}
        shown |= {"The whole period" if latest else "On this data": result.total}
        shown |= {"Expected on new data": Outcome(expected)} if expected else {}
        show.blocks([grids.side_by_side(shown, with_thresholds=not plan.by)])

can_audit = split.test and split.test.has_label is not None
is_settled = test and test.verdict != "cannot tell"
if can_audit and not is_settled and st.button("Audit the test rows", type="primary"):
    current().do(actions.remember, "Job", "Audit the test rows")
    st.switch_page("pages/label.py")

with st.expander("Test rows", expanded=not test):
    widgets.upload("From a second file", actions.set_test)
    widgets.switch(
        f"Set {plan.test_share or USUAL_SHARE:.0%} of this file aside",
        plan.test_share is not None,
        lambda view, is_on: actions.set_test(view, share=USUAL_SHARE if is_on else None),
        help=(
            "The latest rows if there are dates, or else a seeded draw from each class. A goal is "
            "tuned again without them."
        ),
    )
    if view.work.request.test_file:
        widgets.button("Forget the test file", actions.set_test)

if view.dataset.date_column and view.curve.rows:
    over_time.render(view)

st.subheader("Does 0.8 mean 80%?")
if view.dataset.roles.classes:
    show.text(f"For the class {view.class_names[1]}.", "quiet")
if not (curve := view.curve).rows:
    show.text("That takes labels.", "quiet")
elif curve.is_probability:
    found = view.get(("calibration", curve), lambda: calibration(curve))
    left, right = st.columns([2, 3])
    with left:
        show.text(sentences.calibration_text(found))
        if not curve.is_blind:
            show.text(sentences.brier_text(found))
    with right:
        show.chart(checks.reliability(found), "reliability")
else:
    show.text("These scores are not probabilities, so they make no such claim.", "quiet")
