"""Every language that a decision can be written in."""

from collections.abc import Callable
from functools import partial

from threshold_tuner.decision import Decision

from .snippets import pandas_snippet, sklearn_snippet
from .sql import sql_snippet

LANGUAGES: dict[str, Callable[[Decision], str]] = {
    "pandas": pandas_snippet,
    "sql": sql_snippet,
    "spark": partial(sql_snippet, dialect="spark"),
    "sklearn": sklearn_snippet,
}
