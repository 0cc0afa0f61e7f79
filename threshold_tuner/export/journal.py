"""A labelling on disk. Lines are only ever added, so no crash or mistake can lose a label."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt, ValidationError

from threshold_tuner.metrics import Answer, Goal, InputError, Progress
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.batches import identity

from .files import replacing

FORMAT, VERSION = "threshold-tuner labels", 1
Purpose = Literal["choose", "audit"]
_ANSWERS = {"yes": True, "no": False, "skip": None}
_lock = threading.RLock()  # visitors to one server may label the same rows


class Saved(NamedTuple):
    progress: Progress
    goal: Goal | None = None


class _Line(BaseModel):
    """What changed. Rows count from 0, among those that have a score and pass the filters."""

    model_config = ConfigDict(extra="forbid", strict=True)

    seed: NonNegativeInt | None = None
    budget: PositiveInt | None = None
    planned: PositiveInt | None = None
    goal: Goal | None = None
    dropped: list[NonNegativeInt] = []
    asked: list[NonNegativeInt] = []
    spared: list[NonNegativeInt] = []
    undone: list[NonNegativeInt] = []
    yes: list[NonNegativeInt] = []
    no: list[NonNegativeInt] = []
    skip: list[NonNegativeInt] = []


def _replayed(lines: list[_Line]) -> Saved | None:
    settings: dict[str, Any] = {}
    batches, drawn, spared, answers = list[list[int]](), set[int](), [], dict[int, Answer]()
    for line in lines:
        settings |= {
            n: v
            for n in ("seed", "budget", "planned", "goal")
            if (v := getattr(line, n)) is not None
        }
        if dropped := set(line.dropped):
            batches, drawn = (
                [[r for r in rows if r not in dropped] for rows in batches],
                drawn - dropped,
            )
        # Two programs may have drawn the same rows at once.
        batches.append([row for row in dict.fromkeys(line.asked) if row not in drawn])
        spared += line.spared
        drawn.update(line.asked)
        for row in line.undone:
            answers.pop(row, None)
        answers |= {row: answer for name, answer in _ANSWERS.items() for row in getattr(line, name)}
    goal = settings.pop("goal", None)
    if len(settings) < 3:
        return None
    asked = tuple(map(tuple, filter(None, batches)))
    return Saved(
        Progress(
            **settings,
            batches=asked,
            answers=answers,
            spared=tuple(row for row in dict.fromkeys(spared) if row in drawn),
        ),
        goal,
    )


def _changes(old: Saved | None, new: Saved) -> Iterator[_Line]:
    before, now = old.progress if old else Progress(0, 0, -1), new.progress
    names = [n for n in ("seed", "budget", "planned") if getattr(before, n) != getattr(now, n)]
    given = {r: a for r, a in now.answers.items() if before.answers.get(r, ...) != a}
    drawn = set(before.asked)
    values = {name: getattr(now, name) for name in names}
    values |= {n: [r for r, a in given.items() if a is answer] for n, answer in _ANSWERS.items()}
    yield _Line(
        **values,
        goal=new.goal if new.goal != (old and old.goal) else None,
        dropped=sorted(drawn.difference(now.asked)),
        undone=[row for row in before.answers if row not in now.answers],
        spared=list(now.spared[len(before.spared) :]),
    )
    yield from (_Line(asked=list(batch)) for batch in now.batches if not drawn.issuperset(batch))


@dataclass
class Journal:
    """It adds what changed since it last read or saved, so it never takes back another's labels."""

    path: Path
    rows: int
    fingerprint: str  # of their scores, in order
    purpose: Purpose
    _seen: Saved | None = None

    @classmethod
    def of(cls, dataset: Dataset, path: Path, purpose: Purpose) -> Journal:
        return cls(path, len(dataset.curve.scores), identity(dataset), purpose)

    @property
    def _heading(self) -> dict[str, object]:
        return {"format": FORMAT, "version": VERSION} | {
            name: getattr(self, name) for name in ("rows", "fingerprint", "purpose")
        }

    def _check_heading(self, line: bytes) -> None:
        heading, name = None, self.path.name
        with suppress(ValueError):
            heading = json.loads(line)
        if not isinstance(heading, dict) or heading.get("format") != FORMAT:
            raise InputError("not a journal", name=name)
        if heading.get("version") != VERSION:
            raise InputError("newer journal", name=name)
        if heading != self._heading:
            if heading | {"purpose": self.purpose} == self._heading:
                raise InputError("journal of another job", name=name)
            raise InputError("journal of other rows", name=name)

    def _lines(self, content: list[bytes]) -> Iterator[_Line]:
        for number, text in enumerate(content, 2):
            try:
                line = _Line.model_validate_json(text)
            except ValidationError as error:
                if error.errors()[0]["type"] == "json_invalid":  # cut short by a crash
                    continue
                raise InputError("damaged journal", name=self.path.name, line=number) from error
            rows = (
                row for value in vars(line).values() if isinstance(value, list) for row in value
            )
            if max(rows, default=0) >= self.rows:
                raise InputError("damaged journal", name=self.path.name, line=number)
            yield line

    def read(self) -> Saved | None:
        self._seen = None
        try:
            content = self.path.read_bytes().splitlines()
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            raise InputError("journal unusable", path=str(self.path), why=error.strerror) from error
        if not content:
            return None
        self._check_heading(content[0])
        self._seen = _replayed(list(self._lines(content[1:])))
        return self._seen

    def _add(self, lines: list[str]) -> None:
        if not (self.path.exists() and self.path.stat().st_size):
            with suppress(OSError):  # writing will then say why
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as file:
                file.write(json.dumps(self._heading).encode() + b"\n")
        try:
            with self.path.open("a+b") as file:
                file.seek(-1, os.SEEK_END)
                start = "" if file.read(1) == b"\n" else "\n"
                file.write((start + "\n".join(lines) + "\n").encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError("journal unusable", path=str(self.path), why=error.strerror) from error

    def save(self, progress: Progress, goal: Goal | None) -> None:
        """Returns once it is on the disk."""
        changes = _changes(self._seen, Saved(progress, goal))
        texts = (line.model_dump_json(exclude_defaults=True) for line in changes)
        if lines := [text for text in texts if text != "{}"]:
            with _lock:
                self._add(lines)
        self._seen = Saved(progress, goal)

    def set_aside(self) -> Path:
        """For starting again. The old labels keep a file of their own."""
        with _lock:
            kept = self.path.with_stem(f"{self.path.stem}.{datetime.now():%Y%m%d-%H%M%S-%f}")
            return self.path.rename(kept)
