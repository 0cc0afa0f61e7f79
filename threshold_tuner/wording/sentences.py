"""Plain sentences about results."""

from collections.abc import Mapping
from dataclasses import fields

import numpy as np

from threshold_tuner.analysis.economics import Economics
from threshold_tuner.analysis.study import Result
from threshold_tuner.decision import Decision
from threshold_tuner.metrics import Calibration, Goal, Point
from threshold_tuner.reading import Split

from .figures import TITLES, class_noun, count, metric_text, money, percent, threshold_text

OUTCOMES = {"tn": "Rightly passed", "fp": "False alarms", "fn": "Missed", "tp": "Caught"}
OUTCOME = (
    "Flags {flagged} of {total}{unit}. Catches {tp} of {positives} {positive}; {fp} are false "
    "alarms."
)


WIDER_RULES = {
    "band": "This is the threshold for blocking. The review band below it is on the Costs page.",
    "groups": "This is the shared threshold. Each group's own is on the Compare page.",
    "classes": (
        "The decision has a threshold for each class, on the Compare page. This slider only "
        "explores."
    ),
}
WITHOUT_TEST = {
    True: (
        "There are no test rows. Tuning flatters a threshold a little, so that is taken out below."
    ),
    False: "There are no test rows. The 95% intervals show what to expect on new data like this.",
}


def nouns(negative: object, positive: object) -> dict[str, str]:
    return {
        "negative": class_noun(str(negative), False),
        "positive": class_noun(str(positive), True),
    }


def outcome(result: Result) -> str:
    if band := result.get("band"):
        return (
            f"Blocks {count(result['tp'] + result['fp'])} and sends {count(band['workload'])} to "
            f"review. Misses {count(band['positives'][0])} of {count(sum(band['positives']))} "
            f"{nouns(**result['class_names'])['positive']}."
        )
    tn, fp, fn, tp = (result[cell] for cell in OUTCOMES)
    return OUTCOME.format(
        flagged=count(tp + fp),
        total=count(tn + fp + fn + tp),
        unit=" a day" if result.get("production", {}).get("volume") else "",
        tp=count(tp),
        positives=count(tp + fn),
        positive=nouns(**result["class_names"])["positive"],
        fp=count(fp),
    )


def goal_text(goal: Goal, lowest_cost: bool = False) -> str:
    metric = goal.metric
    aim = "Lowest cost" if lowest_cost else f"Best {metric.title}" if metric else "Fewest flagged"
    if not lowest_cost and not goal.maximize and goal.targets and metric:
        aim = "Most caught"
    text = aim + (" (steady pick)" if goal.steady else "")
    sureness = f"at {100 * goal.confidence:g}% confidence" if goal.confidence else "as observed"
    targets = [f"{' and '.join(map(goal.wording, goal.rates))} ({sureness})"] if goal.rates else []
    targets += [] if goal.max_flagged is None else [f"{goal.wording('flagged')} (as observed)"]
    return f"{text} with {' and '.join(targets)}." if targets else f"{text}."


def goal_met(goal: Goal, point: Point) -> tuple[str, str]:
    """The words and their tone."""
    at = f"at {threshold_text(point.threshold)}"
    if not point.tn + point.fn:
        return f"Goal met {at}, but only by flagging every row.", "warning"
    if "recall" in goal.rates:
        at += f": sensitivity {percent(point.recall)}, specificity {percent(point.specificity)}"
    if goal.rates and not goal.is_confident:
        return f"Goal met on this data {at}. There is no promise for new data.", "info"
    return f"Goal met {at}.", "good"


def promised_text(point: Point | None) -> str:
    """The confident answer, beside an observed one."""
    if point is None:
        return "This data is not enough to promise it at any threshold."
    return (
        f"To be 95% sure, use {threshold_text(point.threshold)}, with precision "
        f"{percent(point.precision)} and recall {percent(point.recall)}."
    )


def unmet_text(decision: Decision) -> str:
    if decision.review:
        return "This band sends more rows to review than its limit."
    if decision.goal and decision.goal.is_confident:
        return "The data that it was chosen on cannot promise the goal's targets at this threshold."
    return "This threshold does not meet the goal's targets."


def result_goal(result: Result) -> str:
    goal = Goal(**{field.name: result["goal"][field.name] for field in fields(Goal)})
    each = " That is for each class." if "classes" in result else ""
    return goal_text(goal, result["goal"]["lowest_cost"]) + each


def rule_text(decision: Decision) -> str:
    if decision.classes:
        return (
            f"Flag each of {len(decision.classes)} classes when its score reaches its own "
            "threshold."
        )
    score = decision.target.score.title if decision.target else "score"
    rule = f"{score} ≥ {threshold_text(decision.threshold)}"
    if decision.review_threshold is not None:
        return (
            f"Block when {rule}, review from {threshold_text(decision.review_threshold)}, and "
            "pass the rest."
        )
    if decision.grouping:
        return (
            f"Flag by a threshold for each of {len(decision.groups)} values of "
            f"{decision.grouping.column}; any other is flagged when {rule}."
        )
    return f"Flag when {rule}."


def production_text(prevalence: float | None, volume: float | None) -> str:
    parts = [f"{percent(prevalence)} prevalence"] if prevalence else []
    parts += [f"{count(volume)} rows a day"] if volume else []
    return f"Counts are scaled to production: {' and '.join(parts)}."


def costs_text(economics: Economics) -> str:
    names = {"fp": "A false alarm", "fn": "A miss", "tp": "A catch", "tn": "A right pass"}

    def worded(price: float | str) -> str:
        if not isinstance(price, str):
            return f"costs {money(price)}"
        return f"gains its {price[1:]}" if price.startswith("-") else f"costs its {price}"

    prices = [f"{names[cell]} {worded(price)}." for cell, price in economics.prices.items()]
    return " ".join(
        prices + ([f"A review costs {money(economics.review)}."] if economics.review else [])
    )


def safety_cost(confident: Result, observed: Result) -> str:
    """What the confidence costs, against taking the targets as observed."""
    ours, theirs = confident["metrics"], observed["metrics"]
    if observed["threshold"] == confident["threshold"]:
        return "The confidence costs nothing here: the observed answer is the same."
    name = "recall" if theirs["recall"] > ours["recall"] else "precision"
    return (
        f"Taken as observed, the threshold would be {threshold_text(observed['threshold'])}, with "
        f"{name} {percent(theirs[name])} in place of {percent(ours[name])}, but it could well miss "
        "the target on new data."
    )


def steady_text(exact: float, steady: float, about_as_good: list[float]) -> str:
    low, high = map(threshold_text, about_as_good)
    span = f" Anything from {low} to {high} is about as good." if low != high else ""
    return (
        f"The exact best on this data is {threshold_text(exact)}, and the steady pick is "
        f"{threshold_text(steady)}.{span}"
    )


def ratio_text(ratio: Result) -> str:
    low = f"{ratio['low']:.3g}"
    if ratio["high"] == 0:
        return "No cost of a miss makes this threshold the cheapest: a lower one only catches more."
    if not ratio["is_best"]:
        return f"This threshold treats a miss as about {low} times as bad as a false alarm."
    span = f"{low} or more" if ratio["high"] is None else f"{low} to {ratio['high']:.3g}"
    return (
        f"It stays the cheapest while a miss costs {span} times a false alarm (now "
        f"{ratio['given']:.3g})."
    )


def verdict_text(result: Result, rows: str = "these rows") -> str:
    statuses = {finding["status"] for finding in result["findings"]}
    if "broken" in statuses:
        return f"It does not hold on {rows}: the shortfall is more than chance explains."
    if "undefined" in statuses:
        return f"It cannot be confirmed on {rows}: a metric that matters is undefined there."
    if "within noise" in statuses:
        return f"It falls a little short on {rows}, but by no more than chance explains."
    return f"It holds on {rows}."


def verdict_tone(result: Result) -> str:
    is_clean = all(finding["status"] == "holds" for finding in result["findings"])
    return "good" if is_clean else "info" if result["passed"] else "error"


def shift_text(shift: Result) -> str:
    ending = "more than chance explains" if shift["is_real"] else "which is within noise"
    return (
        f"The flagged rate went from {percent(shift['before'])} to {percent(shift['now'])}, "
        f"{ending}."
    )


def gap_text(gap: Result) -> str:
    return (
        f"{gap['title']} runs from {percent(gap['low_value'])} ({gap['lowest']}) to "
        f"{percent(gap['high_value'])} ({gap['highest']}): "
        f"{'a real gap' if gap['is_real'] else 'this could be chance'}."
    )


def pair_text(pair: Result) -> str:
    better, worse = (
        (pair["a"], pair["b"]) if pair["roc_auc_difference"] > 0 else (pair["b"], pair["a"])
    )
    p_value = "p < 0.001" if pair["p_value"] < 0.001 else f"p = {pair['p_value']:.3f}"
    if pair["p_value"] < 0.05:
        text = f"{better} ranks better than {worse} ({p_value})."
    else:
        text = (
            f"{pair['a']} and {pair['b']} rank equally well, as far as this data can tell "
            f"({p_value})."
        )
    if name := pair.get("metric"):
        values = [pair["difference"], *pair["difference_interval"]]
        value, low, high = (money(v) if name == "cost" else metric_text(name, v) for v in values)
        is_real = not values[1] <= 0 <= values[2]
        text += (
            f" {TITLES[name]} of {pair['a']} minus {pair['b']}: {value} (95% interval {low} to "
            f"{high}), {'a real difference' if is_real else 'which could be chance'}."
        )
    return text


def calibration_text(found: Calibration) -> str:
    off = np.flatnonzero(found.is_off)
    candidates = off if len(off) else np.flatnonzero(found.rows >= min(10, found.rows.max()))
    shown = candidates[np.abs(found.mean_score[candidates] - 0.8).argmin()]
    example = (
        f"of the rows scored around {found.mean_score[shown]:.2f}, "
        f"{percent(found.observed[shown])} are positive"
    )
    if len(off):
        return (
            f"The scores are not probabilities to take at face value: {example}. Thresholds still "
            "work."
        )
    return (
        f"As far as this data can tell, the scores mean what they say: {example} (likely "
        f"{percent(found.low[shown])} to {percent(found.high[shown])})."
    )


def brier_text(found: Calibration) -> str:
    return (
        f"The Brier score is {found.brier:.4f}, where 0 is perfect and always answering the share "
        f"of positives gives {found.brier_of_guessing:.4f}."
    )


def reading_text(split: Split) -> str:
    dataset = split.validation
    if dataset.roles.classes:
        shown = (
            f"Showing {dataset.names[1]!r} against the rest, of {len(dataset.roles.classes)} "
            "classes."
        )
        return f"{shown} {split.story}"
    return f"{dataset.roles.story} {split.story}"


_LINES = {
    "used": "used",
    "left_out": "left out",
    "set_aside": "outside the filter or in another split",
    "continued": "continuing a cell",
    "title": "above the table",
    "header": "of header",
    "footer": "below the table",
    "blank": "blank or comment",
}


def lines_text(lines: Mapping[str, int]) -> str:
    counts = (f"{lines[kind]:,} {words}" for kind, words in _LINES.items() if lines[kind])
    return f"The file has {lines['total']:,} lines: {', '.join(counts)}."
