"""Results as small tables of text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from threshold_tuner.jobs.results import (
    Classes,
    Comparison,
    Extremes,
    Kept,
    Ranking,
    Replacement,
    Result,
)
from threshold_tuner.metrics import (
    CELLS,
    EVERYDAY,
    METRICS,
    Bill,
    ClassReport,
    Metric,
    Point,
    interval,
    stack,
)
from threshold_tuner.model import ACTIONS, Evaluation, Outcome, Plan, Rule

from .captions import captions
from .figures import (
    TITLES,
    band_title,
    count,
    metric_text,
    money,
    percent,
    range_text,
    unmeasured,
)
from .languages import ENGLISH, Language, words_for
from .sentences import OUTCOMES, nouns
from .verdicts import amount_text, status_text, subject_text

HEADLINE = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    @classmethod
    def of_columns(cls, columns: Sequence[tuple[str, Sequence[str]]]) -> Grid:
        header, cells = zip(*columns, strict=True)
        return cls("", header, list(zip(*cells, strict=True)))

    @property
    def lengths(self) -> list[int]:
        """The letters that each column takes, with a gap."""
        return [max(map(len, column)) + 2 for column in zip(self.header, *self.rows, strict=True)]

    @property
    def widths(self) -> list[float]:
        """Each column's share of a page. Long cells wrap, so that short ones need not."""
        roots = [length**0.6 for length in self.lengths]
        return [root / sum(roots) for root in roots]


def shortened(block: str | Grid, most: int) -> str | Grid:
    if isinstance(block, str) or len(block.rows) <= most:
        return block
    title = f"{block.title} The first {most} of {len(block.rows):,}".strip()
    return Grid(title, block.header, block.rows[:most])


def values_text(points: Sequence[Point], name: str, with_intervals: bool = False) -> list[str]:
    metric, counts = METRICS[name], stack(points)
    ends = interval(metric, counts) if with_intervals else ()
    return [
        unmeasured(point)
        if np.isnan(value)
        else metric_text(name, value) + (f" ({range_text(name, span)})" if span else "")
        for point, value, *span in zip(points, metric(counts), *ends, strict=True)
    ]


def value_text(point: Point, name: str) -> str:
    return values_text([point], name)[0]


def _area(ranking: Ranking, name: str) -> str:
    return "undefined" if name in ranking.undefined else metric_text(name, getattr(ranking, name))


def matrix(outcome: Outcome, class_names: tuple[str, str], words: Language) -> Grid:
    names, point, lower = nouns(*class_names), outcome.point, outcome.lower
    if lower is None:
        cells = [f"{count(getattr(point, cell))} {cell.upper()}" for cell in CELLS]
        rows = [[names["negative"], *cells[:2]], [names["positive"], *cells[2:]]]
        return Grid(
            "The labelled rows" * bool(point.census), ["Actually", "Not flagged", "Flagged"], rows
        )
    between = outcome.reviewed
    title = f"{count(between.flagged)} {'in the grey zone' if words.is_grey_zone else 'to review'}"
    title += f", total cost {money(outcome.bill.total)}" if outcome.bill else ""
    rows = [
        [names["negative"], *map(count, (lower.tn, between.fp, point.fp))],
        [names["positive"], *map(count, (lower.fn, between.tp, point.tp))],
    ]
    return Grid(title, ["Actually", *map(captions(words).__getitem__, ACTIONS)], rows)


def estimated_matrix(point: Point, class_names: tuple[str, str]) -> Grid:
    names, known = nouns(*class_names), point.counts.known
    cells = ["unknown" if np.isnan(cell) else f"about {cell:,.0f}" for cell in known]
    rows = [[names["negative"], *cells[:2]], [names["positive"], *cells[2:]]]
    return Grid("Estimated for all the rows", ["Actually", "Not flagged", "Flagged"], rows)


def flags_by_threshold(points: Sequence[Point], words: Language) -> Grid:
    rows = [
        [words.threshold(p.threshold), count(p.flagged), percent(p.flagged_rate)] for p in points
    ]
    return Grid("", ["Threshold", "Flagged", "Share"], rows)


def metric_row(point: Point, metric: Metric, title: str = "") -> list[str]:
    """Its title, value and interval."""
    counts, name = point.counts, metric.name
    value = np.inf if metric.is_infinite(counts) else float(metric(counts))
    if np.isnan(value):
        return [title or metric.title, unmeasured(point), ""]
    return [
        title or metric.title,
        metric_text(name, value),
        range_text(name, interval(metric, counts)),
    ]


def area_rows(ranking: Ranking) -> list[list[str]]:
    return [
        [TITLES[name], _area(ranking, name), range_text(name, ranking.intervals.get(name, ()))]
        for name in ("roc_auc", "average_precision")
    ]


def _grey_zone(outcome: Outcome, is_full: bool) -> list[list[str]]:
    edges = (
        ("Ruling out", outcome.held, {"recall": "sensitivity", "npv": "NPV", "lr_negative": "LR−"}),
        (
            "Ruling in",
            outcome.point,
            {"specificity": "specificity", "precision": "PPV", "lr_positive": "LR+"},
        ),
    )
    return [
        metric_row(point, METRICS[name], f"{edge}: {title}")
        for edge, point, titles in edges
        for name, title in list(titles.items())[: 2 + is_full]
    ]


def metrics(outcome: Outcome, plan: Plan, ranking: Ranking | None) -> Grid:
    """The headline ones and the goal's own or, with a `ranking`, all."""
    point, goal, header = outcome.point, plan.goal, ["Metric", "Value", "95% interval"]
    areas = area_rows(ranking) if ranking else []
    if plan.is_grey_zone:
        return Grid("", header, [*_grey_zone(outcome, bool(ranking)), *areas])
    names = [*HEADLINE, *goal.rates, *["flagged_rate"] * (plan.max_flagged is not None)]
    names += ["specificity"] * goal.is_equal_error
    shown = dict(METRICS) if ranking else {name: METRICS[name] for name in names}
    if goal.maximize and goal.metric and not goal.is_equal_error:
        shown = {goal.metric.name: goal.metric} | shown
    rows = [*(metric_row(point, metric) for metric in shown.values()), *areas]
    if point.census and point.census.is_blind:  # a column of unknowns would hide what is known
        rows = [row for row in rows if row[2] or row[0] in ("Precision", "Recall")]
    return Grid("Of blocking" if outcome.lower else "", header, rows)


def ratios(outcome: Outcome, plan: Plan, ranking: Ranking) -> Grid:
    """Those of all the metrics that the panel leaves out."""
    every = metrics(outcome, plan, ranking)
    shown = {metric.title for metric in EVERYDAY.values()}
    return Grid(every.title, every.header, [row for row in every.rows if row[0] not in shown])


def report(found: ClassReport, with_classes: bool = True) -> Grid:
    rows = [
        [
            label,
            *(
                "undefined" if n in own.undefined else metric_text(n, getattr(own, n))
                for n in HEADLINE
            ),
            count(own.support),
        ]
        for label, own in found.classes.items()
        if with_classes
    ]
    rows += [
        [f"{kind.capitalize()} average", *(metric_text(n, values[n]) for n in HEADLINE), ""]
        for kind, values in found.averages.items()
    ]
    return Grid("Classification report", ["Class", "Precision", "Recall", "F1", "Support"], rows)


def _threshold_lines(outcomes: Sequence[Outcome], words: Language) -> list[tuple[str, list[str]]]:
    flags = [words.threshold(outcome.point.threshold) for outcome in outcomes]
    if not outcomes[0].lower:
        return [("Threshold", flags)]
    reviews = [words.threshold(outcome.thresholds.lowest) for outcome in outcomes]
    return [(captions(words)["review from"], reviews), (captions(words)["block from"], flags)]


def _workload_and_cost(outcomes: Sequence[Outcome], words: Language) -> list[tuple[str, list[str]]]:
    title = "In the grey zone" if words.is_grey_zone else "Reviewed"
    lines = [(title, [count(o.reviewed.flagged) for o in outcomes])] * bool(outcomes[0].lower)
    bills = [money(outcome.bill.total) for outcome in outcomes if outcome.bill]
    return lines + [("Cost", bills)] * (len(bills) == len(outcomes))


def side_by_side(
    outcomes: Mapping[str, Outcome],
    words: Language,
    with_intervals: bool = True,
    with_thresholds: bool = True,
) -> Grid:
    """One column per outcome. In a band, a row that is reviewed counts as caught."""
    each = list(outcomes.values())
    points, wider = [o.point for o in each], [o.held for o in each]
    lines = _threshold_lines(each, words) if with_thresholds else []
    if each[0].lower:
        edges = {"precision": points, "recall": wider, "specificity": points}
        lines += [
            (band_title(n, words.is_grey_zone), values_text(of, n, with_intervals))
            for n, of in edges.items()
        ]
    else:
        names = (*HEADLINE, "specificity", "flagged_rate")
        lines += [(TITLES[name], values_text(points, name, with_intervals)) for name in names]
    counted = (("tp", points if words.is_grey_zone else wider), ("fn", wider), ("fp", points))
    among = ", of the labelled" * any(point.census for point in points)
    lines += [
        (OUTCOMES[cell] + among, [count(getattr(p, cell)) for p in of]) for cell, of in counted
    ]
    rows = [[title, *cells] for title, cells in (*lines, *_workload_and_cost(each, words))]
    return Grid("", ["", *outcomes], rows)


def segments(title: str, result: Result, with_intervals: bool = False) -> Grid:
    """One row per group or class."""
    is_group = result.classes is None
    named = {
        name + " (too small to judge)" * (is_group and result.rankings[name].is_too_small): outcome
        for name, outcome in result.segments.items()
    }
    return one_row_each(title, named, result.rule, result.plan, with_intervals)


def one_row_each(
    title: str,
    outcomes: Mapping[str, Outcome],
    rule: Rule | None,
    plan: Plan,
    with_intervals: bool = False,
) -> Grid:
    words, npv = words_for(rule, plan), ["npv"] * bool(plan.min_npv)
    each, columns = list(outcomes.values()), [(title, list(outcomes))]
    points, wider = [o.point for o in each], [o.held for o in each]
    if len({outcome.thresholds for outcome in each}) > 1:
        columns += _threshold_lines(each, words)
    if each[0].lower:
        columns += [
            (
                "Ruled in" if words.is_grey_zone else "Blocked",
                [count(point.flagged) for point in points],
            ),
            ("Missed", [count(point.fn) for point in wider]),
            (
                band_title("precision", words.is_grey_zone),
                values_text(points, "precision", with_intervals),
            ),
            *(
                (band_title(n, words.is_grey_zone), values_text(wider, n, with_intervals))
                for n in ("recall", *npv)
            ),
        ]
    else:
        columns += [(cell.upper(), [count(getattr(p, cell)) for p in points]) for cell in CELLS]
        rates = ("precision", "recall", "specificity", *npv, "flagged_rate")
        columns += [(TITLES[name], values_text(points, name, with_intervals)) for name in rates]
    return Grid.of_columns([*columns, *_workload_and_cost(each, words)])


def class_matrix(classes: Classes) -> Grid:
    names, counts = list(classes.targets), classes.matrix or ()
    rows = [[name, *map(count, row)] for name, row in zip(names, counts, strict=True)]
    title = f"Highest-scoring class: {percent(classes.accuracy)} right"
    return Grid(title, ["Actually", *names], rows)


def costs(bill: Bill, extremes: Extremes) -> Grid:
    titles = OUTCOMES | {"review": "Reviews"}
    rows = [[titles[name], money(cost)] for name, cost in vars(bill).items() if cost]
    rows += [
        ["Total", money(bill.total)],
        ["Flagging nothing", money(extremes.nothing)],
        ["Flagging everything", money(extremes.everything)],
    ]
    return Grid("", ["", "Cost"], rows)


def checks(evaluation: Evaluation) -> Grid:
    rows = []
    for check in sorted(evaluation.checks, key=lambda check: check.finding.status != "broken"):
        found = check.finding
        now = [amount_text(check, found.value), amount_text(check, *found.interval)]
        now = ["undefined", ""] if found.status == "undefined" else now
        against = f"{found.kind} {amount_text(check, found.reference)}"
        rows.append([subject_text(check), status_text(found), against, *now])
    return Grid("", ["Checked", "Verdict", "Against", "Now", "95% interval"], rows)


def models(comparison: Comparison) -> Grid:
    header = ["Model", "ROC AUC (95% interval)", "Average precision", "Threshold"]
    header += [
        *(TITLES[name] for name in HEADLINE),
        "Flagged",
        *["Cost"] * bool(comparison.plan.prices),
    ]
    rows, words = [], ENGLISH.about(comparison.is_flipped)
    for name, model in comparison.models.items():
        auc = f"{_area(model.ranking, 'roc_auc')} ({area_rows(model.ranking)[0][2]})"
        row = [name, auc, _area(model.ranking, "average_precision")]
        if outcome := model.outcome:
            point = outcome.point
            row += [words.threshold(point.threshold), *(value_text(point, n) for n in HEADLINE)]
            row += [count(point.flagged), *([money(outcome.bill.total)] if outcome.bill else [])]
        else:
            row.append("goal not met")
        rows.append(row + [""] * (len(header) - len(row)))
    return Grid("", header, rows)


KEPT = {"flagged": "alert volume", "recall": "recall", "precision": "precision"}


def replacing(found: Replacement, new: str, words: Language) -> Grid:
    def figures(point: Point) -> list[str]:
        rates = (value_text(point, name) for name in ("precision", "recall"))
        return [words.threshold(point.threshold), count(point.flagged), *rates]

    def row(kept: Kept | None) -> list[str]:
        if kept is None:
            return ["not reachable", "", "", "", ""]
        return [*figures(kept.point), f"{kept.only_old:,} / {kept.only_new:,}"]

    rows = [[f"{found.old} today", *figures(found.point), ""]]
    rows += [[f"{new}, same {KEPT[name]}", *row(kept)] for name, kept in found.keeping[new].items()]
    header = ["", "Threshold", "Flagged", "Precision", "Recall", "Only old / only new"]
    return Grid(f"Replacing {found.old} with {new}", header, rows)


def balance(sizes: Mapping[str, float]) -> Grid:
    rows = [
        [name, count(size), percent(size / (sizes[""] or 1))]
        for name, size in sizes.items()
        if name
    ]
    return Grid("", ["Class", "Rows", "Share"], rows)
