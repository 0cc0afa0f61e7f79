"""The command that hands out rows to label, and takes them back."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import click
from click import argument, option

from threshold_tuner.export.files import refuse_inputs, refuse_overwriting, replacing
from threshold_tuner.export.results_json import standing_json, unmet_as_json
from threshold_tuner.jobs import auditing, deciding, labelling
from threshold_tuner.jobs.results import Labelled, Source
from threshold_tuner.jobs.resuming import resume
from threshold_tuner.metrics import (
    Auditing,
    Goal,
    GoalNotMet,
    InputError,
    Rounds,
    Seeking,
)
from threshold_tuner.model import Decision, Message, Plan
from threshold_tuner.reading import Dataset, Split, Table, batches, divide
from threshold_tuner.reading.answers import label_heading, with_answers
from threshold_tuner.reading.batches import Batch
from threshold_tuner.reading.dataset import MISSING_LABELS
from threshold_tuner.reading.formats.writing import as_csv, check_format, write_table
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.text.labelling import how_to_fill
from threshold_tuner.text.phrases import counted
from threshold_tuner.text.sentences import nouns
lazy from threshold_tuner.export import decision_file
lazy from threshold_tuner.export.journal import Journal, Saved

from .commands import command_line, exit_status
from .options import Given, data_options, json_option, target_options
from .steps import load_decision
from .terminal import print_json, say, show

FILE = click.Path(path_type=Path, dir_okay=False)


def _rows(file: str, given: Given, decision: Decision | None) -> tuple[Decision | None, Dataset]:
    if decision:
        return auditing.rows_to_audit(decision, given.open(file), given.options)
    return None, divide(labelling.read_to_label(given.open(file), given.options)).validation


def _earlier_batch(output: Path, given: Given) -> Table | None:
    if not (output.is_file() and output.stat().st_size):
        return None
    if not batches.is_batch(table := given.open_another(str(output))):
        raise InputError("not a batch to replace", name=output.name, column=batches.KEY)
    return table


def _plan(given: Given, saved: Saved | None) -> Plan:
    """The targets need not be given again."""
    plan = given.plan()
    return plan if plan.goal.targets or not (saved and saved.goal) else Plan.of(saved.goal)


def _write(contents: Contents, path: Path, table: Table, bom: bool) -> list[Message]:
    with replacing(path) as stream:
        return write_table(contents, stream, check_format(path.name), table.delimiter, bom)


def _hand_out(
    rounds: Rounds, dataset: Dataset, output: Path, earlier: Batch | None
) -> list[Message]:
    """The rows that wait, or else the last batch, so that none is left with an outdated label.

    An audit's batch holds all of it, so that `check` needs nothing else.
    """
    progress, told, is_audit = rounds.progress, [], isinstance(rounds, Auditing)
    rows = progress.asked if is_audit else progress.pending or (earlier.rows if earlier else [])
    answers = {row: progress.answers[row] for row in rows if row in progress.answers}
    if not rows or (earlier and (set(earlier.rows), earlier.answers) == (set(rows), answers)):
        return []
    if earlier and earlier.has_notes:
        kept = next(
            p for n in count(1) if not (p := output.with_stem(f"{output.stem}.{n}")).exists()
        )
        shutil.copyfile(output, kept)
        told.append(Message("notes kept", name=kept.name))
    contents = batches.batch_contents(dataset, rows, rounds.all_answers(), is_audit)
    # Excel needs the mark to read UTF-8.
    return told + _write(contents, output, dataset.table, not as_csv(contents).isascii())


def _for_a_batch(source: Source, told: list[Message]) -> Source:
    """That labels are missing is no news here."""
    return replace(
        source, warnings=[*(w for w in source.warnings if w.kind not in MISSING_LABELS), *told]
    )


def _decide(found: Labelled, dataset: Dataset, plan: Plan, save: Path, as_json: bool) -> None:
    try:
        decision = deciding.tune(dataset, plan)
    except GoalNotMet as error:
        if as_json:
            print_json(unmet_as_json(Source.of(dataset), error) | standing_json(found.standing))
        raise
    decision_file.save(decision, save)
    result = deciding.report(decision, Split(dataset), is_answer=True)
    show(found._replace(source=result.source, result=result), as_json, save)


@command_line.command()
@argument("file")
@target_options
@option(
    "--decision", "decision_file", metavar="FILE", help="Audit this decision, in place of targets."
)
@option(
    "--budget", type=int, metavar="N", help="Labels in all. [default: 300, or what an audit takes]"
)
@option("--seed", "draw_seed", type=click.IntRange(0), help="For the draw. [default: 0]")
@option(
    "--output", type=FILE, required=True, help="The batch to fill in. Labels are kept beside it."
)
@option("--finish", is_flag=True, help="Stop early, with what the labels so far can show.")
@option("--save", type=FILE, help="The decision file. [default: beside the batch]")
@option("--export", type=FILE, help="Also write a copy of FILE with the labels filled in.")
@data_options
@json_option
def label(
    file: str,
    decision_file: str | None,
    budget: int | None,
    draw_seed: int | None,
    output: Path,
    finish: bool,
    save: Path | None,
    export: Path | None,
    as_json: bool,
    **values: Any,
) -> int:
    """Write a batch of rows to label. Run it again when that is filled, until it decides."""
    given, save = Given(values), save or output.with_suffix(".decision.json")
    check_format(output.name)
    inputs = [file, decision_file]
    refuse_inputs(output, inputs)
    refuse_overwriting(None if decision_file else save, "decision", [*inputs, output])
    if export and (export.exists() or export == output):  # it could hold anybody's labels
        raise InputError(f"{str(export)!r} exists already. Choose another name, or delete it.")
    if decision_file and given.plan().goal != Goal():
        raise InputError("targets beside an audit")
    given, handed_in = given.apart_from_a_batch()
    decision, dataset = _rows(file, given, load_decision(decision_file) if decision_file else None)
    tables = _earlier_batch(output, given), handed_in
    filled = [None if table is None else batches.read_batch(table, dataset) for table in tables]
    journal = Journal.of(
        dataset, output.with_suffix(".labels.jsonl"), "audit" if decision else "choose"
    )
    saved = journal.read()
    answers = {row: answer for batch in filled if batch for row, answer in batch.answers.items()}
    plan = _plan(given, saved)
    rounds = resume(
        dataset, decision or plan, saved.progress if saved else None, budget, draw_seed, answers
    )
    rounds = rounds if finish else rounds.refilled()
    journal.save(rounds.progress, None if decision else plan.goal)
    if export:
        contents = with_answers(dataset, rounds.all_answers())
        _write(contents, export, dataset.table, dataset.table.wants_bom)
    found = Labelled(Source.of(dataset), labelling.standing(rounds))
    told = _hand_out(rounds, dataset, output, filled[0])
    if rounds.progress.pending and not finish:
        show(found._replace(source=_for_a_batch(found.source, told)), as_json, output)
        if not as_json:
            how = how_to_fill(label_heading(dataset), nouns(*dataset.names)["positive"])
            say(
                f"It has {counted(found.standing.waiting, 'row')} to label. {how} Then run "
                "this again."
            )
        return 0
    if isinstance(rounds, Seeking):
        _decide(found, labelling.with_labels(dataset, rounds), plan, save, as_json)
        return 0
    assert decision
    result = auditing.verdict(decision, dataset, rounds)
    show(found._replace(source=result.source, result=result), as_json)
    return exit_status(result)
