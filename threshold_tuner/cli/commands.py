"""One function per command. Heavy imports wait for the command that needs them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click import argument, option

from threshold_tuner.analysis import checking, comparing, evaluating, matching, tuning
from threshold_tuner.analysis.study import Study
from threshold_tuner.decision import Decision
from threshold_tuner.export.files import refuse_overwriting, replacing
from threshold_tuner.metrics import Goal, GoalNotMet, InputError
from threshold_tuner.reading import Ambiguous, Dataset, Split, divide, read_dataset
from threshold_tuner.reading.models import join_models, read_models
from threshold_tuner.reading.reader import filtered_rows
from threshold_tuner.reading.splits import mention_splits

from .options import (
    OUTPUT,
    Given,
    cost_options,
    data_options,
    goal_options,
    json_option,
    tuning_options,
)
from .terminal import complain, show


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="threshold-tuner")
def command_line() -> None:
    """Choose a classifier's decision threshold, trust it and ship it.

    With no command, opens the dashboard. FILE may be - for standard input.
    """


def _read(file: str, given: Given) -> Dataset:
    if len(given.options.scores) > 1:
        raise InputError("Give one --score. To look at several models, use `compare`.")
    return read_dataset(given.open(file), given.options)


@command_line.command()
@argument("file", required=False)
@option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@option("--host", default="127.0.0.1", help="Listen here; 0.0.0.0 shares it with your network.")
@option("--allow-host", multiple=True, metavar="NAME", help="A name that colleagues will use.")
@option("--no-browser", is_flag=True, help="Do not open a browser.")
@data_options
def serve(
    file: str | None,
    port: int | None,
    host: str,
    allow_host: tuple[str, ...],
    no_browser: bool,
    **values: Any,
) -> None:
    """Open the dashboard, on FILE or on an example."""
    from threshold_tuner.dashboard.server import run_server

    run_server(file, values, Given(values).options, port, host, allow_host, not no_browser)


@command_line.command()
@argument("file")
@option("--threshold", type=float, help="[default: 0.5 for probabilities, 0 for logits]")
@option("--review-threshold", type=float, help="Rows from here up to --threshold are reviewed.")
@option("--by", metavar="COLUMN", help="Also count each value of this column.")
@data_options
@cost_options
@json_option
def evaluate(
    file: str, threshold: float | None, review_threshold: float | None, as_json: bool, **values: Any
) -> None:
    """Count every row of FILE at one threshold."""
    given = Given(values)
    dataset = _read(file, given)
    result = evaluating.evaluate(
        Study(dataset, given.economics), threshold, values["by"], review_threshold
    )
    result["warnings"] += mention_splits(dataset)
    show(result, as_json)


def _divided(file: str, given: Given) -> Split:
    values = given.values
    test = given.open_another(values["test"]) if values["test"] else None
    return divide(_read(file, given), test, values["test_share"], values["seed"])


def _tuned(study: Study, given: Given, as_json: bool) -> tuning.Tuned:
    try:
        return tuning.tune_study(study, given.goal, given.values["by"])
    except GoalNotMet as error:
        if error.observed:
            error.reasons.append(
                f"With --observed, the threshold is {error.observed.threshold}, with no promise."
            )
        if as_json:
            details = {"closest": error.closest, "more_positives": error.more_positives}
            observed = error.observed and error.observed.to_dict()
            show(
                study.dataset.describe()
                | details
                | {"goal_met": False, "reasons": error.reasons, "observed": observed},
                True,
            )
        raise


@command_line.command()
@argument("file")
@goal_options
@tuning_options
@option("--output", type=OUTPUT, help="Save the decision file here.")
@data_options
@cost_options
@json_option
def tune(file: str, output: Path | None, as_json: bool, **values: Any) -> None:
    """Choose the threshold that meets a goal."""
    given = Given(values)
    refuse_overwriting(output, [file, values["test"], values["labels_file"]])
    split = _divided(file, given)
    tuned = _tuned(Study(split.validation, given.economics), given, as_json)
    result = checking.confirmed(tuned, split)
    if output:
        replace(tuned.decision, note=values["note"]).save(output)
        result["output"] = str(output)
    show(result, as_json)


@command_line.command()
@argument("files", nargs=-1, required=True)
@option("--threshold", type=float, help="The first model's threshold today.")
@goal_options
@data_options
@cost_options
@json_option
def compare(files: tuple[str, ...], threshold: float | None, as_json: bool, **values: Any) -> None:
    """Compare models: several --score columns, or several files over the same rows."""
    given = Given(values)
    dataset = read_models(given.open(files[0]), given.options)
    if files[1:]:
        dataset = join_models(dataset, list(map(given.open_another, files[1:])))
    split = divide(dataset)
    result = comparing.compare_study(
        Study(split.validation, given.economics), given.goal, threshold
    )
    show(result | {"split": split.story}, as_json)


@command_line.command()
@argument("decision_file", metavar="DECISION")
@argument("file")
@option(
    "--output", type=OUTPUT, required=True, help="A .csv, .tsv, .parquet, .jsonl or .xlsx file."
)
@data_options
@json_option
def apply(decision_file: str, file: str, output: Path, as_json: bool, **values: Any) -> None:
    """Copy FILE with a column "flagged" added."""
    from threshold_tuner.export import applying, tables

    given = Given(values)
    suffix = tables.check_format(output.name)
    refuse_overwriting(output, [decision_file, file, values["labels_file"]])
    decision, table = Decision.load(decision_file), given.open(file)
    decision = matching.with_columns(decision, table, given.options)
    flagged, result = applying.apply(decision, table, filtered_rows(table, given.options.where))
    with replacing(output) as stream:
        tables.write_table(flagged, stream, suffix, table.delimiter, table.wants_bom)
    show(result | {"output": str(output)}, as_json)


@command_line.command()
@argument("decision_file", metavar="DECISION")
@argument("file")
@data_options
@json_option
def check(decision_file: str, file: str, as_json: bool, **values: Any) -> int:
    """Exit 1 if a saved decision no longer holds on FILE."""
    given = Given(values)
    result = checking.check(Decision.load(decision_file), given.open(file), given.options)
    show(result, as_json)
    if not result["passed"]:
        complain("Check failed", "the decision does not hold on this data.")
    return 0 if result["passed"] else 1


@command_line.command()
@argument("file")
@option("--threshold", type=float, help="Report on this threshold, in place of a goal.")
@option("--review-threshold", type=float, help="With --threshold: where review starts.")
@goal_options
@tuning_options
@option("--output", type=OUTPUT, required=True, help="The HTML file to write.")
@data_options
@cost_options
@json_option
def report(
    file: str,
    threshold: float | None,
    review_threshold: float | None,
    output: Path,
    as_json: bool,
    **values: Any,
) -> None:
    """Write one HTML file with the live slider, for colleagues."""
    from threshold_tuner.export.report import report_html

    given = Given(values)
    refuse_overwriting(output, [file, values["test"], values["labels_file"]])
    if output.suffix.lower() not in (".html", ".htm", ""):
        raise InputError(
            "The report is an HTML file, so end its name in .html. A browser prints it."
        )
    if threshold is not None and given.goal != Goal():
        raise InputError("Give --threshold or a goal, not both.")
    split = _divided(file, given)
    study = Study(split.validation, given.economics)
    if threshold is None:
        tuned = _tuned(study, given, as_json)
    else:
        if not study.dataset.roles.is_focused:
            raise Ambiguous(
                "Which class is this threshold for?", "positive", list(study.dataset.roles.classes)
            )
        decision = tuning.decide(study, study.curve.at(threshold), None, review_threshold)
        tuned = tuning.Tuned(
            decision, evaluating.evaluate(study, threshold, values["by"], review_threshold)
        )
    result = checking.confirmed(tuned, split)
    with replacing(output) as stream:
        stream.write(
            report_html(study, replace(tuned.decision, note=values["note"]), result).encode()
        )
    show(result | {"output": str(output)}, as_json)


@command_line.command()
@option("--table", required=True, help="Such as schema.predictions.")
@option("--label", required=True, metavar="COLUMN")
@option("--score", required=True, metavar="COLUMN")
@option("--by", multiple=True, metavar="COLUMN", help="A column to keep for groups or splits.")
@option("--digits", type=int, default=4, show_default=True, help="Decimals of the thresholds.")
@option("--dialect", type=click.Choice(["standard", "spark"]), default="standard")
def sql(table: str, label: str, score: str, by: tuple[str, ...], digits: int, dialect: str) -> None:
    """Print a query that shrinks a huge table to counts, which every command can read."""
    from threshold_tuner.export.sql import counting_query

    click.echo(counting_query(table, label, score, digits, by, dialect), nl=False)
