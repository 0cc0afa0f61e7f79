"""Several models' scores for the same rows, from one file or from several."""

from collections.abc import Sequence
from dataclasses import replace

from threshold_tuner.metrics import InputError

from .assembly import assemble
from .dataset import Dataset
from .detect.survey import Survey
from .filters import filtered_rows
from .joining import JoinedTable
from .options import Options
from .problems import MAX_MODELS, Ambiguous
from .reader import read_dataset
from .tables.contents import Contents
from .tables.names import score_rank
from .tables.table import MemoryTable, Table


def join_models(first: Dataset, others: Sequence[Table]) -> Dataset:
    """Add the model in each other file as a rival, lined up by id or by row order."""
    table, rivals, label = first.table, list(first.roles.rivals), first.target.label_column
    for other in others:
        table = joined = JoinedTable(table, other, holds_labels=False)
        name_of = {theirs: ours for ours, theirs in joined.renamed.items()}
        score = first.target.score
        if other.has(label):
            ours, theirs = (joined[name].classes for name in (label, name_of[other.resolve(label)]))
            positives = [
                side.codes == side.find(first.target.positive_label) for side in (ours, theirs)
            ]
            if differ := (
                (positives[0] != positives[1]) & (ours.codes >= 0) & (theirs.codes >= 0)
            ).sum():
                raise InputError("labels differ", table=other.name, rows=int(differ))
        if not all(map(other.has, score.columns)):
            own = Options(label=label, positive=first.target.positive_label, flip=score.flip)
            source = other if other.has(label) else JoinedTable(other, _labels_only(first))
            score = read_dataset(source, own).target.score

        def renamed(column: str, name_of: dict[str, str] = name_of, other: Table = other) -> str:
            stem, bracket, index = other.resolve(column).partition("[")
            return name_of.get(other.resolve(column)) or name_of[stem] + bracket + index

        rivals.append(
            replace(
                score,
                column=renamed(score.column),
                predicted_column=score.predicted_column and renamed(score.predicted_column),
                softmax_columns=tuple(map(renamed, score.softmax_columns)),
            )
        )
    roles = replace(first.roles, rivals=tuple(rivals))
    return assemble(table, roles, first.options, filtered_rows(table, first.options), [])


def _labels_only(dataset: Dataset) -> Table:
    names = [*Survey(dataset.table).ids, dataset.target.label_column]
    return MemoryTable(dataset.table.name, Contents(names, dataset.table.read(names, True)))


def read_models(table: Table, options: Options) -> Dataset:
    """Where the reader would ask which score to use, take them all."""
    try:
        return read_dataset(table, options)
    except Ambiguous as question:
        if question.option != "score" or len(question.likely) > MAX_MODELS:
            raise
        return read_dataset(table, replace(options, scores=tuple(question.likely)))


def likely_rivals(dataset: Dataset) -> tuple[list[str], list[str]]:
    """The other columns that could be a model's scores, and those that are named like one."""
    taken = set(dataset.roles.columns)
    survey = Survey(
        dataset.table, [*taken, *filter(None, (dataset.options.weight, dataset.options.count))]
    )
    # The other class's probability is the same model.
    taken |= {
        name for run in Survey(dataset.table).probability_runs if taken & set(run) for name in run
    }
    others = [name for name in survey.scores if name not in taken and name not in survey.predicted]
    return others, [name for name in others if score_rank(name) > 0]
