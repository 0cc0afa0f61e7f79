"""The decision as pandas code. A user's names appear in it only as ASCII literals."""

from collections.abc import Iterator

import numpy as np

from threshold_tuner.model import MISSING_GROUP, Decision, Score
from threshold_tuner.model.columns import Stored
from threshold_tuner.reading.tables.labels import is_whole_number

from .lookup import NO_ANSWER, POSITIVE, Lookup, answer_lookup, group_lookup
from .python_helpers import program
from .rule import (
    Added,
    Edge,
    added_columns,
    confidence_cut,
    filter_comment,
    stored_groups,
    stored_score,
    thresholds_of,
)


def _cells(stored: Stored) -> str:
    heading, *keys = stored.path
    heading = heading if keys else stored.alias or heading
    # A frame that was made from an array has numbers for headings.
    code = f"df{'.rename(columns=str)' * heading.isdecimal()}[{heading!a}]"
    for key in keys:
        code = f"field({code}, {key!a})"
    return f"item({code}, {stored.position}, {stored.length})" if stored.container else code


def _numbers(stored: Stored) -> str:
    cells = _cells(stored)
    return (
        f"floats(with_points({cells}))" if stored.kind == "decimal commas" else f"floats({cells})"
    )


def _losses(lookup: Lookup) -> Iterator[tuple[str, str]]:
    """Tests for a frame that has lost a difference that the decision needs, each with its cause."""
    keys = lookup.by_key
    if lookup.as_written:
        example = next(iter(lookup.as_written))
        yield (
            "not all(isinstance(cell, str) for cell in cells.dropna().unique())",
            f"Only as text does {example} differ from its lookalikes.",
        )
    if any(isinstance(key, str) and is_whole_number(key) for key in keys):
        yield (
            "any(isinstance(cell, float) for cell in cells.dropna().unique())",
            "Long ids were rounded to floats.",
        )
    long = [key for key in keys if isinstance(key, float) and float(f"{key:.12g}") != key]
    if long and lookup.stored.kind != "float32":
        is_near = f"np.isclose(x, {long}, 1e-10, 0).any()"
        yield (
            f"cells.dtype == float and any(x not in values and {is_near} for x in set(cells))",
            "The last digits of some values were misread.",
        )
    if lost := lookup.lost_by_pandas:
        yield (
            # Where one of those words is left, the reader has made none of them missing.
            f"cells.isna().any() and not cells.isin({['', *lost]!a}).any()",
            f"A missing value may have been {lost[0]}. If it is truly missing, use fillna('').",
        )


def _guards(lookup: Lookup) -> Iterator[str]:
    advice = f"Read the file with dtype={{{lookup.stored.path[0]!a}: str}}, keep_default_na=False."
    for test, cause in _losses(lookup):
        yield f"if {test}:"
        yield f"    raise ValueError(\n        {cause + ' '!a}\n        {advice!a}\n    )"


def _looked_up(name: str, lookup: Lookup) -> Iterator[str]:
    yield f"cells = {_cells(lookup.stored)}"
    yield f"values = {lookup.by_key!a}"
    yield from _guards(lookup)
    as_written = f", as_written={lookup.as_written!a}" if lookup.as_written else ""
    defaults = f"missing={lookup.missing}, other={lookup.other}"
    yield f"{name} = look_up(cells, values, {defaults}{as_written})"


def _group_threshold(decision: Decision, score: Score, edge: Edge) -> Iterator[str]:
    grouping = decision.rule.grouping
    assert grouping
    if edges := list(grouping.edges):
        thresholds = thresholds_of(decision.rule, [*grouping.range_names, MISSING_GROUP], edge)
        *own, missing = map(score.as_written, thresholds)
        yield f"measure = {_numbers(stored_groups(decision))}"
        yield f"ranges = np.searchsorted({edges}, measure, side='right')"
        yield f"threshold = pd.Series(np.take({own}, ranges), df.index)"
        yield f"threshold = threshold.mask(measure.isna(), {missing})"
    else:
        yield from _looked_up("threshold", group_lookup(decision, edge, score.as_written))


def _scored(decision: Decision, added: Added, previous: Score | None) -> Iterator[str]:
    """Lines that set `score` and `decided`, and for a confidence `answer`."""
    score = added.score
    if score.softmax_columns:
        if not previous or previous.softmax_columns != score.softmax_columns:
            logits = (_numbers(stored_score(decision, name)) for name in score.softmax_columns)
            yield "chances = softmax(\n" + "".join(f"    {each},\n" for each in logits) + ")"
        yield f"score = chances[{score.softmax_columns.index(score.column)}]"
    else:
        yield f"score = {_numbers(stored_score(decision, score.column))}"
    test = "np.isfinite(score)"
    if scale := added.scale:
        test = "score.between({}, {}, inclusive='neither')".format(*scale.bounds)
        test += f" & ~score.isin({scale.codes})" if scale.codes else ""
    if score.predicted_column:
        yield from _looked_up("answer", answer_lookup(decision, score))
        test += f" & (answer != {NO_ANSWER})"
    yield f"decided {'&=' if previous else '='} {test}"


def _reaches(score: Score, threshold: float, own: list[float]) -> str:
    """The test against a threshold or, given the groups' `own`, against each row's."""
    direct, opposite = ("<=", ">=") if score.flip else (">=", "<=")
    test = (
        f"score {direct} {'threshold.astype(score.dtype)' if own else score.as_written(threshold)}"
    )
    if not score.predicted_column:
        return test
    narrow, wide = (
        {
            score.as_written(each): confidence_cut(each, score.flip, dtype)
            for each in [threshold, *own]
        }
        for dtype in (np.float32, np.float64)
    )
    threshold = score.as_written(threshold)
    if all(np.float32(wide[each]) == narrow[each] for each in wide):
        cut = f"{wide if own else wide[threshold]}"
    else:
        both = (narrow, wide) if own else (narrow[threshold], wide[threshold])
        cut = f"({both[0]} if score.dtype == 'float32' else {both[1]})"
    cut = f"threshold.map({cut}).astype(score.dtype)" if own else cut
    return f"({test}).where(answer == {POSITIVE}, score {opposite} {cut})"


def _added(column: str, test: str) -> str:
    return f"add({column!a}, {test}.astype('boolean').where(decided))"


def _per_class(decision: Decision, asked: list[Added]) -> Iterator[str]:
    yield "flags = {}"
    for previous, question in zip([None, *asked], asked, strict=False):
        yield from _scored(decision, question, previous.score if previous else None)
        yield f"flags[{question.column!a}] = {_reaches(question.score, question.threshold, [])}"
    yield _added("flagged", "pd.DataFrame(flags).any(axis=1)")
    yield "for name, flagged in flags.items():"
    yield "    add(name, flagged.astype('boolean').where(decided))"


def _tested(name: str, decision: Decision, score: Score, edge: Edge) -> Iterator[str]:
    own = [getattr(thresholds, edge) for thresholds in decision.rule.own.values()]
    if own:
        yield from _group_threshold(decision, score, edge)
    yield f"{name} = {_reaches(score, getattr(decision.rule.shared, edge), own)}"


def _single(decision: Decision, added: Added) -> Iterator[str]:
    yield from _scored(decision, added, None)
    yield from _tested("flagged", decision, added.score, "flag")
    if decision.rule.is_band:
        yield from _tested("reviewed", decision, added.score, "review")
    yield _added("flagged", "flagged")
    if decision.rule.is_band:
        yield "action = np.select([flagged, reviewed], ['block', 'review'], 'pass')"
        yield "add('action', pd.Series(action, df.index).where(decided))"


def pandas_snippet(decision: Decision) -> str:
    """Adds the same columns as `apply` to a frame named `df`."""
    asked, is_per_class = added_columns(decision.rule), decision.rule.is_per_class
    lines = _per_class(decision, asked) if is_per_class else _single(decision, asked[0])
    return filter_comment(decision, "#") + program(list(lines))
