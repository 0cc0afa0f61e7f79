"""Telling the label from a feature, which the score may follow just as closely.

Of two rows with the same score, the one that lacks a feature must make up for that in its other
columns. Nothing like that holds for the label.
"""

import numpy as np

from threshold_tuner.metrics import Array
from threshold_tuner.reading.tables import names

from .survey import Survey

MOST_COLUMNS = 60
BANDS = 8


def _as_numbers(survey: Survey, name: str) -> list[Array]:
    column = survey.table.sample[name]
    if name in survey.numeric:
        values = np.where(np.isfinite(column.numbers), column.numbers, np.nan).astype(float)
        return (
            [np.nan_to_num(values, nan=np.nanmedian(values))] if np.isfinite(values).any() else []
        )
    if column.distinct > 12:
        return []
    return [column.categories.codes == code for code in range(1, len(column.categories.names))]


def _beyond(ranks: Array, columns: Array) -> Array:
    """What is left of each column when any smooth function of the score is taken out."""
    basis = np.maximum(ranks[:, None] - np.arange(-1, BANDS) / BANDS, 0)
    return np.asarray(columns - basis @ np.linalg.lstsq(basis, columns)[0])


def making_up(survey: Survey, label: str, scores: Array, skipped: set[str]) -> float:
    """How far other columns make up for a two-class one: a correlation, beyond chance."""
    codes = survey.table.sample[label].classes.codes
    known = (codes >= 0) & np.isfinite(scores)
    free = [
        n for n in survey.table.names if n not in skipped and n != label and not names.is_loss(n)
    ]
    parts = [part for name in free[:MOST_COLUMNS] for part in _as_numbers(survey, name)]
    if not parts or (size := int(known.sum())) < 60:
        return 0.0
    ranks = np.sort(scores[known]).searchsorted(scores[known]) / size
    columns = np.array([codes, *parts[: size // 8]], float).T[known]
    columns = (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-300)
    own, others = columns[:, 0] * np.sign(columns[:, 0] @ ranks), columns[:, 1:]
    their_part = others @ np.linalg.lstsq(others, ranks)[0]
    first, second = _beyond(ranks, np.column_stack([own, their_part])).T
    correlation = first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9)
    return float(max(-correlation - 2 / np.sqrt(size), 0))
