"""The paper as a Word document, with real tables and the figures in place."""

import io
from collections.abc import Mapping
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from threshold_tuner.text.grids import Grid
from threshold_tuner.text.paper import Paper

from .markup import one_line

PAGE_WIDTH = 6.5  # inches, within the margins


def _caption(document: Any, label: str, text: str) -> Any:
    paragraph = document.add_paragraph()
    paragraph.add_run(f"{label}. ").bold = True
    paragraph.add_run(one_line(text))
    return paragraph


def _table(document: Any, grid: Grid) -> None:
    table = document.add_table(0, len(grid.header), "Light Shading")
    table.autofit = False
    look = table._tbl.tblPr.find(qn("w:tblLook"))  # a heading row and rules, but no stripes
    look.attrib.update({qn("w:noHBand"): "1", qn("w:firstColumn"): "0", qn("w:val"): "0620"})
    for column, share in zip(table.columns, grid.widths, strict=True):
        column.width = Inches(PAGE_WIDTH * share)
    for index, row in enumerate((grid.header, *grid.rows)):
        for place, (cell, text) in enumerate(zip(table.add_row().cells, row, strict=True)):
            (paragraph,) = cell.paragraphs
            run = paragraph.add_run(one_line(text))
            run.bold, run.font.size = index == 0, Pt(9)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if place else WD_ALIGN_PARAGRAPH.LEFT
            paragraph.paragraph_format.keep_with_next = index < len(grid.rows)


def word_file(paper: Paper, pictures: Mapping[str, bytes]) -> bytes:
    document = docx.Document()
    (page,) = document.sections
    page.left_margin = page.right_margin = Inches(1)
    document.styles["Normal"].font.name = "Times New Roman"
    about = document.core_properties
    about.author, about.comments, about.title = "", "", one_line(paper.title)[:250]
    for name in ("Heading 1", "Heading 2"):
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    document.add_heading(one_line(paper.title), 1)
    for heading, text in paper.paragraphs.items():
        document.add_heading(heading, 2)
        document.add_paragraph(one_line(text))
    for number, grid in enumerate(paper.tables, 1):
        layout = _caption(document, f"Table {number}", f"{grid.title}.").paragraph_format
        layout.keep_with_next, layout.space_before, layout.space_after = True, Pt(14), Pt(4)
        _table(document, grid)
    for number, (name, caption) in enumerate(paper.captions.items(), 1):
        document.add_picture(io.BytesIO(pictures[f"{name}.png"]))
        layout = document.paragraphs[-1].paragraph_format
        layout.keep_with_next, layout.space_before = True, Pt(14)
        _caption(document, f"Figure {number}", caption)
    document.save(saved := io.BytesIO())
    return saved.getvalue()
