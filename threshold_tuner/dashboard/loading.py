"""Opening data for a visitor. Examples and the served file are opened once, for everybody."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from threshold_tuner.examples import EXAMPLES
from threshold_tuner.reading import (
    Dataset,
    Options,
    Split,
    Table,
    Target,
    Upload,
    divide,
    open_source,
    read_dataset,
)
from threshold_tuner.reading.dataset import HeldOut
from threshold_tuner.reading.detect.roles import Roles

from .memo import Memo

SERVED = "served"
ENCODINGS = "utf-8 cp1251 cp1252 cp1250 cp866 koi8-r cp1254 utf-16 gb18030 cp932 cp949".split()


@dataclass(frozen=True)
class Request:
    """What to open and how. A visitor can only put uploads here, never a path."""

    source: Path | Upload
    name: str | None = None  # an example's key or SERVED; None for a visitor's own data
    labels_file: Path | Upload | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    options: Options = field(default_factory=Options)
    target: Target | None = None  # from a decision file, in place of working it out
    test_file: Upload | None = None
    held_out: HeldOut | None = None

    @property
    def opening(
        self,
    ) -> tuple[Path | Upload, Path | Upload | None, str | None, str | None, str | None]:
        return self.source, self.labels_file, self.sheet, self.encoding, self.decimal

    @property
    def is_shared(self) -> bool:
        return self.name is not None and not isinstance(self.labels_file, Upload)


@dataclass(eq=False)
class Opened:
    table: Table
    readings: Memo = field(default_factory=lambda: Memo(4))


@dataclass(eq=False)
class Loaded:
    dataset: Dataset
    split: Split
    studies: Memo = field(default_factory=lambda: Memo(4))


_shared = Memo(8)
# What the server offers, by name. The launcher adds the file that it was given.
offered = {
    key: Request(example.path, key, options=example.options) for key, example in EXAMPLES.items()
}


def first_offer() -> Request:
    return offered.get(SERVED) or next(iter(offered.values()))


def open_request(request: Request) -> Opened:
    def fresh() -> Opened:
        return Opened(open_source(*request.opening))

    return _shared.get(request.opening, fresh) if request.is_shared else fresh()


def load(request: Request, opened: Opened) -> Loaded:
    def fresh() -> Loaded:
        roles = Roles(request.target, "Read as the decision file says.") if request.target else None
        dataset = read_dataset(opened.table, request.options, roles)
        test = open_source(request.test_file) if request.test_file else None
        return Loaded(dataset, divide(dataset, test, request.held_out))

    if request.test_file:  # a visitor's upload must not outlive them in a shared place
        return fresh()
    return opened.readings.get((request.options, request.target, request.held_out), fresh)
