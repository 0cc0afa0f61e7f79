"""A `Message` in words. Each interface has its own name for a remedy."""

from collections.abc import Callable, Iterable
from functools import partial
from string import Formatter
from typing import Any, Literal

from threshold_tuner.model import Message, Remedy

from .catalogue import TEMPLATES
from .figures import limit_text, percent, threshold_text
from .phrases import (
    best_text,
    capital,
    filter_text,
    listed,
    plural,
    quoted,
    rate_name,
    settings_text,
    targets_text,
)

Voice = Literal["command", "python", "page"]

# What may follow the colon in a template's field, beside Python's own formats.
FORMATS: dict[str, Callable[[Any], str]] = {
    "q": quoted,
    "list": listed,
    **{f"list{most}": partial(listed, most=most) for most in (3, 4, 12, 50)},
    "reprs": lambda values: ", ".join(map(repr, values)),
    "numbers": lambda values: ", ".join(f"{value:g}" for value in values),
    "percent": percent,
    "sure": lambda confidence: f"{100 * confidence:.4g}%",
    "threshold": threshold_text,
    "rate": rate_name,
    "limit": limit_text,
    "filters": filter_text,
    "targets": targets_text,
    "Targets": lambda targets: capital(targets_text(targets)),
    "best": best_text,
    "settings": settings_text,
}
_COUNTED = {f"{noun}s": f"# {noun}|# {noun}s" for noun in ("row", "line", "label")}  # shorthands
# Fields of any template, so that a share reads as 0.9 or as 90%, as it is typed.
CONSTANTS = {"zero": 0, "half": 0.5, "usual": 0.9, "one": 1}
_ON_THE_PAGE = {
    Remedy("flip", True): "“Lower scores mean positive”",
    Remedy("flip", False): "clearing “Lower scores mean positive”",
    Remedy("raw_score", True): "“Use the raw score”",
    Remedy("hand_picked", True): "“The labels were picked by hand”",
    Remedy("label", "none"): "“(none)”",
    Remedy("split", "none"): "“Use all the rows”",
    Remedy("cluster", "none"): "“Repeating id” on the Data page",
    Remedy("date"): "“Date” on the Data page",
    Remedy("where"): "a filter on the Data page",
    Remedy("labels_file"): "“Labels in a second file”",
    Remedy("positive"): "“Positive class”",
    Remedy("cost_fp"): "“A false alarm costs”",
    Remedy("cost_fn"): "“A miss costs”",
    Remedy("max_review"): "“Most rows to review”",
}
_LABELLING = {
    "command": "`threshold-tuner label`",
    "python": "`Labelling`",
    "page": "the Label page",
}
_FLAGS = {Remedy("flip", False): "--no-flip", Remedy("confidence", None): "--observed"}


def remedy_text(remedy: Remedy, voice: Voice) -> str:
    """
    >>> [remedy_text(Remedy("weight", "none"), voice) for voice in ("command", "python", "page")]
    ['--weight none', "weight='none'", '“Weight” on the Data page']
    """
    name, value = remedy.setting, remedy.value
    if name == "labelling":
        return _LABELLING[voice]
    if name == "budget" and voice != "command":
        return "another budget" if value is ... else f"a budget of {value:,}"
    if voice == "python":
        if name.startswith("cost_"):
            return f"costs=Costs({name.removeprefix('cost_')}=)"
        return f"{name}={'' if value is ... else repr(value)}"
    if voice == "command":
        flag = f"--{name.replace('_', '-')}"
        return _FLAGS.get(remedy) or (flag if value is ... or value is True else f"{flag} {value}")
    if name == "since":
        return f"“Since” {value} on the Data page"
    field = f"“{capital(name.replace('_', ' '))}”"
    return _ON_THE_PAGE.get(remedy) or (field if value is ... else f"{field} on the Data page")


class _Wording(Formatter):
    def __init__(self, voice: Voice) -> None:
        self._voice = voice

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Remedy):
            return remedy_text(value, self._voice)
        if isinstance(value, Message):
            return words(value, self._voice)
        if format_spec.startswith("join"):  # messages or names, with what follows between them
            return format_spec.removeprefix("join").join(self.format_field(v, "") for v in value)
        format_spec = _COUNTED.get(format_spec, format_spec)
        if "|" in format_spec:  # the words for one and for any other count, with # for that count
            return format_spec.split("|")[bool(round(value) != 1)].replace("#", f"{value:,.0f}")
        if format_spec.startswith("for "):  # a noun, for the count that follows
            return str(value) if format_spec == "for 1" else plural(value)
        if format_spec == "share":  # as it is typed there
            return f"{100 * value:g}%" if self._voice == "page" else f"{value:g}"
        if format_spec in FORMATS:
            return FORMATS[format_spec](value)
        return "" if value is None else format(value, format_spec)


def words(message: Message, voice: Voice = "command") -> str:
    """The layers above this one may put their own sentence in place of a kind."""
    if message.kind not in TEMPLATES and not message.values:
        return message.kind
    return _Wording(voice).format(TEMPLATES[message.kind], **{**CONSTANTS, **message.values})


def paragraph(messages: Iterable[Message], voice: Voice = "command") -> str:
    return " ".join(words(message, voice) for message in messages)
