"""Sentences and tables about one marker: its ROC curve, and how stable its threshold is."""

import statistics
from collections.abc import Iterable, Iterator

from threshold_tuner.jobs.studying import Folds, Study
from threshold_tuner.metrics import Estimate, Stretch

from .figures import metric_text, range_text
from .grids import Grid, values_text
from .languages import Language
from .phrases import quoted

MOST_TIES = 8


def share_text(share: float) -> str:
    return f"{100 * share:.6g}%"


def stretch_text(stretch: Stretch) -> str:
    return f"{stretch.rate} {share_text(stretch.low)} to {share_text(stretch.high)}"


def _row(title: str, name: str, found: Iterable[float]) -> list[str]:
    """`name` is that of a metric that is written in the same way."""
    value, *ends = found
    return [title, metric_text(name, value), range_text(name, ends)]


def roc_rows(study: Study, words: Language) -> Iterator[list[str]]:
    """A title, a value and an interval each."""
    if study.partial_auc:
        stretch, area = study.partial_auc
        value, low, high = (f"{each:#.3g}" for each in area)
        yield [f"Partial AUC, {stretch_text(stretch)}", value, f"{low} to {high}"]
        scaled = Estimate(*map(stretch.standardised, area))
        yield _row("Partial AUC, standardised", "roc_auc", scaled)
    if study.equal_error:
        yield _row("Equal error rate", "recall", study.equal_error)
    for rate, point, estimate in study.miss_rates:
        title = f"Miss rate at {share_text(rate)} false alarms"
        yield _row(f"{title} (threshold {words.threshold(point.threshold)})", "recall", estimate)


def roc_figures(study: Study, words: Language) -> Iterator[Grid]:
    if rows := list(roc_rows(study, words)):
        yield Grid("", ["From the ROC curve", "Value", "95% interval"], rows)


def ties_text(study: Study, words: Language) -> str:
    thresholds = [point.threshold for point in study.tied]
    more = f" and {len(thresholds) - MOST_TIES:,} more" * (len(thresholds) > MOST_TIES)
    return ", ".join(words.ascending(*thresholds[:MOST_TIES])) + more


def folds_text(folds: Folds, words: Language, noun: str = "thresholds") -> str:
    """Empty if fewer than two have a threshold of their own."""
    own = folds.own_thresholds
    if len(own) < 2:
        return ""
    low, middle, high = words.ascending(min(own), statistics.median_low(own), max(own))
    which = "the" if len(own) == len(folds.each) else f"{len(own)} of the"
    return (
        f"Each on its own, {which} {len(folds.each)} folds of {quoted(folds.column)} would give "
        f"{noun} from {low} to {high}, with a median of {middle}."
    )


def by_fold(study: Study, words: Language) -> Iterator[str | Grid]:
    if not (folds := study.folds) or study.threshold is None:
        return
    points, own = [fold.pooled for fold in folds.each], [fold.own for fold in folds.each]
    columns = [(folds.column, [fold.name for fold in folds.each])]
    if study.choices:
        columns += [
            ("Its own threshold", ["none" if t is None else words.threshold(t) for t in own])
        ]
    at = f"at {words.threshold(study.threshold)}"
    columns += [
        (f"{name.capitalize()} {at}", values_text(points, name))
        for name in ("precision", "recall", "specificity")
    ]
    yield from filter(None, [folds_text(folds, words)])
    yield Grid.of_columns(columns)


def stability(study: Study, words: Language) -> Iterator[str]:
    names = ["rule-out cut-off", "rule-in cut-off"] if study.choices[1:] else ["threshold"]
    for name, choice, ends in zip(names, study.choices, study.intervals, strict=False):
        if ends is None:
            yield f"Most redrawn samples cannot meet the goal, so the {name} has no interval."
            continue
        low, high = words.ascending(*ends)
        text = f"With endless rows, the best {name} would lie from {low} to {high} (95% interval)."
        yield text + " A promise stays on the safe side of that one." * choice.goal.is_confident
    if len(study.tied) > 1:
        yield (
            f"{len(study.tied):,} thresholds are equally good on this data: "
            f"{ties_text(study, words)}. The fewest false alarms decide."
        )
