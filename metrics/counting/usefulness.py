"""What a model adds over having none."""

from dataclasses import replace

from .counts import Array, Counts, divide
from .definitions import METRICS


def lift(counts: Counts) -> Array:
    """How many times richer in positives the flagged rows are than all rows."""
    return divide(METRICS["precision"](counts) * counts.total, counts.positives)


def treat_all_benefit(counts: Counts) -> Array:
    """The net benefit of flagging every row, at the same thresholds."""
    everything = replace(counts, tn=0, fp=counts.negatives, fn=0, tp=counts.positives)
    return METRICS["net_benefit"](everything)
