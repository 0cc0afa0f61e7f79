"""A whole result as a sequence of sentences and tables."""

from collections.abc import Iterator

from threshold_tuner.analysis.study import Result
from threshold_tuner.reading.problems import filter_text

from . import grids, sentences
from .figures import percent, threshold_text
from .grids import Grid

Block = str | Grid
MOST_CLASSES_IN_A_MATRIX = 12


def _point(result: Result) -> Iterator[Block]:
    why = f" ({result['threshold_reason']})" if "threshold_reason" in result else ""
    yield (
        f"Threshold {threshold_text(result['threshold'])}{why}: a row is flagged when "
        f"{result['score_name']} >= {threshold_text(result['threshold'])}."
    )
    if production := result.get("production"):
        yield sentences.production_text(production["prevalence"], production["volume"])
    yield sentences.outcome(result)
    yield grids.band(result) if "band" in result else grids.matrix(result)
    yield grids.metrics(result)
    if "cost_by_cell" in result and "band" not in result:
        yield grids.costs(result)


def advice(result: Result) -> Iterator[Block]:
    """What stands beside a tuned threshold."""
    if "observed" in result:
        yield sentences.safety_cost(result, result["observed"])
    if "exact" in result:
        yield sentences.steady_text(
            result["exact"]["threshold"], result["threshold"], result["about_as_good"]
        )
    if "cost_ratio" in result:
        yield sentences.ratio_text(result["cost_ratio"])
    if "expected" in result and "test" not in result:
        expected = ", ".join(
            f"{n.replace('f1', 'F1')} {grids.value_text(result['expected'], n)}"
            for n in grids.HEADLINE
        )
        yield f"On new data, with the optimism of tuning taken out, expect {expected}."


def parts(result: Result) -> Iterator[Block]:
    """The groups or classes of a result."""
    if "classes" in result:
        if "matrix" in result and len(result["classes"]) <= MOST_CLASSES_IN_A_MATRIX:
            yield grids.class_matrix(result)
        yield grids.parts("Class", result["classes"])
        yield grids.report(result)
        for name, group in result.get("groups", {}).items():
            yield (
                f"{name}: {group['rows']:,} rows, macro recall "
                f"{percent(group['averages']['macro']['recall'])}, macro precision "
                f"{percent(group['averages']['macro']['precision'])}."
            )
    elif "groups" in result:
        yield from map(sentences.gap_text, result["gaps"])
        yield grids.parts("Group", result["groups"])
        if "combined" in result:
            yield own_thresholds(result)


def own_thresholds(result: Result) -> Grid:
    both = {"One threshold": result, "One per group": result["combined"]}
    return grids.side_by_side("", both, with_intervals=False)


def confirmation(result: Result, test: Result) -> Iterator[Block]:
    yield sentences.verdict_text(test, "the test rows")
    if "band" in test:
        yield from ("Validation:", grids.band(result), "Test:", grids.band(test))
    elif "classes" in test:
        yield grids.parts("Class, on the test rows", test["classes"])
    else:
        shown = {"Validation": result.get("combined", result), "Test": test.get("combined", test)}
        yield grids.side_by_side("", shown)
    yield grids.findings(test)


def comparison(result: Result) -> Iterator[Block]:
    yield grids.models(result)
    yield from (
        f"{name}: {m['goal_not_met']}"
        for name, m in result["models"].items()
        if "goal_not_met" in m
    )
    yield from map(sentences.pair_text, result["pairs"])


def account(result: Result) -> Iterator[Block]:
    """Everything that a result holds, in reading order."""
    yield from (result[key] for key in ("reading", "split") if result.get(key))
    if (lines := result.get("lines")) and lines["total"] > lines["used"] + lines["header"]:
        yield sentences.lines_text(lines)
    if (
        result.get("filters")
        and ("goal" in result or "band" in result)
        and "findings" not in result
    ):
        yield filter_text(result["filters"])
    if "goal" in result:
        yield f"Goal: {sentences.result_goal(result)}"
    if "tp" in result:
        yield from _point(result)
    yield from advice(result)
    yield from parts(result)
    if "models" in result:
        yield from comparison(result)
        yield from (
            grids.replacing(result, new) for new in result.get("replacing", {}).get("keeping", ())
        )
    if "test" in result:
        yield from confirmation(result, result["test"])
    if "findings" in result:
        yield grids.findings(result)
        yield sentences.verdict_text(result)
    if "flagged_rate" in result:
        yield sentences.shift_text(result["flagged_rate"])
    for name, shift in result.get("class_flagged_rates", {}).items():
        yield f"{name}: {sentences.shift_text(shift)}"
    if "flagged" in result:
        yield f"Flagged {result['flagged']:,} of {result['rows']:,} rows."
    if "output" in result:
        yield f"Wrote {result['output']}."
