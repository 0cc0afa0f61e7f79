"""Findings and refusals as data. The words for each kind are kept by whoever shows them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Remedy:
    """A setting that would help: to `value`, or with `...` to something of the user's choice."""

    setting: str
    value: object = ...


@dataclass(frozen=True, init=False)
class Message:
    """A finding of some `kind`. Its `values` may hold remedies and further messages."""

    kind: str
    values: Mapping[str, Any]

    def __init__(self, kind: str, /, **values: Any) -> None:
        vars(self).update(kind=kind, values=values)

    def __hash__(self) -> int:
        return hash(self.kind)

    @property
    def remedies(self) -> list[Remedy]:
        """
        >>> Message("bad line", why=Message("not UTF-8", cure=Remedy("encoding"))).remedies
        [Remedy(setting='encoding', value=Ellipsis)]
        """
        values = self.values.values()
        inner = [each for v in values if isinstance(v, Message) for each in v.remedies]
        return [*(value for value in values if isinstance(value, Remedy)), *inner]


class Explained(Exception):
    """An error that holds a `Message`."""

    # Set once by the package, which has the words.
    wording: ClassVar[Callable[[Message], str]] = repr

    def __init__(self, kind: str | Message, /, **values: Any) -> None:
        self.message = kind if isinstance(kind, Message) else Message(kind, **values)
        super().__init__(self.message)

    def __str__(self) -> str:
        return Explained.wording(self.message)


class InputError(Explained, ValueError):
    """The data or an option cannot be used. The message names the cause."""
