"""What became of each line of a file."""

from dataclasses import asdict, astuple, dataclass


@dataclass(frozen=True)
class Lines:
    """Lines of text, rows of a sheet, or records of any other format. Each is in one count."""

    used: int = 0
    left_out: int = 0  # rows that cannot be used, each for a stated reason
    set_aside: int = 0  # rows outside a filter, or in another split
    continued: int = 0  # the further lines of cells that hold line breaks
    title: int = 0
    header: int = 0
    footer: int = 0
    blank: int = 0  # or comments, between the rows

    @property
    def total(self) -> int:
        return sum(astuple(self))

    def to_dict(self) -> dict[str, int]:
        return {"total": self.total, **asdict(self)}

    def __add__(self, other: Lines) -> Lines:
        return Lines(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))
