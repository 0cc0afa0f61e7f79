"""The words for each kind of `Message`. `messages.FORMATS` lists what may follow a colon."""

from . import checks, dashboard, datasets, goals, inputs

PARTS = (inputs, goals, checks, datasets, dashboard)
TEMPLATES = {kind: text for part in PARTS for kind, text in part.TEMPLATES.items()}
