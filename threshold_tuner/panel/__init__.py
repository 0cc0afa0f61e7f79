"""The live panel. Python works out every number; the browser looks them up and paints them."""

from .subject import Subject
from .view import Panel, asset, templates

__all__ = ["Panel", "Subject", "asset", "templates"]
