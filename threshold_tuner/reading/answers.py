"""A person's answers as words: reading them, and writing them into a table."""

import numpy as np
import pyarrow.compute as pc

from threshold_tuner.metrics import NO_LABEL, SKIPPED, Answer, Array

from .dataset import Dataset
from .labels import labels_in
from .tables.arrow import Cells, from_numpy, from_strings, take
from .tables.contents import Contents
from .tables.labels import SKIPPED_TEXT, is_ordinary, label_key, polarity
from .tables.table import unique_names

_SKIPS = frozenset(
    {SKIPPED_TEXT, "skip", "s", "skipped", "?", "unsure", "unknown", "unclear", "n/a", "na"}
)


def label_heading(dataset: Dataset) -> str:
    return dataset.target.label_column.removesuffix(" (labels)") or "label"


def answer_in(text: object, dataset: Dataset) -> Answer:
    """Raises `KeyError` for a word that says neither."""
    key, target = label_key(text), dataset.target
    if key in map(
        label_key,
        [target.positive_label, target.negative_name, *labels_in(dataset.table, target).names],
    ):
        return key == label_key(target.positive_label)
    if key in _SKIPS:
        return None
    # Where 0 is the class to flag, "yes" could mean either.
    if (side := polarity(key)) is not None and polarity(target.positive_label) is not False:
        return side
    if polarity(target.positive_label) is None and is_ordinary(key, target.positive_label):
        return False
    raise KeyError(key)


def as_words(labels: Array, dataset: Dataset) -> Cells:
    words = from_strings(
        [dataset.target.negative_name, dataset.target.positive_label, SKIPPED_TEXT]
    )
    return take(words, np.where(labels == SKIPPED, 2, labels))


def with_answers(dataset: Dataset, answers: Array) -> Contents:
    """The whole table, with these labels of the rows in use filled in."""
    table, column = dataset.table, dataset.target.label_column
    codes = dataset.for_the_table(answers)
    cells, contents = as_words(codes, dataset), table.contents
    names = unique_names(contents.header)
    if column not in names:
        heading = unique_names([*names, label_heading(dataset)])[-1]
        return contents.beside(Contents([heading], [cells]))
    own = table.text(column)
    filled = pc.if_else(from_numpy(codes != NO_LABEL), cells.cast(own.type), own)
    columns = [
        filled if name == column else c for name, c in zip(names, contents.columns, strict=True)
    ]
    return Contents(contents.header, columns)
