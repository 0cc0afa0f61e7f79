"""Printing. A user's text never reaches the terminal as markup or control codes."""

import io
import json
import re
import sys
from pathlib import Path

import click
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Column, Table
lazy from rich.text import Text

from threshold_tuner.export.results_json import Json, as_json
from threshold_tuner.jobs.results import Finished, Flagging, Result, Source
from threshold_tuner.text.messages import words
lazy from threshold_tuner.text.account import account

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _inert(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def write_in_utf8() -> None:
    """Redirected output on Windows is otherwise in a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def say(text: str) -> None:
    print(_inert(text))


def complain(kind: str, message: str) -> None:
    print(f"{kind}: {_inert(message)}", file=sys.stderr)


def _print_readably(found: Finished, output: Path | None, every_metric: bool) -> None:
    # Rich would exit with status 1 on a closed pipe, so it prints to a string.
    is_terminal, printed = sys.stdout.isatty(), io.StringIO()
    console = Console(file=printed, force_terminal=is_terminal, width=None if is_terminal else 200)
    for block in (*account(found, every_metric), *([f"Wrote {output}."] if output else [])):
        if isinstance(block, str):
            console.print(Text(_inert(block)), soft_wrap=True)
            continue
        columns = [
            Column(Text(_inert(title)), justify="right" if index else "left", overflow="fold")
            for index, title in enumerate(block.header)
        ]
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in block.rows:
            table.add_row(*(Text(_inert(cell)) for cell in row))
        if block.title:
            console.print(Text(_inert(block.title), "bold"))
        console.print(table)
    click.echo(printed.getvalue(), nl=False)


def print_json(found: Json) -> None:
    print(json.dumps(found, allow_nan=False, indent=None if "groups" in found else 2))


def show(
    found: Finished, wants_json: bool, output: Path | None = None, every_metric: bool = False
) -> None:
    is_piped = str(output) == "-"  # standard output holds the file
    if wants_json and not is_piped:
        print_json(as_json(found) | ({"output": str(output)} if output else {}))
        return
    for warning in (found if isinstance(found, Flagging | Source) else found.source).warnings:
        complain("Warning", words(warning))
    for warning in found.test.source.warnings if isinstance(found, Result) and found.test else ():
        complain("Warning", f"Test rows: {words(warning)}")
    if not is_piped:
        _print_readably(found, output, every_metric)
