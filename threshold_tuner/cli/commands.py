"""The commands that count and choose. Heavy imports wait for the command that needs them."""

from pathlib import Path
from typing import Any

import click
from click import argument, option

from threshold_tuner.export.files import refuse_overwriting
from threshold_tuner.jobs import checking
from threshold_tuner.jobs.describing import look_at
from threshold_tuner.jobs.results import Result, Source
from threshold_tuner.reading import divide, sample_of
from threshold_tuner.reading.tables.numbers import typed_number

from .options import (
    OUTPUT,
    Given,
    cost_options,
    data_options,
    goal_options,
    json_option,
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
@option("--threshold", type=typed_number, help="[default: 0.5 for probabilities, 0 for logits]")
@option(
    "--review-threshold", type=typed_number, help="Rows from here up to --threshold are reviewed."
)
@option("--by", metavar="COLUMN", help="Also count each value of this column.")
@data_options
@cost_options
@json_option
def evaluate(
    file: str, threshold: float | None, review_threshold: float | None, as_json: bool, **values: Any
) -> None:
    """Count every row of FILE at one threshold."""
    given = Given(values)
    plan = given.plan(by_hand=True)
    show(look_at(read_file(file, given), plan, threshold, review_threshold), as_json)


@command_line.command()
@argument("file")
@goal_options
@tuning_options
@option("--output", type=OUTPUT, help="Save the decision file here.")
@data_options
@cost_options
@json_option
def tune(file: str, output: Path | None, as_json: bool, **values: Any) -> int:
    """Choose the threshold that meets a goal. Exit 1 if none does, or if test rows break it."""
    given = Given(values)
    refuse_overwriting(output, "decision", [file, *given.other_files])
    decision, _, result = tuned(file, given, as_json)
    if output:
        from threshold_tuner.export.decision_file import save

        save(decision, output)
    show(result, as_json, output)
    if result.test and result.test.breaks_a_target:
        complain("Goal not met", "the test rows show that a target does not hold.")
        return 1
    return 0


@command_line.command()
@argument("files", nargs=-1, required=True)
@option("--threshold", type=typed_number, help="The first model's threshold today.")
@goal_options
@data_options
@cost_options
@json_option
def compare(files: tuple[str, ...], threshold: float | None, as_json: bool, **values: Any) -> None:
    """Compare models: several --score columns, or several files over the same rows."""
    from threshold_tuner.jobs import comparing
    from threshold_tuner.reading.models import join_models, read_models

    given = Given(values)
    dataset = read_models(given.open(files[0]), given.options)
    if files[1:]:
        dataset = join_models(dataset, list(map(given.open_another, files[1:])))
    split, plan = divide(dataset), given.plan(cost_review=None, current=threshold)
    models = comparing.model_datasets(split.validation)
    samples = {name: sample_of(rows, plan) for name, rows in models.items()}
    show(comparing.compare(samples, plan, Source.of(split.validation, split.story)), as_json)


@command_line.command()
@argument("decision_file", metavar="DECISION")
@argument("file")
@data_options
@json_option
def check(decision_file: str, file: str, as_json: bool, **values: Any) -> int:
    """Exit 1 if a saved decision no longer holds on FILE."""
    given = Given(values)
    result = checking.check(load_decision(decision_file), given.open(file), given.options)
    show(result, as_json)
    if isinstance(result, Result) and not result.evaluation.passed:
        complain("Check failed", "the decision does not hold on this data.")
        return 1
    return 0
