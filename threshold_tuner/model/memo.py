"""Remembering results on the object that they belong to, so that they go when it goes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    found: list[Any] = field(default_factory=list)


class Memo:
    """The most recently used results. Visitors who ask for the same one wait for a single run."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def has(self, key: Hashable) -> bool:
        return bool((entry := self._entries.get(key)) and entry.found)

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        with entry.lock:
            if not entry.found:
                entry.found.append(compute())
            value: Value = entry.found[0]
            return value


class Once(Generic[Value]):
    """A cached property. Python 3.11's has one lock for all instances, so visitors queue."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        found = vars(instance)[self._compute.__name__] = self._compute(instance)
        return found
