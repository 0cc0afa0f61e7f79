"""The commands that hand a decision on: as rows, code, tables or a report."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from click import argument, option

from threshold_tuner.export.files import (
    CODE_MARK,
    check_report,
    refuse_overwriting,
    replacing,
    save_table,
)
from threshold_tuner.export.languages import LANGUAGES
from threshold_tuner.export.languages import snippet as code_for
from threshold_tuner.export.results_json import as_json as json_of
from threshold_tuner.export.sql.dialects import DIALECTS
from threshold_tuner.jobs import applying, matching
from threshold_tuner.jobs.outcomes import cell_rows
from threshold_tuner.jobs.reporting import one_class
from threshold_tuner.jobs.results import Source
from threshold_tuner.metrics import CELLS
from threshold_tuner.model import Plan, Sample
from threshold_tuner.reading import Dataset, divide
from threshold_tuner.reading.formats.writing import check_format
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.numbers import typed_number
from threshold_tuner.text import languages
lazy from threshold_tuner.export.paper import check_output, save_paper
lazy from threshold_tuner.export.paper.markup import markdown
lazy from threshold_tuner.export.report import save_report
lazy from threshold_tuner.export.sql.counting import counting_query
lazy from threshold_tuner.export.tables import threshold_table
lazy from threshold_tuner.jobs.publishing import publication
lazy from threshold_tuner.text.paper import paper as paper_text

from .commands import command_line
from .options import (
    OUTPUT,
    Given,
    all_option,
    cost_options,
    current_option,
    data_options,
    json_option,
    note_option,
    production_options,
    roc_options,
    source_options,
)
from .steps import load_decision, read_file, reported
from .terminal import print_json, show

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


@command_line.command()
@argument("decision_file", metavar="DECISION")
@argument("file")
@_table_output
@data_options
@json_option
def apply(decision_file: str, file: str, output: Path, as_json: bool, **values: Any) -> None:
    """Copy FILE with a column "flagged" added."""
    given = Given(values)
    check_format(output.name)
    refuse_overwriting(output, "table", [decision_file, file, *given.other_files])
    decision, table = load_decision(decision_file), given.open(file)
    decision = matching.with_columns(decision, table, given.options)
    flagged, result = applying.apply(decision, table, given.options)
    notes = save_table(flagged, output, table)
    show(replace(result, warnings=[*result.warnings, *notes]), as_json, output)


@command_line.command()
@argument("file")
@source_options
@note_option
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
def report(file: str, output: Path, language: str, as_json: bool, **values: Any) -> None:
    """Write one HTML file with the live slider, for colleagues."""
    given = Given(values)
    check_report(output, [file, values["decision_file"], *given.other_files])
    found = reported(file, given, as_json)
    save_report(found, output, language)
    show(found.result, as_json, output, given.asked)


@command_line.command()
@argument("file")
@source_options
@option(
    "--output",
    type=click.Path(path_type=Path, allow_dash=True),
    default="-",
    help="A folder or .zip for every format, or a .docx, .md or .tex file. [default: print it]",
)
@data_options
@cost_options
@roc_options
@json_option
def paper(file: str, output: Path, as_json: bool, **values: Any) -> None:
    """Write the accuracy tables, figures and methods paragraph for a paper."""
    given, is_printed = Given(values), str(output) == "-"
    check_output(output)
    found = publication(reported(file, given, as_json), given.asked)
    if is_printed and not as_json:
        show(found.main.result, False, output)
        click.echo(markdown(paper_text(found)), nl=False)
        return
    inputs = [file, values["decision_file"], *given.other_files]
    written = [] if is_printed else save_paper(found, output, inputs)
    if as_json:
        said = {name.lower(): text for name, text in paper_text(found).paragraphs.items()}
        print_json(json_of(found.main.result) | said | {"files": list(map(str, written))})
    else:
        show(found.main.result, False, output, given.asked)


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
    check_format(output.name)
    refuse_overwriting(output, "table", [file, *given.other_files])
    split, plan = divide(read_file(file, given)), given.plan()
    dataset = split.validation
    source = Source.of(dataset, split.story)
    notes = save_table(table_of(dataset, one_class(dataset, plan), plan), output)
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

    _save_table(file, Given(values), output, as_json, partial(cell_rows, cell, threshold))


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
