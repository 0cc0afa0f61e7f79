"""Plain sentences about rules, goals and results."""

from collections.abc import Sequence

import numpy as np

from threshold_tuner.jobs.results import CostRatio, Pair
from threshold_tuner.metrics import Calibration, Gap, Goal, Point, rows_allowed
from threshold_tuner.model import ALL, Decision, Evaluation, Plan, Price, Rule, Thresholds
from threshold_tuner.reading.tables.lines import Lines

from .figures import TITLES, class_noun, count, known, metric_text, money, percent
from .languages import Language, words_for
from .phrases import counted, targets_text

OUTCOMES = {"tn": "Rightly passed", "fp": "False alarms", "fn": "Missed", "tp": "Caught"}
REVIEWED = {"reviewed-negative": "Cleared in review", "reviewed-positive": "Found in review"}
WITHOUT_TEST = (
    "There are no test rows, so nothing is confirmed. The intervals show what to expect on new "
    "data like this."
)


def nouns(negative: object, positive: object) -> dict[str, str]:
    return {
        "negative": class_noun(str(negative), False),
        "positive": class_noun(str(positive), True),
    }


def aim_text(plan: Plan) -> str:
    goal, (lower, upper) = plan.goal, plan.goal.edges
    if plan.minimises_cost:
        return "Lowest cost"
    if plan.is_grey_zone:
        return "Narrowest grey zone"
    if goal.is_equal_error:
        return "Equal error rates"
    if plan.is_band and lower.rates:
        return "Fewest reviews" if upper.rates else "Fewest wrongly blocked"
    if goal.metric is None:
        return "Fewest flagged"
    return "Most caught" if goal.targets and not goal.maximize else f"Best {goal.metric.title}"


def goal_text(plan: Plan) -> str:
    goal = plan.goal
    text = aim_text(plan) + (" (steady pick)" if goal.steady else "")
    sureness = f"at {100 * goal.confidence:g}% confidence" if goal.confidence else "as observed"
    limits = {"flagged": plan.max_flagged, "reviewed": plan.max_review}
    limited = targets_text({name: most for name, most in limits.items() if most is not None})
    rates = {
        "sensitivity" if plan.is_grey_zone and n == "recall" else n: t
        for n, t in goal.rates.items()
    }
    targets = [f"{targets_text(rates)} ({sureness})"] if goal.rates else []
    targets += [f"{limited} (as observed)"] if limited else []
    text += f" with {' and '.join(targets)}." if targets else "."
    if plan.is_band and goal.edges[0].targets and not plan.is_grey_zone:
        text += " Recall and the limit on flags count the reviewed rows with the blocked ones."
    if plan.per_class and (goal.rates or not limited):
        text += " The rates are for each class." if limited else " That is for each class."
    if goal.is_confident and (plan.by or plan.per_class):
        text += " The promises hold together."
    if limited and (plan.by or plan.per_class):
        text += f" The {'groups' if plan.by else 'classes'} share one limit."
    return text


def goal_met(goal: Goal, point: Point, words: Language) -> tuple[str, str]:
    """The words and their tone."""
    at = f"at {words.threshold(point.threshold)}"
    if point.flagged == point.counts.size:
        return f"Goal met {at}, but only by flagging every row.", "warning"
    if "recall" in goal.rates and "precision" in goal.rates:
        at += f": precision {percent(point.precision)}, recall {percent(point.recall)}"
    elif "recall" in goal.rates or goal.is_equal_error:
        at += f": sensitivity {percent(point.recall)}, specificity {percent(point.specificity)}"
    elif "npv" in goal.rates:
        at += f": NPV {percent(point.npv)}, specificity {percent(point.specificity)}"
    if goal.rates and not goal.is_confident:
        return f"Goal met on this data {at}. There is no promise for new data.", "info"
    return f"Goal met {at}.", "good"


def promised_text(point: Point | None, words: Language) -> str:
    """The confident answer, beside an observed one."""
    if point is None:
        return "This data is not enough to promise it at any threshold."
    return (
        f"To be 95% sure, use {words.threshold(point.threshold)}, with precision "
        f"{percent(point.precision)} and recall {known(point, 'recall')}."
    )


def unmet_text(decision: Decision) -> str:
    plan, total = decision.plan, decision.evaluation.total
    if total and plan.max_review is not None:
        allowed = rows_allowed(plan.max_review, total.point.counts.size)
        if (excess := round(total.reviewed.flagged - allowed, 6)) > 0:
            return f"This band sends {counted(excess, 'more row')} to review than its limit."
    each = " in every group" if plan.by else " in every class" if plan.per_class else ""
    each *= bool(plan.goal.rates)
    if plan.goal.is_confident:
        return f"This data cannot promise the goal's targets{each} at these thresholds."
    return f"This rule does not meet the goal's targets{each}."


def band_text(words: Language, score: str, band: Thresholds) -> str:
    test, review = words.test(score, band.flag), words.threshold(band.lowest)
    if words.is_grey_zone and band.review == band.flag:
        return words.word("Rule in when {test}, and rule out the rest.", test=test)
    if words.is_grey_zone:
        return words.word(
            "Rule in when {test}, and rule out when {out}. The rest is a grey zone.",
            test=test,
            out=f"{score} {'>' if words.is_flipped else '<'} {review}",
        )
    if words.is_flipped:
        return words.word(
            "Block when {test}, review up to {review}, and pass the rest.", test=test, review=review
        )
    return words.word(
        "Block when {test}, review from {review}, and pass the rest.", test=test, review=review
    )


def rule_text(rule: Rule, plan: Plan) -> str:
    if rule.is_per_class:
        if len(rule.own) == 1:
            return "Flag one class when its score reaches its own threshold."
        return f"Flag each of {len(rule.own)} classes when its score reaches its own threshold."
    shared, words, score = rule.thresholds(), words_for(rule, plan), rule.questions[ALL].score.name
    test = words.test(score, shared.flag)
    if rule.grouping and rule.own:
        each = f"for each of {len(rule.own):,} values of {rule.grouping.column}"
        each = each if len(rule.own) > 1 else f"for one value of {rule.grouping.column}"
        if rule.is_band:
            review = f"{'up to' if rule.is_flipped else 'from'} {words.threshold(shared.lowest)}"
            return f"Use a band {each}; any other is blocked when {test}, and reviewed {review}."
        return f"Flag by a threshold {each}; any other is flagged when {test}."
    return band_text(words, score, shared) if rule.is_band else f"Flag when {test}."


def off_the_answer(evaluation: Evaluation, answer: Rule, best: Evaluation, plan: Plan) -> str:
    """For thresholds that were set by hand, beside what the goal gives."""
    text = "These thresholds are not the goal's answer"
    text += "." if answer.own else f", which is: {rule_text(answer, plan)}"
    ours, theirs = (each.total.bill if each.total else None for each in (evaluation, best))
    if ours and theirs:
        unit = " a day" * bool(plan.volume)
        text += (
            f" The answer costs {money(theirs.total)}{unit}, and these cost {money(ours.total)}."
        )
    return text


def production_text(plan: Plan) -> str:
    parts = [f"{percent(plan.prevalence)} prevalence"] if plan.prevalence else []
    parts += [f"{counted(plan.volume, 'row')} a day"] if plan.volume else []
    return f"Counts are scaled to production: {' and '.join(parts)}."


def costs_text(plan: Plan) -> str:
    names = {"fp": "A false alarm", "fn": "A miss", "tp": "A catch", "tn": "A right pass"}

    def worded(price: Price) -> str:
        if not isinstance(price, str):
            return f"costs {money(price)}"
        return f"gains its {price[1:]}" if price.startswith("-") else f"costs its {price}"

    prices = [f"{names[cell]} {worded(price)}." for cell, price in plan.prices.items()]
    return " ".join(
        prices + ([f"A review costs {money(plan.cost_review)}."] if plan.cost_review else [])
    )


def safety_cost(confident: Point, observed: Point, words: Language) -> str:
    """What the confidence costs, against taking the targets as observed."""
    if observed.threshold == confident.threshold:
        return "The confidence costs nothing here: the observed answer is the same."
    name = "recall" if observed.recall > confident.recall else "precision"
    theirs, ours = (percent(getattr(point, name)) for point in (observed, confident))
    if "recall" in confident.undefined:
        name, (theirs, ours) = "flags", (count(point.flagged) for point in (observed, confident))
        theirs = f"on {theirs} rows"
    return (
        f"Taken as observed, the threshold would be {words.threshold(observed.threshold)}, with "
        f"{name} {theirs} in place of {ours}, but it could well miss the target on new data."
    )


def steady_text(
    exact: float, steady: float, about_as_good: Sequence[float], words: Language
) -> str:
    low, high = words.ascending(*about_as_good)
    span = f" Anything from {low} to {high} is about as good." if low != high else ""
    return (
        f"The exact best on this data is {words.threshold(exact)}, and the steady pick is "
        f"{words.threshold(steady)}.{span}"
    )


def ratio_text(ratio: CostRatio) -> str:
    low = f"{ratio.low:.3g}"
    if ratio.high == 0:
        return "No cost of a miss makes this threshold the cheapest: a laxer one only catches more."
    if not ratio.is_best:
        return f"This threshold treats a miss as about {low} times as bad as a false alarm."
    span = f"{low} or more" if ratio.high is None else f"{low} to {ratio.high:.3g}"
    return (
        f"It stays the cheapest while a miss costs {span} times a false alarm (now "
        f"{ratio.given:.3g})."
    )


def gap_text(gap: Gap) -> str:
    return (
        f"{gap.metric.title} runs from {percent(gap.low_value)} ({gap.lowest}) to "
        f"{percent(gap.high_value)} ({gap.highest}): "
        f"{'a real gap' if gap.is_real else 'this could be chance'}."
    )


def pair_text(pair: Pair, pairs: int = 1) -> str:
    better, worse = (pair.a, pair.b) if pair.auc.value > 0 else (pair.b, pair.a)
    chance = pair.adjusted_p
    p_value = "p < 0.001" if chance < 0.001 else f"p = {chance:.3f}"
    p_value += f", allowing for {pairs} pairs" * (pairs > 1)
    if chance < 0.05:
        text = f"{better} ranks better than {worse} ({p_value})."
    else:
        text = f"{pair.a} and {pair.b} rank equally well, as far as this data can tell ({p_value})."
    if (name := pair.metric) and pair.change:
        values = [pair.change.value, *pair.change.interval]
        value, low, high = (money(v) if name == "cost" else metric_text(name, v) for v in values)
        is_real = not values[1] <= 0 <= values[2]
        text += (
            f" {TITLES[name]} of {pair.a} minus {pair.b}: {value} (95% interval {low} to "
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


_LINES = {
    "used": "used",
    "unlabelled": "without a label",
    "left_out": "left out",
    "set_aside": "outside the filter or in another split",
    "continued": "continuing a cell",
    "title": "above the table",
    "header": "of header",
    "footer": "below the table",
    "blank": "blank or comment",
}


def lines_text(lines: Lines, unlabelled: int = 0) -> str:
    """The lines without a label are among those that are left out."""
    sizes = lines.to_dict() | {"unlabelled": min(unlabelled, lines.left_out)}
    sizes["left_out"] -= sizes["unlabelled"]
    counts = (f"{sizes[kind]:,} {words}" for kind, words in _LINES.items() if sizes[kind])
    return f"The file has {counted(lines.total, 'line')}: {', '.join(counts)}."
