"""Scores and the labels that they have, the same from a file or from arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from threshold_tuner.metrics import Array, Costs, Curve, Ledger, Scored, Seeking, flag

from .columns import Membership, Target
from .evaluation import Counted
from .memo import Memo
from .plan import Plan
from .rule import ALL, Question, Rule, Thresholds
from .scale import ScoreRange


@dataclass(frozen=True, eq=False)
class Segment:
    """Rows that get the same thresholds, in a plan's production units and at its costs."""

    curve: Curve
    ledger: Ledger | None


@dataclass(frozen=True, eq=False)
class Sample:
    """A curve holds a question's labels, scores, weights, ids and dates, all of the same rows."""

    curves: Mapping[str, Curve]  # under ALL, or by class
    targets: Mapping[str, Target] = field(default_factory=dict)  # the columns that they came from
    amounts: Mapping[str, Array] = field(default_factory=dict)  # each row's cost, by cell
    groups: Membership | None = None
    # For the segments that lost labelled rows for want of a score. None if that is not known.
    scored: Mapping[str, Scored] | None = None
    cluster_column: str | None = None
    labelling: Seeking | None = None  # which gave the labels, and so knows what they promise

    @property
    def any_curve(self) -> Curve:
        """For what they all share: the rows, with their ids and dates."""
        return next(iter(self.curves.values()))

    @cached_property
    def memo(self) -> Memo:
        """For results that depend on these rows."""
        return Memo(16)

    @cached_property
    def copies(self) -> Memo:
        """For copies of the rows, which are large."""
        return Memo(4)

    @cached_property
    def _priced(self) -> Memo:
        return Memo(6)  # few, as per-row costs take as much memory as the scores

    @cached_property
    def _group_curves(self) -> dict[str, tuple[Array, Curve]]:
        assert self.groups
        # A threshold for each unit makes its claim about that unit's own rows.
        by_unit = self.groups.grouping.column != self.cluster_column
        found = self.curves[ALL].split(self.groups.codes, len(self.groups.names), by_unit)
        return {self.groups.names[code]: group for code, group in found.items()}

    def rule(self, shared: Thresholds | None, own: Mapping[str, Thresholds] | None = None) -> Rule:
        """These thresholds, for data like this."""
        questions = {}
        for name in [ALL] if shared else own or ():
            target = self.targets.get(name)
            flip = bool(target and target.score.flip)
            questions[name] = Question(target, ScoreRange.of(self.curves[name], flip))
        grouping = self.groups.grouping if self.groups else None
        return Rule(questions=questions, shared=shared, own=own or {}, grouping=grouping)

    def _segment(self, curve: Curve, plan: Plan, rows: Array | None = None) -> Segment:
        if not plan.prices or plan.amounts.keys() - self.amounts.keys() or self.any_curve.is_blind:
            return Segment(curve, None)
        prices: dict[str, Any] = plan.prices | {cell: self.amounts[cell] for cell in plan.amounts}
        costs = Costs(**prices, review=plan.cost_review)
        return Segment(curve, Ledger(curve, costs if rows is None else costs.subset(rows)))

    def curve(self, plan: Plan, question: str = ALL) -> Curve:
        """In the plan's production units."""
        curve, units = self.curves[question], (plan.prevalence, plan.volume)
        if not plan.is_production or units == (curve.prevalence, curve.volume):
            return curve
        return self.memo.get((question, units), lambda: curve.in_production(*units))

    def _key(self, plan: Plan) -> tuple[object, ...]:
        return plan.prevalence, plan.volume, plan.cost_review, *plan.prices.items()

    def whole(self, plan: Plan) -> Segment:
        if not plan.prices:
            return Segment(self.curve(plan), None)
        return self._priced.get(self._key(plan), lambda: self._segment(self.curve(plan), plan))

    def segments(self, plan: Plan) -> dict[str, Segment]:
        """Each group or class. There are none for one plain question."""

        def build() -> dict[str, Segment]:
            if not self.groups:
                return {n: self._segment(self.curve(plan, n), plan) for n in self.curves if n}
            whole = self.curve(plan)
            return {
                name: self._segment(
                    curve.scaled_like(whole) if plan.is_production else curve, plan, rows
                )
                for name, (rows, curve) in self._group_curves.items()
            }

        return self._priced.get(("segments", *self._key(plan)), build)

    def group_rows(self, name: str) -> Array:
        return self._group_curves[name][0]

    def _reaches(self, rule: Rule, edge: str) -> Array:
        if rule.is_per_class:
            return reduce(or_, (flag(self.curves[n].scores, t.flag) for n, t in rule.own.items()))
        if not (self.groups and rule.own):
            return flag(self.curves[ALL].scores, getattr(rule.thresholds(), edge))
        cuts = np.array([getattr(rule.thresholds(name), edge) for name in self.groups.names])
        return flag(self.curves[ALL].scores, cuts[self.groups.codes])

    def sent(self, rule: Rule, rows: Counted) -> Array:
        """Whether each row is among these, under the whole rule."""
        sent = self._reaches(rule, "flag" if rows == "flagged" else "lowest")
        return sent & ~self._reaches(rule, "flag") if rows == "reviewed" else sent

    def as_flags(self, rule: Rule, plan: Plan, rows: Counted = "flagged") -> Curve:
        """Scores of 1 for those rows and 0 for the rest. Of classes, it has the first's labels."""
        return self.curve(plan, next(iter(self.curves))).rescored(
            self.sent(rule, rows).astype("f4")
        )

    def moving(
        self, rule: Rule, plan: Plan, segment: str = ALL, rows: Counted = "flagged"
    ) -> Curve:
        """The whole rule, as a curve of one segment's threshold: other groups are pinned far out.

        Under ALL, the groups without thresholds of their own move.
        """
        curve = self.curve(plan, segment if rule.is_per_class else ALL)
        if not (self.groups and rule.own):
            return curve
        names, codes = self.groups.names, self.groups.codes
        moves = [rule.moves_with(segment, name) for name in names]
        settled = [None if m else rule.thresholds(n) for n, m in zip(names, moves, strict=True)]

        def build() -> Curve:
            far = np.finfo(curve.scores.dtype).max
            pinned = np.where(self.sent(rule, rows), far, -far)
            return curve.rescored(np.where(np.array(moves)[codes], curve.scores, pinned))

        return self.copies.get((curve, rule.is_band and rows, *settled), build)

    def since(self, day: np.datetime64) -> Sample:
        """The rows from that day on."""

        def build() -> Sample:
            rows = np.flatnonzero(self.any_curve.is_since(day))
            curves = {name: curve.subset(rows) for name, curve in self.curves.items()}
            for curve in curves.values():
                curve.whole = None
            return replace(
                self,
                curves=curves,
                amounts={cell: np.asarray(each)[rows] for cell, each in self.amounts.items()},
                groups=self.groups and replace(self.groups, codes=self.groups.codes[rows]),
                scored=None,
                labelling=None,
            )

        return self.copies.get(day, build)

    def pooled(self, names: Sequence[str], plan: Plan) -> Segment:
        """Some groups as one."""
        if len(names) == len(self._group_curves):
            return self.whole(plan)
        if len(names) == 1:
            return self.segments(plan)[names[0]]

        def build() -> Segment:
            rows = np.concatenate([self._group_curves[name][0] for name in names])
            return self._segment(self.curve(plan).subset(rows), plan, rows)

        return self._priced.get((frozenset(names), *self._key(plan)), build)
