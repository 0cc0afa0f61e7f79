"""The live panel. Python works out every number; the browser looks them up and paints them."""

from .subject import Subject
from .view import STYLES, AbstainPanel, BandPanel, CostsPanel, Panel, asset, templates

__all__ = [
    "STYLES",
    "AbstainPanel",
    "BandPanel",
    "CostsPanel",
    "Panel",
    "Subject",
    "asset",
    "templates",
]
