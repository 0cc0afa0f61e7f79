"""The limits on input, and the error that asks the user to choose."""

from collections.abc import Sequence

from threshold_tuner.metrics import InputError, Message, Remedy

MAX_UNPACKED_BYTES = 4 << 30
MAX_PACKING = 50
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
MAX_GROUPS = 10_000
MAX_MODELS = 20


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("too many columns", columns=columns, limit=MAX_COLUMNS)


def check_unpacked_size(size: int, packed: int | None = None) -> None:
    limit = MAX_UNPACKED_BYTES
    if packed is not None:  # real tables never shrink this much, so there is no need to go on
        limit = min(limit, max(MAX_PACKING * packed, 1 << 28))
    if size > limit:
        raise InputError("unpacks too large", megabytes=limit >> 20)


class Ambiguous(InputError):
    """The file can be read in several ways. `option` settles it, with one of `candidates`."""

    def __init__(
        self, question: Message, option: str, likely: Sequence[str], unlikely: Sequence[str] = ()
    ) -> None:
        self.question, self.option, self.likely = question, option, list(likely)
        self.candidates = list(dict.fromkeys([*likely, *unlikely]))
        super().__init__("choose", question=question, by=Remedy(option), among=self.candidates)
        self.args = (question, option, likely, unlikely)
