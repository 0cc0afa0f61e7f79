"""What the four cells leave out when some scored rows have no label."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .spread import Values


class Census(NamedTuple):
    """Exact amounts over every scored row. They add up over sets of rows."""

    flagged: Any
    total: Any
    squares: Any  # of the masses of the independent draws
    # Rows in a range of scores that has no labels. Nothing is known of the cells that they join.
    blind_flagged: Any = 0
    blind_passed: Any = 0
    labelled: Values | None = None  # the cells as counted, where the others are estimates

    @classmethod
    def merged(cls, merge: Callable[[Sequence[Any]], Any], parts: Sequence[Census]) -> Census:
        """Amount by amount. Either every part has its `labelled` cells, or none has."""
        flagged, total, squares, above, below = map(
            merge, zip(*(p[:5] for p in parts), strict=True)
        )
        cells = [part.labelled for part in parts if part.labelled]
        labelled = tuple(map(merge, zip(*cells, strict=True))) or None
        return cls(flagged, total, squares, above, below, labelled)

    def each(self, change: Callable[[Any], Any]) -> Census:
        return self.merged(lambda amounts: change(amounts[0]), [self])

    @property
    def is_blind(self) -> bool:
        return bool(np.any(self.blind_flagged) or np.any(self.blind_passed))
