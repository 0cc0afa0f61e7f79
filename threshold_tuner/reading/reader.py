"""From a table and the user's options to a dataset."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from threshold_tuner.metrics import Array, InputError, Message, Remedy

from .assembly import assemble
from .dataset import Dataset
from .detect.amounts import is_weight_name, plain_count, plain_weight, possible_weight
from .detect.evidence import Evidence
from .detect.roles import Roles, find_roles
from .detect.search import Search
from .detect.survey import Survey
from .detect.units import unit_candidates
from .filters import date_column, filtered_rows
from .formats.opening import open_tables
from .joining import JoinedTable
from .options import Options
from .problems import MAX_MODELS, Ambiguous
from .tables.names import words
from .tables.table import Table


def _open_table(
    source: Any,
    sheet: str | None,
    encoding: str | None,
    decimal: str | None,
    usual: str | None = None,
) -> Table:
    """Of several sheets, the `usual` one, or else the one that looks most like predictions."""
    tables = (
        [source] if isinstance(source, Table) else open_tables(source, sheet, encoding, decimal)
    )
    tables = [table for table in tables if usual and table.sheet == usual] or tables
    promises = [Survey(table).promise if tables[1:] else 0 for table in tables]
    best = [table for table, each in zip(tables, promises, strict=True) if each == max(promises)]
    if best[1:]:
        sheets = [str(table.sheet) for table in best]
        raise Ambiguous(Message("several sheets"), "sheet", sheets)
    return best[0]


OPENING = ("sheet", "encoding", "decimal")  # `open_source`'s options, in its order


def open_source(
    source: Any,
    labels_file: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    usual_sheet: str | None = None,
) -> Table:
    """Open the predictions, and join the labels to them if they come separately."""
    table = _open_table(source, sheet, encoding, decimal, usual_sheet)
    if labels_file is None:
        return table
    joined = JoinedTable(table, labels := _open_table(labels_file, None, encoding, decimal))
    joined.files = table.files + labels.files
    return joined


def _resolved(table: Table, options: Options) -> Options:
    def exact(name: str | None) -> str | None:
        return None if name is None else table.resolve(name)

    label = options.label
    has_no_labels = label == "none" and not table.has(label)
    if label and f"{label} (labels)" in table.from_labels_file:
        label = f"{label} (labels)"
    label = label if has_no_labels else exact(label)
    scores = [name if name in table.vectors else table.resolve(name) for name in options.scores]

    def amount(given: str | None, plain: Callable[[Table], str | None]) -> str | None:
        if given is None:
            return (
                found
                if (found := plain(table)) not in (label, *scores, options.weight, options.count)
                else None
            )
        return None if given == "none" else table.resolve(given)

    return replace(
        options,
        label=label,
        scores=tuple(dict.fromkeys(scores)),
        weight=amount(options.weight, plain_weight),
        count=amount(options.count, plain_count),
        where=tuple((table.resolve(name), value) for name, value in options.where),
        split="none" if options.split == "none" else exact(options.split),
        cluster="none" if options.cluster == "none" else exact(options.cluster),
        date="none" if options.date == "none" else exact(options.date),
        fold="none" if options.fold == "none" else exact(options.fold),
        also=tuple(map(table.resolve, options.also)),
    )


def _amounts_story(given: Options, found: Options) -> Iterator[Message]:
    """Says which columns were taken unasked."""
    if found.count and not given.count:
        yield Message("counted by", column=found.count, undo=Remedy("count", "none"))
    if found.weight and not given.weight:
        yield Message("weighted by", column=found.weight, undo=Remedy("weight", "none"))


def _unused_weights(table: Table, given: Options, found: Options, roles: Roles) -> list[Message]:
    name = None if given.weight or found.weight else possible_weight(table)
    is_free = name and name not in (*roles.columns, found.count)
    return [Message("weights unused", column=name, use=Remedy("weight", name))] if is_free else []


def _pooled_models(table: Table, rows: Array | None) -> list[Message]:
    """A long table has each case once per model."""
    return [
        Message("pooled models", column=name, found=found.names, choose=Remedy("where"))
        for name, column in table.sample.items()
        if " ".join(words(name)) in ("model", "model name", "model version", "classifier")
        and column.is_text
        and 1 < len((found := table[name].categories.take(rows)).names) <= MAX_MODELS
    ]


def read_dataset(table: Table, options: Options, roles: Roles | None = None) -> Dataset:
    """Work out what `options` leave open. Given `roles`, read the table exactly that way."""
    given, options = options, _resolved(table, options)
    # The name of a column of lists stands for all its parts.
    parts = table.vectors.get(options.scores[0], []) if len(options.scores) == 1 else []
    last_parts = (table.vectors.get(name, [name])[-1] for name in options.scores)
    named = (options.weight, options.count, options.cluster, options.date, options.fold)
    reserved = [name for name in named if name and name != "none"]
    survey = Survey(table, reserved, among=parts)
    split = survey.split if options.split is None else options.split
    options = replace(options, split=split or "none", scores=() if parts else tuple(last_parts))
    filters = [name for name, _ in options.where] + (
        [] if options.split == "none" else [str(split)]
    )
    search = Search(survey, options)
    needed = roles.columns if roles else search.likely_columns()
    unasked = [*filter(None, [date_column(survey, options)])]
    unasked += [] if options.cluster else list(unit_candidates(table))
    table.load([*needed, *reserved, *filters, *unasked, *options.also])
    if options.date and options.date != "none":
        table.days(options.date)  # one that was asked for must hold dates
    rows = filtered_rows(table, options)
    roles = roles or find_roles(search, Evidence(table, rows, options.count))
    roles = replace(
        roles, story=Message("sentences", parts=[roles.story, *_amounts_story(given, options)])
    )
    return assemble(
        table,
        roles,
        options,
        rows,
        [*_pooled_models(table, rows), *_unused_weights(table, given, options, roles)],
    )


def lacking_weights(table: Table, weight: str | None) -> list[Message]:
    """A warning for a second file without the first one's weights."""
    if weight is None or table.has(weight):
        return []
    return [Message("lacks weights", table=table.name, column=weight)]


def with_amounts(options: Options, table: Table, weight: str | None, count: str | None) -> Options:
    """For a second file: the first one's weights and no others, and counts wherever it has them."""
    is_optional = weight is not None and is_weight_name(weight) and not table.has(weight)
    if weight and not (options.weight or is_optional or table.has(weight)):
        raise InputError(
            "needs weights", table=table.name, column=weight, undo=Remedy("weight", "none")
        )
    return replace(
        options,
        weight=options.weight or (None if is_optional else weight) or "none",
        count=options.count or (count if table.has(count or "") else None),
    )


def with_design(options: Options, table: Table, cluster: str | None, date: str | None) -> Options:
    """For a second file: the first one's ids and dates, as far as it has those columns."""
    cluster, date = (n if n == "none" or table.has(n or "") else None for n in (cluster, date))
    return replace(options, cluster=options.cluster or cluster, date=options.date or date)
