"""The decision as one SQL expression for each added column."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial, reduce

import numpy as np
from sqlglot import exp

from threshold_tuner.export.sql.cells import number_in
from threshold_tuner.export.sql.engines import (
    ENGINES,
    LARGEST,
    Engine,
    Sql,
    call,
    case,
    is_finite,
    number,
    quotient,
)
from threshold_tuner.metrics import InputError
from threshold_tuner.model import MISSING_GROUP, Decision, Score
from threshold_tuner.reading.tables.contents import numbered_repeats

from .lookup import NO_ANSWER, POSITIVE, Lookup, answer_lookup, group_lookup
from .rule import (
    USE_APPLY,
    Added,
    Edge,
    added_columns,
    comment,
    confidence_cut,
    filter_comment,
    stored_groups,
    stored_score,
    thresholds_of,
)
from .sql_lookup import looked_up

MOST_CLASSES = 300  # SQLite allows an expression 1,000 deep
MOST_LOGITS = 40  # each class's probability names every logit
_EXP_LIMIT = 690  # PostgreSQL raises an error where EXP overflows, and where it underflows


def _for_float32(cut: float, outermost: Callable[[float, float], float]) -> float:
    """A cut that parts float32 values as NumPy does, be they widened or printed and read back."""
    with np.errstate(over="ignore"):
        narrow = np.float32(cut)
    return outermost(float(narrow), float(str(narrow))) if np.isfinite(narrow) else cut


def _joined(join: Callable[..., Sql], tests: Iterable[Sql]) -> Sql:
    return join(*tests, wrap=False)


@dataclass(frozen=True)
class _Writer:
    decision: Decision
    engine: Engine

    @cached_property
    def _groups(self) -> Callable[[Edge], Lookup]:
        return cache(partial(group_lookup, self.decision))

    def _number(self, name: str) -> Sql:
        return number_in(self.engine, stored_score(self.decision, name))

    def _answer(self, score: Score) -> Sql:
        return looked_up(self.engine, answer_lookup(self.decision, score))

    def _softmax(self, score: Score) -> Sql:
        own, terms = self._number(score.column), [number(1.0)]
        for name in score.softmax_columns:
            if name != score.column:
                gap = self._number(name) - own
                ends = (gap > _EXP_LIMIT, number(1e300)), (gap < -_EXP_LIMIT, number(0))
                terms.append(self.engine.on_one_line(case(*ends, otherwise=call("EXP", gap))))
        total = reduce(lambda left, right: exp.Add(this=left, expression=right), terms)
        chance = quotient(number(1.0), exp.paren(total))
        return case((own < number(-LARGEST), number(0)), otherwise=chance)

    def _cut(self, threshold: float, edge: Edge, change: Callable[[float], float]) -> Sql:
        """`change` of the threshold, or of the one that the row's group has."""
        grouping = self.decision.rule.grouping
        if not grouping or not self.decision.rule.own:
            return number(change(threshold))
        if not grouping.edges:
            return looked_up(self.engine, self._groups(edge), change)
        value = number_in(self.engine, stored_groups(self.decision))
        # Negated, the last test fails for NaN, which most engines sort above every number.
        tests = [
            *(value < number(e) for e in grouping.edges),
            -value <= number(-grouping.edges[-1]),
        ]
        thresholds = thresholds_of(self.decision.rule, [*grouping.range_names, MISSING_GROUP], edge)
        *own, missing = (number(change(each)) for each in thresholds)
        return case(*zip(tests, own, strict=True), otherwise=missing)

    def reaches(self, score: Score, threshold: float, edge: Edge = "flag") -> Sql:
        if score.softmax_columns and 0 < abs(threshold) < 1e-290:
            raise InputError(f"SQL cannot work out a softmax as small as {threshold}. {USE_APPLY}")
        value = self._softmax(score) if score.softmax_columns else self._number(score.column)
        is_narrow = stored_score(self.decision, score.column).kind == "float32"
        is_narrow &= not score.softmax_columns

        def beyond(is_floor: bool, cut_of: Callable[[float], float]) -> Sql:
            def change(each: float) -> float:
                cut = cut_of(each)
                return _for_float32(cut, min if is_floor else max) if is_narrow else cut

            test: Sql = (operator.ge if is_floor else operator.le)(
                value, self._cut(threshold, edge, change)
            )
            return test

        direct = beyond(not score.flip, operator.neg if score.flip else float)
        if not score.predicted_column:
            return direct
        dtype = np.float32 if is_narrow else np.float64
        opposite = beyond(score.flip, partial(confidence_cut, flip=score.flip, dtype=dtype))
        sides = (number(POSITIVE), self.truth(direct)), (number(0), self.truth(opposite))
        chosen = case(*sides, of=self._answer(score))
        return chosen if self.engine.has_booleans else chosen.eq(1)

    def _is_on_scale(self, added: Added) -> Sql:
        value = self._number(added.score.column)
        if not (scale := added.scale):
            return is_finite(value)
        tests: list[Sql] = [value > number(scale.bounds[0]), value < number(scale.bounds[1])]
        tests += [value.isin(*map(number, scale.codes)).not_()] if scale.codes else []
        return exp.paren(_joined(exp.and_, tests))

    def is_decided(self, asked: list[Added]) -> Sql:
        """Whether the row has every one of these scores."""
        scores = [added.score for added in asked]
        tests = [self._is_on_scale(added) for added in asked if not added.score.softmax_columns]
        for names in dict.fromkeys(s.softmax_columns for s in scores if s.softmax_columns):
            # A logit of minus infinity is a probability of 0, unless they all are.
            logits = list(map(self._number, names))
            tests += [logit <= number(LARGEST) for logit in logits]
            tests.append(exp.paren(_joined(exp.or_, map(is_finite, logits))))
        tests += [self._answer(s).neq(NO_ANSWER) for s in scores if s.predicted_column]
        return _joined(exp.and_, tests)

    def truth(self, test: Sql) -> Sql:
        """A test as a value."""
        return test if self.engine.has_booleans else case((test, number(1)), otherwise=number(0))


def _added_values(writer: _Writer) -> dict[str, Sql]:
    """Each added column, for a row that has its scores."""
    decision, asked = writer.decision, added_columns(writer.decision.rule)
    if len(asked) > MOST_CLASSES or any(len(q.score.softmax_columns) > MOST_LOGITS for q in asked):
        raise InputError(
            f"A query for more than {MOST_CLASSES} classes, or for a softmax of more than "
            f"{MOST_LOGITS}, would be too large. Use the pandas snippet."
        )
    tests = {q.column: writer.reaches(q.score, q.threshold) for q in asked}
    tests = {"flagged": _joined(exp.or_, tests.values())} | tests
    values = {name: writer.truth(test) for name, test in tests.items()}
    if decision.rule.is_band:
        text = writer.engine.text
        reviewed = writer.reaches(asked[0].score, decision.rule.thresholds().lowest, "review")
        actions = (tests["flagged"], text("block")), (reviewed, text("review"))
        values["action"] = case(*actions, otherwise=text("pass"))
    return values


def _query(writer: _Writer) -> Sql:
    decision, engine, values = writer.decision, writer.engine, _added_values(writer)
    names = _free_names(engine, decision.provenance.taken_names, list(values))
    columns = list(zip(map(engine.identifier, names), values.values(), strict=True))

    def select(where: Sql, added: list[tuple[exp.Identifier, Sql]]) -> exp.Select:
        return exp.select("*", *(exp.alias_(case((where, value)), name) for name, value in added))

    is_decided = writer.is_decided(added_columns(decision.rule))
    if not decision.rule.is_per_class:
        return select(is_decided, columns).from_("predictions")
    # The test of every class's score is made once, and not again for each class.
    overall = select(is_decided, columns[:1]).from_("predictions").subquery("predictions")
    return select(engine.column(names[0]).is_(exp.null()).not_(), columns[1:]).from_(overall)


def _free_names(engine: Engine, taken: Iterable[str], wanted: list[str]) -> list[str]:
    """Numbered as `apply` numbers them, and whatever their case, which most engines ignore."""
    used = dict.fromkeys(name.strip().lower() for name in taken)
    free = numbered_repeats([*used, *(name.lower() for name in wanted)])[len(used) :]
    names = [name + each[len(name.lower()) :] for name, each in zip(wanted, free, strict=True)]
    return [name.replace(".", "_") for name in names] if engine.name == "bigquery" else names


def _reads_inside_cells(decision: Decision) -> bool:
    """Engines have no common way into a list or a record."""
    names = [name for added in added_columns(decision.rule) for name in added.score.columns]
    columns = [stored_score(decision, name) for name in names]
    columns += [stored_groups(decision)] if decision.rule.grouping else []
    return any(column.container or column.path[1:] for column in columns)


def sql_snippet(decision: Decision, dialect: str) -> str:
    """Selects the same columns as `apply` from a table named `predictions`."""
    engine = ENGINES[dialect]
    query = engine.write(_query(_Writer(decision, engine)))
    notes = filter_comment(decision, "--")
    if engine.is_standard and _reads_inside_cells(decision):
        notes += comment("--", "This is DuckDB's way to read these columns. Others need a dialect.")
    groups = stored_groups(decision) if decision.rule.grouping else None
    if (
        groups
        and groups.kind == "text"
        and any(re.fullmatch(r"[\d\W]+", g) for g in decision.rule.own)
    ):
        notes += comment("--", "Load the groups' column as text, not as dates or numbers.")
    return f"{notes}{query}\n"
