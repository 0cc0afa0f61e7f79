"""How do models, groups and classes differ?"""

import streamlit as st

from threshold_tuner.dashboard import compare_classes, compare_groups, compare_models, widgets
from threshold_tuner.dashboard.state import current

state = current()
views = {"Models": compare_models, "Groups": compare_groups, "Classes": compare_classes}
view = state.choices.get("view") or ("Classes" if state.loaded.dataset.roles.classes else "Models")

widgets.bound(
    st.segmented_control,
    "Compare",
    view,
    lambda name: state.choices.update(view=name),
    options=list(views),
    required=True,
    label_visibility="collapsed",
)
views[view].render(state)
