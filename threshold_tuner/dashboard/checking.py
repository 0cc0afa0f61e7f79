"""The Check page's panel: each rate on the rows that choose, on test rows and in each period."""

from threshold_tuner.jobs.judging import limits_of
from threshold_tuner.jobs.periods import by_period
from threshold_tuner.metrics import RATE_TARGETS, rows_allowed
from threshold_tuner.model import MISSING_GROUP
from threshold_tuner.panel.rates import CheckPanel, Part, Rate
from threshold_tuner.reading import sample_for
from threshold_tuner.text import sentences, verdicts
from threshold_tuner.text.over_time import present_text

from .view import View

MOST_PERIODS = 40


def _rates(view: View) -> tuple[Rate, ...]:
    """Precision, recall, and whatever else the verdict is about."""
    plan, test = view.plan, view.result.test
    judged = {check.finding.metric for check in test.evaluation.checks} if test else set()
    names = [n for n in RATE_TARGETS if n in ("precision", "recall", *judged, *plan.goal.rates)]
    rates = [Rate(name, plan.goal.rates.get(name)) for name in names]
    for rows, limit in limits_of(plan, plan.is_band):
        if rows != "reviewed" and not plan.per_class:  # whose limit is for all classes together
            rates.append(
                Rate("flagged_rate", min(rows_allowed(limit, view.curve.size) / view.curve.size, 1))
            )
    return tuple(rates if view.curve.rows else rates[2:] or [Rate("flagged_rate")])


def _periods(view: View, wanted: str | None) -> tuple[tuple[Part, ...], str]:
    whole, target = view.data.whole, view.one_class.target
    if whole.days is None:
        return (), ""
    if not view.plan.per_class and whole.target != target:
        whole = view.get(("whole", target), lambda: view.data.whole.focused(target))
    upper, lower = view.edges(sample_for(whole, view.rule, view.plan, view.evaluation.segments))

    def split() -> tuple[tuple[Part, ...], str]:
        uppers, period = by_period(whole, upper, wanted)
        lowers = uppers if lower is upper else by_period(whole, lower, wanted)[0]
        names = [name for name in uppers if name != MISSING_GROUP][-MOST_PERIODS:]
        return tuple(Part(name, uppers[name], lowers[name]) for name in names), period

    return view.loader.get(
        view.data.panels, ("periods", upper, lower, wanted), split, "Reading the dates"
    )


def panel(view: View, period: str | None) -> CheckPanel:
    test = view.test_sample if view.result.test else None
    samples = {"Validation": view.sample, "Test": test} if test else {"This data": view.sample}
    parts = tuple(Part(name, *view.edges(sample)) for name, sample in samples.items())
    return view.panel(
        CheckPanel, view.subject.without_costs, parts, _rates(view), *_periods(view, period)
    )


def verdict(view: View) -> tuple[str, str]:
    """The words and their tone."""
    result, test = view.result, view.data.split.test
    if result.test:
        return verdicts.verdict(result.test, "the test rows")
    if test and not test.curve.rows:
        return "The test rows have no labels yet. An audit labels a sample.", "info"
    return present_text(result.present) if result.present else sentences.WITHOUT_TEST, "info"
