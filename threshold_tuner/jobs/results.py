"""What the jobs return. Words and JSON are both made from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from threshold_tuner.metrics import (
    Change,
    ClassReport,
    Curve,
    Difference,
    Gap,
    Goal,
    Load,
    Point,
    Shift,
    Verdict,
    area_intervals,
    both_classes,
    classification_report,
    is_too_small,
    round_up,
)
from threshold_tuner.model import (
    Counted,
    Evaluation,
    Filters,
    Message,
    Moved,
    Outcome,
    Plan,
    Rule,
    Target,
)
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.tables.lines import Lines

from .sizing import Sizing
from .studying import Asked, Study


@dataclass(frozen=True, kw_only=True)
class Source:
    """Which rows were used, and how they were read."""

    name: str = ""
    target: Target | None = None  # None for arrays
    class_names: tuple[str, str]  # negative, positive
    rows: int
    effective_rows: int
    cluster_column: str | None = None
    date_column: str | None = None
    dropped_rows: int = 0
    unlabelled_rows: int = 0  # which are among those, and still count as flags
    filters: Filters = ()
    lines: Lines
    story: Sequence[Message] = ()
    split: Sequence[Message] | None = None  # None where a job counts every row
    warnings: Sequence[Message] = ()

    @classmethod
    def of(cls, dataset: Dataset, split: Sequence[Message] | None = None) -> Source:
        return cls(
            name=dataset.table.name,
            target=dataset.target,
            class_names=dataset.names,
            rows=dataset.curve.rows,
            effective_rows=dataset.effective_rows,
            cluster_column=dataset.cluster_column,
            date_column=dataset.date_column,
            dropped_rows=dataset.dropped_rows,
            unlabelled_rows=dataset.unlabelled_rows,
            filters=dataset.options.where,
            lines=dataset.lines,
            story=dataset.story,
            split=split,
            warnings=dataset.warnings,
        )


@dataclass(frozen=True)
class Ranking:
    """What is known of some rows over all thresholds."""

    rows: int
    roc_auc: float
    average_precision: float
    undefined: Sequence[str]
    is_too_small: bool
    curve: Curve = field(compare=False)

    @classmethod
    def of(cls, curve: Curve) -> Ranking:
        areas = curve.roc_auc, curve.average_precision
        return cls(curve.rows, *areas, curve.undefined, is_too_small(curve), curve)

    @cached_property
    def intervals(self) -> dict[str, list[float]]:
        return area_intervals(self.curve)


class Extremes(NamedTuple):
    """The cost of flagging nothing, and of flagging everything."""

    nothing: float
    everything: float


class CostRatio(NamedTuple):
    """How many false alarms a miss is worth: as given, and for the threshold to be the cheapest."""

    given: float | None
    low: float
    high: float | None
    is_best: bool


class Advice(NamedTuple):
    """What stands beside the answer for one threshold."""

    observed: Point | None = None  # if the targets only had to hold on this data
    expected: Point | None = None  # on new data
    exact: Point | None = None  # beside the steady pick
    about_as_good: Sequence[float] = ()
    cost_ratio: CostRatio | None = None


@dataclass(frozen=True, kw_only=True)
class Present:
    """A promise that had to allow for a change, beside what the whole period would have given."""

    moved: Moved
    segments: Sequence[str]  # where it is not all of them
    latest_rows: int
    latest: Outcome | None  # the rule on those rows; classes have no total
    whole_period: Rule | None
    whole_period_latest: Outcome | None


class Today(NamedTuple):
    """What the threshold in use does, and what a rule changes."""

    outcome: Outcome
    change: Change
    is_band: bool = False  # so that its reviews count as flags
    weeks: float | None = None  # that the rows amount to


@dataclass(frozen=True, kw_only=True)
class Classes:
    """The classes of a file. With one per row, `matrix` takes each row's highest score."""

    kind: str
    targets: Mapping[str, Target]
    matrix: Sequence[Sequence[float]] | None = None
    accuracy: float = 0.0
    by_group: Mapping[str, Result] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Result:
    """An evaluation, with all that is shown beside it."""

    source: Source
    plan: Plan
    rule: Rule | None  # None when each row just takes its highest-scoring class
    evaluation: Evaluation
    rankings: Mapping[str, Ranking]  # under ALL, and of each segment in the order to show them
    gaps: Sequence[Gap] = ()
    classes: Classes | None = None
    extremes: Extremes | None = None
    unscaled: Point | None = None  # the real rows behind production figures
    threshold_reason: Message | None = None
    flags: Sequence[Point] = ()  # at thresholds from high to low, when no row has a label
    is_decision: bool = False  # the rule was chosen or saved, and is not just being looked at
    is_answer: bool = False  # it is what the plan gives on these rows
    is_checked: bool = False  # these rows did not choose it, so its checks are a verdict
    reuses_rows: bool = False  # or so it was claimed
    one_threshold: Outcome | None = None
    advice: Advice | None = None
    present: Present | None = None
    today: Mapping[str, Today] = field(default_factory=dict)  # under ALL, or by class
    loads: Mapping[Counted, Load] = field(default_factory=dict)
    study: Study | None = None  # of one class
    test: Result | None = None

    def asking(self, asked: Asked) -> Result:
        study = self.study and replace(self.study, asked=asked)
        return replace(self, study=study, test=self.test and self.test.asking(asked))

    @property
    def segments(self) -> dict[str, Outcome]:
        return {name: self.evaluation.segments[name] for name in self.rankings if name}

    @property
    def total(self) -> Outcome:
        """Of a rule for one class."""
        assert self.evaluation.total
        return self.evaluation.total

    @property
    def class_report(self) -> ClassReport:
        if self.classes:
            return classification_report({name: o.point for name, o in self.segments.items()})
        return classification_report(both_classes(self.total.point, *self.source.class_names))

    @property
    def verdict(self) -> Verdict:
        return self.evaluation.verdict

    @property
    def rows_needed(self) -> int | None:
        """So many rows in all would settle an open verdict four times in five."""
        growth = self.evaluation.growth if self.evaluation.verdict == "cannot tell" else None
        return round_up(growth * self.source.rows) if growth else None

    @property
    def breaks_a_target(self) -> bool:
        has_targets = self.plan.goal.targets or self.plan.max_review is not None
        return bool(has_targets) and self.evaluation.verdict == "broken"


@dataclass(frozen=True, kw_only=True)
class Flagging:
    """A rule on rows that have no labels."""

    rule: Rule
    rows: int
    dropped_rows: int
    lines: Lines
    warnings: Sequence[Message]
    flagged: Mapping[str, int]  # by question, and under ALL by any
    reviewed: int | None = None
    shifts: Mapping[str, Shift] = field(default_factory=dict)  # when it is a check


class Model(NamedTuple):
    """One model at its own best threshold, or with the reasons why it has none."""

    ranking: Ranking
    outcome: Outcome | None
    extremes: Extremes | None
    reasons: Sequence[Message] = ()


class Pair(NamedTuple):
    a: str
    b: str
    auc: Difference
    adjusted_p: float  # allowing for the number of pairs, as the interval of the `change` does
    metric: str | None = None
    change: Difference | None = None


class Kept(NamedTuple):
    point: Point
    only_old: int
    only_new: int


class Replacement(NamedTuple):
    """Where each new model keeps the old one's alert volume, recall or precision."""

    old: str
    point: Point
    keeping: Mapping[str, Mapping[str, Kept | None]]


class Comparison(NamedTuple):
    source: Source
    plan: Plan
    models: Mapping[str, Model]
    pairs: Sequence[Pair]
    replacement: Replacement | None

    @property
    def is_flipped(self) -> bool:
        return any(model.ranking.curve.is_flipped for model in self.models.values())


class Round(NamedTuple):
    """A rule that was chosen on all the rows before a period, or the reasons why there is none."""

    period: str
    rows: int
    rule: Rule | None = None
    later: Sequence[Evaluation | None] = ()  # on that period, and on each one after it
    reasons: Sequence[Message] = ()

    @property
    def next(self) -> Evaluation | None:
        return self.later[0] if self.later else None


class Backtest(NamedTuple):
    source: Source
    plan: Plan
    period: str
    rounds: Sequence[Round]

    @property
    def together(self) -> Outcome | None:
        """Every period's counts under its own rule, as one matrix."""
        totals = [each.next.total for each in self.rounds if each.next and each.next.total]
        return Outcome.sum(totals, totals[0].thresholds) if totals else None

    @property
    def lasts(self) -> int | None:
        """For how many periods a rule can be left alone, before most of that age are broken.

        One broken verdict alone may be a false alarm.
        """
        ages = zip_longest(*(each.later for each in self.rounds))
        broken = [[each.verdict == "broken" for each in age if each] for age in ages]
        for age, is_broken in enumerate(broken):
            if 0 < len(is_broken) <= 2 * sum(is_broken) and sum(map(sum, broken[age:])) > 1:
                return age
        return None


@dataclass(frozen=True, kw_only=True)
class Standing:
    """Where a labelling stands."""

    goal: Goal | None  # None for an audit of a decision
    budget: int
    answered: int
    skipped: int  # which are among those
    waiting: int
    given: int  # labels that came with the rows, and count
    is_finished: bool
    promised: Point | None
    outlook: Message | None
    is_flipped: bool = False


class Labelled(NamedTuple):
    """A labelling, with its decision or its verdict once it has one."""

    source: Source
    standing: Standing
    result: Result | None = None


Finished = Labelled | Result | Flagging | Comparison | Backtest | Source | Sizing
