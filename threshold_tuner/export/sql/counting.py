"""The query that lets a warehouse do the counting."""

from sqlglot import exp

from threshold_tuner.metrics import InputError
from threshold_tuner.model.columns import Stored
from threshold_tuner.reading.dataset import STEP_COLUMN

from .cells import number_in
from .engines import ENGINES, Engine, Sql, call, case, is_finite, number, quotient


def _table(engine: Engine, name: str) -> exp.Table:
    parts = list(map(engine.identifier, name.split(".")))
    if len(parts) > 3:
        raise InputError("A table's name has at most three parts: catalog.schema.table.")
    return exp.Table(**dict(zip(("this", "db", "catalog"), reversed(parts), strict=False)))


def _step_number(engine: Engine, score: Sql, steps: Sql) -> Sql:
    """The score in whole steps, rounded down.

    0.29 * 100 is just under 29 in floating point, so the step is found by rounding and then
    comparing with the same number that a threshold would be.
    """
    nearest = engine.as_double(call("FLOOR", score * steps + number(0.5)))
    is_below = engine.on_one_line(score < quotient(nearest, steps))
    return case((is_finite(score), nearest - case((is_below, number(1)), otherwise=number(0))))


def counting_query(
    table: str, label: str, score: str, digits: int, by: tuple[str, ...], dialect: str
) -> str:
    """A GROUP BY whose result gives exact counts at every multiple of 10^-digits."""
    if not 0 <= digits <= 9:
        raise InputError("The number of digits must be from 0 to 9.")
    engine, steps = ENGINES[dialect], number(10**digits)
    kept = [engine.column(name) for name in dict.fromkeys([label, *by])]
    step_number = _step_number(engine, number_in(engine, Stored(path=(score,))), steps)
    rounded = exp.select(*kept, exp.alias_(step_number, "step_number")).from_(_table(engine, table))
    query = exp.select(
        *kept,
        exp.alias_(quotient(exp.column("step_number"), steps), engine.identifier(score)),
        exp.alias_(exp.Count(this=exp.Star(), big_int=True), engine.identifier("row_count")),
        exp.alias_(exp.Literal.number(f"1e-{digits}"), engine.identifier(STEP_COLUMN)),
    )
    query = query.from_(rounded.subquery("rounded")).group_by(*kept, "step_number")
    return engine.write(query) + "\n"
