"""The counts and metrics at every threshold, as a table."""

import pyarrow as pa

from threshold_tuner.metrics import Curve, spread_cuts
from threshold_tuner.reading.formats.excel import EXCEL_ROWS
from threshold_tuner.reading.tables.contents import Contents


def threshold_table(curve: Curve) -> Contents:
    """Every threshold, or past what a spreadsheet can open, an even choice of them."""
    return Contents.of(pa.table(curve.table(spread_cuts(curve, EXCEL_ROWS, 100_000))))
