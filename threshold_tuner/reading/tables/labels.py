"""What the values in a label column mean."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from threshold_tuner.metrics import Message

SKIPPED_TEXT = "(skipped)"  # as a labelling writes a row that was too hard
MISSING = frozenset(
    {
        "",
        SKIPPED_TEXT,
        "na",
        "n/a",
        "nan",
        "null",
        "<na>",
        "?",
        ".",
        "nat",
        "н/д",
        "#n/a",
        "#н/д",
        "#div/0!",
        "#value!",
        "#ref!",
        "#name?",
        "#num!",
        "#null!",
        "\\n",  # \N, from Hive and MySQL
    }
)
# These are real classes too: a defect type "none", or "-" opposite "+".
MAYBE_MISSING = frozenset({"none", "-", "—"})
_YES = frozenset(
    "1 true t yes y + pos positive label_1 да истина ҳа ja wahr oui vrai sí si sim".split()
)
_NO = frozenset(
    "0 -1 false f no n - neg negative label_0 нет ложь не nein falsch non faux não".split()
)
_ORDINARY = frozenset(
    "ok normal legit legitimate genuine benign ham healthy real clean none safe pass good control "
    "inlier bonafide норма годен здоров солим".split()
)
_NUMBER = re.compile(
    r"(?:(?:tensor|array|np\.\w+)\()?\[?([+-]?\d+)(?:[.,]0*)?(?:e[+-]0+)?\]?(?:, \w+=.*)?\)?"
)
_DECIMAL_ZERO = re.compile(r"0e-\d+")
YES_OR_NO = _YES | _NO
WHOLE_NUMBER = _NUMBER.pattern


def tidy(text: str) -> str:
    """A label or a name without stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).strip("\ufeff\0").split())


def label_key(text: object) -> str:
    """The form under which spellings of one label agree.

    >>> label_key(" Fraud"), label_key("+1.0"), label_key(True)
    ('fraud', '1', 'true')
    """
    key = tidy(unicodedata.normalize("NFKC", str(text))).casefold().replace("−", "-")
    number = _NUMBER.fullmatch("0" if _DECIMAL_ZERO.fullmatch(key) else key)
    return str(int(number[1])) if number and len(key) < 100 else key.removesuffix(".") or key


def is_whole_number(key: str) -> bool:
    return key.removeprefix("-").isdecimal()


def without_number(key: str) -> str:
    """Weka writes the class yes as 2:yes."""
    return re.sub(r"^\d+:(?=.)", "", key)


def polarity(label: str) -> bool | None:
    """True for 1, yes and the like; False for their opposites; None for any other label."""
    key = without_number(label_key(label))
    return True if key in _YES else False if key in _NO else None


def conventional_positive(classes: Sequence[str]) -> str | None:
    """The positive one of two classes, where a convention settles it."""
    sides = [polarity(label) for label in classes]
    return classes[sides.index(True)] if sorted(map(str, sides)) == ["False", "True"] else None


def is_ordinary(label: str, other: str) -> bool:
    """Whether a label reads as "nothing to see", such as ok, or not-fraud beside fraud."""
    key, other_key = label_key(label), label_key(other)
    negated = re.fullmatch(rf"(?:not|non|no|un|не|ғайри)[\s_-]*{re.escape(other_key)}", key)
    opposite = without_number(key).replace("negative", "positive")
    return (
        bool(negated)
        or opposite == without_number(other_key)
        or (key in _ORDINARY and other_key not in _ORDINARY)
    )


def find_strays(classes: Sequence[str], sizes: Sequence[float]) -> dict[str, Message]:
    """Rare labels beside two real classes, each with what it is: a typo, or a draw."""
    ranked = sorted(zip(sizes, classes, strict=True), key=lambda pair: -pair[0])
    keys = [label_key(label).replace(",", ".").rstrip("0") for _, label in ranked]
    if keys[2:] == ["0.5"] and set(keys[:2]) == {"", "1"} and 10 * ranked[2][0] <= sum(sizes):
        return {ranked[2][1]: Message("a draw")}
    typos = {}
    for size, label in ranked[2:]:
        for main_size, main in ranked[:2]:
            a, b = (re.sub(r"\d", "", label_key(text)) for text in (label, main))
            is_alike = a != b and SequenceMatcher(None, a, b).ratio() >= 0.75
            is_alike |= label_key(label).strip(".,;!'`") == label_key(main)
            if is_alike and size <= max(1, main_size / 10):
                typos[label] = Message("a typo", of=main[:60])
    return typos if len(typos) == len(classes) - 2 else {}


def is_blank(cell: object) -> bool:
    """In a column of numbers: empty, or a word for that."""
    return cell is None or label_key(cell) in MISSING | MAYBE_MISSING
