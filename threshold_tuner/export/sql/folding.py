"""Text without its case and spacing, the same in SQL as in Python.

LOWER is not enough: in SQLite it knows only ASCII, and engines disagree about İ, ß and Σ.
"""

import unicodedata
from collections.abc import Collection

from sqlglot import exp

from threshold_tuner.metrics import InputError

from .engines import Engine, Sql, call

MOST_REPLACEMENTS = 100
_IRREGULAR = "İßẞΣς"


def _folded_letter(letter: str) -> str:
    return " " if letter.isspace() else unicodedata.normalize("NFKC", letter).casefold()


def folded(text: str) -> str:
    """What `folding` makes of this text.

    >>> folded(" Große\\xa0 Stadt")
    'grosse stadt'
    """
    return " ".join("".join(map(_folded_letter, text)).split())


def _replacements(engine: Engine, spellings: Collection[str]) -> dict[str, str]:
    """The characters that may stand in one of these spellings, and that LOWER gets wrong."""
    plain = " ".join(map(folded, spellings))
    letters = {
        *"".join(spellings),
        *plain.upper(),
        *"\t\xa0",
        *("" if engine.is_standard else "\r\n"),
    }
    letters |= {letter for letter in _IRREGULAR if _folded_letter(letter).rstrip("\u0307") in plain}

    def is_handled(letter: str) -> bool:
        if letter.isspace():
            return letter == " " or engine.spaces is not None
        is_regular = engine.lowers_any_letter and letter not in _IRREGULAR
        return _folded_letter(letter) == (
            letter.lower() if is_regular or letter.isascii() else letter
        )

    return {letter: _folded_letter(letter) for letter in sorted(letters) if not is_handled(letter)}


def _replaced(engine: Engine, text: Sql, changes: dict[str, str]) -> Sql:
    if len(changes) > MOST_REPLACEMENTS:
        raise InputError(
            f"The names use {len(changes)} letters whose case {engine.title} cannot be relied on "
            f"to ignore, and the limit is {MOST_REPLACEMENTS}. Use the pandas snippet."
        )
    steps: list[exp.CTE] = []

    def select() -> exp.Select:
        query = exp.select(text)
        return query.from_(f"step{len(steps) - 1}") if steps else query

    for index, (old, new) in enumerate(changes.items()):
        if index and engine.deepest_call and not index % engine.deepest_call:
            name = exp.TableAlias(
                this=exp.to_identifier(f"step{len(steps)}"), columns=[exp.to_identifier("folded")]
            )
            steps.append(exp.CTE(this=select(), alias=name))
            text = exp.column("folded")
        text = call("REPLACE", text, engine.character(old), engine.text(new))
    if not steps:
        return text
    query = select()
    query.set("with_", exp.With(expressions=steps))
    return query.subquery()


def folding(engine: Engine, value: Sql, spellings: Collection[str]) -> Sql:
    """`value` as text that equals `folded(spelling)` when it is a respelling of one of these."""
    text = engine.as_text(value)
    if engine.binary_collation:
        text = exp.Collate(this=text, expression=exp.Var(this=engine.binary_collation))
    text = call("LOWER", _replaced(engine, text, _replacements(engine, spellings)))
    if engine.spaces:
        everywhere = [engine.text("g")] if engine.name in ("duckdb", "postgres") else []
        text = call(
            "REGEXP_REPLACE", text, engine.text(engine.spaces), engine.text(" "), *everywhere
        )
    elif any(" " in folded(spelling) for spelling in spellings):
        # No capital is left, so one can mark each space, and those that follow a mark can go.
        for old, new in ((" ", " X"), ("X ", ""), ("X", "")):
            text = call("REPLACE", text, engine.text(old), engine.text(new))
    return engine.on_one_line(call("TRIM", text))
