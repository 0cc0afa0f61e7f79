"""Sentences and tables about time: drift, the backtest and a day's load."""

from collections import Counter
from collections.abc import Iterator, Mapping

from threshold_tuner.jobs.results import Backtest, Present, Round
from threshold_tuner.metrics import PASSING_RATES, Load
from threshold_tuner.model import SHARING, Counted, Outcome, Rule

from .figures import count
from .grids import Grid, value_text
from .languages import ENGLISH
from .phrases import capital, counted, listed, rate_name
from .verdicts import ROWS, figures_text, status_text


def _thresholds(rule: Rule) -> str:
    if rule.own:
        return f"one per {'class' if rule.is_per_class else 'group'}"
    shared = rule.thresholds()
    return " to ".join(ENGLISH.about(rule.is_flipped).ascending(shared.review, shared.flag))


def _rate(outcome: Outcome, name: str) -> str:
    return value_text(outcome.held if name in PASSING_RATES else outcome.point, name)


def present_text(found: Present) -> str:
    moved = found.moved
    names = ["the groups that share a threshold" if n == SHARING else n for n in found.segments]
    text = (
        f"{capital(rate_name(moved.rate))} has {'fallen' if moved.is_worse else 'risen'} over time"
    )
    text += f" for {listed(names, 4)}" * bool(names) + ", so this is chosen for the present"
    if found.latest:
        text += f": on the {counted(found.latest_rows, 'row')} from {moved.since} it gives "
        text += f"{_rate(found.latest, moved.rate)}, "
        if (rule := found.whole_period) and found.whole_period_latest:
            own = (
                "thresholds"
                if rule.own
                else f"{'band' if rule.is_band else 'threshold'} {_thresholds(rule)}"
            )
            text += f"against {_rate(found.whole_period_latest, moved.rate)} for the {own} "
            text += "that the whole period would have given"
        else:
            text += "where the whole period would have given no threshold"
    return f"{text}. The other figures are for the whole period."


def _rows(number: float, rows: Counted) -> str:
    one = ROWS[rows].replace("s and", " or").removesuffix("s")
    return f"{count(number)} {one if count(number) == '1' else ROWS[rows]}"


def load_texts(loads: Mapping[Counted, Load]) -> Iterator[str]:
    for rows, load in loads.items():
        over = "under 1%" if load.share_over < 0.005 else f"about {load.share_over:.0%}"
        swings = "" if load.is_from_dates else " Busy and quiet days would widen that."
        start = f"Going by the rows from {load.since}, expect" if load.since else "Expect"
        yield (
            f"{start} {_rows(load.mean, rows)} a day, and {load.low:,} to {load.high:,} on "
            f"nine days in ten. The limit of {count(load.limit)} is passed on {over} of days."
            f"{swings}"
        )


def _periods(number: int, period: str) -> str:
    return period if number == 1 else f"{number} {period}s"


def backtest_text(found: Backtest) -> tuple[str, str]:
    """The words and their tone."""
    period, judged = found.period, [each.next for each in found.rounds if each.next]
    if not judged:
        return f"No {period} had enough rows before it to meet the goal.", "warning"
    verdicts = Counter(evaluation.verdict for evaluation in judged)
    text = (
        f"Tuned again each {period}, the rule was broken in {verdicts['broken']} of "
        f"{len(judged)} and confirmed in {verdicts['confirmed']}."
    )
    if unsure := verdicts["cannot tell"]:
        text += f" In {unsure} there were too few rows to tell."
    if (total := found.together) and not found.plan.per_class:
        names = list(found.plan.goal.rates) or [
            "specificity" if found.plan.goal.is_equal_error else "precision",
            "recall",
        ]
        rates = (f"{rate_name(name)} was {_rate(total, name)}" for name in names)
        text += f" Over all of them, {' and '.join(rates)}."
    if found.lasts == 0 or verdicts["broken"] > max(1, len(judged) / 5):
        return f"{text} Tuning once a {period} was not often enough.", "error"
    if found.lasts:
        every = _periods(found.lasts, period)
        return f"{text} Left alone it wore out, so tune again at least every {every}.", "warning"
    if 2 * verdicts["confirmed"] < len(judged):
        return (
            f"{text} No rule was seen to wear out, but so few rows show only a large change.",
            "info",
        )
    longest = max(len(each.later) for each in found.rounds)
    span = f"{longest} {period}{'s' * (longest > 1)}"
    return f"{text} Left alone for up to {span}, it showed no wear.", "good"


def _row(each: Round) -> list[str]:
    start = [each.period, f"{each.rows:,}"]
    if not each.rule:
        return [*start, "goal not met", "", ""]
    if not (each.next and each.next.checks):
        return [*start, _thresholds(each.rule), "", "nothing to judge"]
    worst = each.next.worst_first[0]
    return [*start, _thresholds(each.rule), figures_text(worst), status_text(worst.finding)]


def backtest_grid(found: Backtest) -> Grid:
    header = [f"{capital(found.period)} from", "Rows", "Chosen before it", "Result", "Verdict"]
    return Grid("", header, list(map(_row, found.rounds)))
