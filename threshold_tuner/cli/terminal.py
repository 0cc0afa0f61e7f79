"""Printing. A user's text never reaches the terminal as markup or control codes."""

import io
import json
import sys
from pathlib import Path

import click

from threshold_tuner.export.plain import as_text, inert
from threshold_tuner.export.results_json import Json, as_json
from threshold_tuner.jobs.results import Finished, Result
from threshold_tuner.jobs.studying import NOTHING_MORE, Asked
lazy from threshold_tuner.text.account import account, warnings_of


def write_in_utf8() -> None:
    """Redirected output on Windows is otherwise in a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def say(text: str) -> None:
    print(inert(text))


def complain(kind: str, message: str) -> None:
    print(f"{kind}: {inert(message)}", file=sys.stderr)


def _print_readably(found: Finished, output: Path | None, every_metric: bool) -> None:
    # Rich would exit with status 1 on a closed pipe, so it prints to a string.
    blocks = (*account(found, every_metric), *([f"Wrote {output}."] if output else []))
    click.echo(as_text(blocks, sys.stdout.isatty()), nl=False)


def print_json(found: Json) -> None:
    print(json.dumps(found, allow_nan=False, indent=None if "groups" in found else 2))


def show(
    found: Finished, wants_json: bool, output: Path | None = None, asked: Asked = NOTHING_MORE
) -> None:
    found = found.asking(asked) if isinstance(found, Result) else found
    is_piped = str(output) == "-"  # standard output holds the file
    if wants_json and not is_piped:
        print_json(as_json(found) | ({"output": str(output)} if output else {}))
        return
    for warning in warnings_of(found, "command"):
        complain("Warning", warning)
    if not is_piped:
        _print_readably(found, output, asked.everything)
