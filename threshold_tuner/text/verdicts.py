"""What other rows say of a rule, with the figures that say it."""

from __future__ import annotations

from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import Finding, Shift
from threshold_tuner.model import SHARING, Check, Message

from .figures import TITLES, metric_text, range_text
from .messages import words

A_LITTLE = 0.05  # of a rate; against a limit, a fifth of what it allows
WIDE = 0.15  # an interval that reaches this far past the reference confirms nothing
_AGAINST = {"at least": "against a target of", "at most": "against a limit of", "was": "and was"}


def part_text(check: Check) -> str | None:
    """Which rows were checked; None for all that are flagged."""
    segment = "the groups that share a threshold" if check.segment == SHARING else check.segment
    return ", ".join(filter(None, [segment, check.rows * (check.rows != "flagged")])) or None


def subject_text(check: Check) -> str:
    return TITLES[check.finding.metric] + (f" ({part})" if (part := part_text(check)) else "")


def _figures(check: Check) -> str:
    finding, subject = check.finding, subject_text(check)
    subject = subject[0].lower() + subject[1:] if subject[1].islower() else subject
    if finding.status == "undefined":
        return f"{subject} is undefined there"
    value, reference = (metric_text(finding.metric, v) for v in (finding.value, finding.reference))
    return f"{subject} is {value}, {_AGAINST[finding.kind]} {reference}"


def _is_slight(finding: Finding) -> bool:
    shortfall = abs(finding.value - finding.reference)
    return shortfall <= A_LITTLE * (4 * finding.reference if finding.kind == "at most" else 1)


def _is_vague(finding: Finding) -> bool:
    low, high = finding.interval
    return (
        high - finding.reference if finding.kind == "at most" else finding.reference - low
    ) > WIDE


def _is_apart(finding: Finding) -> bool:
    """Whether even its own 95% interval falls short."""
    return not finding.interval[0] <= finding.reference <= finding.interval[1]


def _verdict(checks: list[Check], rows: str) -> tuple[str, str]:
    if not checks:
        return f"There is nothing that {rows} could confirm.", "warning"
    worst, status = _figures(checks[0]), checks[0].finding.status
    if status == "broken":
        return f"It does not hold on {rows}: {worst}. That is more than chance explains.", "error"
    if status == "undefined":
        return f"It cannot be confirmed on {rows}: {worst}.", "error"
    short = [check for check in checks if check.finding.status == "within noise"]
    doubts = [check for check in short if not _is_slight(check.finding)]
    doubts += [check for check in checks if not check.segment and _is_vague(check.finding)]
    doubts.sort(key=lambda check: bool(check.segment))
    if doubts and doubts[0] in short and _is_apart(doubts[0].finding):
        return (
            f"It is in doubt on {rows}: {_figures(doubts[0])}. Only the number of checks, or the "
            "noise in the rows that chose it, leaves room for chance."
        ), "warning"
    if doubts:
        span = range_text(doubts[0].finding.metric, doubts[0].finding.interval)
        return (
            f"There is too little to tell on {rows}: {_figures(doubts[0])}, but it could be "
            f"anything from {span}. It takes more rows to confirm it."
        ), "warning"
    if short:
        return f"It falls a little short on {rows}: {worst}. Chance could explain that.", "info"
    return f"It holds on {rows}: {worst}.", "good"


def verdict(result: Result, rows: str = "these rows") -> tuple[str, str]:
    """The words and their tone."""
    evaluation = result.evaluation
    if result.reuses_rows and evaluation.passed:
        return f"Nothing is confirmed, because {rows} helped to choose the rule.", "warning"
    text, tone = _verdict(evaluation.worst_first, rows)
    if evaluation.drops and evaluation.passed:
        fallen = "; ".join(_figures(Check(finding)) for finding in evaluation.drops)
        return f"{text} But {fallen}: a real drop, in what the goal does not protect.", "warning"
    return text, tone


def shift_text(shift: Shift) -> str:
    if shift.is_real:
        return words(Message("rate moved", before=shift.before, now=shift.now))
    return words(Message("rate steady", before=shift.before, now=shift.now))
