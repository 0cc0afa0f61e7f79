"""The Compare page: models."""

from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from threshold_tuner.charts import curves
from threshold_tuner.jobs.comparing import compare, model_datasets, replacement
from threshold_tuner.jobs.results import Comparison, Source
from threshold_tuner.metrics import Curve, checked_threshold, disagreements, spread_cuts
from threshold_tuner.model import Memo, Plan, Score
from threshold_tuner.reading import Dataset, divide, open_source, read_dataset, sample_of
from threshold_tuner.reading.models import join_models, likely_rivals
from threshold_tuner.reading.problems import MAX_MODELS
from threshold_tuner.text import account, grids, sentences

from . import actions, show, widgets
from .actions.thresholds import read_threshold
from .view import View
from .work import Step

RIVALS = "Rivals"
ABOUT_THE_ROWS = ("compared lately", "first copy")


@dataclass(eq=False)
class _Models:
    """The rows that every model scored, by each one's scores."""

    datasets: dict[str, Dataset]
    memo: Memo = field(default_factory=lambda: Memo(12))


def _models(view: View, columns: tuple[str, ...]) -> _Models:
    files, target = view.work.rival_files, view.one_class.target

    def build() -> _Models:
        first = view.data.whole
        rivals = tuple(Score(column=name, flip=target.score.flip) for name in columns)
        roles = replace(first.roles, target=target, rivals=rivals, is_focused=True)
        read = first.options  # what it went without must not be found anew
        options = replace(read, weight=read.weight or "none", count=read.count or "none")
        dataset = read_dataset(first.table, options, roles)
        dataset = join_models(dataset, list(map(open_source, files))) if files else dataset
        return _Models(
            model_datasets(divide(dataset, None, view.plan.test_share, view.plan.seed).validation)
        )

    if files:  # uploads stay with their visitor, out of the shared results
        return view.loader.get(
            view.loader.private,
            (view.data, target, columns, files),
            build,
            "Reading the other models",
        )
    return view.get(("rivals", target, columns), build, "Reading the other models")


def _for_one_threshold(plan: Plan) -> Plan:
    single = replace(
        plan, by=None, per_class=False, cost_review=None, max_review=None, current=None
    )
    return replace(single, by_hand=False, maximize="f1") if plan.by_hand else single


def _charts(models: _Models, lines: dict[str, Curve], found: Comparison) -> None:
    counts = models.memo.get(
        tuple(lines.values()),
        lambda: {
            name: curve.counts(spread_cuts(curve, 600).scores) for name, curve in lines.items()
        },
    )
    points = {name: model.outcome.point for name, model in found.models.items() if model.outcome}
    chosen = {n: (p.recall, p.precision, 1 - p.specificity) for n, p in points.items() if p.flagged}
    for place, figure, key in zip(
        st.columns(2), curves.overlaid(counts, chosen), ("pr", "roc"), strict=True
    ):
        with place:
            show.chart(figure | {"layout": figure["layout"] | {"height": 380}}, key)


def _today(view: View, old: str, curve: Curve, usual: float, is_own: bool) -> float:
    """What was typed for a model stays with it. That of the model in view is part of the plan."""
    name = f"Today {old}"
    typed = view.plan.current if is_own else view.work.chosen(name) or None
    today = checked_threshold(usual if typed is None else typed)

    def change(view: View, new: float | None) -> Step:
        if is_own:
            return actions.set_plan(view, current=new)
        return actions.remember(view, name, widgets.written(new))

    read = partial(read_threshold, curve=curve)
    widgets.figure("Its threshold today", widgets.written(today), change, read, key=name, width=180)
    return curve.on_grid(today)


def _replacing(view: View, models: _Models, lines: dict[str, Curve], compared: Comparison) -> None:
    st.subheader("Replacing one model with another")
    names = list(lines)
    with st.container(horizontal=True):
        old = widgets.remembered("Model in use", [*names[1:], names[0]], width=240)
        curve, best = lines[old], compared.models[old].outcome
        usual = view.thresholds.flag if old == names[0] else best.point.threshold if best else 0.5
        today = _today(view, old, curve, usual, old == names[0])
        new = widgets.remembered("New model", [name for name in names if name != old], width=240)
    found = models.memo.get(
        (curve, today, new), lambda: replacement(old, curve, today, {new: lines[new]})
    )
    show.blocks([grids.replacing(found, new)])
    kept = {what: each.point.threshold for what, each in found.keeping[new].items() if each}
    if st.toggle("Show the rows on which they disagree"):
        what = widgets.remembered("At the same", list(kept), title=grids.KEPT.get, width=240)
        sides, dataset = disagreements(curve, today, lines[new], kept[what]), models.datasets[old]
        for model, rows, key in zip((old, new), sides, ("only-old", "only-new"), strict=True):
            show.text(f"Flagged only by {model}", "lead")
            show.rows(dataset.table, dataset.table_rows(rows), key)


def _rival_columns(view: View) -> list[str]:
    candidates, likely = view.get("rival columns", lambda: likely_rivals(view.data.whole))
    wanted = dict(view.work.choices).get(RIVALS, likely)
    columns = [name for name in wanted if name in candidates][: MAX_MODELS - 1]
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        widgets.several(
            "Compare with these columns",
            candidates,
            columns,
            lambda view, names: actions.remember(view, RIVALS, *names),
            max_selections=MAX_MODELS - 1,
        )
    with right, st.popover("Or with another file"):
        widgets.upload("Another model's scores for the same rows", actions.set_rival_files)
        widgets.button(
            "Forget the other files",
            lambda view: actions.set_rival_files(view, None),
            disabled=not view.work.rival_files,
        )
    return columns


def render(view: View) -> None:
    columns = _rival_columns(view)
    if not columns and not view.work.rival_files:
        show.text("Choose another score column, or add a file, to compare models.", "quiet")
        return
    models, plan = _models(view, tuple(columns)), _for_one_threshold(view.plan)
    samples = {name: sample_of(dataset, plan) for name, dataset in models.datasets.items()}
    source = Source.of(next(iter(models.datasets.values())))
    found = view.loader.get(
        models.memo, plan, lambda: compare(samples, plan, source), "Comparing the models"
    )
    show.text(
        f"Each model at its own best single threshold. Goal: {sentences.goal_text(plan)}", "quiet"
    )
    if source.dropped_rows > view.dataset.dropped_rows:
        show.text(f"Only the {source.rows:,} rows that every model scored are used.", "warning")
    show.messages((w for w in found.source.warnings if w.kind in ABOUT_THE_ROWS), "info")
    show.blocks(account.comparison(found))
    lines = {name: sample.curve(plan) for name, sample in samples.items()}
    _charts(models, lines, found)
    _replacing(view, models, lines, found)
