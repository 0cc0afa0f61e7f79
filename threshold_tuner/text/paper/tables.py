"""The cross-tabulation, each measure with its interval, and what became of every record."""

from collections.abc import Iterator, Sequence

from threshold_tuner.jobs.publishing import Cohort, Publication
from threshold_tuner.metrics import METRICS, Point
from threshold_tuner.model import ALL
from threshold_tuner.text.figures import count
from threshold_tuner.text.grids import Grid, area_rows, metric_row
from threshold_tuner.text.study import roc_rows

from .terms import MEASURES, negative_when, positive_when, reason, wording

_AREAS = ("Area under the ROC curve", "Average precision")


def _results(found: Publication) -> list[str]:
    """What to call each row of the cross-tabulation."""
    rule, shared = found.rule, found.rule.thresholds()
    positive, negative = (
        "" if rule.own else f" ({test})"
        for test in (positive_when(found, shared.flag), negative_when(found, shared.lowest))
    )
    if rule.is_band:
        return [f"Ruled in{positive}", "Indeterminate", f"Ruled out{negative}", "Total"]
    return [f"Positive{positive}", f"Negative{negative}", "Total"]


def cross_tables(found: Publication) -> Iterator[Grid]:
    negative, positive = found.main.dataset.names
    for name, cohort in found.cohorts.items():
        point, held, grey = cohort.counted.point, cohort.counted.held, cohort.counted.reviewed
        pairs = [
            (point.tp, point.fp),
            *[(grey.tp, grey.fp)] * found.rule.is_band,
            (held.fn, held.tn),
        ]
        pairs.append((point.tp + point.fn, point.fp + point.tn))
        yield Grid(
            "Index test against the reference standard" + f", {name.lower()} set" * bool(name),
            [
                "Index test",
                f"Condition present ({positive})",
                f"Condition absent ({negative})",
                "Total",
            ],
            [
                [title, *map(count, (a, b, a + b))]
                for title, (a, b) in zip(_results(found), pairs, strict=True)
            ],
        )


def _heading(cohort: str) -> str:
    return f"{cohort} set (95% CI)" if cohort else "Estimate (95% CI)"


def _estimate(row: Sequence[str]) -> str:
    return f"{row[1]} ({row[2].replace('%', '')})" if row[2] else row[1]


def _fraction(point: Point, name: str) -> str:
    if not (sides := METRICS[name].share):
        return ""
    hits, others = (sum(getattr(point, cell) for cell in side) for side in sides)
    return f"{count(hits)}/{count(hits + others)}"


def _measures(found: Publication, is_lower: bool) -> Grid:
    def point_of(cohort: Cohort) -> Point:
        return cohort.result.total.held if is_lower else cohort.result.total.point

    def rows_of(point: Point) -> list[list[str]]:
        return [metric_row(point, METRICS[name]) for name in MEASURES]

    columns, main = [("Measure", list(MEASURES.values()))], point_of(found.main)
    dataset = found.main.dataset
    if not (found.plan.is_production or dataset.options.weight or dataset.labels_follow):
        columns.append(("n/N", [_fraction(main, name) for name in MEASURES]))
    for name, cohort in found.cohorts.items():
        columns.append((_heading(name), list(map(_estimate, rows_of(point_of(cohort))))))
        if cohort is found.main and found.corrected:
            corrected = rows_of(found.corrected[0 if is_lower else -1])
            columns.append(("Optimism-corrected", [row[1] for row in corrected]))
    shared, grid = found.rule.thresholds(), Grid.of_columns(columns)
    title = "Diagnostic accuracy"
    if found.rule.is_band:
        title += f" for ruling {'out' if is_lower else 'in'}"
    if not found.rule.own:
        test = (
            negative_when(found, shared.lowest) if is_lower else positive_when(found, shared.flag)
        )
        title += f" at {test}"
    return Grid(title, grid.header, grid.rows)


def accuracy(found: Publication) -> Iterator[Grid]:
    yield from (_measures(found, is_lower) for is_lower in [True] * found.rule.is_band + [False])
    columns: dict[str, dict[str, str]] = {}
    for name, cohort in found.cohorts.items():
        areas = zip(_AREAS, area_rows(cohort.result.rankings[ALL]), strict=True)
        rows = {**dict(areas), **{row[0]: row for row in roc_rows(cohort.study, wording(found))}}
        columns[_heading(name)] = {title: _estimate(row) for title, row in rows.items()}
    titles = dict.fromkeys(title for column in columns.values() for title in column)
    yield Grid(
        "Accuracy over all cut-offs",
        ["Measure", *columns],
        [[title, *(column.get(title, "") for column in columns.values())] for title in titles],
    )


def flow(found: Publication) -> Grid:
    rows: list[tuple[str, float]] = [("Records in the data", found.records)]
    if found.set_aside:
        rows.append(("Not eligible: outside the filter, period or split", found.set_aside))
    for name, cohort in found.cohorts.items():
        dataset, of = cohort.dataset, f", {name.lower()} set" * bool(name)
        if dataset.table is not found.main.dataset.table:
            rows.append(
                ("Eligible records in the test file", dataset.curve.rows + dataset.dropped_rows)
            )
        rows += [(f"Left out{of}: {reason(why)}", size) for why, size in cohort.left_out.items()]
        rows += [(f"Left out{of}", 0)] * (not cohort.left_out)
        rows.append((f"Analysed{of}", dataset.curve.rows))
    return Grid("Flow of records", ["Records", "n"], [[title, count(size)] for title, size in rows])
