"""The Data page's fields: the role of each column, and filters."""

from dataclasses import replace
from typing import Any

import streamlit as st

from threshold_tuner.reading import Options
from threshold_tuner.reading.grouping import group_columns
from threshold_tuner.reading.labels import labels_in
from threshold_tuner.reading.problems import MAX_CLASSES
from threshold_tuner.reading.tables.days import typed_days

from . import actions, show, widgets
from .loading import ENCODINGS
from .view import View
from .work import Step

NONE = "(none)"


def _reopen(view: View, **changes: Any) -> Step:
    """The columns change with the sheet or the encoding, so they are worked out anew."""
    return actions.open_request(
        view, replace(view.work.request, **changes, options=Options(), target=None)
    )


def _set_positive(view: View, name: str) -> Step:
    if view.dataset.roles.classes:  # the score has to follow the class
        return actions.set_role(view, positive=name, scores=())
    return actions.set_role(view, positive=name)


def _file_fields(view: View) -> None:
    table, target, options = view.dataset.table, view.dataset.target, view.dataset.options
    if len(table.sheets) > 1:
        widgets.pick(
            "Sheet", table.sheets, table.sheet, lambda view, name: _reopen(view, sheet=name)
        )
    if table.encoding:
        widgets.pick(
            "Encoding",
            list(dict.fromkeys([*ENCODINGS, table.encoding])),
            table.encoding,
            lambda view, name: _reopen(view, encoding=name),
            help="Change it if names look garbled.",
        )
    widgets.switch(
        "Lower scores mean positive",
        target.score.flip,
        lambda view, is_on: actions.set_role(view, flip=is_on),
        st.checkbox,
    )
    if options.hand_picked or (
        view.as_read.whole.unlabelled_rows and view.as_read.whole.curve.rows
    ):
        widgets.switch(
            "The labels were picked by hand",
            options.hand_picked,
            lambda view, is_on: actions.reread(view, hand_picked=is_on),
            st.checkbox,
            help=(
                "If more than the score decided which rows have one, they give wrong rates. They "
                "then only spare you labelling those rows again."
            ),
        )
    if target.score.predicted_column or options.raw_score:
        widgets.switch(
            "Use the raw score",
            options.raw_score,
            lambda view, is_on: actions.set_role(view, raw_score=is_on),
            st.checkbox,
        )


def _optional(label: str, option: str, value: str | None, names: list[str], hint: str) -> None:
    def change(view: View, name: str) -> Step:
        undated = {"since": None, "until": None} if option == "date" else {}
        return actions.reread(view, **{option: "none" if name == NONE else name}, **undated)

    widgets.pick(
        label, [NONE, *names], NONE if value in (None, "none") else value, change, help=hint
    )


def _day(view: View, option: str) -> None:
    widgets.figure(
        option.capitalize(),
        getattr(view.dataset.options, option) or "",
        lambda view, day: actions.reread(view, **{option: day}),
        _typed_day,
        placeholder="YYYY-MM-DD",
    )


def _typed_day(text: str) -> str:
    typed_days(text)
    return text


def roles(view: View) -> None:
    dataset, numeric = view.dataset, view.survey.numeric
    table, target, classes = dataset.table, dataset.target, dataset.roles.classes
    first, second = st.columns(4), st.columns(5)
    with first[0]:
        widgets.pick(
            "Label",
            [*table.names, NONE],
            target.label_column or NONE,
            lambda view, name: actions.set_role(
                view, label="none" if name == NONE else name, positive=None
            ),
        )
    with first[1]:
        widgets.pick(
            "Score",
            numeric,
            target.score.column,
            lambda view, name: actions.set_role(view, scores=(name,)),
        )
    with first[2]:
        if names := list(classes) or labels_in(table, target).names:
            widgets.pick(
                "Positive class", names, view.focus or target.positive_label, _set_positive
            )
        else:
            widgets.text("Positive class", target.positive_label, _set_positive)
    with first[3]:
        _file_fields(view)
    options, names = dataset.options, table.names
    fields = (
        ("Weight", "weight", options.weight, numeric, "How much each row matters."),
        ("Count", "count", options.count, numeric, "How many rows each row stands for."),
        ("Split", "split", options.split, names, "Marks validation and test rows."),
        (
            "Repeating id",
            "cluster",
            dataset.units.name if dataset.units else None,
            names,
            "Such as a patient. Rows with one id count as one draw in every interval and promise.",
        ),
        ("Date", "date", dataset.date_column, names, "A promise is about data like the latest."),
    )
    for place, field in zip(second, fields, strict=True):
        with place:
            _optional(*field)


def filters(view: View) -> None:
    dataset = view.data.whole
    table, where = dataset.table, dataset.options.where
    names = [
        name
        for name in filter(None, (*group_columns(dataset), dataset.target.label_column))
        if 2 * table.sample[name].distinct <= max(len(table.sample[name]), 8)
    ]
    filtered = [column for column, _ in where]
    names = list(dict.fromkeys([*names, *filtered]))
    name = widgets.remembered("Keep rows by", names) if names else None
    if name and table[name].distinct <= MAX_CLASSES:
        values = table[name].categories
        codes = (values.find(value) for column, value in where if column == name)
        widgets.several(
            "Values to keep",
            values.names,
            [values.names[code] for code in codes if code is not None],
            lambda view, chosen: actions.keep_rows(view, name, tuple(chosen)),
            placeholder="All",
        )
    elif name:
        show.text(f"That column has more than {MAX_CLASSES:,} values.", "quiet")
    if dataset.date_column:
        for place, option in zip(st.columns(2), ("since", "until"), strict=True):
            with place:
                _day(view, option)
    if where:
        show.text(
            "Keeping " + ", ".join(f"{column} = {value}" for column, value in where) + ".", "quiet"
        )
        widgets.button("Clear the filters", lambda view: actions.keep_rows(view, None))
