"""The column that names a repeating unit, such as a patient. A region, site or fold is none."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import Array
from threshold_tuner.reading.tables.arrow import as_text, matches
from threshold_tuner.reading.tables.ids import may_repeat, unit_codes
from threshold_tuner.reading.tables.names import vocabulary, words
from threshold_tuner.reading.tables.table import Table

from .survey import has_fractions

_BEINGS = (
    "patient subject participant person individual customer client user member account cardholder "
    "household family student speaker author driver employee applicant borrower player donor "
    "respondent visitor buyer sender animal"
).split()
_THINGS = (
    "card image photo slide scan video recording document conversation session thread query "
    "lesion specimen encounter admission case study exam order loan claim cluster unit"
).split()
_SHORT = {"pat": "patient", "pt": "patient", "mrn": "patient", "subj": "subject"}
_SHORT |= {"usubjid": "subject", "cust": "customer", "acct": "account", "img": "image"}
_SHORT |= {"doc": "document", "paciente": "patient", "cliente": "customer", "kunde": "customer"}
_SHORT |= {"пациент": "patient", "клиент": "customer", "пользователь": "user", "бемор": "patient"}
_SHORT |= {"пациента": "patient", "клиента": "customer", "пользователя": "user"}
_NOUNS = {word: word for word in (*_BEINGS, *_THINGS)} | _SHORT
# These are also what a plain category is called, so the values have to show otherwise.
_VAGUE = ("card", "study", "case", "order", "cluster", "unit", "family", "session", "exam", "scan")
_MARKS = vocabulary(
    "id uuid guid uid key no nr nbr num number code hash ref name email path file filename "
    "identifier idx номер ид код"
)
_JOINED = re.compile(f"({'|'.join(_NOUNS)})({_MARKS.pattern})")
_ID = vocabulary("id uuid guid uid pid sid rid ид")
_ROW = vocabulary(r"row rowindex rowid index idx unnamed \d+ obs sample instance record example")
_NEVER = vocabulary(
    "region* site* fold* split* store* shop* branch* hospital* clinic* cent[er]* countr* city "
    "state zip postal area district team department dept categor* class* label* target type "
    "group segment channel model run experiment version trial repeat* rep epoch seed batch "
    "status language scanner lab currency is has n total new age"
)
_REPEAT = vocabulary("repeat* repetition* rep seed iteration iter epoch")
_STACKING = vocabulary(f"{_REPEAT.pattern} fold* resample* split run")
_FILLER = vocabulary(r"cv id no index idx number random \d+")
_FOLDS = r"(?i)^\s*(fold|rep|resample|boot|split|slice)"
FEWEST_UNITS, FEWEST_IF_VAGUE = 3, 25
LEAST_REPEATED = 0.05  # of the rows share their id with another
MOST_CANDIDATES = 4


@dataclass(frozen=True, eq=False)
class UnitColumn:
    name: str
    codes: Array  # for every row of the table
    is_copies: bool = False  # the column numbers copies of the same rows, and is no id

    @property
    def noun(self) -> str | None:
        return _noun(self.name)


def _parts(name: str) -> tuple[str, ...]:
    """With patientid as two words."""
    *first, last = words(name) or ("",)
    joined = _JOINED.fullmatch(last)
    return (*first, *joined.groups()) if joined else (*first, last)


def _noun(name: str) -> str | None:
    """What the ids are of, if the name is just that: `customer`, but not `customer_age`."""
    parts = _parts(name)
    rest = [part for part in parts if not _MARKS.fullmatch(part)]
    is_count = parts[0] in ("num", "number", "no")
    if is_count or not rest or any(map(_NEVER.fullmatch, parts)):
        return None
    return _NOUNS.get(rest[-1])


def _rank(table: Table, name: str) -> int | None:
    """0 for a person, 1 for another unit, 2 for any other id and 3 for a row's number."""
    parts, noun, sample = _parts(name), _noun(name), table.sample[name]
    if has_fractions(sample.numbers) or matches(as_text(sample.cells), _FOLDS).mean() > 0.5:
        return None
    if noun:
        return 0 if noun in _BEINGS else 1
    if any(map(_NEVER.fullmatch, parts)):
        return None
    if parts[0] == "unnamed" and sample.distinct == len(sample):
        # A frame's index is only worth reading in full beside a sign of stacked parts.
        return (
            3 if any(_STACKING.fullmatch(w) for each in table.names for w in words(each)) else None
        )
    if all(_ROW.fullmatch(part) or _ID.fullmatch(part) for part in parts):
        return 2 if all(map(_ID.fullmatch, parts)) else 3
    return 2 if _ID.fullmatch(parts[-1]) or parts[-1] in ("filename", "filepath") else None


def unit_candidates(table: Table, taken: Collection[str] = ()) -> list[str]:
    """By their names and first rows, the likeliest first."""
    names = [name for name in table.stored_names if name in table.sample and name not in taken]
    hinted = [name for name in names if _noun(name) or _is_hinted(name)]
    ranks = {name: rank for name in hinted if (rank := _rank(table, name)) is not None}
    return sorted(ranks, key=ranks.__getitem__)[:MOST_CANDIDATES]


def _is_hinted(name: str) -> bool:
    last = _parts(name)[-1]
    return bool(_ID.fullmatch(last) or _ROW.fullmatch(last) or last in ("filename", "filepath"))


def _fewest(table: Table, name: str) -> int:
    """A few words, such as "new" and "returning" under `customer`, are categories."""
    parts, noun = _parts(name), _noun(name)
    if all(map(_ID.fullmatch, parts)):
        return 8
    is_marked = any(map(_ID.fullmatch, parts))
    is_coded = matches(as_text(table.sample[name].cells), r"\d").mean() > 0.5
    is_sure = noun and noun not in _VAGUE and (is_marked or is_coded or noun in _BEINGS[:3])
    return FEWEST_UNITS if is_sure else FEWEST_IF_VAGUE


def _sizes(codes: Array, rows: Array | None) -> Array:
    sizes = np.bincount(codes if rows is None else codes[rows])
    return sizes[sizes > 0]


def find_units(
    table: Table, names: list[str], labels: Array, rows: Array | None
) -> UnitColumn | None:
    """Of these candidates, the likeliest that repeats among the rows, and then the coarsest."""
    found = {}
    for name in filter(lambda name: may_repeat(table, name), names):
        codes, rank = unit_codes(table, name), _rank(table, name)
        sizes = _sizes(codes, rows)
        if sizes[sizes > 1].sum() < LEAST_REPEATED * sizes.sum() or len(sizes) < _fewest(
            table, name
        ):
            continue
        # A row's number also repeats where parts were each numbered from 0, but not with its label.
        if rank != 3 or len(_sizes(codes * 2 + labels, rows)) == len(sizes):
            found[rank, len(sizes)] = UnitColumn(name, codes)
    return found[min(found)] if found else None


def repeat_columns(table: Table) -> list[str]:
    def is_named(name: str) -> bool:
        rest = [word for word in words(name) if not _FILLER.fullmatch(word)]
        return len(rest) == 1 and bool(_REPEAT.fullmatch(rest[0]))

    return list(filter(is_named, table.names))


def find_copies(
    table: Table, name: str, labels: Array, scores: Array, rows: Array | None
) -> UnitColumn | None:
    """The same rows stacked over repeats, with no id to pair them by.

    They are paired by rank within each class, which makes the copies as alike as they can be.
    """
    rows = np.arange(len(labels)) if rows is None else rows
    repeat = np.unique(table[name].encoded[0][rows], return_inverse=True)[1]
    sizes = np.bincount(2 * repeat + labels[rows], minlength=2 * repeat.max() + 2).reshape(-1, 2)
    if len(sizes) < 2 or (sizes != sizes[0]).any() or not sizes.all():
        return None
    codes = np.zeros(len(labels), np.int64)
    order = rows[np.lexsort((scores[rows], labels[rows], repeat))]
    codes[order] = np.arange(len(rows)) % sizes[0].sum()
    return UnitColumn(name, codes, is_copies=True)
