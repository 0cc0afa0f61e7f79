"""How do models, groups and classes differ?"""

import streamlit as st

from threshold_tuner.dashboard import (
    compare_classes,
    compare_groups,
    compare_models,
    header,
    widgets,
)
from threshold_tuner.dashboard.session import current_view

view = current_view()
if not header.lacks_labels(view, "Comparing takes"):
    with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
        first = "Classes" if view.dataset.roles.classes else "Models"
        tab = widgets.tabs("Compare", ["Models", "Groups", "Classes"], first)
    if tab == "Classes":
        compare_classes.render(view)
    else:
        (compare_models if tab == "Models" else compare_groups).render(view, controls)
