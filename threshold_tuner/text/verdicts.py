"""What other rows say of a rule, with the figures that say it."""

from dataclasses import replace
from typing import Literal

from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import RATE_TARGETS, Finding, Shift, Verdict
from threshold_tuner.model import SHARING, Check, Counted, Message

from .figures import TITLES, band_title, count, metric_text
from .messages import words

ROWS: dict[Counted, str] = {
    "flagged": "flags",
    "reviewed": "reviews",
    "reviewed or blocked": "reviews and blocks",
}
Kind = Verdict | Literal["reused", "empty", "undefined"]
_AGAINST = {"at least": "against a target of", "at most": "against a limit of", "was": "and was"}


def part_text(check: Check) -> str | None:
    """Which rows were checked; None for all that are flagged."""
    segment = "the groups that share a threshold" if check.segment == SHARING else check.segment
    return ", ".join(filter(None, [segment, check.rows * (check.rows != "flagged")])) or None


def subject_text(check: Check) -> str:
    if check.since:
        return f"{subject_text(replace(check, since=None))} from {check.since}"
    if size := check.out_of:
        per = "a day" if check.is_daily else f"per {count(size)} rows"
        return f"{ROWS[check.rows].capitalize()} {per}" + f" ({check.segment})" * bool(
            check.segment
        )
    if check.is_of_grey_zone and check.finding.metric in RATE_TARGETS:
        part = part_text(replace(check, rows="flagged"))
        return band_title(check.finding.metric, True) + f" ({part})" * bool(part)
    return TITLES[check.finding.metric] + (f" ({part})" if (part := part_text(check)) else "")


def amount_text(check: Check, *values: float) -> str:
    """One value or a range, in the units that the user gave."""
    size, name = check.out_of, check.finding.metric
    return " to ".join(
        count(value * size) if size else metric_text(name, value) for value in values
    )


def status_text(finding: Finding) -> str:
    return "undefined" if finding.status == "undefined" else finding.verdict


def figures_text(check: Check) -> str:
    finding, subject = check.finding, subject_text(check)
    subject = subject[0].lower() + subject[1:] if subject[1].islower() else subject
    if finding.status == "undefined":
        return f"{subject} is undefined there"
    value, reference = (amount_text(check, each) for each in (finding.value, finding.reference))
    return (
        f"{subject} {'are' if check.out_of else 'is'} {value}, {_AGAINST[finding.kind]} {reference}"
    )


def _cannot_tell(check: Check, rows: str, needed: int | None) -> str:
    finding, figures = check.finding, figures_text(check)
    (low, high), is_short = finding.interval, finding.status == "within noise"
    if needed:
        more = f" About {needed:,} rows in all would settle it four times in five."
    elif is_short:
        more = (
            " The rule was chosen on too few rows for a check to settle that, so tune it on more."
        )
    else:
        more = ""
    if is_short and not low <= finding.reference <= high:
        return (
            f"It is in doubt on {rows}: {figures}. Only the number of checks, or the noise in the "
            f"rows that chose it, leaves room for chance.{more}"
        )
    span = amount_text(check, low, high)
    return (
        f"There are too few rows to tell whether it holds on {rows}: {figures}, but it could be "
        f"anything from {span}.{more}"
    )


def kind_of(result: Result) -> Kind:
    evaluation = result.evaluation
    if result.reuses_rows and evaluation.passed:
        return "reused"
    if not evaluation.checks:
        return "empty"
    return (
        "undefined" if evaluation.worst_first[0].finding.status == "undefined" else result.verdict
    )


def _verdict(result: Result, rows: str) -> tuple[str, str]:
    checks, kind = result.evaluation.worst_first, kind_of(result)
    worst = figures_text(checks[0]) if checks else ""
    if kind == "cannot tell":
        tone = "warning" if checks[0].finding.status == "within noise" else "info"
        return _cannot_tell(checks[0], rows, result.rows_needed), tone
    seen = f" On them, {worst}." * bool(worst)
    return {
        "reused": (
            f"Nothing is confirmed, because {rows} helped to choose the rule.{seen}",
            "warning",
        ),
        "empty": (f"There is nothing that {rows} could confirm.", "warning"),
        "broken": (f"It is broken on {rows}: {worst}. That is more than chance explains.", "error"),
        "undefined": (f"It cannot be confirmed on {rows}: {worst}.", "error"),
        "confirmed": (f"It is confirmed on {rows}: {worst}.", "good"),
    }[kind]


def drops(result: Result) -> list[Check]:
    """Real ones, in what the goal does not protect, beside a verdict that passes."""
    is_passed = kind_of(result) in ("confirmed", "cannot tell", "empty")
    return [Check(finding) for finding in result.evaluation.drops if is_passed]


def verdict(result: Result, rows: str = "these rows") -> tuple[str, str]:
    """The words and their tone."""
    text, tone = _verdict(result, rows)
    if fallen := "; ".join(map(figures_text, drops(result))):
        return f"{text} But {fallen}: a real drop, in what the goal does not protect.", "warning"
    return text, tone


def shift_text(shift: Shift) -> str:
    if shift.is_real:
        return words(Message("rate moved", before=shift.before, now=shift.now))
    return words(Message("rate steady", before=shift.before, now=shift.now))
