"""Labelling as Python users do it."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import model
from .decision import Decision
from .jobs import auditing, deciding, labelling
from .jobs.choosing import choose
from .jobs.planning import KEYWORDS, make_plan
from .jobs.resuming import resume
from .metrics import (
    Answer,
    Array,
    Auditing,
    InputError,
    Limit,
    Seeking,
    as_column,
    as_numbers,
    shared_index,
)
from .model import ALL, Sample
from .reading import Dataset, Options, divide, open_source
from .reading.answers import answer_in
from .summary import Summary
from .text.labelling import progress_text, promise_text
from .text.messages import words
lazy from .export.journal import Journal


def _as_dataset(
    scores: ArrayLike, columns: dict[str, Any], pos_label: Any, hand_picked: bool
) -> Dataset:
    shared_index(scores=scores, **columns)
    values = as_numbers(scores, "scores")
    given = {n: as_column(c, n, len(values)) for n, c in columns.items() if c is not None}
    named = {"label": "labels", "cluster": "clusters", "date": "dates"}
    options: dict[str, Any] = {
        key: name if name in given else "none" for key, name in named.items()
    }
    table = open_source({"score": values.copy(), **given})
    positive = None if pos_label is None else str(pos_label)
    options |= {
        "scores": ("score",),
        "positive": positive,
        "flip": False,
        "hand_picked": hand_picked,
    }
    return labelling.read_to_label(table, Options(**options))


class Labelling:
    """Picks the rows worth labelling for a target, a batch at a time, and ends with a decision.

    `scores` is an array, or data from `read`. `labels` are any that the rows already have, with
    None or NaN for the rest. With `audit`, a decision, the rows check that in place of choosing
    one. With `path`, every label is kept in that file, and a labelling there is taken up again.

    >>> scores = np.arange(2000)
    >>> labelling = Labelling(scores, min_precision=0.9, budget=100)
    >>> while len(rows := labelling.next()):
    ...     labelling.record(rows, scores[rows] >= 1500)
    >>> 1450 < labelling.decision().threshold < 1600
    True
    """

    def __init__(
        self,
        scores: ArrayLike | Dataset,
        *,
        min_precision: float | None = None,
        min_recall: float | None = None,
        min_specificity: float | None = None,
        min_npv: float | None = None,
        min_sensitivity: float | None = None,
        min_ppv: float | None = None,
        max_flagged: Limit | None = None,
        confidence: float = 0.95,
        budget: int | None = None,
        seed: int | None = None,
        labels: ArrayLike | None = None,
        pos_label: Any = None,
        hand_picked: bool = False,
        clusters: ArrayLike | None = None,
        dates: ArrayLike | None = None,
        audit: Decision | None = None,
        path: str | os.PathLike[str] | None = None,
    ) -> None:
        given = locals()
        self._plan = make_plan(
            **{name: given[name] for name in KEYWORDS if name in given} | {"seed": 0}
        )
        columns = {"labels": labels, "clusters": clusters, "dates": dates}
        self._is_of_arrays = not isinstance(scores, Dataset)
        if not isinstance(scores, Dataset):
            scores = _as_dataset(scores, columns, pos_label, hand_picked)
        elif hand_picked or any(each is not None for each in (pos_label, *columns.values())):
            raise InputError("With data from `read`, say there how its columns are to be read.")
        if audit and self._plan.goal.targets:
            raise InputError("targets beside an audit")
        self._audited: model.Decision | None = None
        self._dataset = divide(scores).validation
        if audit:
            self._audited, self._dataset = auditing.rows_to_audit(
                audit, scores.table, scores.options
            )
        self._journal, saved = None, None
        if path is not None:
            self._journal = Journal.of(self._dataset, Path(path), "audit" if audit else "choose")
            saved = self._journal.read()
        aim, progress = self._audited or self._plan, saved.progress if saved else None
        self._keep(resume(self._dataset, aim, progress, budget, seed))

    def __repr__(self) -> str:
        standing = labelling.standing(self._rounds)
        outlook = words(standing.outlook, "python") if standing.outlook else ""
        return " ".join(filter(None, [progress_text(standing), promise_text(standing), outlook]))

    def _keep(self, rounds: Seeking | Auditing) -> None:
        if self._journal:
            self._journal.save(rounds.progress, None if self._audited else self._plan.goal)
        self._rounds = rounds

    def next(self) -> Array:
        """The positions of the rows to label now. Those not yet recorded come again."""
        self._keep(self._rounds.refilled())
        return self._dataset.table_rows(np.array(self._rounds.progress.pending, int))

    def _positions(self, rows: ArrayLike) -> list[int]:
        given, used = as_column(np.atleast_1d(rows), "rows"), self._dataset.rows
        size = len(self._dataset.table)
        if len(given) and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= size):
            raise InputError("bad rows", last=size - 1)
        if used is not None and not np.isin(given, used).all():
            raise InputError("bad rows", last=size - 1)
        return list((given if used is None else used.searchsorted(given)).tolist())

    def _answer(self, label: object) -> Answer:
        if label is None or str(label).lower() in ("nan", "<na>"):
            return None
        try:
            return answer_in(label, self._dataset)
        except KeyError:
            raise InputError("unclear label", cell=label) from None

    def record(self, rows: ArrayLike, labels: ArrayLike) -> None:
        """None or NaN skips a row, which then counts as an error. A row may be recorded again."""
        positions = self._positions(rows)
        values = as_column(
            np.atleast_1d(np.asarray(labels, object)), "labels", len(positions)
        ).tolist()
        answers = dict(zip(positions, map(self._answer, values), strict=True))
        self._keep(self._rounds.at(self._rounds.progress.with_answers(answers)))

    @property
    def budget(self) -> int:
        """Labels in all. It can be raised at any time."""
        return self._rounds.progress.budget

    @budget.setter
    def budget(self, labels: int) -> None:
        self._keep(self._rounds.at(self._rounds.progress.with_budget(labels)))

    @property
    def threshold(self) -> float | None:
        """The one that can be promised so far."""
        choice = self._rounds.choice if isinstance(self._rounds, Seeking) else None
        return choice.point.threshold if choice else None

    @property
    def labels_needed(self) -> int | None:
        """In all, to settle it four times in five. None if that is unlikely, or too soon to say."""
        needs = self._rounds.needs
        if needs.labels is None or needs.is_guess:
            return None
        return self._rounds.progress.answered + needs.labels

    def decision(self) -> Decision:
        """From the labels so far, so it may be called early. Raises `GoalNotMet`."""
        if not isinstance(self._rounds, Seeking):
            raise InputError("This is an audit, so it ends with `check`.")
        dataset = labelling.with_labels(self._dataset, self._rounds)
        if not self._is_of_arrays:
            return Decision(**vars(deciding.tune(dataset, self._plan)))
        sample = Sample({ALL: dataset.curve}, labelling=self._rounds)
        provenance = deciding.provenance_of_arrays(dataset.curve)
        return Decision(
            **vars(deciding.decide(choose(sample, self._plan), sample, self._plan, provenance))
        )

    def check(self) -> Summary:
        """For an audit: what `threshold-tuner check --json` prints."""
        if not (self._audited and isinstance(self._rounds, Auditing)):
            raise InputError("Give the decision to check as `audit`.")
        return Summary.of(auditing.verdict(self._audited, self._dataset, self._rounds))
