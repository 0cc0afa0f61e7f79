"""The paper as Markdown and as LaTeX. A user's text stays text in both."""

import re
from collections.abc import Callable, Iterator

from threshold_tuner.text.grids import Grid
from threshold_tuner.text.paper import Paper

MOST_LETTERS = 95  # in a row of a table, before its cells are wrapped
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # which a line break would take for its option
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "−": "$-$",
    "∞": r"$\infty$",
    "µ": r"$\mu$",
    **dict(
        zip(
            "αβγδκλμτ",
            (f"$\\{n}$" for n in "alpha beta gamma delta kappa lambda mu tau".split()),
            strict=True,
        )
    ),
}
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=25mm]{geometry}
\usepackage{array,booktabs,graphicx,iftex}
\ifpdftex\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\begin{document}
"""


def one_line(text: str) -> str:
    """Control characters are no text in any of the formats."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|~^$@#]|<(?! )|&(?! )", r"\\\g<0>", one_line(text))


def _in_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(str.maketrans(_LATEX)))


def _cells(grid: Grid, escaped: Callable[[str], str], between: str) -> list[str]:
    return [between.join(map(escaped, row)) for row in (grid.header, *grid.rows)]


def _markdown_blocks(paper: Paper, prefix: str | None) -> Iterator[str]:
    yield f"# {_in_markdown(paper.title)}"
    for heading, text in paper.paragraphs.items():
        yield from (f"## {heading}", _in_markdown(text))
    for number, grid in enumerate(paper.tables, 1):
        header, *rows = _cells(grid, _in_markdown, " | ")
        rule = " | ".join([":---", *["---:"] * (len(grid.header) - 1)])
        yield f"**Table {number}.** {_in_markdown(grid.title)}."
        yield "\n".join(f"| {line} |" for line in (header, rule, *rows))
    for number, (name, caption) in enumerate(
        paper.captions.items() if prefix is not None else (), 1
    ):
        yield f"![]({prefix}{name}.png)"
        yield f"**Figure {number}.** {_in_markdown(caption)}"


def markdown(paper: Paper, prefix: str | None = None) -> str:
    """`prefix` starts the names of the figures' files. With None, it has no figures."""
    return "\n\n".join(_markdown_blocks(paper, prefix)) + "\n"


def _latex_table(grid: Grid) -> str:
    """Only as wide as it needs to be, but wrapped where it would not fit."""
    header, *rows = (f"{line} \\\\" for line in _cells(grid, _in_latex, " & "))
    columns = "l" + "r" * (len(grid.header) - 1)
    if sum(grid.lengths) > MOST_LETTERS:
        columns = "".join(
            rf">{{\ragged{'left' if index else 'right'}\arraybackslash}}"
            rf"p{{\dimexpr{share - 0.001:.3f}\linewidth-2\tabcolsep}}"
            for index, share in enumerate(grid.widths)
        )
    lines = [rf"\caption{{{_in_latex(grid.title)}.}}", rf"\begin{{tabular}}{{{columns}}}"]
    lines += [r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    return _floating("table", *lines)


def _floating(kind: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{kind}}}[htbp]", r"\centering\small", *lines, rf"\end{{{kind}}}"])


def latex(paper: Paper, prefix: str = "") -> str:
    blocks = [rf"\section*{{{_in_latex(paper.title)}}}"]
    blocks += [
        f"\\subsection*{{{name}}}\n{_in_latex(text)}" for name, text in paper.paragraphs.items()
    ]
    blocks += map(_latex_table, paper.tables)
    blocks += [
        _floating(
            "figure",
            rf"\includegraphics{{{prefix}{name}.pdf}}",
            rf"\caption{{{_in_latex(caption)}}}",
        )
        for name, caption in paper.captions.items()
    ]
    return _PREAMBLE + "\n" + "\n\n".join(blocks) + "\n\n\\end{document}\n"
