"""What a rule does, and what it changes from today: the sentences that lead every page."""

from typing import NamedTuple

import numpy as np

from threshold_tuner.jobs.results import Today
from threshold_tuner.metrics import Amount, Change, Counts
from threshold_tuner.model import Outcome, Plan

from .captions import captions
from .figures import class_noun
from .filling import Aside, Format, Number, Sentence, by_sign, negated
from .languages import ENGLISH, Language, Part

SAVED = "change_saved"  # the one term for a saving that has an interval


class Shape(NamedTuple):
    is_band: bool = False
    is_daily: bool = False
    weeks: float | None = None  # that the rows amount to


def class_name(label: object, is_positive: bool, words: Language = ENGLISH) -> str:
    """The user's own names stay as they are, in any language."""
    name = class_noun(str(label), is_positive)
    if name in ("positive", "negative"):
        return words.word("positive") if is_positive else words.word("negative")
    if name != label and not str(label).startswith("not "):
        return words.word("class {number}", number=str(label))
    return words.word("not {name}", name=name[4:]) if name.startswith("not ") else name


def _flags(words: Language, counts: Counts, shape: Shape) -> Sentence:
    figures: dict[str, Part] = {"flagged": Number("flagged"), "total": words.number(counts.size)}
    if shape.is_daily:
        return words.say("Flags {flagged} of {total} a day.", **figures)
    return words.say("Flags {flagged} of {total}.", **figures)


def outcome(words: Language, counts: Counts, positive: str, shape: Shape) -> Sentence:
    """`counts` are those at any one threshold."""
    total, census = words.number(sum(counts.matrix[2:])), counts.census
    if shape.is_band:
        sent = {"blocked": Number("flagged"), "reviewed": Number("lower.wide_flagged -flagged")}
        missed: dict[str, Part] = {
            "missed": Number("lower.wide_fn"),
            "total": total,
            "positive": positive,
        }
        if shape.is_daily:
            done = words.say("Blocks {blocked} and sends {reviewed} to review a day.", **sent)
        elif words.is_grey_zone:
            done = words.say("Rules in {blocked} and leaves {reviewed} in the grey zone.", **sent)
        else:
            done = words.say("Blocks {blocked} and sends {reviewed} to review.", **sent)
        return (
            *done,
            " ",
            *(
                words.say("Misses {missed} of {total} labelled {positive}.", **missed)
                if census
                else words.say("Misses {missed} of {total} {positive}.", **missed)
            ),
        )
    alarms = words.count("{n} is a false alarm", "{n} are false alarms", "fp")
    if not (census and (census.labelled or not np.isclose(counts.total, counts.size))):
        rest = words.say(
            "Catches {caught} of {total} {positive}; {alarms}.",
            caught=Number("tp"),
            total=total,
            positive=positive,
            alarms=alarms,
        )
    elif sum(counts.matrix):
        caught = words.count("{n} is {positive}", "{n} are {positive}", "tp", positive=positive)
        rest = words.say(
            "Of those with a label, {caught} and {alarms}.", caught=caught, alarms=alarms
        )
    else:
        return _flags(words, counts, shape)
    return (*_flags(words, counts, shape), " ", *rest)


def outcome_text(found: Outcome, positive: str, plan: Plan, words: Language) -> str:
    point, held = found.point, found.held
    values = {name: getattr(point, name) for name in ("flagged", "tp", "fp")}
    values |= {"lower.wide_flagged": held.flagged, "lower.wide_fn": held.fn}
    name, shape = class_name(positive, True, words), Shape(bool(found.lower), bool(plan.volume))
    return words.filled(outcome(words, point.counts, name, shape), values)


def share(words: Language, terms: str, format: Format, name: str) -> Sentence:
    return words.say("{share} of {name}", share=Number(terms, format), name=name)


def estimate(words: Language, terms: str) -> Sentence:
    known = words.say("estimate for all rows: {rows}", rows=Number(terms))
    return by_sign(terms, unknown=words.say("unknown for all rows"), other=known)


def change_values(change: Change) -> dict[str, Amount]:
    """Under the names that `change` reads."""
    found = {"changed_rows": change.rows}
    for name in ("caught", "flagged", "saved"):
        if estimate := getattr(change, name):
            names = (f"change_{name}{end}" for end in ("", "_low", "_high"))
            found |= dict(zip(names, estimate, strict=True))
    return found


def _range(words: Language, terms: str, is_fall: bool, format: Format = "rough") -> Sentence:
    name, _, per = terms.partition(" ")
    low, high = (f"{name}{end} {per}".strip() for end in ("_low", "_high"))
    low, high = (negated(high), negated(low)) if is_fall else (low, high)
    return " ", Aside(
        words.say("({low} to {high})", low=Number(low, format), high=Number(high, format))
    )


def _caught(words: Language, name: str, positive: str) -> Sentence:
    more = words.count(
        "{n} more {positive} case caught",
        "{n} more {positive} cases caught",
        name,
        positive=positive,
    )
    fewer = words.count(
        "{n} fewer {positive} case caught",
        "{n} fewer {positive} cases caught",
        negated(name),
        positive=positive,
    )
    return by_sign(
        name,
        more=more + _range(words, name, False),
        fewer=fewer + _range(words, name, True),
        same=words.say("as many {positive} cases caught", positive=positive)
        + _range(words, name, False),
        unknown=words.say("an unknown change in catches"),
    )


def _flagged(words: Language, name: str, is_band: bool) -> Sentence:
    if words.is_grey_zone:
        more = words.count("{n} more case not ruled out", "{n} more cases not ruled out", name)
        fewer = words.count("{n} more case ruled out", "{n} more cases ruled out", negated(name))
        same = words.say("as many cases ruled out")
    elif is_band:
        more = words.count("{n} more review or block", "{n} more reviews or blocks", name)
        fewer = words.count(
            "{n} fewer review or block", "{n} fewer reviews or blocks", negated(name)
        )
        same = words.say("as many reviews or blocks")
    else:
        more = words.count("{n} more flag", "{n} more flags", name)
        fewer = words.count("{n} fewer flag", "{n} fewer flags", negated(name))
        same = words.say("as many flags")
    more, fewer = more + _range(words, name, False), fewer + _range(words, name, True)
    return by_sign(name, more=more, fewer=fewer, same=same)


def _money(words: Language, terms: str, has_interval: bool) -> Sentence:
    more = words.say("saves about {amount}", amount=Number(terms, "about"))
    fewer = words.say("costs about {amount} more", amount=Number(negated(terms), "about"))
    if has_interval:
        more, fewer = (
            more + _range(words, terms, False, "about"),
            fewer + _range(words, terms, True, "about"),
        )
    return "; ", *by_sign(terms, more=more, fewer=fewer, same=words.say("costs the same"))


def change(
    words: Language, positive: str, shape: Shape, counts: Counts, saved: str | None, edge: str = ""
) -> Sentence:
    """The terms `saved` give the money, and the others start with `edge`."""
    per = f" /{shape.weeks!r}" if shape.weeks else ""
    parts = {
        "caught": _caught(words, f"{edge}change_caught{per}", positive),
        "flags": _flagged(words, f"{edge}change_flagged{per}", shape.is_band),
    }
    if shape.is_daily:
        both = words.say("{caught} and {flags} a day", **parts)
    elif shape.weeks:
        both = words.say("{caught} and {flags} a week", **parts)
    else:
        both = words.count(
            "{caught} and {flags} in {n} row",
            "{caught} and {flags} in {n} rows",
            counts.size,
            **parts,
        )
    said = (*both, *(_money(words, saved + per, saved == SAVED) if saved else ()), ".")
    if counts.census and not counts.census.labelled and 0 < counts.total < counts.size * (1 - 1e-9):
        return *said, " ", *words.say("Only the flags include rows with no label.")
    return said


def against(words: Language, current: float, said: Sentence) -> Sentence:
    today = words.threshold(current)
    return words.say("Against today's {threshold}: {change}", threshold=today, change=said)


def change_text(today: Today, positive: str, plan: Plan, words: Language) -> str:
    point, found = today.outcome.point, today.change
    said = words.say("no row changes sides.")
    if found.rows or (found.saved and found.saved.value):
        name, saved = class_name(positive, True, words), SAVED if found.saved else None
        said = change(
            words, name, Shape(today.is_band, bool(plan.volume), today.weeks), point.counts, saved
        )
    return words.filled(against(words, point.threshold, said), change_values(found))


def sides(words: Language, edge: str = "") -> Sentence:
    return words.count("{n} row changes sides", "{n} rows change sides", edge + "changed_rows")


def totals(words: Language, weeks: float, saved: str | None, edge: str = "") -> Sentence:
    """Behind a change that is given by the week."""

    def signed(name: str) -> Sentence:
        terms = f"{edge}change_{name}"
        more, fewer = ("+", Number(terms)), ("−", Number(negated(terms)))
        return by_sign(terms, more=more, fewer=fewer, same=("0",), unknown=("?",))

    said = words.say(
        "In all, over {weeks} by the dates: {caught} caught, {flags} flagged",
        weeks=words.count("{n} week", "{n} weeks", weeks),
        caught=signed("caught"),
        flags=signed("flagged"),
    )
    return *said, *(_money(words, saved, False) if saved else ()), "."


def detail_text(today: Today, words: Language = ENGLISH) -> str:
    """What follows `change_text`, if anything changes."""
    if not today.change.rows:
        return ""
    said, saved = (*sides(words), ". "), SAVED if today.change.saved else None
    said += (*totals(words, today.weeks, saved), " ") if today.weeks else ()
    return words.filled(said, change_values(today.change)) + captions(words)["brackets"]


def lead(
    words: Language,
    counts: Counts,
    positive: str,
    shape: Shape,
    current: float | None,
    saved: str | None,
) -> Sentence:
    """For the panel: the change from today where there is one, or else what the rule does."""
    done = outcome(words, counts, positive, shape)
    if current is None:
        return done
    edge = "lower." * shape.is_band
    moved = against(words, current, change(words, positive, shape, counts, saved, edge))
    same = words.say("The same as today. {outcome}", outcome=done)
    return moved if shape.is_band else by_sign("changed_rows", same=same, more=moved)
