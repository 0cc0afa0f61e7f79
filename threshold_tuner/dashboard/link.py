"""The work as the parameters of an address, so that a link or a reload shows the same."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from itertools import zip_longest
from typing import Any

from pydantic import TypeAdapter

from threshold_tuner.jobs.planning import SETTINGS
from threshold_tuner.metrics import CELLS, InputError, checked_threshold
from threshold_tuner.model import TODAY, Message, Named, Plan, Rule, Target, Thresholds
from threshold_tuner.reading import OPENING, Options, sample_of

from .actions import COST, HAND, MOST_NAMED, STARTING_COSTS, TARGETS, aim_of
from .actions.data import fitted
from .actions.goals import USUAL_BETA, with_a_goal
from .loading import SERVED, Loader, first_offer, offered
from .view import View
from .work import LANGUAGE, Request, Step, Work

Link = Mapping[str, Sequence[str]]
UPLOAD, PARTIAL = "upload", "partial"  # say that there is more than a link can hold
LONGEST_NOTE, MOST_OWN = 500, 100
SHARED, SAW_TEST_ROWS, WATCHED = "shared", "saw_test_rows", "watched_test_rows"

_OPTIONS = {
    "score" if f.name == "scores" else f.name: f.name for f in fields(Options) if f.name != "also"
}
_PLAN = [name for name in SETTINGS if name not in ("by_hand", "maximize")]
_TEXTS = ("by", "max_flagged", "max_review", *(f"cost_{cell}" for cell in CELLS))
_CHOICE = "show."


def _texts(value: object) -> list[str]:
    if isinstance(value, tuple):
        return ["=".join(each) if isinstance(each, tuple) else each for each in value]
    return [] if value is None else [str(value)]


def _request_parts(request: Request) -> Iterator[tuple[str, object]]:
    """What differs from the way in which the server offers it."""
    usual = offered[str(request.name)]
    yield "example", None if request.name == SERVED else request.name
    yield from (
        (name, value)
        for name in OPENING
        if (value := getattr(request, name)) != getattr(usual, name)
    )
    for key, name in _OPTIONS.items():
        if (value := getattr(request.options, name)) != getattr(usual.options, name):
            yield (key, value) if _texts(value) else ("unset", key)
    if request.target:
        yield "columns", TypeAdapter(Target).dump_json(request.target).decode()


def _edges(thresholds: Thresholds | None) -> str:
    if thresholds is None:
        return SHARED
    return (
        f"{thresholds.flag}"
        if thresholds.review is None
        else f"{thresholds.review}_{thresholds.flag}"
    )


def _rule_parts(view: View) -> Iterator[tuple[str, object]]:
    """The thresholds of groups and classes are given only where they are not the answer's."""
    rule, answer = view.rule, view.answer if isinstance(view.answer, Rule) else None
    if rule.shared:
        yield from (("threshold", rule.shared.flag), ("review", rule.shared.review))
    usual = sample_of(view.dataset, view.plan).groups
    if usual and rule.grouping and rule.grouping.edges != usual.grouping.edges:
        yield "edges", "_".join(map(str, rule.grouping.edges)) or "none"
    theirs = answer.own if answer else {}
    ours = {**view.absent, **rule.own}
    differing = [name for name in {**theirs, **ours} if ours.get(name) != theirs.get(name)]
    if len(differing) > MOST_OWN:
        yield PARTIAL, 1
    else:
        yield from (("own", f"{name}={_edges(ours.get(name))}") for name in differing)


def _parts(view: View) -> Iterator[tuple[str, object]]:
    work, plan, default = view.work, view.plan, Plan(current=view.work.request.current)
    yield from _request_parts(work.request)
    yield from _rule_parts(view)
    aim = aim_of(plan)
    yield "aim", None if aim == TARGETS or (aim == HAND and plan.is_one_threshold) else aim
    for name in _PLAN:
        if (value := getattr(plan, name)) != getattr(default, name) or (name, aim) == (
            "beta",
            "fbeta",
        ):
            yield name, "none" if value is None else value
    yield SAW_TEST_ROWS, 1 if view.saw_test_rows else None
    yield WATCHED, 1 if work.watched_test_rows else None
    yield "candidate", tuple(f"{each.name}={_edges(each.thresholds)}" for each in work.named)
    if any(each.segment for each in work.named):
        yield "candidate_for", tuple(each.segment for each in work.named)
    yield ("note", work.note or None) if len(work.note) <= LONGEST_NOTE else (PARTIAL, 1)
    for name, values in work.choices:
        yield name if name == LANGUAGE else _CHOICE + name, values or ("",)
    yield PARTIAL, 1 if work.uploads else None


def link_of(view: View) -> dict[str, list[str]]:
    """A link cannot bring a visitor's own upload, so it only says that there was one."""
    if not view.work.request.name:
        return {UPLOAD: ["1"]}
    link: dict[str, list[str]] = {}
    for name, value in _parts(view):
        if texts := _texts(value):
            link[name] = texts if name == PARTIAL else [*link.get(name, ()), *texts]
    return link


def usual_request(link: Link) -> Request:
    return offered.get(next(iter(link.get("example", ())), "")) or first_offer()


def _request_in(link: Link) -> Request:
    request, default = usual_request(link), Options()
    options = {
        _OPTIONS[key]: getattr(default, _OPTIONS[key])
        for key in link.get("unset", ())
        if key in _OPTIONS
    }
    for key, name in _OPTIONS.items():
        if texts := link.get(key):
            read: dict[str, Any] = {
                "scores": tuple(texts),
                "where": tuple(text.partition("=")[::2] for text in texts),
                **dict.fromkeys(
                    ("flip", "raw_score", "hand_picked"), texts[0].lower() in ("true", "1")
                ),
            }
            options[name] = read.get(name, texts[0])
    opening: dict[str, Any] = {name: link[name][0] for name in OPENING if name in link}
    if "columns" in link:
        opening["target"] = TypeAdapter(Target).validate_json(link["columns"][0])
    return replace(request, options=replace(request.options, **options), **opening)


def _setting(name: str, text: str) -> Any:
    if name in ("steady", "per_class"):
        return True
    if name in _TEXTS:
        with suppress(ValueError):
            return text if name == "by" else float(text)
        return text
    return None if text == "none" else int(text) if name == "seed" else float(text)


def _settings_in(link: Link) -> dict[str, str]:
    """Where it gives thresholds, they say whether there is a band: the settings need not agree."""
    given = {name: link[name][0] for name in ("aim", *_PLAN) if name in link}
    if "review" in link:  # a band takes the place of any metric
        given = {n: v for n, v in given.items() if n not in ("steady", "beta")}
        given = {**given, "aim": COST} if given.get("aim", COST) not in (COST, HAND) else given
        return given if "max_review" in given else {"cost_review": "0"} | given
    if "threshold" in link:  # it has no band, whatever one would cost
        return {n: v for n, v in given.items() if n not in ("cost_review", "max_review")}
    return given


def _plan_of(given: Mapping[str, str]) -> Plan:
    aim = given.get("aim")
    settings = {name: _setting(name, text) for name, text in given.items() if name != "aim"}
    if aim == COST and not any(f"cost_{cell}" in settings for cell in CELLS):
        settings |= STARTING_COSTS
    if aim == "fbeta":
        settings.setdefault("beta", USUAL_BETA)
    plan = Plan(by_hand=aim == HAND, maximize=None if aim in (COST, HAND) else aim, **settings)
    is_by_hand = aim is None and not plan.goal.targets and plan.is_one_threshold
    return replace(plan, by_hand=True) if is_by_hand else with_a_goal(plan)[0]


def _with_plan(view: View, given: Mapping[str, str]) -> View:
    plan = _plan_of(given)
    plan = plan if "current" in given else replace(plan, current=view.work.request.current)
    if fitted(plan, view.dataset)[1]:
        raise ValueError(given)
    by = plan.by and view.dataset.table.resolve(plan.by)
    found = view.of(replace(view.work, plan=replace(plan, by=by)))
    found.check()
    return found


def _planned(view: View, given: Mapping[str, str], ignored: list[str]) -> View:
    with suppress(ValueError, TypeError):
        return _with_plan(view, given)
    accepted: dict[str, str] = {}
    for name, text in given.items():
        try:
            view = _with_plan(view, accepted | {name: text})
            accepted[name] = text
        except ValueError, TypeError:
            ignored.append(name)
    return view


def _thresholds_in(text: str) -> Thresholds:
    return Thresholds(*map(checked_threshold, text.split("_")[:2][::-1]))


def _standing_in(link: Link, view: View) -> Rule:
    rule, own = view.rule, dict(view.rule.own if view.is_answer else {})
    for name, _, text in (entry.rpartition("=") for entry in link.get("own", ())):
        if text == SHARED:
            own.pop(name, None)
        else:
            own[name] = _thresholds_in(text)
    if "threshold" in link and rule.shared:
        flag, review = (
            checked_threshold(link.get(n, link["threshold"])[0]) for n in ("threshold", "review")
        )
        rule = replace(rule, shared=Thresholds(flag, min(review, flag)))
    if "edges" in link and rule.grouping:
        edges = [checked_threshold(e) for e in link["edges"][0].split("_") if e != "none"]
        rule = replace(rule, grouping=replace(rule.grouping, edges=tuple(sorted(edges))))
    return replace(rule, own=own or rule.own if rule.is_per_class else own)


def _entries_in(link: Link, work: Work, ignored: list[str]) -> Work:
    named = {}
    entries = list(link.get("candidate", ()))
    pin = "pinned" if any(each.startswith(f"{TODAY}=") for each in entries) else TODAY
    entries += [f"{pin}={text}" for text in link.get("pin", ())]  # as links of 0.1.0 have it
    for entry, segment in zip_longest(entries, link.get("candidate_for", ()), fillvalue=""):
        name, _, text = entry.rpartition("=")
        try:
            named[name] = Named(name, _thresholds_in(text), segment)
        except InputError:
            ignored.append("candidate")
    choices = (
        (key.removeprefix(_CHOICE), tuple(v))
        for key, v in link.items()
        if key.startswith(_CHOICE) or key == LANGUAGE
    )
    return replace(
        work,
        saw_test_rows=SAW_TEST_ROWS in link,
        watched_test_rows=WATCHED in link,
        named=tuple(named.values())[: MOST_NAMED + 1],
        note=link.get("note", [""])[0],
        choices=tuple(sorted(choices)),
    )


def open_link(link: Link, loader: Loader) -> Step:
    """What makes no sense, or no longer fits the file, is left out and named."""
    ignored: list[str] = []
    try:
        view = View(Work.start(_request_in(link)), loader)
        view.check()
    except ValueError:
        view = View(Work.start(usual_request(link)), loader)
        view.check()
        ignored += [name for name in (*OPENING, *_OPTIONS, "unset", "columns") if name in link]
    view = _planned(view, _settings_in(link), ignored)
    try:
        moved = view.of(replace(view.work, standing=_standing_in(link, view), is_entered=True))
        moved.check()
        is_usual = moved.rule == view.rule and not moved.absent and SAW_TEST_ROWS not in link
        view = view if is_usual else moved
    except InputError:
        ignored += [name for name in ("threshold", "review", "own", "edges") if name in link]
    work = _entries_in(link, view.work, ignored)
    told = [Message("link ignored", names=ignored)] if ignored else []
    told += [Message("upload gone")] if UPLOAD in link else []
    told += [Message("link is partial")] if PARTIAL in link else []
    return Step(work.with_one_today(), tuple(told))
