"""What a study of one marker needs: more figures on Tune, and the paper on Export."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from threshold_tuner.charts.det import det
from threshold_tuner.export.paper import paper_zip
from threshold_tuner.export.paper.markup import latex, markdown
from threshold_tuner.jobs.planning import typed_stretch
from threshold_tuner.jobs.publishing import publication
from threshold_tuner.jobs.reporting import Reported, flags_alike
from threshold_tuner.jobs.studying import Asked
from threshold_tuner.metrics import InputError, check_false_alarm_rate, default_threshold
from threshold_tuner.model import ALL, Message, Rule
from threshold_tuner.text import grids
from threshold_tuner.text.paper import paper
from threshold_tuner.text.study import by_fold, roc_figures, stability
lazy from threshold_tuner.export.paper.figures import figure_files

from . import actions, show, widgets
from .view import View
from .work import Step

STRETCH, RATE = "Partial AUC over", "Miss rate at a false-alarm rate of %"


def _rate(text: str) -> float:
    return check_false_alarm_rate(widgets.percent(text))


_READERS = {STRETCH: typed_stretch, RATE: _rate}


def _asked(view: View) -> Asked:
    """A link may hold anything."""
    found = Asked()
    with suppress(InputError):
        found = replace(found, stretch=typed_stretch(view.work.chosen(STRETCH) or ""))
    with suppress(InputError):
        found = replace(found, false_alarm_rates=(_rate(view.work.chosen(RATE) or ""),))
    return found


def _field(view: View, label: str, placeholder: str) -> None:
    def change(view: View, text: str) -> Step:
        if text.strip():
            _READERS[label](text)
        return actions.remember(view, label, text.strip())

    widgets.text(label, view.work.chosen(label) or "", change, placeholder=placeholder, width=270)


def as_it_came(view: View) -> Reported:
    """A threshold that flags the rows of a goal's answer was chosen on them, however it was set.

    With no usual cut for its scale, that goes for the one on which the data opened too.
    """
    if view.plan.by_hand and not view.work.standing and view.plan.current is None:
        why = view.get("why usual", lambda: default_threshold(view.dataset.curve)[1])
        if why.kind == "no usual cut" and not view.plan.is_production:
            view = view.of(
                replace(view.work, plan=replace(view.plan, by_hand=False, maximize="f1"))
            )
    result = view.result
    if (
        isinstance(view.answer, Rule)
        and not view.is_answer
        and flags_alike(view.rule, view.answer, view.sample)
    ):
        best = view.of(replace(view.work, standing=None)).result
        study = result.study and best.study and replace(result.study, choices=best.study.choices)
        result = replace(result, is_answer=True, present=best.present, study=study)
    return Reported(view.decision, view.data.split, result)


def figures(view: View) -> None:
    asked = replace(_asked(view), everything=True)
    result = view.at(
        ("study", asked, bool(view.work.standing)), lambda: as_it_came(view).result.asking(asked)
    )
    if not (study := result.study):
        show.text("These are for one class against the rest, with a threshold of its own.", "quiet")
        return
    if not study.has_roc:
        show.messages([Message("needs both classes")], "quiet")
        return
    with st.container(horizontal=True):
        _field(view, STRETCH, "specificity=0.9, or sensitivity=0.8-0.95")
        _field(view, RATE, "1")
    left, right = st.columns(2, gap="medium")
    with left, st.spinner("Redrawing the sample…"):
        show.blocks([grids.ratios(result.total, view.plan, result.rankings[ALL])])
        show.blocks(stability(study, view.words))
        if not study.choices:
            show.text("With a goal's answer in view, this also says how stable it is.", "quiet")
    with right:
        at = None if study.threshold is None else result.total.point
        equal = study.equal_error and study.equal_error.value
        show.chart(det(study.curve, equal, study.miss_rates, at), "det", view.rule_text)
    show.blocks([*roc_figures(study, view.words), *by_fold(study, view.words)])


def for_a_paper(view: View) -> None:
    asked = _asked(view)
    try:
        found = publication(as_it_came(view), asked)
    except InputError as error:
        show.messages([error.message], "quiet")
        return
    key = "paper", asked, found.origin, view.saw_test_rows
    text, pictures = view.at(key, lambda: (paper(found), figure_files(found, ["png"])), "Writing")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Download it all", "paper.zip", lambda: paper_zip(found), type="primary")
        show.text(
            "Word, Markdown and LaTeX, with the figures as PDF, SVG and 600 dpi PNG.", "quiet"
        )
    shown, as_markdown, as_latex = st.tabs(["To read or copy", "Markdown", "LaTeX"])
    with shown:
        for heading, words in text.paragraphs.items():
            show.text(heading, "lead")
            show.text(words)
        show.blocks(text.tables)
        for place, (name, caption) in zip(st.columns(2), text.captions.items(), strict=True):
            with place:
                st.image(pictures[f"{name}.png"], width=400)
                show.text(caption, "quiet")
    as_markdown.code(markdown(text, ""), "markdown", wrap_lines=True)
    as_latex.code(latex(text), "latex", wrap_lines=True)
