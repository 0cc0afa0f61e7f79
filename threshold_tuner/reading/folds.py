"""The column that says in which fold of a cross-validation each row was held out."""

import re

from threshold_tuner.metrics import InputError

from .dataset import Dataset
from .tables.column import Categories
from .tables.names import words

MOST_FOLDS = 200
_NAME = re.compile(
    r"((cv|k|outer|test|val|validation) ?)?(fold|resample)( ?(id|idx|index|no|nr|num|number|name))?"
    r"|(cv|cross validation)( (split|fold))?( (id|idx|index))?|фолд"
)


def folds_of(dataset: Dataset) -> tuple[str, Categories] | None:
    """Its name and each row's fold, if there are several. A `fold_change` is no such column."""
    given, table = dataset.options.fold, dataset.table
    likely = (name for name in table.names if _NAME.fullmatch(" ".join(words(name))))
    name = given or next((name for name in likely if name not in dataset.roles.columns), None)
    if name is None or name == "none":
        return None
    found = dataset.categories(name)
    if given and len(found.names) > MOST_FOLDS:
        raise InputError("too many folds", column=name, most=MOST_FOLDS)
    return (name, found) if 1 < len(found.names) <= MOST_FOLDS else None
