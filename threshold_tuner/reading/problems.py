"""The limits on input, and the error that asks the user to choose."""

from collections.abc import Iterable, Sequence

from threshold_tuner.metrics import Amount, InputError, Message, Remedy

MAX_UNPACKED_BYTES = 4 << 30
MAX_PACKING = 50
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
MAX_GROUPS = 10_000
MAX_MODELS = 20


def quoted(text: object) -> str:
    """A user's text inside a message: short, and with no control characters."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def listed(values: Iterable[object], most: int = 8) -> str:
    items = list(values)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quoted, items[:most])) + more


def rows_text(count: Amount) -> str:
    return f"{count:,.0f} row{'' if count == 1 else 's'}"


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


def check_unpacked_size(size: int, packed: int | None = None) -> None:
    limit = MAX_UNPACKED_BYTES
    if packed is not None:  # real tables never shrink this much, so there is no need to go on
        limit = min(limit, max(MAX_PACKING * packed, 1 << 28))
    if size > limit:
        raise InputError(
            f"The file unpacks to more than its limit of {limit >> 20:,} MB. "
            "Unpack it first, or save it as Parquet."
        )


class Ambiguous(InputError):
    """The file can be read in several ways. `option` settles it, with one of `candidates`."""

    def __init__(
        self, question: Message, option: str, likely: Sequence[str], unlikely: Sequence[str] = ()
    ) -> None:
        self.question, self.option, self.likely = question, option, list(likely)
        self.candidates = list(dict.fromkeys([*likely, *unlikely]))
        super().__init__("choose", question=question, by=Remedy(option), among=self.candidates)
        self.args = (question, option, likely, unlikely)
