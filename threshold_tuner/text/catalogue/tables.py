"""A table's columns and cells, and lining up two tables."""

TEMPLATES = {
    "no such column": "{table:q} has no column {name:q}.{hint} Its columns are {found:list12}.",
    "did you mean": " Did you mean {column:q}?",
    "uneven columns": "The columns of {table:q} have different lengths.",
    "which decimal mark": (
        "In column {column:q}, {cell:q} could have a decimal mark or a thousands mark. Which is "
        "the decimal mark?"
    ),
    "unclear number": (
        "{text!r} could have a decimal mark or a thousands mark. Write it with no thousands mark, "
        "and a point for any decimals."
    ),
    "not a number": "{text!r} is not a number.",
    "a draw": "is a draw, neither 0 nor 1",
    "a typo": "looks like a typo of {of!r}",
    "day or month first": (
        "In column {column:q}, {cell:q} could have the day or the month first. Save the dates as "
        "2024-01-31."
    ),
    "no dates": "Column {column:q} holds no dates.",
    "indexes differ": (
        "{left:q} and {right:q} have an unnamed index in different orders, and one only counts the "
        "rows. Name both id, or leave it out to go by row order."
    ),
    "repeated id": (
        "The id {key:q} appears more than once in {columns:list} of {table:q}, so its rows cannot "
        "be matched."
    ),
    "no id in common": "{left:q} and {right:q} have no {columns:list} in common.",
    "lengths differ": (
        "{left:q} has {ours:rows} and {right:q} has {theirs:,}. With no id column in common, they "
        "cannot be matched."
    ),
    "joined on": "{table:q} was joined on {columns:list}.",
    "joined in order": "{table:q} was joined by row order.",
    "unmatched": "{rows:rows} of {right:q} matched no row of {left:q}.",
    "labels differ": (
        "The labels of {table:q} differ from the first file's in {rows:rows}, so the files do not "
        "hold the same rows."
    ),
}
