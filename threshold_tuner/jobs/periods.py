"""A rule's counts in each day, week, month or year."""

from threshold_tuner.metrics import Curve
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.dates import periods


def by_period(dataset: Dataset, curve: Curve, period: str | None) -> tuple[dict[str, Curve], str]:
    """A curve of the dataset's rows for each period that has any, and which period that is."""
    found, period = dataset.memo.get(("periods", period), lambda: periods(dataset, period))
    parts = curve.split(found.codes, len(found.names))
    return {found.names[code]: part for code, (_, part) in parts.items()}, period
