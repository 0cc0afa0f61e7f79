"""The Compare page: models."""

from dataclasses import replace

import streamlit as st

from threshold_tuner.analysis.comparing import compare_study, model_studies, replacement
from threshold_tuner.analysis.study import Result, Study
from threshold_tuner.charts import curves
from threshold_tuner.metrics import Goal, disagreements, spread_cuts
from threshold_tuner.reading import Upload, divide, open_source, read_dataset
from threshold_tuner.reading.models import join_models, likely_rivals
from threshold_tuner.reading.problems import MAX_MODELS
from threshold_tuner.reading.recipe import Score
from threshold_tuner.text import account, grids, sentences

from . import show, widgets
from .bench import Bench
from .state import COST, State


def _rivals_bench(state: State, columns: tuple[str, ...], files: tuple[Upload, ...]) -> Bench:
    """The rows that every model scored."""
    bench = state.bench if state.aim == COST else state.plain

    def build() -> Bench:
        first = state.loaded.dataset
        rivals = tuple(Score(column=name, flip=first.target.score.flip) for name in columns)
        dataset = read_dataset(
            first.table, first.options, replace(first.roles, rivals=rivals, is_focused=True)
        )
        dataset = join_models(dataset, list(map(open_source, files))) if files else dataset
        split = divide(dataset, held_out=state.request.held_out)
        return Bench(Study(split.validation, bench.study.economics))

    if not files:
        return bench.get(("rivals", columns), build, "Reading the other models")
    # Uploads stay with their visitor, out of the shared results.
    key = (bench, columns, files)
    if state.choices.get("rivals bench", (None,))[0] != key:
        state.choices["rivals bench"] = key, build()
    own: Bench = state.choices["rivals bench"][1]
    return own


def _charts(bench: Bench, studies: dict[str, Study], result: Result) -> None:
    counts = bench.get(
        "drawn",
        lambda: {n: s.curve.counts(spread_cuts(s.curve, 600).scores) for n, s in studies.items()},
    )
    chosen = {
        name: (found["recall"], found["precision"], 1 - found["specificity"])
        for name, model in result["models"].items()
        if (found := model.get("metrics")) and "precision" not in model["undefined"]
    }
    for place, figure, key in zip(
        st.columns(2), curves.overlaid(counts, chosen), ("pr", "roc"), strict=True
    ):
        with place:
            show.chart(figure | {"layout": figure["layout"] | {"height": 380}}, key)


def _replacing(bench: Bench, studies: dict[str, Study], result: Result, threshold: float) -> None:
    st.subheader("Replacing one model with another")
    names = list(studies)
    with st.container(horizontal=True):
        old = widgets.remembered("Model in use", [*names[1:], names[0]], width=240)
        best = threshold if old == names[0] else result["models"][old].get("threshold", 0.5)
        today = st.number_input(
            "Its threshold today", value=best, format="%g", key=f"today {old} {best}", width=180
        )
        new = widgets.remembered("New model", [name for name in names if name != old], width=240)
    curve = studies[old].curve
    found = bench.at(
        ("replacing", old, today, new),
        lambda: replacement(old, curve, today, {new: studies[new].curve}),
    )
    show.blocks([grids.replacing({"replacing": found}, new)])
    kept = [name for name, point in found["keeping"][new].items() if point]
    if st.toggle("Show the rows on which they disagree"):
        name = widgets.remembered("At the same", kept, format_func=grids.KEPT.get, width=240)
        sides = disagreements(
            curve, today, studies[new].curve, found["keeping"][new][name]["threshold"]
        )
        dataset = studies[old].dataset
        for model, rows, key in zip((old, new), sides, ("only-old", "only-new"), strict=True):
            show.text(f"Flagged only by {model}", "lead")
            show.rows(dataset.table, dataset.table_rows(rows), key)


def render(state: State) -> None:
    dataset = state.loaded.dataset
    candidates, likely = state.plain.get("rival columns", lambda: likely_rivals(dataset))
    columns = [
        name for name in state.choices.get("rivals", likely[: MAX_MODELS - 1]) if name in candidates
    ]
    files: tuple[Upload, ...] = state.choices.get("rival files", ())
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        widgets.bound(
            st.multiselect,
            "Compare with these columns",
            columns,
            lambda names: state.choices.update(rivals=names),
            options=candidates,
            max_selections=MAX_MODELS - 1,
        )
    with right, st.popover("Or with another file"):
        widgets.upload(
            "Another model's scores for the same rows",
            lambda file: state.choices.update({"rival files": (*files, file)}),
        )
        st.button(
            "Forget the other files",
            on_click=state.choices.pop,
            args=("rival files", None),
            disabled=not files,
        )
    if not columns and not files:
        show.text("Choose another score column, or add a file, to compare models.", "quiet")
        return
    bench, goal = _rivals_bench(state, tuple(columns), files), state.goal or Goal()
    studies = bench.get("studies", lambda: model_studies(bench.study))
    result = bench.get(
        ("compared", goal),
        lambda: compare_study(bench.study, goal, studies=studies),
        "Comparing the models",
    )
    show.text(
        f"Each model at its own best threshold. Goal: {sentences.result_goal(result)}", "quiet"
    )
    if result["dropped_rows"] > dataset.dropped_rows:
        show.text(f"Only the {result['rows']:,} rows that every model scored are used.", "warning")
    show.blocks(account.comparison(result))
    _charts(bench, studies, result)
    _replacing(bench, studies, result, state.threshold)
