"""How a point or a curve shows itself in Python. The package has the words, and fills this in."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

PlotKind = Literal["roc", "pr", "det", "scores", "metrics", "calibration"]


class Views:
    point_text: ClassVar[Callable[[Any], str]] = repr
    point_html: ClassVar[Callable[[Any], str]]
    point_frame: ClassVar[Callable[[Any], Any]]
    curve_html: ClassVar[Callable[[Any], str]]
    curve_plot: ClassVar[Callable[..., Any]]
