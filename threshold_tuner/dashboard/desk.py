"""One labelling as the Label page works on it: for a threshold, or for an audit of one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from threshold_tuner.export.journal import Journal, Purpose, Saved
from threshold_tuner.jobs.outlook import goal_to_label_for
from threshold_tuner.metrics import Answer, InputError, Progress, Rounds
from threshold_tuner.model import Message, Rule
from threshold_tuner.reading import Dataset, Upload, batches, open_source

from . import labels
from .actions.goals import settled
from .view import View
from .work import Step

AHEAD = 3  # the next batch is drawn while so many rows still wait, so that nobody waits for it


@dataclass(frozen=True)
class Desk:
    """Its actions write to the disk, and not to the work, so Undo takes no label back."""

    purpose: Purpose

    def dataset(self, view: View) -> Dataset:
        if (found := labels.rows_for(view.as_read, self.purpose)) is None:
            raise InputError("labels for other data")
        return found

    def journal(self, view: View) -> Journal:
        return labels.journal_of(self.dataset(view), self.purpose)

    def _rounds(self, view: View, saved: Saved | None) -> Rounds:
        aim = view.decision if self.purpose == "audit" else view.plan
        return labels.rounds_for(view.as_read, aim, saved)

    def rounds(self, view: View) -> Rounds:
        """With rows that wait. Nothing is saved until one of them is answered or handed out."""
        return self._rounds(view, labels.saved_for(view.as_read, self.purpose)).refilled(AHEAD)

    def change(self, view: View, change: Callable[[Progress], Progress]) -> Step:
        journal = self.journal(view)
        saved = journal.read()
        try:
            rounds = self._rounds(view, saved).refilled(AHEAD)
        except InputError:  # the goal has just gone, and the answers must not go with it
            if not saved:
                raise
            journal.save(change(saved.progress), saved.goal)
            return Step(view.work)
        goal = goal_to_label_for(view.plan) if self.purpose == "choose" else None
        journal.save(progress := change(rounds.progress), goal)  # before anything else can fail
        journal.save(rounds.at(progress).refilled(AHEAD).progress, goal)
        if not (goal and view.work.standing and isinstance(view.of(view.work).answer, Rule)):
            return Step(view.work)
        return settled(view, replace(view.work, standing=None, is_entered=False), [])

    def answer(self, view: View, answers: Iterable[tuple[int, Answer | Literal["undo"]]]) -> Step:
        def answered(progress: Progress) -> Progress:
            for row, answer in answers:
                if isinstance(answer, str):
                    progress = progress.without_answers([row])
                else:
                    progress = progress.with_answers({row: answer})
            return progress

        return self.change(view, answered)

    def set_budget(self, view: View, budget: float | None) -> Step:
        whole = int(budget) if budget is not None and float(budget).is_integer() else budget
        return self.change(view, lambda progress: progress.with_budget(whole))

    def ask_again(self, view: View) -> Step:
        return self.change(view, lambda progress: progress.without_answers(progress.skipped))

    def hand_in(self, view: View, file: Upload) -> Step:
        answers = batches.read_batch(open_source(file), self.dataset(view)).answers
        step = self.answer(view, answers.items())
        return Step(
            step.work, (Message("labels taken", labels=len(answers), name=file.name), *step.told)
        )

    def start_again(self, view: View) -> Step:
        if not (journal := self.journal(view)).path.exists():
            return Step(view.work)
        return Step(view.work, (Message("labels set aside", path=str(journal.set_aside())),))
