"""Users' names and values, and targets, as they stand inside a sentence."""

import math
import re
from collections.abc import Iterable, Mapping

from threshold_tuner.metrics import Amount, Limit
from threshold_tuner.model import Filters

from .figures import count, limit_text


def quoted(text: object) -> str:
    """A user's text inside a message: short, and with no control characters."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def listed(values: Iterable[object], most: int = 8) -> str:
    items = list(values)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quoted, items[:most])) + more


def plural(noun: str) -> str:
    """
    >>> plural("patient"), plural("family"), plural("person")
    ('patients', 'families', 'people')
    """
    return "people" if noun == "person" else re.sub("y$", "ie", noun) + "s"


def counted(number: Amount, noun: str) -> str:
    """
    >>> counted(1, "test row"), counted(1200, "test row")
    ('1 test row', '1,200 test rows')
    """
    return f"{count(number)} {noun}{'s' * (count(number) != '1')}"


def filter_text(filters: Filters, done: str = "Chosen") -> str:
    """Which rows a decision was chosen on; empty when it had no filter.

    >>> filter_text((("region", "North"), ("split", "val"), ("region", "South")))
    'Chosen on the rows where region is North or South and split is val.'
    """
    wanted: dict[str, list[str]] = {}
    for column, value in filters:
        wanted.setdefault(column, []).append(value.strip() or "empty")
    tests = " and ".join(f"{column} is {' or '.join(values)}" for column, values in wanted.items())
    return f"{done} on the rows where {tests}." if tests else ""


def rate_name(name: str) -> str:
    return name.replace("npv", "NPV")


def targets_text(targets: Mapping[str, Limit]) -> str:
    """
    >>> targets_text({"recall": 0.9, "flagged": 200})
    'recall at least 90% and at most 200 flagged'
    """
    return " and ".join(
        f"at most {limit_text(target)} {name}"
        if name in ("flagged", "reviewed")
        else f"{rate_name(name)} at least {100 * float(target):g}%"
        for name, target in targets.items()
    )


def best_text(best: Mapping[str, float]) -> str:
    """The most that one target could be, rounded so that it can be had."""
    ((name, value),) = best.items()
    if name == "flagged":
        return f"{math.ceil(value):,} flagged"
    return f"{math.floor(value * 1000 + 1e-9) / 1000:g}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


_SETTINGS = {
    "maximize": "the metric to make best",
    "steady": "the steady pick",
    "cost_review": "the review band",
    "by": "the thresholds per group",
    "per_class": "the thresholds per class",
    "prevalence": "the true share of positives",
}


def settings_text(names: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys(_SETTINGS.get(name, "the cost per row") for name in names))
