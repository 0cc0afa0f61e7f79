"""Cells that hold several numbers, split into one column each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .arrow import Cells, as_text, is_list, is_text, matches, take, to_numpy
from .problems import MAX_CLASSES

_VECTOR = r"(?s)^[\w.\s(]*[\[(]+\s*([^\[\]]*?)\s*[\])]+(?:,\s*\w+=.*)?[\s)]*$"
_NUMBER = r"(?:np\.\w+\()?(?P<number>[-+]?\.?\d[\d.eE+-]*)"
_QUOTE = "['\"]?"
# {'cat': 0.9, ...} and [{'label': 'cat', 'score': 0.9}, ...], with KEY for the class.
_KEYED = (
    rf"label{_QUOTE}:\s*{_QUOTE}KEY{_QUOTE},\s*{_QUOTE}\w+{_QUOTE}:\s*{_NUMBER}",
    rf"[{{,]\s*{_QUOTE}KEY{_QUOTE}:\s*{_NUMBER}",
)
CELLS_EXAMINED = 50


@dataclass(frozen=True)
class Compound:
    suffixes: list[str]  # of the new columns' names
    split: Callable[[Cells], list[Cells]]


def _as_lists(cells: Cells) -> Cells:
    """Cells such as `[0.1 0.9]` or `tensor([0.1, 0.9])` as lists of strings."""
    if is_list(cells.type):
        return cells
    texts = pc.replace_substring_regex(as_text(cells), r"np\.\w+\(([^()]*)\)", r"\1")
    return pc.split_pattern_regex(pc.replace_substring_regex(texts, _VECTOR, r"\1"), r"[\s,;]+")


def _by_position(length: int, cells: Cells) -> list[Cells]:
    """A list of another length gives nulls."""
    lists = _as_lists(cells)
    lengths, flat = (
        to_numpy(pc.list_value_length(lists), 0).astype(np.int64),
        pc.list_flatten(lists),
    )
    starts = np.where(lengths == length, lengths.cumsum() - length, -length)
    return [take(flat, starts + index) for index in range(length)]


def _by_key(pattern: str, keys: list[str], cells: Cells) -> list[Cells]:
    texts = as_text(cells)
    found = (pc.extract_regex(texts, pattern.replace("KEY", rf"\Q{key}\E")) for key in keys)
    return [pc.struct_field(each, "number") for each in found]


def _keyed(texts: Cells) -> Compound | None:
    if matches(texts, r"^\s*\[?\{").mean() > 0.5:
        for pattern in _KEYED:
            finder = re.compile(pattern.replace("KEY", r"([\w .-]+?)"))
            keys = sorted({m[1] for text in texts.to_pylist() for m in finder.finditer(text or "")})
            if 2 <= len(keys) <= MAX_CLASSES:
                return Compound([f".{key}" for key in keys], partial(_by_key, pattern, keys))
    return None


def find_compound(cells: Cells) -> Compound | None:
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
