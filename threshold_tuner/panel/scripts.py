"""The browser code, and plotly.js from the installed package."""

from importlib.resources import files
from pathlib import Path

from .view import asset


def panel_script() -> str:
    return "\n".join(
        map(
            asset,
            ("stops.js", "numbers.js", "charts.js", "saving.js", "track.js", "tour.js", "panel.js"),
        )
    )


def plotly_path() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))
