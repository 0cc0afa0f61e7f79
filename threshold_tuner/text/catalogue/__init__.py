"""The words for each kind of `Message`. `messages.FORMATS` lists what may follow a colon."""

from . import checks, columns, dashboard, datasets, formats, goals, inputs, labelling, tables

PARTS = (inputs, goals, checks, datasets, formats, tables, columns, labelling, dashboard)
TEMPLATES = {kind: text for part in PARTS for kind, text in part.TEMPLATES.items()}
