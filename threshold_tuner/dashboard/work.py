"""A visitor's work, as one immutable value. The link, the decision file and undo all hold it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from threshold_tuner.model import ALL, TODAY, Message, Named, Plan, Rule, Target
from threshold_tuner.reading import Options, Upload

File = Path | Upload
LANGUAGE = "lang"  # the choice that present mode and the report share


@dataclass(frozen=True)
class Request:
    """What to open and how. A visitor can only put uploads here, never a path."""

    source: File
    name: str | None = None  # an example's key or SERVED; None for a visitor's own data
    labels_file: File | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    options: Options = field(default_factory=Options)
    target: Target | None = None  # from a decision file, where no options read it the same way
    test_file: Upload | None = None
    current: float | None = None  # today's threshold, if the server was started with one

    @property
    def opening(self) -> tuple[File, File | None, str | None, str | None, str | None]:
        return self.source, self.labels_file, self.sheet, self.encoding, self.decimal


@dataclass(frozen=True)
class Work:
    request: Request
    plan: Plan = field(default_factory=lambda: Plan(by_hand=True))
    standing: Rule | None = None  # thresholds that take the place of the plan's answer
    is_entered: bool = (
        False  # the visitor set those, and they do not just wait for a goal to be met
    )
    saw_test_rows: bool = False  # they were set on rows that have since been set aside
    watched_test_rows: bool = False  # while moving them, which no later move undoes
    named: tuple[Named, ...] = ()  # beside today's, which is the plan's `current`
    note: str = ""
    rival_files: tuple[Upload, ...] = ()
    choices: tuple[tuple[str, tuple[str, ...]], ...] = ()  # of what single pages show

    @classmethod
    def start(cls, request: Request) -> Work:
        return cls(request, Plan(by_hand=True, current=request.current))

    def with_one_today(self) -> Work:
        """Stored work can have a named threshold called "today", in place of the plan's."""
        if not (today := next((each for each in self.named if each.name == TODAY), None)):
            return self
        if self.plan.current is None and today.segment == ALL and today.thresholds.review is None:
            named = tuple(each for each in self.named if each is not today)
            return replace(
                self, plan=replace(self.plan, current=today.thresholds.flag), named=named
            )
        renamed = (
            replace(each, name=f"{TODAY} 2") if each is today else each for each in self.named
        )
        return replace(self, named=tuple(renamed))

    def chosen(self, name: str) -> str | None:
        return next(iter(dict(self.choices).get(name, ())), None)

    @property
    def uploads(self) -> set[Upload]:
        """The visitor's own files that it needs."""
        request = self.request
        own = (request.source,) if request.name is None else ()
        files = (*own, request.labels_file, request.test_file, *self.rival_files)
        return {file for file in files if isinstance(file, Upload)}


@dataclass(frozen=True)
class Step:
    """What an action leads to. Whatever else it changed of the visitor's is `told`."""

    work: Work
    told: tuple[Message, ...] = ()
