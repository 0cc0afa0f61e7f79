"""The functions that a Python snippet carries with it, so that it needs nothing of ours."""

import ast

from threshold_tuner.reading.spelling import DATE, DECIMAL
from threshold_tuner.reading.tables.labels import WHOLE_NUMBER

_IMPORTS = {
    "re": "import re",
    "unicodedata": "import unicodedata",
    "datetime": "from datetime import datetime, timezone",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "FrozenEstimator": "from sklearn.frozen import FrozenEstimator",
    "FixedThresholdClassifier": "from sklearn.model_selection import FixedThresholdClassifier",
}
# Each uses only those above it.
_HELPERS = {
    "field": '''
def field(cells, name):
    """One field of each record."""
    return cells.map(lambda cell: cell.get(name) if isinstance(cell, dict) else None)
''',
    "item": r'''
def item(cells, position, length):
    """One item of each list. In a CSV file, a list is text."""
    def pick(cell):
        if isinstance(cell, str):
            cell = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", cell)
            inside = re.search(r"[\[(]+([^\[\]]*?)[\])]", cell)
            cell = re.split(r"[\s,;]+", inside[1].strip() if inside else cell)
        fits = np.ndim(cell) and len(cell) == (length or len(cell)) > position
        return cell[position] if fits else np.nan
    return pd.Series([pick(cell) for cell in cells], cells.index)
''',
    "floats": r'''
def floats(cells):
    """Floats of the column's own precision. Text without a digit is missing."""
    kind = getattr(cells.dtype, "numpy_dtype", cells.dtype)
    if kind.kind not in "biuf":
        text = cells.astype("string").str.strip()
        text = text.where(text.str.contains(r"(?i)\d|^[+-]?inf(?:inity)?$")).fillna("nan")
        cells = text.str.replace(r" *%$", "e-2", regex=True)
    return cells.astype(kind if kind.kind == "f" else float)
''',
    "with_points": '''
def with_points(cells):
    """Decimal commas as points."""
    return cells.map(lambda cell: cell.replace(",", ".") if isinstance(cell, str) else cell)
''',
    "meaning": rf'''
def meaning(cell):
    """The same for every spelling of a value: case, spacing, 1.0 for 1."""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).strip("\ufeff\0").split())
    text = text.casefold().replace("\u2212", "-")
    whole = re.fullmatch(r"{WHOLE_NUMBER}", text)
    text = str(int(whole[1])) if whole else text.removesuffix(".") or text
    number = text.replace(",", ".")
    if re.fullmatch(r"{DECIMAL}", number) and abs(float(number)) < 1e15:
        return float(number)
    try:
        time = datetime.fromisoformat(text.upper() if re.match(r"{DATE}", text) else "")
        return str(time.astimezone(timezone.utc) if time.tzinfo else time)
    except (ValueError, OverflowError):
        return text
''',
    "look_up": '''
def look_up(cells, values, missing, other, as_written=()):
    """The value for each cell."""
    codes, names = pd.factorize(cells.astype("string"))
    found = [dict(as_written).get(n.strip(), values.get(meaning(n), other)) for n in names]
    return pd.Series(np.array([*found, missing])[codes], cells.index)
''',
    "softmax": '''
def softmax(*logits):
    """A column of probabilities for each column of logits."""
    table = np.array(logits, float)
    with np.errstate(invalid="ignore"):
        odds = np.exp(table - table.max(axis=0))
    return pd.DataFrame((odds / odds.sum(axis=0)).T, logits[0].index)
''',
    "add": '''
def add(name, values):
    """A new column of df, which never replaces one that is there."""
    names = [name, *(f"{name}.{n + 1}" for n in range(df.shape[1]))]
    df[next(free for free in names if free not in df)] = values
''',
}


def _names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def program(lines: list[str]) -> str:
    """These lines, after the imports and the helpers that they use."""
    blocks = ["\n".join(lines)]
    used = _names_in(blocks[0])
    for name, helper in reversed(_HELPERS.items()):
        if name in used:
            blocks.insert(0, helper.strip())
            used |= _names_in(helper)
    imports = "\n".join(line for name, line in _IMPORTS.items() if name in used)
    return "\n\n\n".join(filter(None, [imports, *blocks])) + "\n"
