"""A verdict that holds whatever the rows that someone skipped would have been."""

from collections.abc import Callable
from dataclasses import replace

from threshold_tuner.metrics import SKIPPED, Finding
from threshold_tuner.model import ALL, Evaluation, Rule, Sample


def _agreed(seen: Finding, worst: Finding | None, best: Finding | None) -> Finding:
    if seen.status == "broken" and not (best and best.status == "broken"):
        return replace(seen, status="within noise")
    return replace(seen, is_confirmed=seen.is_confirmed and bool(worst and worst.is_confirmed))


def whatever_was_skipped(
    judge: Callable[[Sample], Evaluation], rule: Rule, sample: Sample
) -> Evaluation:
    """Its figures leave those rows out."""
    seen, curve = judge(sample), sample.any_curve
    if rule.is_per_class or not (curve.labels == SKIPPED).any():
        return seen
    is_sent = sample.sent(rule, "reviewed or blocked")

    def findings(are_right: bool) -> dict[object, Finding]:
        rows = replace(
            sample, curves={ALL: curve.with_skipped_as(is_sent == are_right)}, amounts={}
        )
        return {check.subject: check.finding for check in judge(rows).checks}

    worst, best = findings(False), findings(True)
    checks = [
        replace(c, finding=_agreed(c.finding, worst.get(c.subject), best.get(c.subject)))
        for c in seen.checks
    ]
    return replace(seen, checks=checks)
