"""The rows that have each outcome under a whole rule."""

import numpy as np

from threshold_tuner.metrics import Array, rows_in_cell
from threshold_tuner.model import ALL, Plan, Rule, Sample, Thresholds
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.rows import TableRows
from threshold_tuner.reading.tables.contents import Contents

# By actual class, then by action.
OUTCOMES = ("tn", "reviewed-negative", "fp", "fn", "reviewed-positive", "tp")


def outcome_rows(rule: Rule, dataset: Dataset, outcome: str, question: str = ALL) -> Array:
    """Table rows, those closest to their threshold first. With classes, for one `question`."""
    curve = dataset.class_curves[question] if question else dataset.curve
    if not (rule.is_band or rule.grouping):
        return dataset.table_rows(rows_in_cell(curve, rule.thresholds(question).flag, outcome))
    actions = rule.apply(TableRows(dataset.table, dataset.rows))
    action = 2 * actions.any_flagged + (0 if actions.reviewed is None else actions.reviewed)
    is_chosen = (3 * curve.is_positive + action == OUTCOMES.index(outcome)) & actions.decided
    rows, groups = np.flatnonzero(is_chosen & (curve.row_mass() > 0)), actions.groups
    cuts = np.array([rule.thresholds(name).flag for name in (groups.names if groups else [ALL])])
    distance = np.abs(curve.scores[rows] - cuts[groups.codes[rows] if groups else 0])
    return dataset.table_rows(rows[np.argsort(distance, kind="stable")])


def cell_rows(
    cell: str, threshold: float, dataset: Dataset, sample: Sample, plan: Plan
) -> Contents:
    rule = sample.rule(Thresholds(sample.curve(plan).at(threshold).threshold))
    return dataset.table.rows(outcome_rows(rule, dataset, cell))
