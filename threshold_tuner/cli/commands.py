"""The commands that count and choose. Heavy imports wait for the command that needs them."""

from pathlib import Path
from typing import Any

import click
from click import argument, option

from threshold_tuner.export.files import refuse_overwriting
from threshold_tuner.jobs import auditing
from threshold_tuner.jobs.deciding import for_dataset
from threshold_tuner.jobs.describing import look_at
from threshold_tuner.jobs.results import Flagging, Result
from threshold_tuner.jobs.sizing import size_study
from threshold_tuner.jobs.today import with_current
from threshold_tuner.reading import divide
from threshold_tuner.reading.dates import PERIODS
from threshold_tuner.reading.tables.numbers import typed_number
lazy from threshold_tuner.dashboard.server import run_server
lazy from threshold_tuner.export.decision_file import save
lazy from threshold_tuner.jobs import backtesting, comparing
lazy from threshold_tuner.reading.models import join_models, read_models

from .options import (
    OUTPUT,
    Given,
    all_option,
    cost_options,
    current_option,
    data_options,
    goal_options,
    json_option,
    note_option,
    rate_option,
    rate_targets,
    shape_options,
    tuning_options,
)
from .steps import load_decision, read_file, tuned
from .terminal import complain, show


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="threshold-tuner")
def command_line() -> None:
    """Choose a classifier's decision threshold, trust it and ship it.

    With no command, opens the dashboard. FILE may be - for standard input.
    """


@command_line.command()
@argument("file", required=False)
@option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@option("--host", default="127.0.0.1", help="Listen here; 0.0.0.0 shares it with your network.")
@option("--allow-host", multiple=True, metavar="NAME", help="A name that colleagues will use.")
@option("--no-browser", is_flag=True, help="Do not open a browser.")
@current_option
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
    run_server(file, values, Given(values).options, port, host, allow_host, not no_browser)


@command_line.command()
@argument("file")
@option("--threshold", type=typed_number, help="[default: 0.5 for probabilities, 0 for logits]")
@option(
    "--review-threshold", type=typed_number, help="Rows from here up to --threshold are reviewed."
)
@option("--by", metavar="COLUMN", help="Also count each value of this column.")
@current_option
@data_options
@cost_options
@all_option
@json_option
def evaluate(
    file: str, threshold: float | None, review_threshold: float | None, as_json: bool, **values: Any
) -> None:
    """Count every row of FILE at one threshold."""
    given = Given(values)
    plan = given.plan(by_hand=True)
    result = look_at(read_file(file, given), plan, threshold, review_threshold)
    show(result, as_json, asked=given.asked)


@command_line.command()
@argument("file")
@goal_options
@tuning_options
@note_option
@option("--output", type=OUTPUT, help="Save the decision file here.")
@current_option
@data_options
@cost_options
@all_option
@json_option
def tune(file: str, output: Path | None, as_json: bool, **values: Any) -> int:
    """Choose the threshold that meets a goal. Exit 1 if none does, or if test rows break it."""
    given = Given(values)
    refuse_overwriting(output, "decision", [file, *given.other_files])
    decision, _, result = tuned(file, given, as_json)
    if output:
        save(decision, output)
    show(result, as_json, output, given.asked)
    if result.test and result.test.breaks_a_target:
        complain("Goal not met", "the test rows show that a target does not hold.")
        return 1
    return 0


@command_line.command()
@argument("files", nargs=-1, required=True)
@option(
    "--current",
    "--threshold",
    type=typed_number,
    metavar="T",
    help="The first model's threshold today.",
)
@goal_options
@data_options
@cost_options
@json_option
def compare(files: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Compare models: several --score columns, or several files over the same rows."""
    given = Given(values)
    dataset = read_models(given.open(files[0]), given.options)
    if files[1:]:
        dataset = join_models(dataset, list(map(given.open_another, files[1:])))
    show(comparing.compare_in(dataset, given.plan(cost_review=None)), as_json)


@command_line.command()
@argument("decision_file", metavar="DECISION")
@argument("file")
@option("--strict", is_flag=True, help="Also exit 1 if there are too few rows to tell.")
@current_option
@data_options
@all_option
@json_option
def check(decision_file: str, file: str, strict: bool, as_json: bool, **values: Any) -> int:
    """Say if FILE confirms a saved decision, breaks it (exit 1) or is too small to tell."""
    (given, batch), decision = Given(values).apart_from_a_batch(), load_decision(decision_file)
    result = auditing.check(
        with_current(decision, values["current"]), given.open(file), given.options, batch
    )
    show(result, as_json, asked=given.asked)
    return exit_status(result, strict)


def exit_status(result: Result | Flagging, strict: bool = False) -> int:
    if isinstance(result, Result) and not result.evaluation.passed:
        complain("Check failed", "the decision does not hold on this data.")
        return 1
    if strict and not (isinstance(result, Result) and result.verdict == "confirmed"):
        complain("Check failed", "this data does not confirm the decision.")
        return 1
    return 0


@command_line.command()
@argument("file")
@option("--period", type=click.Choice(PERIODS), help="[default: the finest that gives up to 14]")
@goal_options
@shape_options
@data_options
@cost_options
@json_option
def backtest(file: str, period: str | None, as_json: bool, **values: Any) -> None:
    """Choose on the past, count on the next period, and roll forward."""
    given = Given(values)
    dataset = read_file(file, given)
    plan = for_dataset(given.plan(), dataset)
    show(backtesting.backtest(divide(dataset).history, plan, period), as_json)


@command_line.command()
@rate_targets
@rate_option("--width", "Or the whole width that an interval may have, such as 0.1.")
@rate_option("--sensitivity", "What you expect it to be.")
@rate_option("--specificity", "Likewise.")
@rate_option("--ppv", "Likewise. [default: what follows from the others]")
@rate_option("--npv", "Likewise.")
@rate_option("--prevalence", "The share of positives, to give the rows in all.")
@rate_option("--confidence", "Of the test or the interval.", default="0.95", show_default=True)
@rate_option("--power", "The chance to confirm the targets.", default="0.8", show_default=True)
@json_option
def plan(confidence: float, power: float, as_json: bool, **given: float | None) -> None:
    """Before any data: how many positives and rows a study needs."""
    show(size_study(given, confidence, power), as_json)
