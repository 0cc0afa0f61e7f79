"""Which rows of a table have a label, and what those that do stand for."""

from functools import reduce
from operator import and_

import numpy as np

from threshold_tuner.metrics import NO_LABEL, SKIPPED, Array
from threshold_tuner.model import Score, Target

from .detect.roles import Roles
from .detect.survey import Survey
from .tables.column import Categories
from .tables.labels import SKIPPED_TEXT
from .tables.names import score_rank
from .tables.table import Table

MOST_OTHER_SCORES, MOST_COLUMNS, MOST_GROUPS = 4, 12, 30


def labels_in(table: Table, target: Target) -> Categories:
    if target.label_column:
        return table[target.label_column].classes
    return Categories(np.full(len(table[target.score.column]), -1, np.int8), [])


def labelled_rows(table: Table, roles: Roles) -> Array | None:
    """Whether each row has all its labels; None if every row has."""
    targets = {target.label_column: target for target in (roles.target, *roles.classes.values())}
    found = [labels_in(table, target).codes for target in targets.values()]
    lacking = [codes >= 0 for codes in found if codes.min(initial=0) < 0]
    return reduce(and_, lacking) if lacking else None


def coded_labels(table: Table, target: Target) -> Array:
    """1, 0, `NO_LABEL` or `SKIPPED` for each row."""
    classes = labels_in(table, target)
    is_positive = classes.codes == classes.find(target.positive_label)
    found = np.where(classes.codes < 0, np.int8(NO_LABEL), is_positive)
    if (
        target.label_column
        and SKIPPED_TEXT in (written := table[target.label_column].spellings).names
    ):
        found[written.codes == written.names.index(SKIPPED_TEXT)] = SKIPPED
    return found


def deciding_groups(table: Table, roles: Roles) -> dict[str, Array]:
    """The columns of a few values that may have a part in having a label, such as a region."""
    survey = Survey(table, roles.columns)
    few = [n for n in survey.few_valued if 1 < table.sample[n].distinct <= MOST_GROUPS]
    table.load(names := [name for name in few if name not in survey.predicted][:MOST_COLUMNS])
    columns = (table[name] for name in names)
    return {
        c.name: c.categories.codes.astype(np.intp) + 1 for c in columns if c.distinct <= MOST_GROUPS
    }


def deciding_scores(table: Table, roles: Roles) -> list[Score]:
    """Those that may have decided which rows got a label, such as the model in use today."""
    own = [target.score for target in roles.classes.values()] or [*roles.rivals, roles.target.score]
    survey, taken = Survey(table), {column for score in own for column in score.columns}
    others = [
        Score(column=name)
        for name in survey.scores
        if score_rank(name) > 0 and name not in taken and name not in survey.predicted
    ]
    return [*dict.fromkeys(own), *others[:MOST_OTHER_SCORES]]
