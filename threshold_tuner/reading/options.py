"""What the user can say about how to read a file. Whatever is left unsaid is worked out."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Options:
    label: str | None = None  # "none" for a file without labels
    scores: tuple[str, ...] = ()  # the first is tuned, and the others are compared with it
    positive: str | None = None
    weight: str | None = None  # "none" ignores a column that plainly is one
    count: str | None = None  # likewise
    where: tuple[tuple[str, str], ...] = ()
    flip: bool | None = None
    raw_score: bool = False  # never convert a confidence column
    hand_picked: bool = False  # the labels are no fair sample, so they only spare asking for them
    split: str | None = None  # "none" ignores a split column
    cluster: str | None = None  # the id of a unit that repeats, or "none"
    date: str | None = None  # likewise
    fold: str | None = None  # of a cross-validation, or "none"
    since: str | None = None  # a day, a month or a year, as 2026-01-31 is written
    until: str | None = None
    also: tuple[str, ...] = ()  # further columns to fetch in the same pass over the file
