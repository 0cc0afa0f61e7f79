"""Will it hold on new data?"""

import streamlit as st

from threshold_tuner.charts import checks
from threshold_tuner.dashboard import actions, checking, header, live, over_time, show, widgets
from threshold_tuner.dashboard.session import current, current_view
from threshold_tuner.metrics import calibration
from threshold_tuner.model import Message
from threshold_tuner.panel.rates import judged
from threshold_tuner.text import account, sentences

USUAL_SHARE = 0.3

view = current_view()
result, plan, split = view.result, view.plan, view.data.split
test, period = result.test, over_time.chosen_period(view)
with st.container(gap="xsmall"):
    live.segment_picker(view)
    panel = checking.panel(view, period)
live.threshold_panel(view, panel, shows_the_test=bool(test), verdict=checking.verdict(view))

if test:
    if others := judged(test.evaluation.worst_first):
        show.chart(others[0], "judged", view.rule_text, others[1])
    why = Message("moved in view") if view.work.watched_test_rows else Message("chosen in view")
    show.messages([why] * view.saw_test_rows, "info")
    for warning in (*split.warnings, *test.source.warnings):
        show.messages([warning], "warning")
show.messages((w for w in result.source.warnings if w.kind == "test unusable"), "error")

can_audit = split.test and split.test.has_label is not None
is_settled = test and test.verdict != "cannot tell"
if can_audit and not is_settled and st.button("Audit the test rows", type="primary"):
    current().do(actions.remember, "Job", "Audit the test rows")
    st.switch_page("pages/label.py")

with st.expander("All the figures, for the whole rule", expanded=bool(result.present and not test)):
    header.rule(view)
    show.messages(result.source.split or (), "quiet")
    show.blocks(account.beside_the_test(result, test) if test else account.without_a_test(result))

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
        show.chart(
            checks.reliability(found),
            "reliability",
            f"At every threshold. {view.rule_text}",
        )
else:
    show.text("These scores are not probabilities, so they make no such claim.", "quiet")
