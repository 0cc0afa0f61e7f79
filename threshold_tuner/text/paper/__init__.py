"""A diagnostic-accuracy study as STARD asks for it: the methods, the results and their tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from threshold_tuner.jobs.publishing import Publication
from threshold_tuner.text.grids import Grid

from . import results, tables
from .methods import methods

FIGURES = ("roc", "precision-recall")


@dataclass(frozen=True)
class Paper:
    title: str
    paragraphs: dict[str, str]  # by heading
    tables: Sequence[Grid]
    captions: dict[str, str]  # of the `FIGURES`


def paper(found: Publication) -> Paper:
    target = found.target
    return Paper(
        f"Diagnostic accuracy of {target.score.name} for {target.label_column or 'the labels'}",
        {"Methods": methods(found), "Results": results.paragraph(found)},
        [*tables.cross_tables(found), *tables.accuracy(found), tables.flow(found)],
        dict(zip(FIGURES, results.captions(found), strict=True)),
    )
