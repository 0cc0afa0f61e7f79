"""Points, decisions and results as Python shows them: a small table, or a data frame."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

lazy import pandas as pd

from threshold_tuner.metrics import CELLS, Point
from threshold_tuner.model import Decision, Outcome, Plan
from threshold_tuner.text import account, grids, sentences
from threshold_tuner.text.account import Block
from threshold_tuner.text.languages import ENGLISH, words_for
from threshold_tuner.text.phrases import filter_text
lazy from threshold_tuner.panel import templates

from .plain import as_text
from .results_json import Json, described

MOST_ROWS = 30
NO_BETTER = 0.01  # as Youden's J
_BESIDE = ("review_threshold", "flagged", "cost", "rows", "verdict")
_OVER_ALL_THRESHOLDS = ("roc_auc", "average_precision")
_PARTS = {"groups": "group", "classes": "class", "models": "model"}


def point_blocks(point: Point) -> Iterator[Block]:
    yield f"Where {ENGLISH.about(point.is_flipped).test('score', point.threshold)} is flagged:"
    yield grids.matrix(Outcome(point), ("0", "1"), ENGLISH)
    yield grids.metrics(Outcome(point), Plan(), None)


def decision_blocks(decision: Decision) -> Iterator[Block]:
    rule, plan, evaluation, saved = (
        decision.rule,
        decision.plan,
        decision.evaluation,
        decision.provenance,
    )
    words, names = words_for(rule, plan), (str(saved.negative_label), str(saved.positive_label))
    yield sentences.rule_text(rule, plan)
    yield from account.headline(evaluation, names, plan, words)
    yield from filter(None, [filter_text(saved.filters), decision.note])
    if not plan.by_hand:
        yield f"Goal: {sentences.goal_text(plan)}"
    if evaluation.total and not rule.is_per_class:
        held = evaluation.total.held
        if "youden" not in held.undefined and held.youden < NO_BETTER and held.flagged_rate > 0.5:
            yield "This is no better than guessing. If lower scores mean positive, give flip=True."
        yield from (
            grids.matrix(evaluation.total, names, words),
            grids.metrics(evaluation.total, plan, None),
        )
    if evaluation.segments:
        yield grids.one_row_each(
            "Class" if rule.is_per_class else "Group", evaluation.segments, rule, plan
        )


def in_text(blocks: Iterable[Block]) -> str:
    lines = as_text(grids.shortened(block, MOST_ROWS) for block in blocks).splitlines()
    return "\n".join(line.rstrip() for line in lines).replace("\n\n\n", "\n\n").strip()


def in_html(blocks: Iterable[Block]) -> str:
    """The classes keep a notebook from reading a dollar sign in a name as mathematics."""
    macros: Any = templates().get_template("blocks.html").module
    markup = macros.blocks([grids.shortened(block, MOST_ROWS) for block in blocks])
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def _row(entry: Json) -> Json:
    """As in a `Point`, an undefined metric is 0 and named, unless it is infinite."""
    row = {name: entry[name] for name in ("threshold", *CELLS, *_BESIDE) if name in entry}
    values = {name: entry[name] for name in _OVER_ALL_THRESHOLDS if name in entry}
    ends = {name: entry.get(f"{name}_interval") for name in values} | entry.get("intervals", {})
    for name, value in (entry.get("metrics", {}) | values).items():
        low, high = ends.get(name) or (math.nan, math.nan)
        if name in entry.get("infinite", ()):
            value, low, high = math.inf, entry["infinite"][name], math.inf
        row |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return row | {"undefined": " ".join(entry.get("undefined", ()))}


def frame_of(found: Mapping[str, Any]) -> pd.DataFrame:
    """A row for the whole rule or, if it has parts, for each group, class, model or period."""
    if "needs" in found:
        return pd.DataFrame(found["needs"])
    if "rounds" in found:
        parts = {each["period"]: each for each in found["rounds"]}
        return frame_of_parts("period", parts)
    if key := next((key for key in _PARTS if key in found), None):
        return frame_of_parts(_PARTS[key], found[key])
    return pd.DataFrame([_row(dict(found))])


def frame_of_parts(kind: str, parts: Mapping[str, Json]) -> pd.DataFrame:
    return pd.DataFrame(list(map(_row, parts.values())), pd.Index(list(parts), name=kind))


def decision_frame(decision: Decision) -> pd.DataFrame:
    segments, total = decision.evaluation.segments, decision.evaluation.total
    if total and not segments:
        return frame_of(described([total])[0])
    parts = dict(zip(segments, described(list(segments.values())), strict=True))
    return frame_of_parts("class" if decision.rule.is_per_class else "group", parts)
