"""Results as small tables of text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from threshold_tuner.analysis.study import Result
from threshold_tuner.metrics import ACTIONS, CELLS, METRICS

from .figures import TITLES, count, metric_text, money, percent, range_text, threshold_text
from .sentences import OUTCOMES, nouns

HEADLINE = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def value_text(result: Result, name: str, with_interval: bool = False) -> str:
    if name in result["undefined"]:
        return "undefined"
    text = metric_text(name, result["metrics"][name])
    return f"{text} ({range_text(name, result['intervals'][name])})" if with_interval else text


def _area(result: Result, name: str) -> str:
    return "undefined" if name in result.get("undefined", ()) else metric_text(name, result[name])


def matrix(result: Result) -> Grid:
    names = nouns(**result["class_names"])
    cells = [f"{count(result[cell])} {cell.upper()}" for cell in CELLS]
    rows = [[names["negative"], *cells[:2]], [names["positive"], *cells[2:]]]
    return Grid("", ["Actually", "Not flagged", "Flagged"], rows)


def metrics(result: Result) -> Grid:
    rows = [
        [
            metric.title,
            value_text(result, name),
            range_text(name, result["intervals"].get(name, [])),
        ]
        for name, metric in METRICS.items()
    ]
    rows += [
        ["ROC AUC", _area(result, "roc_auc"), ""],
        ["Average precision", _area(result, "average_precision"), ""],
    ]
    return Grid("", ["Metric", "Value", "95% interval"], rows)


def report(result: Result) -> Grid:
    rows = [
        [
            label,
            *(
                "undefined" if name in entry["undefined"] else metric_text(name, entry[name])
                for name in HEADLINE
            ),
            count(entry["support"]),
        ]
        for label, entry in result["report"].items()
    ]
    rows += [
        [
            f"{kind.capitalize()} average",
            *(metric_text(name, values[name]) for name in HEADLINE),
            "",
        ]
        for kind, values in result["averages"].items()
    ]
    return Grid("Classification report", ["Class", "Precision", "Recall", "F1", "Support"], rows)


def side_by_side(
    title: str,
    results: Mapping[str, Result],
    names: Iterable[str] = (*HEADLINE, "specificity", "flagged_rate"),
    with_intervals: bool = True,
) -> Grid:
    """One column per result."""
    each = list(results.values())
    thresholds = (result["threshold"] for result in each)
    rows = [["Threshold", *("per group" if t is None else threshold_text(t) for t in thresholds)]]
    rows += [[TITLES[name], *(value_text(r, name, with_intervals) for r in each)] for name in names]
    rows += [
        [OUTCOMES[cell], *(count(result[cell]) for result in each)] for cell in ("tp", "fn", "fp")
    ]
    if all("cost" in result for result in each):
        rows.append(["Cost", *(money(result["cost"]) for result in each)])
    return Grid(title, ["", *results], rows)


def parts(title: str, results: Mapping[str, Result], with_intervals: bool = False) -> Grid:
    """One row per group or class."""
    names = ("precision", "recall", "specificity", "flagged_rate")
    has_cost = all("cost" in result for result in results.values())
    has_own = len({result["threshold"] for result in results.values()}) > 1
    rows = [
        [
            name + (" (too small to judge)" if result.get("too_small") else ""),
            *([threshold_text(result["threshold"])] if has_own else []),
            *(count(result[cell]) for cell in CELLS),
            *(value_text(result, metric, with_intervals) for metric in names),
            *([money(result["cost"])] if has_cost else []),
        ]
        for name, result in results.items()
    ]
    header = [
        title,
        *(["Threshold"] if has_own else []),
        *map(str.upper, CELLS),
        *(TITLES[n] for n in names),
    ]
    return Grid("", [*header, *(["Cost"] if has_cost else [])], rows)


def class_matrix(result: Result) -> Grid:
    classes, counts = result["matrix"]["classes"], result["matrix"]["counts"]
    rows = [[name, *map(count, row)] for name, row in zip(classes, counts, strict=True)]
    return Grid(
        f"Highest-scoring class: {percent(result['accuracy'])} right", ["Actually", *classes], rows
    )


def costs(result: Result) -> Grid:
    rows = [[OUTCOMES[cell], money(cost)] for cell, cost in result["cost_by_cell"].items() if cost]
    rows += [
        ["Total", money(result["cost"])],
        ["Flagging nothing", money(result["cost_flagging_nothing"])],
        ["Flagging everything", money(result["cost_flagging_everything"])],
    ]
    return Grid("", ["", "Cost"], rows)


def band(result: Result) -> Grid:
    found, names = result["band"], nouns(**result["class_names"])
    title = (
        f"Review from {threshold_text(found['review_threshold'])}, block from "
        f"{threshold_text(found['threshold'])}: {count(found['workload'])} to review"
    )
    title += "" if found["cost"] is None else f", total cost {money(found['cost'])}"
    rows = [[names[side], *map(count, found[side + "s"])] for side in ("negative", "positive")]
    return Grid(title, ["Actually", *map(str.capitalize, ACTIONS)], rows)


def findings(result: Result) -> Grid:
    rows = [
        [
            TITLES[f["metric"]] + (f" ({f['of']})" if f["of"] else ""),
            f["status"],
            f"{f['kind']} {metric_text(f['metric'], f['reference'])}",
            *(
                ["undefined", ""]
                if f["status"] == "undefined"
                else [metric_text(f["metric"], f["value"]), range_text(f["metric"], f["interval"])]
            ),
        ]
        for f in sorted(result["findings"], key=lambda finding: finding["status"] != "broken")
    ]
    return Grid("", ["Checked", "Verdict", "Against", "Now", "95% interval"], rows)


def models(result: Result) -> Grid:
    has_cost = any("cost" in model for model in result["models"].values())
    rows = []
    for name, model in result["models"].items():
        areas = [
            f"{_area(model, 'roc_auc')} ({range_text('roc_auc', model['roc_auc_interval'])})",
            _area(model, "average_precision"),
        ]
        at_goal = ["goal not met", *[""] * (4 + has_cost)]
        if "goal_not_met" not in model:
            at_goal = [
                threshold_text(model["threshold"]),
                *(value_text(model, n) for n in HEADLINE),
                count(model["tp"] + model["fp"]),
            ]
            at_goal += [money(model["cost"])] if has_cost else []
        rows.append([name, *areas, *at_goal])
    header = [
        "Model",
        "ROC AUC (95% interval)",
        "Average precision",
        "Threshold",
        "Precision",
        "Recall",
        "F1",
        "Flagged",
    ]
    return Grid("", [*header, *(["Cost"] if has_cost else [])], rows)


KEPT = {"flagged": "alert volume", "recall": "recall", "precision": "precision"}


def replacing(result: Result, new: str) -> Grid:
    found = result["replacing"]

    def row(title: str, point: Result | None) -> list[str]:
        if point is None:
            return [title, "not reachable", "", "", "", ""]
        changed = f"{point['only_old']:,} / {point['only_new']:,}" if "only_old" in point else ""
        rates = (value_text(point, name) for name in ("precision", "recall"))
        return [
            title,
            threshold_text(point["threshold"]),
            count(point["tp"] + point["fp"]),
            *rates,
            changed,
        ]

    rows = [row(f"{found['old']} today", found["point"])]
    rows += [
        row(f"{new}, same {KEPT[name]}", point) for name, point in found["keeping"][new].items()
    ]
    header = ["", "Threshold", "Flagged", "Precision", "Recall", "Only old / only new"]
    return Grid(f"Replacing {found['old']} with {new}", header, rows)


def balance(sizes: Mapping[str, float]) -> Grid:
    rows = [[name, count(size), percent(size / sizes[""])] for name, size in sizes.items() if name]
    return Grid("", ["Class", "Rows", "Share"], rows)
