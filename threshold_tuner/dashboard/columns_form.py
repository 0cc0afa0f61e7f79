"""The Data page's fields: the role of each column, and filters."""

from dataclasses import replace
from typing import Any

import streamlit as st

from threshold_tuner.reading import Options
from threshold_tuner.reading.detect.survey import Survey
from threshold_tuner.reading.grouping import group_columns
from threshold_tuner.reading.problems import MAX_CLASSES

from . import show, widgets
from .loading import ENCODINGS
from .state import State

NONE = "(none)"


def survey_of(state: State) -> Survey:
    return state.plain.get("survey", lambda: Survey(state.opened.table))


def date_column(state: State) -> str | None:
    chosen = state.choices.get("date", next(iter(survey_of(state).dates), None))
    return None if chosen == NONE else chosen


def _encoding(state: State, used: str) -> None:
    def reopen(name: str) -> None:
        # The columns' names change with the encoding, so they are worked out anew.
        state.ask_for(replace(state.request, encoding=name, options=Options(), target=None))

    choices = list(dict.fromkeys([*ENCODINGS, used]))
    widgets.pick("Encoding", choices, used, reopen, help="Change it if names look garbled.")


def roles(state: State) -> None:
    dataset, survey = state.loaded.dataset, survey_of(state)
    table, target, options, classes = (
        dataset.table,
        dataset.target,
        dataset.options,
        dataset.roles.classes,
    )

    def fix(**changes: Any) -> None:
        """Change one role and keep the others, which might otherwise be worked out anew."""
        kept: dict[str, Any] = (
            {} if classes else {"label": target.label_column, "positive": target.positive_label}
        )
        if not classes and len(target.score.columns) == 1 + bool(target.score.predicted_column):
            kept["scores"] = (target.score.column,)
        state.reread(**kept | changes)

    def optional(label: str, names: list[str], value: str | None, change: Any, hint: str) -> None:
        widgets.pick(
            label,
            [NONE, *names],
            value or NONE,
            lambda name: change(None if name == NONE else name),
            help=hint,
        )

    first, second = st.columns(4), st.columns(4)
    with first[0]:
        widgets.pick(
            "Label", table.names, target.label_column, lambda name: fix(label=name, positive=None)
        )
    with first[1]:
        widgets.pick("Score", survey.numeric, target.score.column, lambda name: fix(scores=(name,)))
    with first[2]:
        names = list(classes) or table[target.label_column].classes.names
        value = target.label_column if dataset.roles.has_label_per_class else target.positive_label
        # With a column per class, the score has to follow the class.
        widgets.pick(
            "Positive class",
            names,
            value,
            lambda name: fix(positive=name, scores=state.request.options.scores[: not classes]),
        )
    with first[3]:
        if len(table.sheets) > 1:
            widgets.pick(
                "Sheet",
                table.sheets,
                table.sheet,
                lambda name: state.ask_for(
                    replace(state.request, sheet=name, options=Options(), target=None)
                ),
            )
        if table.encoding:
            _encoding(state, table.encoding)
        widgets.bound(
            st.checkbox, "Lower scores mean positive", target.score.flip, lambda on: fix(flip=on)
        )
        if target.score.predicted_column or options.raw_score:
            widgets.bound(
                st.checkbox,
                "Keep the score as it is",
                options.raw_score,
                lambda on: fix(raw_score=on),
            )
    with second[0]:
        optional(
            "Weight",
            survey.numeric,
            options.weight,
            lambda name: state.reread(weight=name or "none"),
            "How much each row matters.",
        )
    with second[1]:
        optional(
            "Count",
            survey.numeric,
            options.count,
            lambda name: state.reread(count=name or "none"),
            "How many rows each row stands for.",
        )
    with second[2]:
        split = None if options.split == "none" else options.split
        optional(
            "Split",
            table.names,
            split,
            lambda name: state.reread(split=name or "none"),
            "Marks validation and test rows.",
        )
    with second[3]:
        optional(
            "Date",
            table.names,
            date_column(state),
            lambda name: state.choices.update(date=name or NONE),
            "For results over time.",
        )


def filters(state: State) -> None:
    table, where = state.opened.table, state.loaded.dataset.options.where
    names = [
        name
        for name in (*group_columns(state.loaded.dataset), state.loaded.dataset.target.label_column)
        if 2 * table.sample[name].distinct <= max(len(table.sample[name]), 8)
    ]
    name = widgets.remembered("Keep rows by", names) if names else None
    if name and table[name].distinct <= MAX_CLASSES:
        others = tuple(pair for pair in where if pair[0] != name)
        values = table[name].categories
        kept = [
            values.names[code]
            for column, value in where
            if column == name and (code := values.find(value)) is not None
        ]
        widgets.bound(
            st.multiselect,
            "Values to keep",
            kept,
            lambda chosen: state.reread(where=(*others, *((name, value) for value in chosen))),
            key=f"filter {name}",
            options=values.names,
            placeholder="All",
        )
    elif name:
        show.text(f"That column has more than {MAX_CLASSES:,} values.", "quiet")
    if where:
        show.text(
            "Keeping " + ", ".join(f"{column} = {value}" for column, value in where) + ".", "quiet"
        )
        st.button("Clear the filters", on_click=lambda: state.reread(where=()))
