"""The two errors that callers are expected to handle."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .point import Point


class InputError(ValueError):
    """The data or an option cannot be used. The message names the cause."""


class GoalNotMet(Exception):
    """No threshold meets the goal.

    `observed` is the point that meets it on this data without a confidence, if there is one.
    `closest` maps each target to the value that could be had with the other targets kept.
    `more_positives` estimates how many more labelled positives would settle it.
    """

    def __init__(
        self,
        reasons: Sequence[str],
        observed: Point | None = None,
        closest: dict[str, float] | None = None,
        more_positives: int | None = None,
    ) -> None:
        super().__init__(reasons)
        self.reasons = list(reasons)
        self.observed = observed
        self.closest = closest or {}
        self.more_positives = more_positives

    def __str__(self) -> str:
        return " ".join(self.reasons)
