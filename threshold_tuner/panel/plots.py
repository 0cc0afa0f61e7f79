"""The charts of the Tune and Costs panels. `drawn` are thresholds from the highest down."""

from threshold_tuner.charts import curves, value
from threshold_tuner.charts.chart import Chart, Marker
from threshold_tuner.charts.scale import Scale
from threshold_tuner.charts.style import Figure
from threshold_tuner.metrics import CELLS, Array

from .stops import ENDS
from .subject import Subject

_LINE: Marker = {"x": "position"}


def _chart(title: str, figure: Figure, columns: list[str], *markers: Marker) -> Chart:
    return Chart(title, figure, ["threshold", *CELLS, *columns], markers=markers)


def _with_ends(*names: str) -> list[str]:
    return [name + end for name in names for end in ENDS]


def for_abstaining(subject: Subject, drawn: Array) -> dict[str, Chart]:
    title = "Accuracy when the least confident rows go unanswered"
    figure, columns = curves.accuracy_by_coverage(subject.counts(drawn)), _with_ends("precision")
    return {
        "main": _chart(
            title, figure, ["flagged_rate", *columns], {"x": "flagged_rate", "y": "precision"}
        )
    }


def for_tuning(subject: Subject, scale: Scale, drawn: Array) -> dict[str, Chart]:
    counts, positions = subject.counts(drawn), scale.position(drawn)
    if subject.curve.is_blind:
        known = ["precision"] * bool(subject.curve.rows) + ["flagged_rate"]
        title = f"{'Precision and flags' if subject.curve.rows else 'Flags'} at every threshold"
        figure = curves.against_threshold(counts, positions, scale, known)
        return {"main": _chart(title, figure, ["flagged", *_with_ends(*known)], _LINE)}
    return {
        "main": _chart(
            "Precision and recall at every threshold",
            curves.precision_recall(counts),
            ["recall", *_with_ends("precision")],
            {"x": "recall", "y": "precision"},
        ),
        "metrics": _chart(
            "Metrics by threshold",
            curves.against_threshold(counts, positions, scale),
            _with_ends("precision", "recall", "f1"),
            _LINE,
        ),
        "roc": _chart(
            "ROC",
            curves.roc(counts),
            ["false_positive_rate", *_with_ends("recall")],
            {"x": "false_positive_rate", "y": "recall"},
        ),
    }


def for_costs(subject: Subject, scale: Scale, drawn: Array, best: float | None) -> dict[str, Chart]:
    counts, positions = subject.counts(drawn), scale.position(drawn)
    cheapest = (
        None if best is None else (float(scale.position(best)), float(subject.money(best).total))
    )
    cost, unit = subject.money(drawn).total, " a day" * bool(subject.curve.volume)
    charts = {
        "main": _chart(
            "Cost at every threshold",
            value.cost_curve(positions, cost, cheapest, subject.extremes, scale, unit),
            ["cost"],
            _LINE,
            {"x": "position", "y": "cost"},
        ),
        "gain": _chart(
            "Cumulative gain",
            value.gain(counts),
            ["flagged_rate", "recall"],
            {"x": "flagged_rate", "y": "recall"},
        ),
        "lift": _chart(
            "Lift",
            value.lift_curve(counts),
            ["flagged_rate", "lift"],
            {"x": "flagged_rate", "y": "lift"},
        ),
    }
    if subject.curve.is_probability and not subject.rest:
        figure = value.decision_curve(counts, positions, scale)
        charts["benefit"] = _chart(
            "Decision curve", figure, ["net_benefit"], _LINE, {"x": "position", "y": "net_benefit"}
        )
    return charts
