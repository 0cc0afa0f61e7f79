"""Moving and naming thresholds, and the visitor's other entries."""

from contextlib import suppress
from dataclasses import replace

from threshold_tuner.dashboard.view import View
from threshold_tuner.dashboard.work import Step
from threshold_tuner.metrics import Curve, InputError, checked_threshold
from threshold_tuner.model import ALL, TODAY, Message, Named, Rule, Thresholds
from threshold_tuner.reading import Upload
from threshold_tuner.reading.tables.numbers import typed_number

MOST_NAMED = 8


def follow(view: View) -> Step:
    """Back to the goal's answer."""
    if not isinstance(view.answer, Rule):
        return Step(view.work)
    return Step(replace(view.work, standing=None, is_entered=False))


def _on_grid(view: View, value: float) -> tuple[float, tuple[Message, ...]]:
    if (at := view.curve.on_grid(checked_threshold(value))) == value:
        return at, ()
    return at, (Message("off the grid", step=view.curve.step, threshold=value, nearest=at),)


def move(view: View, value: float, is_lower: bool = False) -> Step:
    """One edge of a band pushes the other along."""
    old = view.thresholds
    at, told = _on_grid(view, value)
    if old.review is None:
        new = Thresholds(at)
    else:
        new = Thresholds(max(old.flag, at), at) if is_lower else Thresholds(at, min(old.review, at))
        if new.flag != old.flag if is_lower else new.review != old.review:
            told += (Message("band closed", threshold=view.curve.as_written(at)),)
    return Step(view.moved(new).tidied(), told)


def read_threshold(text: str, curve: Curve) -> float:
    """It is typed on the column's own scale. 1,200 is whichever reading lies among the scores."""
    with suppress(InputError):
        return curve.as_written(typed_number(text))
    readings = [curve.as_written(typed_number(text, decimal)) for decimal in ".,"]
    among = [value for value in readings if curve.lowest <= value <= curve.highest]
    return among[0] if len(among) == 1 else typed_number(text)


def type_threshold(view: View, text: str, is_lower: bool = False) -> Step:
    return move(view, read_threshold(text, view.curve), is_lower)


def move_in_view_of_the_test(step: Step) -> Step:
    """Rows that were watched while a threshold was set have helped to choose it."""
    return Step(replace(step.work, watched_test_rows=True), step.told)


def set_current(view: View, value: float | None) -> Step:
    at, told = (None, ()) if value is None else _on_grid(view, value)
    # With no goal the handle starts at today's, but must not follow it from then on.
    standing = view.work.standing or (None if view.is_answer else view.rule)
    return Step(replace(view.work, plan=replace(view.plan, current=at), standing=standing), told)


def name(view: View, given: str) -> Step:
    """Mark the threshold on the track. A name that is taken gets a number, but today's moves."""
    named, threshold = {each.name: each for each in view.work.named}, view.thresholds.flag
    usual = TODAY if view.plan.current is None else f"at {view.words.threshold(threshold)}"
    wanted = free = given.strip() or usual
    if wanted.casefold() == TODAY:
        return set_current(view, threshold)
    if named.get(wanted) == Named(wanted, view.thresholds, view.segment):
        return Step(view.work)
    if len(named) >= MOST_NAMED:
        raise InputError("too many marks", most=MOST_NAMED)
    for number in range(2, len(named) + 2):
        free = f"{wanted} {number}" if free in named else free
    told = () if free == wanted else (Message("name in use", wanted=wanted, name=free),)
    added = Named(free, view.thresholds, view.segment)
    return Step(replace(view.work, named=(*view.work.named, added)), told)


def can_try(view: View, named: Named) -> bool:
    """One that was named for all rows fits any segment. With classes, only one is in view."""
    return named.segment in (ALL, *([view.segment] if view.plan.per_class else view.segments))


def go_to_named(view: View, named: Named) -> Step:
    segment = named.segment if named.segment in view.segments else view.segment
    flag, review = named.thresholds.flag, named.thresholds.review
    review = min(view.rule.thresholds(segment).lowest, flag) if review is None else review
    moved = view.moved(Thresholds(flag, review if view.plan.is_band else None), segment)
    return Step(moved.tidied())


def go_to_mark(view: View, wanted: str) -> Step:
    found = (go_to_named(view, mark) for mark in view.marks if mark.name == wanted)
    return next(found, Step(view.work))


def forget(view: View, wanted: str) -> Step:
    if wanted == TODAY:
        return set_current(view, None)
    kept = tuple(each for each in view.work.named if each.name != wanted)
    return Step(replace(view.work, named=kept))


def set_note(view: View, note: str) -> Step:
    return Step(replace(view.work, note=note))


def set_rival_files(view: View, added: Upload | None) -> Step:
    """One more file to compare with or, with None, no files."""
    return Step(replace(view.work, rival_files=(*view.work.rival_files, added) if added else ()))


def remember(view: View, what: str, *values: str) -> Step:
    """What a page shows, which changes no rule."""
    choices = dict(view.work.choices) | {what: values}
    return Step(replace(view.work, choices=tuple(sorted(choices.items()))))
