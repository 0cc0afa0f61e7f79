"""Reading the prediction files that people really have."""

from .dataset import Dataset
from .formats.opening import Upload
from .options import Options
from .problems import Ambiguous
from .reader import OPENING, open_source, read_dataset
from .sampling import sample_for, sample_of
from .splits import Split, divide
from .tables.table import Table

__all__ = [
    "OPENING",
    "Ambiguous",
    "Dataset",
    "Options",
    "Split",
    "Table",
    "Upload",
    "divide",
    "open_source",
    "read_dataset",
    "sample_for",
    "sample_of",
]
