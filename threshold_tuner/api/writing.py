"""What is handed on: the report, the paper, the rows in a cell and the counting query."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike
lazy import pandas as pd

from threshold_tuner.export.files import check_report
from threshold_tuner.export.sql.dialects import DIALECTS
from threshold_tuner.jobs import (
    reporting,
)
from threshold_tuner.jobs.outcomes import cell_rows
from threshold_tuner.metrics import CELLS, Costs, InputError, Limit
from threshold_tuner.reading import divide
from threshold_tuner.summary import Summary
from threshold_tuner.text.languages import LANGUAGES
lazy from threshold_tuner.export.paper import save_paper
lazy from threshold_tuner.export.paper.markup import markdown
lazy from threshold_tuner.export.report import save_report
lazy from threshold_tuner.export.sql.counting import counting_query
lazy from threshold_tuner.jobs.publishing import publication
lazy from threshold_tuner.text.paper import paper as paper_text

from .call import Call, Saved
from .data import Column, as_pandas, is_table, paths_among, warn


class Markdown(str):
    """Text that a notebook shows formatted."""

    def _repr_markdown_(self) -> str:
        return str(self)


def _path(output: object) -> Path:
    if not isinstance(output, str | os.PathLike):
        raise InputError("Give the data, and then the file to write. Arrays go in a tt.Curve.")
    return Path(output).expanduser()


def report(
    data: Any,
    output: str | os.PathLike[str],
    *,
    threshold: float | None = None,
    review_threshold: float | None = None,
    decision: Saved | None = None,
    maximize: str | None = None,
    beta: float = 1.0,
    equal_error: bool = False,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    min_npv: float | None = None,
    min_sensitivity: float | None = None,
    min_ppv: float | None = None,
    max_flagged: Limit | None = None,
    confidence: float | None = 0.95,
    steady: bool = False,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    rule_out: float | None = None,
    rule_in: float | None = None,
    max_review: Limit | None = None,
    by: Column | ArrayLike | None = None,
    test: Any = None,
    test_share: float | None = None,
    seed: int = 0,
    current: float | None = None,
    note: str = "",
    language: str = "en",
    label: Column | None = None,
    score: Column | None = None,
    positive: object = None,
    pos_label: Any = None,
    flip: bool | None = None,
) -> Summary:
    """Write one HTML file with the live slider, for a threshold, a decision or else a goal.

    `data` is a `Curve`, a data frame, a path or data from `read`, and the goal is as for `tune`.
    """
    call = Call(locals())
    path = _path(output)
    if language not in LANGUAGES:
        raise InputError(f"language must be one of {', '.join(LANGUAGES)}.")
    check_report(path, paths_among(data, decision, test))
    found = call.reported(decision, threshold)
    save_report(found, path, language)
    return Summary.of(found.result)


def paper(
    data: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    threshold: float | None = None,
    review_threshold: float | None = None,
    decision: Saved | None = None,
    maximize: str | None = None,
    beta: float = 1.0,
    equal_error: bool = False,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    min_npv: float | None = None,
    min_sensitivity: float | None = None,
    min_ppv: float | None = None,
    max_flagged: Limit | None = None,
    confidence: float | None = 0.95,
    steady: bool = False,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    rule_out: float | None = None,
    rule_in: float | None = None,
    max_review: Limit | None = None,
    by: Column | ArrayLike | None = None,
    test: Any = None,
    test_share: float | None = None,
    seed: int = 0,
    partial_auc: str | float | None = None,
    false_alarm_rate: float | Sequence[float] | None = None,
    fold: Column | ArrayLike | None = None,
    label: Column | None = None,
    score: Column | None = None,
    positive: object = None,
    pos_label: Any = None,
    flip: bool | None = None,
) -> Markdown:
    """The methods, results and accuracy tables for a paper. The rest is as for `report`.

    With `output`, a folder or a .zip, .docx, .md or .tex file, they are written with the figures.
    """
    call = Call(locals())
    path = None if output is None else _path(output)
    found = publication(call.reported(decision, threshold), call.asked)
    if path:
        save_paper(found, path, paths_among(data, decision, test))
    if is_table(data):
        warn(found.main.result.source.warnings)
    return Markdown(markdown(paper_text(found)))


def rows(
    data: Any,
    cell: str,
    threshold: float,
    *,
    label: Column | None = None,
    score: Column | None = None,
    positive: object = None,
    pos_label: Any = None,
    flip: bool | None = None,
) -> pd.DataFrame:
    """The rows in "tn", "fp", "fn" or "tp", closest to the threshold first. `row` counts from 1."""
    dataset, plan = Call(locals()).prepared()
    if str(cell).lower() not in CELLS:
        raise InputError(f"cell must be one of {', '.join(CELLS)}.")
    dataset = divide(dataset).validation
    found = cell_rows(cell.lower(), threshold, dataset, reporting.one_class(dataset, plan), plan)
    return as_pandas(found.to_arrow())


def sql(
    table: str,
    *,
    label: str,
    score: str,
    by: str | Sequence[str] = (),
    digits: int = 4,
    dialect: str = "standard",
) -> str:
    """A query that shrinks a huge table to counts, which `read` takes."""
    if dialect not in DIALECTS:
        raise InputError(f"dialect must be one of {', '.join(DIALECTS)}.")
    return counting_query(
        table, label, score, digits, (by,) if isinstance(by, str) else tuple(by), dialect
    )
