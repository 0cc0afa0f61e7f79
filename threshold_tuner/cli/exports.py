"""The commands that hand a decision on: as rows, code, tables or a report."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click import argument, option

from threshold_tuner.export.files import CODE_MARK, refuse_overwriting, replacing
from threshold_tuner.export.languages import LANGUAGES
from threshold_tuner.export.languages import snippet as code_for
from threshold_tuner.export.sql.dialects import DIALECTS
from threshold_tuner.jobs import applying, deciding, matching
from threshold_tuner.jobs.outcomes import outcome_rows
from threshold_tuner.jobs.results import Result, Source
from threshold_tuner.jobs.today import with_current
from threshold_tuner.metrics import CELLS, Goal, InputError
from threshold_tuner.model import Decision, Message, Plan, Sample, Thresholds
from threshold_tuner.reading import Ambiguous, Dataset, Split, divide, sample_for, sample_of
from threshold_tuner.reading.formats.writing import check_format, write_table
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.numbers import typed_number
from threshold_tuner.text import languages
lazy from threshold_tuner.export.report import report_html
lazy from threshold_tuner.export.sql.counting import counting_query
lazy from threshold_tuner.export.tables import threshold_table

from .commands import command_line
from .options import (
    OUTPUT,
    Given,
    all_option,
    cost_options,
    current_option,
    data_options,
    goal_options,
    json_option,
    production_options,
    tuning_options,
)
from .steps import as_saved, divided, load_decision, read_file, tuned
from .terminal import show

_table_output = option(
    "--output", type=OUTPUT, required=True, help="A .csv, .tsv, .parquet, .jsonl or .xlsx file."
)
_code_output = option("--output", type=OUTPUT, default="-", help="Save it here, in UTF-8.")
_dialect = option(
    "--dialect", type=click.Choice(list(DIALECTS)), help="The engine that runs the SQL."
)


def _save_code(code: str, output: Path) -> None:
    refuse_overwriting(output, "code")
    with replacing(output) as stream:
        if str(output) != "-":  # so that it can be told from a script of the user's own
            code = f"{'--' if code.startswith(('--', 'SELECT')) else '#'} {CODE_MARK}\n{code}"
        stream.write(code.encode())


def _one_class(dataset: Dataset, plan: Plan) -> Sample:
    if not dataset.roles.is_focused:
        raise Ambiguous(
            Message("Which class is this for?"), "positive", list(dataset.roles.classes)
        )
    return sample_of(dataset, plan)


def _by_hand(file: str, given: Given, thresholds: Thresholds) -> tuple[Decision, Split, Result]:
    dataset, plan = read_file(file, given), given.plan(by_hand=True)
    split = divided(dataset, given, plan)
    sample, provenance = (
        _one_class(split.validation, plan),
        deciding.provenance_of(split.validation, False),
    )
    decision = deciding.decide(sample.rule(thresholds), sample, plan, provenance)
    return replace(decision, note=given.values["note"]), split, deciding.report(decision, split)


@command_line.command()
@argument("decision_file", metavar="DECISION")
@argument("file")
@_table_output
@data_options
@json_option
def apply(decision_file: str, file: str, output: Path, as_json: bool, **values: Any) -> None:
    """Copy FILE with a column "flagged" added."""
    given = Given(values)
    suffix = check_format(output.name)
    refuse_overwriting(output, "table", [decision_file, file, *given.other_files])
    decision, table = load_decision(decision_file), given.open(file)
    decision = matching.with_columns(decision, table, given.options)
    flagged, result = applying.apply(decision, table, given.options)
    with replacing(output) as stream:
        notes = write_table(flagged, stream, suffix, table.delimiter, table.wants_bom)
    show(replace(result, warnings=[*result.warnings, *notes]), as_json, output)


@command_line.command()
@argument("file")
@option("--threshold", type=typed_number, help="Report on this threshold, in place of a goal.")
@option("--review-threshold", type=typed_number, help="With --threshold: where review starts.")
@option("--decision", "decision_file", metavar="FILE", help="Or on this saved decision.")
@goal_options
@tuning_options
@option("--output", type=OUTPUT, required=True, help="The HTML file to write.")
@option(
    "--language",
    type=click.Choice(list(languages.LANGUAGES)),
    default="en",
    help="Of the first page.",
)
@current_option
@data_options
@cost_options
@all_option
@json_option
def report(
    file: str,
    threshold: float | None,
    review_threshold: float | None,
    decision_file: str | None,
    output: Path,
    language: str,
    as_json: bool,
    **values: Any,
) -> None:
    """Write one HTML file with the live slider, for colleagues."""
    given = Given(values)
    refuse_overwriting(output, "report", [file, decision_file, *given.other_files])
    if output.suffix.lower() not in (".html", ".htm", ""):
        raise InputError(
            "The report is an HTML file, so end its name in .html. A browser prints it."
        )
    if (threshold is not None) + (
        given.plan(cost_review=None, max_review=None).goal != Goal()
    ) + bool(decision_file) > 1:
        raise InputError("Give only one of --threshold, --decision and a goal.")
    if decision_file:
        saved = with_current(load_decision(decision_file), values["current"])
        decision, split, result = as_saved(saved, file, given)
    elif threshold is None:
        decision, split, result = tuned(file, given, as_json)
    else:
        decision, split, result = _by_hand(file, given, Thresholds(threshold, review_threshold))
    sample = sample_for(
        split.validation, decision.rule, decision.plan, decision.evaluation.segments
    )
    with replacing(output) as stream:
        stream.write(report_html(decision, sample, result, language).encode())
    show(result, as_json, output, values["every_metric"])


@command_line.command()
@argument("decision_file", metavar="DECISION")
@option("--language", metavar="|".join(LANGUAGES), help="By default pandas, or sql with --dialect.")
@_dialect
@_code_output
def snippet(decision_file: str, language: str | None, dialect: str | None, output: Path) -> None:
    """Print a saved decision as code."""
    _save_code(code_for(load_decision(decision_file), language, dialect), output)


def _save_table(
    file: str,
    given: Given,
    output: Path,
    as_json: bool,
    table_of: Callable[[Dataset, Sample, Plan], Contents],
) -> None:
    """For a table about the rows that the dashboard would show."""
    suffix = check_format(output.name)
    refuse_overwriting(output, "table", [file, *given.other_files])
    split, plan = divide(read_file(file, given)), given.plan()
    dataset = split.validation
    source = Source.of(dataset, split.story)
    with replacing(output) as stream:
        notes = write_table(table_of(dataset, _one_class(dataset, plan), plan), stream, suffix)
    show(replace(source, warnings=[*source.warnings, *notes]), as_json, output)


@command_line.command()
@argument("file")
@_table_output
@data_options
@production_options
@json_option
def thresholds(file: str, output: Path, as_json: bool, **values: Any) -> None:
    """Write the counts and metrics at every threshold."""
    _save_table(
        file,
        Given(values),
        output,
        as_json,
        lambda _, sample, plan: threshold_table(sample.curve(plan)),
    )


@command_line.command()
@argument("file")
@option("--cell", type=click.Choice(CELLS, case_sensitive=False), required=True)
@option("--threshold", type=typed_number, required=True)
@_table_output
@data_options
@json_option
def rows(
    file: str, cell: str, threshold: float, output: Path, as_json: bool, **values: Any
) -> None:
    """Write the rows in one cell of the matrix, closest to the threshold first."""

    def in_cell(dataset: Dataset, sample: Sample, plan: Plan) -> Contents:
        rule = sample.rule(Thresholds(sample.curve(plan).at(threshold).threshold))
        return dataset.table.rows(outcome_rows(rule, dataset, cell))

    _save_table(file, Given(values), output, as_json, in_cell)


@command_line.command()
@option("--table", required=True, help="Such as schema.predictions.")
@option("--label", required=True, metavar="COLUMN")
@option("--score", required=True, metavar="COLUMN")
@option("--by", multiple=True, metavar="COLUMN", help="A column to keep for groups or splits.")
@option("--digits", type=int, default=4, show_default=True, help="Decimals of the thresholds.")
@_dialect
@_code_output
def sql(
    table: str,
    label: str,
    score: str,
    by: tuple[str, ...],
    digits: int,
    dialect: str | None,
    output: Path,
) -> None:
    """Print a query that shrinks a huge table to counts, which every command can read."""
    _save_code(counting_query(table, label, score, digits, by, dialect or "standard"), output)
