"""A rule's counts in each day, week, month or year."""

from __future__ import annotations

from threshold_tuner.metrics import Curve
from threshold_tuner.model import Rule
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.dates import periods
from threshold_tuner.reading.rows import TableRows


def as_flags(rule: Rule, dataset: Dataset) -> Curve:
    """Scores of 1 where the rule flags, for a rule that no single threshold describes."""
    flagged = rule.apply(TableRows(dataset.table, dataset.rows)).any_flagged
    return dataset.curve.rescored(flagged.astype("f4"))


def by_period(dataset: Dataset, curve: Curve, period: str | None) -> tuple[dict[str, Curve], str]:
    """A curve of the dataset's rows for each period that has any, and which period that is."""
    found, period = dataset.memo.get(("periods", period), lambda: periods(dataset, period))
    parts = curve.split(found.codes, len(found.names))
    return {found.names[code]: part for code, (_, part) in parts.items()}, period
