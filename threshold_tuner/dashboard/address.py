"""The URL carries the example, threshold and goal, so that a link or a reload shows the same."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import streamlit as st

from threshold_tuner.analysis.economics import Economics, parse_price
from threshold_tuner.metrics import CELLS, SEARCHABLE, Goal, InputError, checked_threshold

from .loading import SERVED
from .state import COST, State

_TARGETS = ("min_precision", "min_recall", "min_specificity")
_COSTS = {f"cost_{name}": name for name in (*CELLS, "review")}
_ECONOMICS = _COSTS | {name: name for name in ("prevalence", "volume", "max_review")}


def read(state: State) -> None:
    """Once, when a visit starts. A parameter that makes no sense is ignored."""
    given = st.query_params
    for name, text in given.items():
        with suppress(InputError, ValueError, TypeError):
            if name == "max_flagged":
                state.set_targets(max_flagged=parse_price(text))
            elif name in (*_TARGETS, "confidence"):
                state.set_targets(**{name: None if text == "none" else float(text)})
            elif name in _ECONOMICS:
                value = (
                    parse_price(text) if _ECONOMICS[name] in (*CELLS, "max_review") else float(text)
                )
                state.set_economics(**{_ECONOMICS[name]: value})
            elif name == "beta":
                state.beta = Goal(maximize="fbeta", beta=float(text)).beta
    state.set_targets(steady="steady" in given)
    if given.get("aim") in (*SEARCHABLE, COST):
        state.set_aim(given["aim"])
    for name, field in (("threshold", "chosen"), ("pin", "pinned"), ("review", "review_threshold")):
        with suppress(InputError):
            setattr(state, field, checked_threshold(given.get(name)))
    if state.choice and state.chosen == state.choice.point.threshold:
        state.chosen = None
    if state.review_threshold is not None:
        state.rule = "band"
    elif state.opened.table.has(given.get("by", "")):
        state.rule, state.group_column = "groups", state.opened.table.resolve(given["by"])
    elif "per_class" in given and state.loaded.dataset.roles.classes:
        state.rule = "classes"
    state.note = given.get("note", "")
    if "upload" in given:
        words = "An upload lives only as long as its page, so this is not it. Open your file again."
        state.notices.append((words, "warning"))
    for entry in given.get_all("candidate"):
        with suppress(InputError):
            name, _, threshold = entry.rpartition("=")
            state.shortlist[name] = checked_threshold(threshold)


def _changed(value: Any, default: Any) -> dict[str, Any]:
    return {name: v for name, v in asdict(value).items() if v != getattr(default, name)}


def write(state: State) -> None:
    """A link cannot bring a visitor's own upload back, so it only says that there was one."""
    found: dict[str, Any] = {"upload": 1}
    if state.request.name:
        economics = _changed(state.economics, Economics())
        found = {
            "example": None if state.request.name == SERVED else state.request.name,
            "score": next(iter(state.request.options.scores), None),
            "positive": state.request.options.positive,
            "threshold": state.threshold,
            "aim": state.aim,
            "beta": state.beta if state.aim == "fbeta" else None,
            **{n: "none" if v is None else v for n, v in _changed(state.targets, Goal()).items()},
            **{key: economics.get(name) for key, name in _ECONOMICS.items()},
            "pin": state.pinned,
            "note": state.note if 0 < len(state.note) <= 500 else None,
            "by": state.group_column if state.rule == "groups" else None,
            "per_class": True if state.rule == "classes" else None,
            "review": state.review_threshold if state.rule == "band" else None,
        }
    wanted = {name: [str(value)] for name, value in found.items() if value is not None}
    if state.request.name and state.shortlist:
        wanted["candidate"] = [f"{name}={value}" for name, value in state.shortlist.items()]
    if wanted != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(wanted)
