"""The results in a paragraph, and the figures' captions."""

from collections.abc import Iterator

from threshold_tuner.jobs.publishing import Cohort, Publication
from threshold_tuner.metrics import METRICS, Point
from threshold_tuner.model import ALL
from threshold_tuner.text.figures import count, percent
from threshold_tuner.text.grids import area_rows, metric_row
from threshold_tuner.text.study import folds_text

from .terms import MEASURES, joined, positive_when, wording


def _figure(row: list[str]) -> str:
    _, value, interval = row
    return f"{value} (95% CI {interval})" if interval else value


def _figures(point: Point, *names: str) -> str:
    rows = {MEASURES[name].lower(): metric_row(point, METRICS[name]) for name in names}
    return joined([f"{title} was {_figure(row)}" for title, row in rows.items()])


def _accuracy(cohort: Cohort) -> str:
    total, counted = cohort.result.total, cohort.counted
    if not total.lower:
        return _figures(total.point, "recall", "specificity", "lr_positive", "lr_negative")
    grey = counted.reviewed
    return (
        f"{count(grey.tp + grey.fp)} results ({percent(grey.flagged_rate)}) were indeterminate. "
        f"For ruling out, {_figures(total.lower, 'recall', 'lr_negative')}; for ruling in, "
        f"{_figures(total.point, 'specificity', 'lr_positive')}"
    )


def _sentences(found: Publication) -> Iterator[str]:
    rule, study, words = found.rule, found.main.study, wording(found)
    yield f"The AUC was {_figure(area_rows(found.main.result.rankings[ALL])[0])}."
    is_one = not (rule.is_band or rule.own)
    at = f"At {positive_when(found, rule.thresholds().flag)}" if is_one else "At these cut-offs"
    yield f"{at}, {_accuracy(found.main)}."
    names = ["rule-out cut-off", "rule-in cut-off"] if rule.is_band else ["cut-off"]
    for name, choice, ends in zip(names, study.choices, study.intervals, strict=False):
        if ends:
            is_promised = choice.goal.is_confident
            which = f"{name} that would just meet its target" if is_promised else f"optimal {name}"
            yield f"The {which} had a 95% CI of {' to '.join(words.ascending(*ends))}."
    if study.folds and (text := folds_text(study.folds, words, "cut-offs")):
        yield text
    if found.test:
        yield f"In the test set, {_accuracy(found.test)}."


def paragraph(found: Publication) -> str:
    return " ".join(_sentences(found))


def captions(found: Publication) -> tuple[str, str]:
    score, rule = found.target.score.name, found.rule
    marked = "The points mark the two cut-offs" if rule.is_band else "The point marks the cut-off"
    marked = "The marks are for the cut-offs of all groups together" if rule.own else marked
    return (
        f"ROC curve of {score}. {marked}, with 95% CIs. The dotted line is chance.",
        f"Precision-recall curve of {score}. {marked}, with 95% CIs. The dotted line is "
        f"the prevalence.",
    )
