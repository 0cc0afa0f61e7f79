"""What differs between engines beyond the syntax, which sqlglot takes care of."""

import re
import sys
from dataclasses import dataclass, replace
from typing import Literal

from sqlglot import exp
from sqlglot.errors import ErrorLevel
from sqlglot.generator import Generator

from threshold_tuner.export.sql.dialects import DIALECTS
from threshold_tuner.metrics import InputError
from threshold_tuner.text.phrases import quoted

Sql = exp.Expr
LARGEST = sys.float_info.max
_SHORT_BRANCH = re.compile(r"(?m)^( +WHEN .{1,70})\n +(?=THEN [-\d.e+]+$)")  # fits on one line
_SPACES = r"[\t-\r\x1c-\x1f\x85\p{Z}]+"
_LISTED_SPACES = r"[\t-\r\u001c- \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"


@dataclass(frozen=True)
class Engine:
    name: str
    text_type: str
    double_type: str
    # How to tell that text is a number before it is cast.
    number_test: Literal["try", "pattern", "affinity"] = "try"
    records: Literal["fields", "variant", "jsonb", "json"] = "fields"
    spaces: str | None = None  # a pattern for any run of white space, if it has patterns
    binary_collation: str | None = None  # where the usual one would merge or misfold letters
    lowers_any_letter: bool = True
    has_booleans: bool = True
    printed_digits: int = 17  # of a double that is cast to text
    deepest_call: int | None = None  # the parser of SQLite overflows at about 30

    @property
    def title(self) -> str:
        return DIALECTS[self.name]

    @property
    def is_standard(self) -> bool:
        """What DuckDB, PostgreSQL and SQLite share, and DuckDB's own way where they share none."""
        return self.name == "standard"

    def write(self, query: Sql, pretty: bool = True) -> str:
        dialect = "duckdb" if self.is_standard else self.name
        written = query.sql(
            dialect, pretty=pretty, max_text_width=100, unsupported_level=ErrorLevel.RAISE
        )
        return _SHORT_BRANCH.sub(r"\1 ", written)

    def on_one_line(self, value: Sql) -> Sql:
        """Nested calls would be laid out as a staircase."""
        return exp.Var(this=self.write(value, False).replace("\n", Generator.SENTINEL_LINE_BREAK))

    def identifier(self, name: str) -> exp.Identifier:
        unwritable = "\0" + ("`\\\n\r" if self.name == "bigquery" else "")
        if not name or set(name) & set(unwritable):
            raise InputError(f"{self.title} cannot have a column or table named {quoted(name)}.")
        return exp.to_identifier(name, quoted=True)

    def column(self, name: str) -> Sql:
        return exp.Column(this=self.identifier(name))

    def text(self, value: str) -> Sql:
        if "\0" in value:
            raise InputError(f"SQL cannot hold the NUL character in {quoted(value)}.")
        is_national = self.name == "tsql" and not value.isascii()
        return exp.National(this=value) if is_national else exp.Literal.string(value)

    def character(self, value: str) -> Sql:
        """An invisible one goes by its number, so that copying the query cannot lose it."""
        if value.isprintable() or (self.is_standard and value not in "\r\n"):
            return self.text(value)
        name = {"sqlite": "CHAR", "tsql": "NCHAR"}.get(self.name, "CHR")
        return call(name, number(ord(value)))

    def as_text(self, value: Sql) -> Sql:
        if self.name == "tsql":  # the style gives times in ISO form
            return call("CONVERT", exp.Var(this=self.text_type), value, number(121))
        return _cast(value, self.text_type)

    def as_double(self, value: Sql) -> Sql:
        return _cast(value, self.double_type)


def _cast(value: Sql, type_name: str) -> Sql:
    return exp.Cast(
        this=value.copy(), to=exp.DataType(this=exp.DataType.Type.USERDEFINED, kind=type_name)
    )


def call(name: str, *arguments: Sql) -> Sql:
    return exp.Anonymous(this=name, expressions=[each.copy() for each in arguments])


def number(value: float) -> Sql:
    """An exponent makes a long literal a double, and not a decimal that may be rounded."""
    text = repr(value if isinstance(value, int) else float(value))
    return exp.Literal(
        this=text if "e" in text or len(text) <= 15 else f"{text}e0", is_string=False
    )


def case(*branches: tuple[Sql, Sql], of: Sql | None = None, otherwise: Sql | None = None) -> Sql:
    ifs = [exp.If(this=test.copy(), true=value.copy()) for test, value in branches]
    return exp.Case(this=of and of.copy(), ifs=ifs, default=otherwise and otherwise.copy())


def quotient(above: Sql, below: Sql) -> Sql:
    """Of a double and a number that is not 0, so that no engine needs a cast or a guard."""
    return exp.Div(this=above.copy(), expression=below.copy(), typed=True)


def is_finite(value: Sql) -> Sql:
    """NaN is either above every number or not comparable, and fails this both ways."""
    return call("ABS", value) <= number(LARGEST)


# Standard SQL must run on SQLite, so it has the same limits.
_SQLITE = Engine(
    "sqlite",
    "TEXT",
    "REAL",
    number_test="affinity",
    records="json",
    lowers_any_letter=False,
    printed_digits=15,
    deepest_call=8,
)
ENGINES = {
    engine.name: engine
    for engine in (
        replace(
            _SQLITE,
            name="standard",
            text_type="VARCHAR",
            double_type="DOUBLE PRECISION",
            number_test="try",
            records="fields",
        ),
        Engine("duckdb", "VARCHAR", "DOUBLE", spaces=_SPACES),
        Engine(
            "postgres",
            "TEXT",
            "DOUBLE PRECISION",
            number_test="pattern",
            records="jsonb",
            spaces=_LISTED_SPACES,
            binary_collation='"C"',
            lowers_any_letter=False,
        ),
        _SQLITE,
        Engine("spark", "STRING", "DOUBLE", spaces=_SPACES),
        Engine("bigquery", "STRING", "FLOAT64", spaces=_SPACES),
        Engine("snowflake", "VARCHAR", "DOUBLE", records="variant", printed_digits=9),
        Engine(
            "mysql",
            "CHAR CHARACTER SET utf8mb4",
            "DOUBLE",
            number_test="pattern",
            records="json",
            spaces=_SPACES,
            binary_collation="utf8mb4_bin",
        ),
        Engine(
            "tsql",
            "NVARCHAR(4000)",
            "FLOAT",
            records="json",
            binary_collation="Latin1_General_100_BIN2",
            has_booleans=False,
            printed_digits=6,
        ),
    )
}
