"""Sentences and tables as plain text. A user's text never becomes markup or control codes."""

import io
import re
from collections.abc import Iterable

lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Column, Table
lazy from rich.text import Text

lazy from threshold_tuner.text.account import Block

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def as_text(blocks: Iterable[Block], is_terminal: bool = False) -> str:
    printed = io.StringIO()
    console = Console(
        file=printed,
        force_terminal=is_terminal,
        force_jupyter=False,
        width=None if is_terminal else 200,
    )
    for block in blocks:
        if isinstance(block, str):
            console.print(Text(inert(block)), soft_wrap=True)
            continue
        columns = [
            Column(Text(inert(title)), justify="right" if index else "left", overflow="fold")
            for index, title in enumerate(block.header)
        ]
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in block.rows:
            table.add_row(*(Text(inert(cell)) for cell in row))
        if block.title:
            console.print(Text(inert(block.title), "bold"))
        console.print(table)
    return printed.getvalue()
