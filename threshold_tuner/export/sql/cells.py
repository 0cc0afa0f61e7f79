"""Reaching a stored column in SQL, and reading it as a number."""

from sqlglot import exp

from threshold_tuner.metrics import InputError
from threshold_tuner.model.columns import Stored
from threshold_tuner.text.phrases import quoted

from .engines import Engine, Sql, call, case, number

_NUMBER = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?$"
_INFINITY = "|^-?[iI]nf(inity)?$"


def _in_json(engine: Engine, column: Sql, stored: Stored) -> Sql:
    if any(set(key) & set('"\\') for key in stored.path[1:]):
        raise InputError(f"A JSON path in {engine.title} cannot hold {quoted(stored.path[-1])}.")
    path = "$" + "".join(f'."{key}"' for key in stored.path[1:])
    extract = "JSON_EXTRACT" if engine.name == "sqlite" else "JSON_VALUE"
    if not stored.container:
        return call(extract, column, engine.text(path))
    if engine.name == "tsql":
        raise InputError(f"{engine.title} has no lists, and {quoted(stored.path[0])} holds them.")
    size = "JSON_ARRAY_LENGTH" if engine.name == "sqlite" else "JSON_LENGTH"
    item = call(extract, column, engine.text(f"{path}[{stored.position}]"))
    return _if_whole(call(size, column, engine.text(path)), item, stored)


def _in_jsonb(engine: Engine, column: Sql, stored: Stored) -> Sql:
    """TO_JSONB takes a composite type and JSON alike."""
    record, keys = call("TO_JSONB", column), list(map(engine.text, stored.path[1:]))
    if not stored.container:
        return call("JSONB_EXTRACT_PATH_TEXT", record, *keys)
    size = call(
        "JSONB_ARRAY_LENGTH",
        call("NULLIF", call("JSONB_EXTRACT_PATH", record, *keys), engine.text("null")),
    )
    item = call("JSONB_EXTRACT_PATH_TEXT", record, *keys, engine.text(str(stored.position)))
    return _if_whole(size, item, stored)


def _if_whole(size: Sql, item: Sql, stored: Stored) -> Sql:
    """A list of another length gives no score."""
    return case((size.eq(stored.length) if stored.length else size > stored.position, item))


def _vector_values(engine: Engine, vector: Sql) -> Sql:
    """Spark SQL cannot look inside an ML vector, but it can write one as JSON."""
    as_json = call("TO_JSON", call("NAMED_STRUCT", engine.text("v"), vector))
    record = call("FROM_JSON", as_json, engine.text("v STRUCT<values: ARRAY<DOUBLE>>"))
    return exp.Dot.build([record, engine.identifier("v"), engine.identifier("values")])


def cell(engine: Engine, stored: Stored) -> Sql:
    heading, *keys = stored.path
    if stored.alias:
        raise InputError(
            f"Column {quoted(stored.alias)} has no heading of its own in the file, so its name in "
            "a table is unknown. Give it one, and tune again."
        )
    if stored.container == "text list":
        raise InputError(
            f"Column {quoted(heading)} holds lists written as text, which SQL would not read as "
            "`apply` does. Tune on a Parquet export of the table, or use the pandas snippet."
        )
    value = engine.column(heading)
    if engine.records == "json" and (keys or stored.container):
        return _in_json(engine, value, stored)
    if engine.records == "jsonb" and keys:
        return _in_jsonb(engine, value, stored)
    is_vector = stored.container == "vector" and engine.name == "spark"
    for key in keys[:-1] if is_vector else keys:
        if engine.records == "variant":
            value = call("GET", value, engine.text(key))
        else:
            value = exp.Dot(this=value, expression=engine.identifier(key))
    value = _vector_values(engine, value) if is_vector else value
    if not stored.container:
        return value
    item = exp.Bracket(this=value.copy(), expressions=[number(stored.position)], offset=0)
    return _if_whole(exp.ArraySize(this=value), item, stored)


def _has_only_number_marks(engine: Engine, text: Sql) -> Sql:
    """The engines share no patterns, and no cast that cannot fail."""
    first = call("SUBSTR", call("LTRIM", text, engine.text(" +-.")), number(1), number(1))
    rest = call("LTRIM", text, engine.text("0123456789 +-.eE"))
    return exp.and_(first.between("0", "9"), rest.eq(""))


def number_or_null(engine: Engine, text: Sql) -> Sql:
    cast = engine.as_double(text)
    if engine.is_standard:
        return case((_has_only_number_marks(engine, engine.as_text(text)), cast))
    if engine.name == "mysql":  # MariaDB lacks REGEXP_LIKE
        return case((call("REGEXP_INSTR", text, engine.text(_NUMBER)) > 0, cast))
    if engine.number_test == "pattern":
        return case(
            (exp.RegexpLike(this=text.copy(), expression=engine.text(_NUMBER + _INFINITY)), cast)
        )
    if engine.number_test == "affinity":  # SQLite finds them equal only if the text is a number
        return case((cast.eq(text), cast))
    if engine.name == "tsql":  # which casts empty text to 0
        cast = engine.as_double(call("NULLIF", text, engine.text("")))
    return exp.TryCast(**cast.args, safe=True, requires_string=True)


def number_in(engine: Engine, stored: Stored) -> Sql:
    """The column as a double."""
    value = cell(engine, stored)
    if stored.kind in ("number", "float32"):
        # Other engines stop at text where a number was expected, but SQLite would take it for 0.
        is_lenient = engine.number_test == "affinity"
        return engine.on_one_line(
            number_or_null(engine, value) if is_lenient else engine.as_double(value)
        )
    text = call("TRIM", engine.as_text(value))
    # By the exponent, because 29 / 100 is not always the float 0.29.
    changes = {" %": "%", "%": "e-2"} | ({",": "."} if stored.kind == "decimal commas" else {})
    for old, new in changes.items():
        text = call("REPLACE", text, engine.text(old), engine.text(new))
    found = number_or_null(engine, text)
    if engine.printed_digits < 17 and engine.name != "snowflake":  # which can try only text
        found = call("COALESCE", number_or_null(engine, value), found)  # a float stays unrounded
    return engine.on_one_line(found)
