"""How do models, groups and classes differ?"""

from threshold_tuner.dashboard import (
    compare_classes,
    compare_groups,
    compare_models,
    header,
    widgets,
)
from threshold_tuner.dashboard.session import current_view

view = current_view()
parts = {"Models": compare_models, "Groups": compare_groups, "Classes": compare_classes}
first = "Classes" if view.dataset.roles.classes else "Models"
if not header.lacks_labels(view, "Comparing takes"):
    parts[widgets.tabs("Compare", list(parts), first)].render(view)
