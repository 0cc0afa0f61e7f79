"""The decision as SQL, and the query that lets a warehouse do the counting."""

from dataclasses import dataclass

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import InputError
from threshold_tuner.reading import Score
from threshold_tuner.reading.dataset import STEP_COLUMN
from threshold_tuner.reading.grouping import MISSING_GROUP, Grouping
from threshold_tuner.reading.tables.labels import is_whole_number, label_key

from .snippets import list_element, score_of


@dataclass(frozen=True)
class Dialect:
    quote: str
    text_type: str
    float32_type: str
    double_type: str
    has_backslash_escapes: bool
    first_index: int

    def name(self, identifier: str) -> str:
        return self.quote + identifier.replace(self.quote, self.quote * 2) + self.quote

    def column(self, name: str) -> str:
        if part := list_element(name):
            return f"{self.name(part[0])}[{part[1] + self.first_index}]"
        return self.name(name)

    def text(self, value: str) -> str:
        if self.has_backslash_escapes:
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return "'" + value.replace("'", "''") + "'"

    def equals(self, name: str, label: str) -> str:
        as_text = f"LOWER(TRIM(CAST({self.column(name)} AS {self.text_type})))"
        if is_whole_number(key := label_key(label)):
            spellings = dict.fromkeys([label, key, f"{key}.0"])  # the first keeps the zeros of 007
            return f"{as_text} IN ({', '.join(map(self.text, spellings))})"
        return f"{as_text} = LOWER({self.text(label)})"


DIALECTS = {
    "standard": Dialect('"', "VARCHAR", "REAL", "DOUBLE PRECISION", False, 1),
    "spark": Dialect("`", "STRING", "FLOAT", "DOUBLE", True, 0),
}


def _number(value: float) -> str:
    """An exponent makes a long literal a double, and not a decimal that may be rounded."""
    text = repr(float(value))
    return text if "e" in text or len(text) <= 15 else f"{text}e0"


def _score(score: Score, sql: Dialect) -> str:
    value = sql.column(score.column)
    if score.softmax_columns:
        terms = (f"EXP(LEAST({sql.column(name)} - {value}, 700))" for name in score.softmax_columns)
        total = " + ".join(f"0 * {sql.column(name)}" for name in score.softmax_columns)
        value = f"(1 / ({' + '.join(terms)}) + {total})"
    if score.predicted_column:
        is_positive = sql.equals(score.predicted_column, str(score.predicted_positive))
        value = (
            f"(CASE WHEN {is_positive} THEN {value} WHEN NOT ({is_positive}) THEN 1 - {value} END)"
        )
    return f"-{value}" if score.flip else value


def _group_threshold(decision: Decision, grouping: Grouping, sql: Dialect) -> str:
    column = sql.column(grouping.column)
    tests = {MISSING_GROUP: f"{column} IS NULL"}
    if grouping.edges:
        below = [f"{column} < {_number(edge)}" for edge in grouping.edges]
        tests |= dict(zip(grouping.range_names, [*below, f"{column} IS NOT NULL"], strict=True))
    else:
        tests |= {n: sql.equals(grouping.column, n) for n in decision.groups if n != MISSING_GROUP}
    cases = zip(tests.values(), decision.thresholds_of(list(tests)), strict=True)
    lines = [f"    WHEN {test} THEN {_number(threshold)}\n" for test, threshold in cases]
    return f"CASE\n{''.join(lines)}    ELSE {_number(decision.threshold)}\n  END"


def sql_snippet(decision: Decision, dialect: str = "standard") -> str:
    """Selects the same columns as `apply` from a table named `predictions`."""
    sql = DIALECTS[dialect]

    def reaches(score: Score, threshold: str) -> str:
        limit = f"CAST({threshold} AS {sql.float32_type})" if decision.is_float32 else threshold
        return f"{_score(score, sql)} >= {limit}"

    columns = {
        f"flagged_{name}": reaches(rule.target.score, _number(rule.point.threshold))
        for name, rule in decision.classes.items()
    }
    score = score_of(decision)
    if decision.classes:
        columns["flagged"] = "(" + "\n    OR ".join(columns.values()) + ")"
    elif decision.grouping:
        columns["flagged"] = reaches(score, _group_threshold(decision, decision.grouping, sql))
    else:
        columns["flagged"] = reaches(score, _number(decision.threshold))
    if decision.review_threshold is not None:
        columns["action"] = (
            f"CASE\n    WHEN {columns['flagged']} THEN 'block'\n"
            f"    WHEN {reaches(score, _number(decision.review_threshold))} THEN 'review'\n"
            f"    WHEN {_score(score, sql)} IS NOT NULL THEN 'pass'\n  END"
        )
    selected = ",\n".join(f"  {value} AS {sql.name(name)}" for name, value in columns.items())
    return f"SELECT\n  *,\n{selected}\nFROM predictions\n"


def counting_query(
    table: str, label: str, score: str, digits: int, by: tuple[str, ...], dialect: str
) -> str:
    """A GROUP BY whose result gives exact counts at every multiple of 10^-digits.

    Each score is rounded down. 0.29 * 100 is just under 29 in floating point, so the step is found
    by rounding and then comparing with the same number that a threshold would be.
    """
    if not 0 <= digits <= 9:
        raise InputError("The number of digits must be from 0 to 9.")
    sql = DIALECTS[dialect]
    kept = ", ".join(map(sql.name, (label, *by)))
    raw, steps = f"CAST({sql.name(score)} AS {sql.double_type})", f"1e{digits}"
    nearest = f"FLOOR({raw} * {steps} + 0.5)"
    return (
        f"SELECT {kept}, step_number / {steps} AS {sql.name(score)},\n"
        f"  COUNT(*) AS row_count, 1e-{digits} AS {STEP_COLUMN}\n"
        "FROM (\n"
        f"  SELECT {kept}, CAST({nearest}\n"
        f"    - CASE WHEN {raw} < {nearest} / CAST({steps} AS {sql.double_type}) THEN 1 ELSE 0 "
        "END\n"
        f"    AS {sql.double_type}) AS step_number\n"
        f"  FROM {'.'.join(map(sql.name, table.split('.')))}\n"
        ") AS rounded\n"
        f"GROUP BY {kept}, step_number\n"
    )
