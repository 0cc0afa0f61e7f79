"""All that follows from a visitor's work. Every page and every download reads it from here."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from threshold_tuner.jobs import auditing, deciding
from threshold_tuner.jobs.checking import on_scale
from threshold_tuner.jobs.choosing import choose, meets_goal, single_choice
from threshold_tuner.jobs.describing import with_warnings
from threshold_tuner.jobs.drifting import hints, present
from threshold_tuner.jobs.evaluating import count
from threshold_tuner.jobs.results import Present, Result, Today
from threshold_tuner.jobs.today import against_today, weeks_of
from threshold_tuner.jobs.workload import daily_loads
from threshold_tuner.metrics import Choice, Curve, GoalNotMet, InputError, Load, default_threshold
from threshold_tuner.model import (
    ALL,
    Counted,
    Decision,
    Evaluation,
    Message,
    Named,
    Outcome,
    Plan,
    Rule,
    Sample,
    Thresholds,
)
from threshold_tuner.panel import Panel, Subject
from threshold_tuner.panel.rules import marks_of, movable, subject_of
from threshold_tuner.reading import Dataset, sample_for, sample_of
from threshold_tuner.reading.detect.survey import Survey
from threshold_tuner.reading.rows import TableRows
from threshold_tuner.text.languages import ENGLISH, Language
from threshold_tuner.text.sentences import rule_text

from . import labels
from .loading import CachedSplit, Loader
from .work import Work

SEGMENT = "segment"  # the choice of what the slider moves


@dataclass(frozen=True, eq=False)
class View:
    work: Work
    loader: Loader

    def of(self, work: Work) -> View:
        return View(work, self.loader)

    def get[Value](
        self, key: Hashable, compute: Callable[[], Value], doing: str = "Working"
    ) -> Value:
        """A result that depends on the data alone, or on a plan."""
        return self.loader.get(self.data.lasting, key, compute, doing)

    def at[Value](
        self, key: Hashable, compute: Callable[[], Value], doing: str = "Working"
    ) -> Value:
        """A result that depends on the plan and on the thresholds."""
        return self.loader.get(self.data.passing, (key, self.plan, self.rule), compute, doing)

    @property
    def plan(self) -> Plan:
        return self.work.plan

    @cached_property
    def as_read(self) -> CachedSplit:
        return self.loader.data(self.work.request, self.plan)

    @cached_property
    def data(self) -> CachedSplit:
        """With any labels that were given here."""
        return labels.with_labels(self.as_read, self.plan)

    @property
    def dataset(self) -> Dataset:
        """The rows that choose."""
        return self.data.split.validation

    @property
    def survey(self) -> Survey:
        return self.as_read.lasting.get("survey", lambda: Survey(self.dataset.table))

    @cached_property
    def answer(self) -> Rule | GoalNotMet | None:
        """What the plan asks for; None if it has no goal."""
        if self.plan.by_hand:
            return None
        sample = sample_of(self.dataset, self.plan)

        def search() -> Rule | GoalNotMet:
            try:
                return choose(sample, self.plan)
            except GoalNotMet as error:
                return error.with_traceback(None)
            except InputError as error:
                return GoalNotMet([error.message])

        return self.get(
            ("answer", replace(self.plan, current=None)), search, "Searching every threshold"
        )

    @property
    def choice(self) -> Choice | None:
        """The answer with its alternatives, when that is one threshold."""
        is_met = self.plan.is_one_threshold and isinstance(self.answer, Rule)
        return single_choice(self.sample, self.plan) if is_met else None

    @cached_property
    def present(self) -> Present | None:
        """How the goal's answer allows for a change over time."""
        if not isinstance(rule := self.answer, Rule):
            return None
        rows = rule, sample_of(self.dataset, self.plan), self.plan
        return self.get(("present", self.plan), lambda: present(*rows), "Looking for drift")

    @property
    def hints(self) -> list[Message]:
        if not isinstance(rule := self.answer, Rule):
            return []
        rows = rule, self.dataset, sample_of(self.dataset, self.plan), self.plan
        return self.get(("hints", self.plan), lambda: list(hints(*rows)), "Looking for drift")

    @property
    def loads(self) -> dict[Counted, Load]:
        return self.at("loads", lambda: daily_loads(self.rule, self.sample, self.plan))

    @cached_property
    def _standing(self) -> Rule | None:
        """As far as its segments are still those of the plan."""
        kept = self.work.standing
        if kept is None:
            return None
        column = kept.grouping.column if kept.grouping else None
        if (column, kept.is_per_class) == (self.plan.by, self.plan.per_class):
            return kept
        shared = kept.shared or kept.own.get(self.focus) or next(iter(kept.own.values()))
        return Rule(questions={}, shared=shared)

    @cached_property
    def sample(self) -> Sample:
        if (kept := self._standing) and kept.grouping:
            return sample_for(self.dataset, kept, self.plan)
        return sample_of(self.dataset, self.plan)

    @cached_property
    def rule(self) -> Rule:
        kept, sample, curve = self._standing, self.sample, self.dataset.curve
        if kept is None and isinstance(self.answer, Rule):
            return self.answer

        def shaped(thresholds: Thresholds) -> Thresholds:
            review = curve.on_grid(thresholds.lowest) if self.plan.is_band else None
            return Thresholds(curve.on_grid(thresholds.flag), review)

        today = self.plan.current
        shared = (kept and kept.shared) or Thresholds(
            self.get("usual", lambda: default_threshold(curve)[0]) if today is None else today
        )
        present = sample.segments(self.plan)
        own = {name: shaped(t) for name, t in (kept.own if kept else {}).items() if name in present}
        if self.plan.per_class:
            return sample.rule(None, own or dict.fromkeys(present, shaped(shared)))
        return sample.rule(shaped(shared), own)

    @property
    def is_answer(self) -> bool:
        return self.rule == self.answer

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.at("counts", lambda: count(self.rule, self.sample, self.plan), "Counting")

    @cached_property
    def meets_goal(self) -> bool:
        if isinstance(self.answer, GoalNotMet):
            return False
        return self.is_answer or meets_goal(self.rule, self.sample, self.plan, self.evaluation)

    @cached_property
    def decision(self) -> Decision:
        def build() -> Decision:
            per_class = self.plan.per_class
            read = self.get(
                ("read", per_class), lambda: deciding.provenance_of(self.dataset, per_class)
            )
            found = deciding.decide(self.rule, self.sample, self.plan, read)
            return replace(found, meets_goal=self.meets_goal)

        found = self.at("decision", build, "Putting the decision together")
        return replace(found, note=self.work.note, named_thresholds=self.work.named)

    @cached_property
    def result(self) -> Result:
        """With the verdict of any test rows. Those that cannot be used do not hold up the rest."""

        def build() -> Result:
            split = self.data.split
            split = replace(split, reuses_rows=split.reuses_rows or self.saw_test_rows)
            try:
                found = deciding.report(self.decision, split, self.is_answer)
                if not (split.test and audited and audited.progress.answered):
                    return found
                audit = labels.rounds_for(self.as_read, self.decision, audited)
                return replace(found, test=auditing.verdict(self.decision, split.test, audit))
            except InputError as error:
                found = deciding.report(self.decision, replace(split, test=None), self.is_answer)
                return with_warnings(found, Message("test unusable", why=error.message))

        audited = labels.saved_for(self.as_read, "audit")
        return self.at(("result", self.saw_test_rows, audited), build, "Checking the decision")

    @property
    def saw_test_rows(self) -> bool:
        saw = self.work.saw_test_rows or self.work.watched_test_rows
        return saw and self.work.standing is not None

    def check(self) -> None:
        """Raises now what a page would raise later."""
        _ = self.evaluation, self.answer
        split = self.data.split
        if split.test and self.work.request.test_file:
            if split.reuses_rows:
                raise InputError("test reuses rows", table=split.test.table.name)
            try:
                self.rule.off_scale(TableRows(split.test.table, split.test.rows))
            except InputError as error:
                raise InputError("test unusable", why=error.message) from error

    @cached_property
    def focus(self) -> str:
        """The class that the data was read for, if it has several."""
        classes = self.dataset.roles.classes
        return next((name for name, t in classes.items() if t == self.dataset.target), ALL)

    @cached_property
    def segments(self) -> list[str]:
        return movable(self.rule, self.evaluation)

    @cached_property
    def segment(self) -> str:
        """Whose thresholds the slider moves."""
        wanted = (self.work.chosen(SEGMENT), self.focus if self.plan.per_class else None)
        return next((n for n in wanted if n is not None and n in self.segments), self.segments[0])

    @property
    def thresholds(self) -> Thresholds:
        return self.rule.thresholds(self.segment)

    @property
    def answered(self) -> float | None:
        """The slider's threshold in the goal's answer."""
        answer = self.answer
        if isinstance(answer, Rule) and (answer.shared or self.segment in answer.own):
            return answer.thresholds(self.segment).flag
        return None

    @property
    def question(self) -> str:
        return self.segment if self.plan.per_class else ALL

    @property
    def one_class(self) -> Dataset:
        """The rows that choose, for the class in view."""
        dataset = self.dataset
        target = dataset.roles.classes.get(self.question, dataset.target)
        if dataset.roles.is_focused and target == dataset.target:
            return dataset
        return self.get(target, lambda: dataset.focused(target))

    @property
    def curve(self) -> Curve:
        """Of all the rows, for the class in view."""
        return self.sample.curve(self.plan, self.question)

    @property
    def words(self) -> Language:
        return ENGLISH.about(self.dataset.target.score.flip, self.plan.is_grey_zone)

    @property
    def rule_text(self) -> str:
        return rule_text(self.rule, self.plan)

    @property
    def class_names(self) -> tuple[str, str]:
        return (f"not {self.question}", self.question) if self.question else self.dataset.names

    @property
    def outcome(self) -> Outcome:
        """What the panel shows."""
        found = self.evaluation.segments[self.question] if self.question else self.evaluation.total
        assert found
        return found

    @property
    def absent(self) -> dict[str, Thresholds]:
        """The thresholds of groups that have no rows here, kept for when they have."""
        own = self._standing.own if self._standing else {}
        return {name: each for name, each in own.items() if name not in self.rule.own}

    def tidied(self) -> Work:
        """Thresholds that are just the goal's answer follow the goal again."""
        is_idle = self.work.standing and self.is_answer and not self.absent
        return replace(self.work, standing=None, is_entered=False) if is_idle else self.work

    def moved(self, thresholds: Thresholds, segment: str | None = None) -> View:
        """With a segment, by default the slider's, at these thresholds."""
        rule = replace(self.rule, own={**self.absent, **self.rule.own})
        standing = rule.with_thresholds(self.segment if segment is None else segment, thresholds)
        # The other segments were not set anew.
        saw = self.work.saw_test_rows and self.work.standing is not None and bool(rule.own)
        return self.of(replace(self.work, standing=standing, is_entered=True, saw_test_rows=saw))

    @cached_property
    def today(self) -> Today | None:
        """For the class in view."""
        if self.plan.current is None:
            return None
        rows = self.rule, self.sample, self.plan, self.question, weeks_of(self.dataset, self.plan)
        return self.at(("today", self.question), lambda: against_today(*rows), "Counting")

    @property
    def marks(self) -> list[Named]:
        return marks_of(self.plan.current, self.work.named, self.segment)

    @cached_property
    def subject(self) -> Subject:
        weeks = weeks_of(self.dataset, self.plan)
        return subject_of(self.rule, self.sample, self.plan, self.evaluation, self.segment, weeks)

    def edges(self, sample: Sample) -> tuple[Curve, Curve]:
        """Those rows under the whole rule, by the slider's threshold and by a band's lower one."""
        moving = partial(sample.moving, self.rule, self.plan, self.segment)
        return moving("flagged"), moving("reviewed or blocked")

    @cached_property
    def test_sample(self) -> Sample | None:
        """None unless there are test rows that can be used."""
        test = self.data.split.test
        if not (test and test.curve.rows):
            return None
        with suppress(InputError):
            rows = test.memo.get(
                ("on scale", *self.rule.questions.items()), lambda: on_scale(self.rule, test)
            )
            return sample_for(rows, self.rule, self.plan, self.evaluation.segments)
        return None

    def panel[Kind: Panel](
        self, kind: Callable[..., Kind], subject: Subject, *more: Hashable
    ) -> Kind:
        """`more` is what its kind takes after the class names."""
        return self.loader.get(
            self.data.panels,
            (kind, subject, *more),
            lambda: kind(subject, self.class_names, *more),
            "Counting at every threshold",
        )
