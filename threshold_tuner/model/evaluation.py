"""What a rule does on a sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add
from typing import Literal

from threshold_tuner.metrics import Bill, Finding, Point, Scored, Status, Verdict, combine, reviewed

from .rule import ALL, Thresholds

SHARING = "(shared threshold)"  # the groups without thresholds of their own, taken together
Counted = Literal["flagged", "reviewed or blocked", "reviewed"]
_WORST_FIRST: tuple[Status, ...] = ("broken", "undefined", "within noise", "holds")


@dataclass(frozen=True)
class Outcome:
    """The counts of some rows. A point gives its own metrics and intervals."""

    point: Point  # of flagging, which in a band is blocking
    lower: Point | None = None  # of a band's reviewing or blocking
    bill: Bill | None = None
    between: Point | None = None  # of a band's reviewing alone, where that has to be counted

    @classmethod
    def sum(cls, outcomes: Sequence[Outcome], under: Thresholds) -> Outcome:
        lowers = [outcome.lower for outcome in outcomes if outcome.lower]
        bills = [outcome.bill for outcome in outcomes if outcome.bill]
        return cls(
            combine([outcome.point for outcome in outcomes], under.flag),
            combine(lowers, under.lowest) if lowers else None,
            reduce(add, bills) if bills else None,
        )

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.point.threshold, self.lower.threshold if self.lower else None)

    @property
    def held(self) -> Point:
        """The matrix of the rows that do not pass: flagged or, in a band, reviewed too."""
        return self.lower or self.point

    @property
    def reviewed(self) -> Point:
        return self.between or reviewed(self.held, self.point)

    def as_band(self) -> Outcome:
        """One threshold is a band that reviews nothing."""
        return replace(self, lower=self.held)

    def counting(self, rows: Counted) -> Point:
        """The matrix in which these rows count as flagged."""
        if rows == "reviewed":
            return self.reviewed
        return self.point if rows == "flagged" else self.held


@dataclass(frozen=True)
class Check:
    finding: Finding
    segment: str = ALL
    rows: Counted = "flagged"
    out_of: float | None = None  # for a limit that was given in rows: of how many
    is_daily: bool = False
    since: str | None = None  # the first day, if it is of the latest rows alone
    is_of_grey_zone: bool = False

    @property
    def subject(self) -> tuple[object, ...]:
        return self.segment, self.rows, self.since, self.finding.metric, self.finding.kind

    @property
    def is_claimed(self) -> bool:
        """A segment with no target of its own is only watched for a drop."""
        return self.segment == ALL or self.finding.kind != "was"


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    # Of the whole rule. Classes overlap, so they have one only under a limit: any class's rows.
    total: Outcome | None
    segments: Mapping[str, Outcome] = field(default_factory=dict)
    scored: Mapping[str, Scored] | None = None
    # These follow from the counts and the plan, so they are not saved.
    checks: Sequence[Check] = field(default=(), compare=False)
    drops: Sequence[Finding] = field(default=(), compare=False)  # real, but in no promised rate

    @property
    def worst_first(self) -> list[Check]:
        def rank(check: Check) -> tuple[bool, int, bool, float]:
            finding = check.finding
            is_open = finding.status == "broken" or (check.is_claimed and not finding.is_confirmed)
            shortfall = abs(finding.value - finding.reference) * (finding.status != "holds")
            order = _WORST_FIRST.index(finding.status) if is_open else 0
            return not is_open, order, check.segment != ALL, -shortfall

        return sorted(self.checks, key=rank)

    @property
    def verdict(self) -> Verdict:
        return self.worst_first[0].finding.verdict if self.checks else "cannot tell"

    @property
    def growth(self) -> float | None:
        """How many times the rows would settle all that is open; None if no number would."""
        found = [c.finding for c in self.checks if c.is_claimed and not c.finding.is_confirmed]
        growths = [finding.growth for finding in found if finding.growth]
        return max(growths) if growths and len(growths) == len(found) else None

    @property
    def passed(self) -> bool:
        return all(check.finding.status not in ("broken", "undefined") for check in self.checks)
