"""A result as Python users hold it."""

import math
from collections.abc import Iterable
from typing import Any, Self

lazy import pandas as pd

from .export.results_json import as_json
from .jobs.results import Finished
from .metrics import OTHER_NAMES
lazy from .export import showing
lazy from .text.account import Block, account, warnings_of


class Summary(dict[str, Any]):
    """What the command prints with `--json`. It shows as the command's text.

    Each key and each metric is an attribute too.
    """

    blocks: tuple[Block, ...] = ()

    @classmethod
    def of(cls, found: Finished, every_metric: bool = False) -> Self:
        summary = cls(as_json(found))
        warnings = (f"Warning: {text}" for text in warnings_of(found, "python"))
        summary.blocks = (*account(found, every_metric, "python"), *warnings)
        return summary

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        if (name := OTHER_NAMES.get(name, name)) not in self.get("metrics", ()):
            raise AttributeError(f"This result has no {name!r}.")
        return math.inf if name in self["infinite"] else self["metrics"][name]

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self, *self.get("metrics", ())]

    def __repr__(self) -> str:
        return showing.in_text(self.blocks)

    def _repr_html_(self) -> str:
        return showing.in_html(self.blocks)

    def to_frame(self) -> pd.DataFrame:
        """One row, or one for each group, class, model or period."""
        return showing.frame_of(self)
