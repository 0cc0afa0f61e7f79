"""A `Lookup` as SQL: text is matched without its case and spacing, and numbers by their value."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator

from sqlglot import exp

from threshold_tuner.export.sql.cells import cell, number_in, number_or_null
from threshold_tuner.export.sql.engines import Engine, Sql, call, case, number
from threshold_tuner.export.sql.folding import folded, folding
from threshold_tuner.metrics import InputError
from threshold_tuner.reading.spelling import DATE, value_key
from threshold_tuner.reading.tables.labels import label_key
from threshold_tuner.text.phrases import quoted

from .lookup import Lookup

_TIME = re.compile(rf"({DATE}) (\d\d:\d\d):(\d\d)\.?(\d*)([+]00:00)?")


def _times(day: str, minute: str, second: str, fraction: str) -> Iterator[str]:
    """A time as engines and files write it."""
    fraction = fraction.rstrip("0")
    widths = sorted({len(fraction), *(width for width in (3, 6, 7, 9) if width > len(fraction))})
    clocks = [f"{minute}:{second}.{fraction.ljust(width, '0')}".rstrip(".") for width in widths]
    is_whole_minute = second == "00" and not fraction
    for clock in clocks + [minute] * is_whole_minute:
        yield from (f"{day} {clock}", f"{day}t{clock}")
    if is_whole_minute and minute == "00:00":
        yield day


def _respellings(spelling: str) -> Iterator[str]:
    """Texts that mean the same, and that neither folding nor a cast to a number would equate."""
    key, plain = value_key(spelling), label_key(spelling)
    if isinstance(key, float):
        if not re.fullmatch(r"[+-]?[0-9]*[.,]?[0-9]*", spelling.strip(" ")):
            yield spelling
    elif time := _TIME.fullmatch(key):
        if time[5]:
            raise InputError(
                f"The group {quoted(spelling)} is a time with a zone, which SQL writes according "
                "to the session's own zone. Use the pandas snippet."
            )
        yield from (spelling, *_times(*time.groups()[:4]))
    else:
        forms = [spelling, *(unicodedata.normalize(form, plain) for form in ("NFC", "NFD"))]
        endings = [form + end for form in forms for end in ("", ".", ".0")]
        yield from (text for text in endings if value_key(text) == key)


def _is_lost_in_text(engine: Engine, value: float) -> bool:
    """Whether a float, once cast to text, would not be read back as itself."""
    is_rounded = float(f"{value:.{engine.printed_digits}g}") != value
    return is_rounded or (engine.is_standard and "e" in repr(value))


def _as_number(engine: Engine, text: Sql) -> Sql:
    text = call("REPLACE", text, engine.text(","), engine.text("."))
    if not engine.is_standard:
        return engine.on_one_line(number_or_null(engine, text))
    # Stricter than for a score, because names such as 1-2 and 1.2.3 are common.
    between_digits = call("TRIM", call("LTRIM", text, engine.text("+-")), engine.text("0123456789"))
    has_digit = call("TRIM", text, engine.text("+-.")).neq(engine.text(""))
    is_number = exp.and_(between_digits.isin("", "."), has_digit)
    return engine.on_one_line(case((is_number, engine.as_double(text))))


def _by_text(
    engine: Engine, text: Sql, values: dict[str, float], write: Callable[[float], Sql]
) -> Sql:
    together = defaultdict(list)
    for spelling, value in values.items():
        together[value].append(engine.text(spelling))
    if len(values) > 8 * len(together):  # a few long lists read better than a line for each word
        return case(
            *((engine.on_one_line(text.isin(*each)), write(v)) for v, each in together.items())
        )
    return case(*((engine.text(spelling), write(v)) for spelling, v in values.items()), of=text)


def looked_up(
    engine: Engine, lookup: Lookup, change: Callable[[float], float] = lambda v: v
) -> Sql:
    """Each row's value, after `change`."""

    def write(value: float) -> Sql:
        return number(change(value))

    spellings = {
        respelled: value
        for spelling, value in lookup.spellings.items()
        if spelling not in lookup.as_written
        for respelled in _respellings(spelling)
    } | lookup.as_written
    stored = lookup.stored
    value = cell(engine, stored)
    text = folding(engine, value, spellings)
    parts = []
    if lookup.missing != lookup.other:
        parts.append(case((value.is_(exp.null()), write(lookup.missing))))
    if spellings:
        parts.append(_by_text(engine, text, {folded(s): v for s, v in spellings.items()}, write))
    numbers = {key: v for key, v in lookup.by_key.items() if isinstance(key, float)}
    if numbers:
        is_direct = stored.kind != "text" and any(_is_lost_in_text(engine, key) for key in numbers)
        measure = number_in(engine, stored) if is_direct else _as_number(engine, text)
        parts.append(case(*((number(key), write(v)) for key, v in numbers.items()), of=measure))
    return call("COALESCE", *parts, write(lookup.other)) if parts else write(lookup.other)
