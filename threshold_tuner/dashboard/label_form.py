"""The Label page around its card: what the labels promise, the budget, and batches as files."""

from functools import partial

import streamlit as st

from threshold_tuner.examples import EXAMPLES
from threshold_tuner.jobs import labelling
from threshold_tuner.jobs.planning import typed_rows
from threshold_tuner.metrics import Auditing, Rounds
from threshold_tuner.model import Message
from threshold_tuner.reading import batches
from threshold_tuner.reading.answers import label_heading, with_answers
from threshold_tuner.reading.formats.writing import as_csv
from threshold_tuner.text import verdicts
from threshold_tuner.text.labelling import how_to_fill, promise_text
from threshold_tuner.text.phrases import counted
from threshold_tuner.text.sentences import nouns

from . import card, show, widgets
from .desk import Desk
from .view import View
from .work import Step


def _findings(desk: Desk, view: View, rounds: Rounds) -> None:
    standing, test = labelling.standing(rounds), None
    if isinstance(rounds, Auditing):
        if standing.is_finished and (test := view.result.test):
            show.text(*verdicts.verdict(test, "the test rows"))
    else:
        show.text(promise_text(standing), "good" if standing.promised else "info")
    if standing.outlook and not (test and test.verdict != "cannot tell"):
        show.messages([standing.outlook], "warning" if standing.is_finished else "quiet")
        for budget in (r.value for r in standing.outlook.remedies if isinstance(r.value, int)):
            widgets.button(
                f"Raise the budget to {budget:,}", partial(desk.set_budget, budget=budget)
            )
    if standing.is_finished and standing.promised:
        st.page_link("pages/export.py", label="Ship it", icon=":material/arrow_forward:")
    if standing.given:
        show.text(f"The file's own labels count too, on {counted(standing.given, 'row')}.", "quiet")
    if standing.skipped:
        if not isinstance(rounds, Auditing):
            show.messages([Message("skips count", rows=standing.skipped)], "quiet")
        widgets.button("Ask the skipped rows again", desk.ask_again)


def _fill_in_the_example(desk: Desk, view: View) -> Step:
    truth, dataset = EXAMPLES[str(view.work.request.name)].truth(), desk.dataset(view)
    step = Step(view.work)
    while waiting := desk.rounds(view).progress.pending:
        step = desk.answer(view, zip(waiting, dataset.take(truth)[waiting].tolist(), strict=True))
    return step


def _files(desk: Desk, view: View, rounds: Rounds) -> None:
    dataset, progress = desk.dataset(view), rounds.progress

    is_audit = isinstance(rounds, Auditing)
    rows = progress.asked if is_audit else progress.pending

    def batch() -> bytes:
        desk.answer(view, ())  # so that the rows that go out are on record
        return as_csv(batches.batch_contents(dataset, rows, rounds.all_answers(), is_audit))

    show.text(how_to_fill(label_heading(dataset), nouns(*dataset.names)["positive"]), "quiet")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        waiting = counted(len(progress.pending), "row")
        widgets.download(
            f"Download the batch ({waiting})", "batch.csv", batch, disabled=not progress.pending
        )
        widgets.upload("Upload the filled batch", desk.hand_in, width=420)


def render(desk: Desk, view: View) -> None:
    rounds, dataset = desk.rounds(view), desk.dataset(view)
    progress, example = rounds.progress, EXAMPLES.get(view.work.request.name or "")
    left, right = st.columns([5, 2], gap="medium")
    with left:
        card.render(desk, view, progress)
    with right:
        widgets.figure(
            "Budget, in labels", str(progress.budget), desk.set_budget, typed_rows, desk.purpose
        )
        _findings(desk, view, rounds)
        if example and example.answers and progress.pending:
            widgets.button(
                "Let the simulation answer the rest", partial(_fill_in_the_example, desk)
            )
    with st.expander("Label in a spreadsheet"):
        _files(desk, view, rounds)
    with st.expander("Your labels"):
        show.text(
            f"Your file is not changed. Each label is saved in {desk.journal(view).path}.",
            "quiet",
        )
        with st.container(horizontal=True):
            filled = partial(with_answers, dataset)
            widgets.download(
                "Download the file with its labels",
                "labelled.csv",
                lambda: as_csv(filled(rounds.all_answers())),
            )
            widgets.button("Start again", desk.start_again, disabled=not progress.answers)
