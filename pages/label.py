"""Which rows are worth labelling, and what do their labels promise?"""

from functools import partial
from typing import Any

import streamlit as st

from threshold_tuner.dashboard import actions, label_form, labels, show, widgets
from threshold_tuner.dashboard.desk import Desk
from threshold_tuner.dashboard.loading import offered
from threshold_tuner.dashboard.session import current_view
from threshold_tuner.text.phrases import counted, targets_text

CHOOSE, AUDIT = "Choose a threshold", "Audit the test rows"
STARTS: dict[str, dict[str, Any]] = {
    "Flags should be right: precision at least 90%": {"min_precision": 0.9},
    "Few should be missed: recall at least 80%": {"min_recall": 0.8},
}

view = current_view()
split = view.as_read.split
parts = {CHOOSE: split.validation, AUDIT: split.test}
jobs = [job for job, rows in parts.items() if rows and rows.has_label is not None]
job = widgets.tabs("Job", jobs, jobs[0]) if jobs[1:] else next(iter(jobs), None)

if job == AUDIT:
    show.text(f"{view.rule_text} Does that hold on the test rows?", "lead")
    label_form.render(Desk("audit"), view)
elif job and labels.can_label_for(view.plan):
    label_form.render(Desk("choose"), view)
elif job:
    show.text("What should the threshold promise?", "lead")
    show.text(
        "That decides which rows are worth labelling. Take one of these, or type a target in the "
        "sidebar."
    )
    starts = STARTS
    if (saved := labels.saved_for(view.as_read, "choose")) and saved.goal:
        done, targets = saved.progress.answered, targets_text(saved.goal.targets)
        earlier = f"Go on from your {counted(done, 'label')}: {targets}"
        starts = {earlier: vars(saved.goal), **STARTS}
    for title, goal in starts.items():
        widgets.button(title, partial(actions.set_plan, **{"confidence": 0.95, **goal}))
else:
    show.text("Every row here has a label.", "lead")
    show.text(
        "For more evidence, open a file that also has scored rows with no label yet. This page "
        "then picks the ones that are worth labelling for your target, and uses the labels that "
        "you have. To audit this threshold on new rows, give them as the test rows."
    )
    st.page_link("pages/check.py", label="Give test rows", icon=":material/arrow_forward:")
    widgets.button(
        "Try it on an example", lambda view: actions.open_request(view, offered["comments"])
    )
