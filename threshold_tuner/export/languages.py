"""Every language that a decision can be written in. Each is imported when it is asked for."""

from threshold_tuner.metrics import InputError
from threshold_tuner.model import Decision
from threshold_tuner.text.phrases import listed

from .sql.dialects import DIALECTS
lazy from .snippets.for_pandas import pandas_snippet
lazy from .snippets.for_sklearn import sklearn_snippet
lazy from .snippets.for_sql import sql_snippet

LANGUAGES = ("pandas", "sql", "spark", "sklearn")


def snippet(decision: Decision, language: str | None, dialect: str | None) -> str:
    language = language or ("sql" if dialect else "pandas")
    if language not in LANGUAGES:
        raise InputError(f"The language must be one of {listed(LANGUAGES)}.")
    if dialect and dialect not in DIALECTS:
        raise InputError(f"The dialect must be one of {listed(DIALECTS, len(DIALECTS))}.")
    if dialect and language not in ("sql", dialect):
        raise InputError(f"A dialect goes with the language 'sql', not with {language!r}.")
    if language == "pandas":
        return pandas_snippet(decision)
    if language == "sklearn":
        return sklearn_snippet(decision)
    return sql_snippet(decision, "spark" if language == "spark" else dialect or "standard")
