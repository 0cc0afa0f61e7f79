"""Where a labelling stands, in words."""

from threshold_tuner.jobs.results import Standing

from .languages import ENGLISH
from .phrases import counted, targets_text


def progress_text(standing: Standing) -> str:
    text = f"{standing.answered:,} of {standing.budget:,} labelled"
    text += f", {standing.skipped:,} skipped." if standing.skipped else "."
    if standing.is_finished and standing.answered < standing.budget:
        text += " No other row would help."
    return text + f" The file's own labels count too, on {counted(standing.given, 'row')}." * bool(
        standing.given
    )


def promise_text(standing: Standing) -> str:
    """Empty for an audit."""
    goal, point = standing.goal, standing.promised
    if not goal:
        return ""
    if not point:
        return f"No threshold can be promised{'' if standing.is_finished else ' yet'}."
    start = "Threshold" if standing.is_finished else "So far, threshold"
    return (
        f"{start} {ENGLISH.about(standing.is_flipped).threshold(point.threshold)} can be "
        "promised: it flags "
        f"{counted(point.flagged, 'row')}, with {targets_text(goal.rates)} at "
        f"{100 * (goal.confidence or 0):g}% confidence."
    )


def how_to_fill(heading: str, positive: str) -> str:
    return (
        f"Fill in the column {heading!r}: yes for {positive}, no for the rest, and skip where you "
        "cannot tell. A row that is left blank comes again."
    )
