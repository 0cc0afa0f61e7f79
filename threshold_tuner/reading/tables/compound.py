"""Cells that hold several numbers, split into one column each."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array
from threshold_tuner.reading.problems import MAX_CLASSES

from .arrow import Cells, as_text, from_strings, is_list, is_text, matches, take, to_numpy
from .names import score_rank

_VECTOR = r"(?s)^[\w.\s(]*[\[(]+\s*([^\[\]]*?)\s*[\])]+(?:,\s*\w+=.*)?[\s)]*$"
_NUMBER = r"(?:np\.\w+\()?(?P<number>[-+]?\.?\d[\d.eE+-]*)"
_QUOTE = "['\"]?"
# {'cat': 0.9, ...} and [{'label': 'cat', 'score': 0.9}, ...], with KEY for the class.
_KEYED = (
    rf"label{_QUOTE}:\s*{_QUOTE}KEY{_QUOTE},\s*{_QUOTE}\w+{_QUOTE}:\s*{_NUMBER}",
    rf"[{{,]\s*{_QUOTE}KEY{_QUOTE}:\s*{_NUMBER}",
)
# {'label': 'cat', 'score': 0.9} alone: the model's answer, and its confidence in that.
_ANSWER = rf"^\s*\[?\{{{_QUOTE}{_KEYED[0]}\)?\}}\]?\s*$".replace("KEY", r"(?P<label>[^'\"{}]+)")
_CLASS_LIST = re.compile(r"(?i)(labels|classes|names|categories)$")
CELLS_EXAMINED = 50


@dataclass(frozen=True)
class Compound:
    suffixes: list[str]  # of the new columns' names
    split: Callable[..., list[Cells]]  # takes the column, then the one that it is `named_by`
    named_by: str | None = None


def _as_lists(cells: Cells) -> Cells:
    """Cells such as `[0.1 0.9]` or `tensor([0.1, 0.9])` as lists of strings."""
    if is_list(cells.type):
        return cells
    texts = pc.replace_substring_regex(as_text(cells), r"np\.\w+\(([^()]*)\)", r"\1")
    return pc.split_pattern_regex(pc.replace_substring_regex(texts, _VECTOR, r"\1"), r"[\s,;]+")


def _laid_end_to_end(lists: Cells) -> tuple[Array, Cells]:
    """Each list's length, and all their items."""
    return to_numpy(pc.list_value_length(lists), 0).astype(np.int64), pc.list_flatten(lists)


def _by_position(length: int, cells: Cells) -> list[Cells]:
    """A list of another length gives nulls."""
    lengths, flat = _laid_end_to_end(_as_lists(cells))
    starts = np.where(lengths == length, lengths.cumsum() - length, -length)
    return [take(flat, starts + index) for index in range(length)]


def _by_key(pattern: str, keys: list[str], cells: Cells) -> list[Cells]:
    texts = as_text(cells)
    found = (pc.extract_regex(texts, pattern.replace("KEY", rf"\Q{key}\E")) for key in keys)
    return [pc.struct_field(each, "number") for each in found]


def _answer_and_score(cells: Cells) -> list[Cells]:
    found = pc.extract_regex(as_text(cells), _ANSWER)
    return [pc.struct_field(found, part) for part in ("label", "number")]


def _keyed(texts: Cells) -> Compound | None:
    if matches(texts, _ANSWER).mean() > 0.5:
        return Compound([".predicted", ".score"], _answer_and_score)
    if matches(texts, r"^\s*\[?\{").mean() > 0.5:
        for pattern in _KEYED:
            finder = re.compile(pattern.replace("KEY", r"([\w .-]+?)"))
            keys = sorted({m[1] for text in texts.to_pylist() for m in finder.finditer(text or "")})
            if 2 <= len(keys) <= MAX_CLASSES:
                return Compound([f".{key}" for key in keys], partial(_by_key, pattern, keys))
    return None


def _compound(cells: Cells) -> Compound | None:
    """How to split a column, judged from its first cells; None if it holds single values."""
    cells = cells[:CELLS_EXAMINED]
    is_plain_list = is_list(cells.type) and not pa.types.is_nested(cells.type.value_type)
    if not is_plain_list:
        if not (is_text(cells.type) or is_list(cells.type)):
            return None
        texts = as_text(cells)
        bracketed = matches(texts, r"(?s)^[\w.\s(]*[\[(]+\s*[-+.\dn][^=]*?[\s,;][-+.\dn]")
        if 2 * bracketed.sum() <= matches(texts, r"\S").sum():
            return _keyed(texts)
    lengths = to_numpy(pc.list_value_length(_as_lists(cells)), 0)
    length = int(
        np.bincount(lengths[lengths > 0 if is_plain_list else bracketed], minlength=1).argmax()
    )
    if not 0 < length <= MAX_CLASSES:
        return None
    return Compound([f"[{index}]" for index in range(length)], partial(_by_position, length))


def _name_lists(cells: Cells) -> Cells:
    """Cells such as `['cat', 'dog']` as lists of strings."""
    if is_list(cells.type):
        return cells
    inside = pc.replace_substring_regex(as_text(cells), r"""^\s*\[\s*['"]|['"]\s*\]\s*$""", "")
    return pc.split_pattern_regex(inside, r"""['"][\s,]+['"]""")


def _classes_listed(cells: Cells) -> list[str]:
    """The classes, if the rows list all of them. A row's own tags would be only some."""
    cells = cells[:CELLS_EXAMINED]
    if is_list(cells.type):
        is_named = is_text(cells.type.value_type)
    else:
        is_named = is_text(cells.type) and matches(cells, r"""^\s*\[\s*['"]""").mean() > 0.5
    rows = list(filter(None, _name_lists(cells).to_pylist())) if is_named else []
    classes = {name for row in rows for name in row if name}
    return sorted(classes) if 2 * sum(len(row) == len(classes) for row in rows) > len(rows) else []


def _by_name(classes: list[str], cells: Cells, names: Cells) -> list[Cells]:
    lengths, flat = _laid_end_to_end(_as_lists(cells))
    name_lengths, flat_names = _laid_end_to_end(_name_lists(names))
    rows = np.repeat(np.arange(len(lengths)), name_lengths)
    places = np.arange(len(rows)) + (lengths.cumsum() - name_lengths.cumsum())[rows]
    codes = to_numpy(pc.index_in(as_text(flat_names), value_set=from_strings(classes)), -1)
    usable = (codes >= 0) & (lengths == name_lengths)[rows]
    found = np.full((len(classes), len(lengths)), -1)
    found[codes[usable], rows[usable]] = places[usable]
    return [take(flat, each) for each in found]


def find_compounds(first_rows: Mapping[str, Cells]) -> dict[str, Compound]:
    """The columns to split. A list of scores takes its order from a list of classes beside it."""
    found = {name: each for name, cells in first_rows.items() if (each := _compound(cells))}
    for names in filter(_CLASS_LIST.search, first_rows):
        if 2 <= len(classes := _classes_listed(first_rows[names])) <= MAX_CLASSES:
            for scores, compound in found.items():
                if (
                    scores != names
                    and score_rank(scores) > 0
                    and compound.suffixes[-1] == f"[{len(classes) - 1}]"
                ):
                    suffixes = [f".{name}" for name in classes]
                    found[scores] = Compound(suffixes, partial(_by_name, classes), names)
    # Such a list is the model's ranking, so none of it may pass for the true label.
    used = {compound.named_by for compound in found.values() if compound.named_by}
    return found | dict.fromkeys(used, Compound([], lambda _: []))
