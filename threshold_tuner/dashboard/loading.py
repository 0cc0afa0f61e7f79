"""Opening data for a visitor. Examples and the served file are opened once, for everybody."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from threshold_tuner.examples import EXAMPLES
from threshold_tuner.model import Memo, Message, Plan
from threshold_tuner.reading import Dataset, Split, Table, Upload, divide, open_source, read_dataset
from threshold_tuner.reading.detect.roles import Roles

from .work import Request

SERVED = "served"
ENCODINGS = "utf-8 cp1251 cp1252 cp1250 cp866 koi8-r cp1254 utf-16 gb18030 cp932 cp949".split()

# What the server offers, by name. The launcher adds the file that it was given.
offered = {
    key: Request(example.path, key, options=example.options) for key, example in EXAMPLES.items()
}
_shared_tables = Memo(8)


def first_offer() -> Request:
    return offered.get(SERVED) or next(iter(offered.values()))


@dataclass(eq=False)
class CachedTable:
    table: Table
    readings: Memo = field(default_factory=lambda: Memo(6))


@dataclass(eq=False)
class CachedSplit:
    """A table as it was read and split, with the results that have been worked out on it."""

    whole: Dataset
    split: Split
    lasting: Memo = field(default_factory=lambda: Memo(32))
    passing: Memo = field(default_factory=lambda: Memo(32))  # a drag must not push out the others
    panels: Memo = field(default_factory=lambda: Memo(10))
    journals: Memo = field(default_factory=lambda: Memo(4))
    lotteries: Memo = field(default_factory=lambda: Memo(3))  # these two are as large as the scores
    labellings: Memo = field(default_factory=lambda: Memo(4))


class Loader:
    """One visitor's way to data. What rests on an upload stays here, and goes when they do."""

    def __init__(
        self, progress: Callable[[str], AbstractContextManager[object]] = nullcontext
    ) -> None:
        self._progress, self._tables, self.private = progress, Memo(2), Memo(2)

    def get[Value](
        self, memo: Memo, key: Hashable, compute: Callable[[], Value], doing: str
    ) -> Value:
        with nullcontext() if memo.has(key) else self._progress(doing):
            return memo.get(key, compute)

    def table(self, request: Request) -> CachedTable:
        is_shared = request.name is not None and not isinstance(request.labels_file, Upload)
        memo = _shared_tables if is_shared else self._tables
        return self.get(
            memo,
            request.opening,
            lambda: CachedTable(open_source(*request.opening)),
            "Reading the data",
        )

    def data(self, request: Request, plan: Plan) -> CachedSplit:
        opened, reading = self.table(request), (request.options, request.target)

        # A draw goes by one label. For all labels at once it is the first, as on the command line.
        draws_by_first = bool(plan.per_class and plan.test_share)

        def read() -> Dataset:
            roles = Roles(request.target, Message("as decided")) if request.target else None
            return read_dataset(opened.table, request.options, roles)

        def split() -> CachedSplit:
            whole = opened.readings.get(reading, read)
            test = open_source(request.test_file) if request.test_file else None
            if not (draws_by_first and whole.roles.has_label_per_class):
                return CachedSplit(whole, divide(whole, test, plan.test_share, plan.seed))
            first = whole.focused(next(iter(whole.roles.classes.values())))
            found = divide(first, test, plan.test_share, plan.seed)
            validation = replace(found.validation, roles=whole.roles)
            return CachedSplit(whole, replace(found, validation=validation))

        if request.test_file:
            return self.get(self.private, request, split, "Reading the test rows")
        return self.get(
            opened.readings,
            (*reading, plan.test_share, plan.seed, draws_by_first),
            split,
            "Reading the data",
        )
