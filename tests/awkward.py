"""Awkward tables, and the ways in which programs write them."""

import csv
import io
from dataclasses import dataclass

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
PIECES = [
    *",;\t|\" \n\\#'",
    "\r\n",
    '""',
    '\\"',
    "a",
    "Total",
    "average",
    "да",
    "İ",
    "😀",
    "007",
    "NA",
]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@dataclass
class Predictions:
    header: list
    rows: list

    def column(self, name):
        return [row[self.header.index(name)] for row in self.rows]

    @property
    def usable(self):
        pairs = zip(self.column("label"), self.column("score"), strict=True)
        return [
            (label == "1", float(score)) for label, score in pairs if label and score[:1] == "0"
        ]


@st.composite
def tables(draw, notes=texts):
    """A few odd notes and bad cells, anywhere among rows of any number."""
    size, random = (
        draw(st.sampled_from([12, 99, 101, 400, 1100])),
        draw(st.randoms(use_true_random=True)),
    )
    columns = {
        "id": [str(row) for row in range(size)],
        "note": ["plain"] * size,
        "label": [str(row % 2) for row in range(size)],
        "score": [f"0.{random.randrange(1, 10**6):06}" for _ in range(size)],
    }
    places = st.sampled_from([0, size - 1]) | st.integers(0, size - 1)
    for place, note in draw(st.lists(st.tuples(places, notes), max_size=8)):
        columns["note"][place] = note
    for place, (name, cell) in draw(
        st.lists(
            st.tuples(places, st.sampled_from([("label", ""), ("score", "error")])), max_size=2
        )
    ):
        columns[name][place] = cell
    header = list(draw(st.permutations(list(columns))))
    return Predictions(header, [list(row) for row in zip(*map(columns.get, header), strict=True)])


def standard_line(row, delimiter, end, quoting=csv.QUOTE_MINIMAL):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerow(row)
    return file.getvalue().removesuffix("\r\n") + end


def spark_line(row, delimiter, end):
    def field(cell):
        escaped = cell.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{escaped}"' if set(cell) & set(f'"\r\n{delimiter}') else cell

    return delimiter.join(map(field, row)) + end


def raw_line(row, delimiter, end):
    return delimiter.join(row) + end
