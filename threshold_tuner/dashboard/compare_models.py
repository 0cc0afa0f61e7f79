"""The Compare page: models."""

from dataclasses import dataclass, field, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from threshold_tuner.jobs.comparing import compare, model_datasets
from threshold_tuner.jobs.results import Source
from threshold_tuner.jobs.today import weeks_of
from threshold_tuner.metrics import (
    KEEPABLE,
    Matching,
    default_threshold,
    disagreements,
)
from threshold_tuner.model import ALL, Evaluation, Memo, Plan, Sample, Score, Thresholds
from threshold_tuner.panel.models import ModelsPanel
from threshold_tuner.panel.rules import marks_of, subject_of
from threshold_tuner.reading import Dataset, divide, open_source, read_dataset, sample_of
from threshold_tuner.reading.models import join_models, likely_rivals
from threshold_tuner.reading.problems import MAX_MODELS
from threshold_tuner.text import account, grids, sentences
from threshold_tuner.text.phrases import counted

from . import actions, live, show, widgets
from .view import View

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
        if not (columns or files):
            return _Models({target.score.column: view.one_class})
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


def _disagreements(view: View, models: _Models, panel: ModelsPanel, threshold: float) -> None:
    moved, *others = panel.prefixes
    if not st.toggle("Show the rows on which they disagree"):
        return
    other = widgets.remembered("With", others, width=240) if others[1:] else others[0]
    ours, theirs, dataset = panel.curve, panel.models[other], models.datasets[moved]
    if not (point := Matching(theirs).point(panel.kept, ours.at(threshold))):
        show.text(f"{other} cannot keep this {grids.KEPT[panel.kept]}.", "quiet")
        return
    sides = disagreements(ours, threshold, theirs, point.threshold)
    for model, rows, key in zip((moved, other), sides, ("only-first", "only-second"), strict=True):
        show.text(f"Flagged only by {model}: {counted(len(rows), 'row')}", "lead")
        show.rows(dataset.table, dataset.table_rows(rows), key)


def _live(
    view: View, models: _Models, samples: dict[str, Sample], controls: DeltaGenerator
) -> None:
    """The slider is the rule's own, unless it moves another model or the rule has a wider shape."""
    names = list(samples)
    with controls:
        moved = widgets.remembered("The slider moves", names, width=190) if names[1:] else names[0]
        kept = (
            widgets.remembered("Others keep its", KEEPABLE, title=grids.KEPT.get, width=150)
            if names[1:]
            else KEEPABLE[0]
        )
    is_shared = moved == names[0] and view.plan.is_one_threshold
    plan = replace(
        _for_one_threshold(view.plan), current=view.plan.current if moved == names[0] else None
    )
    sample, lines = samples[moved], {name: each.curve(plan) for name, each in samples.items()}
    usual = (
        view.thresholds.flag
        if moved == names[0]
        else models.memo.get(moved, lambda: default_threshold(lines[moved])[0])
    )
    rule = sample.rule(Thresholds(usual))
    subject = subject_of(
        rule, sample, plan, Evaluation(total=None), ALL, weeks_of(view.dataset, plan)
    ).without_costs
    panel = view.loader.get(
        models.memo,
        (subject, kept, is_shared, *lines.values()),
        lambda: ModelsPanel(subject, view.class_names, lines, moved, kept, is_shared),
        "Counting at every threshold",
    )
    if is_shared:
        live.threshold_panel(view, panel)
    else:
        usual = live.side_panel(
            view, panel, f"Threshold of {moved}", usual, marks_of(plan.current, (), ALL)
        )
    if names[1:]:
        _disagreements(view, models, panel, usual)


def _rival_columns(view: View) -> list[str]:
    candidates, likely = view.get("rival columns", lambda: likely_rivals(view.data.whole))
    wanted = dict(view.work.choices).get(RIVALS, likely)
    columns = [name for name in wanted if name in candidates][: MAX_MODELS - 1]
    with st.popover("Other models"):
        widgets.several(
            "Compare with these columns",
            candidates,
            columns,
            lambda view, names: actions.remember(view, RIVALS, *names),
            max_selections=MAX_MODELS - 1,
        )
        widgets.upload("Or with another file of the same rows", actions.set_rival_files)
        widgets.button(
            "Forget the other files",
            lambda view: actions.set_rival_files(view, None),
            disabled=not view.work.rival_files,
        )
    return columns


def render(view: View, controls: DeltaGenerator) -> None:
    with controls:
        columns = _rival_columns(view)
    models, plan = _models(view, tuple(columns)), _for_one_threshold(view.plan)
    samples = {name: sample_of(dataset, plan) for name, dataset in models.datasets.items()}
    source = Source.of(next(iter(models.datasets.values())))
    with st.container(gap="xsmall"):
        if not view.plan.is_one_threshold:
            show.text(
                "Models are compared at one threshold each. Your rule stays as it is.", "info"
            )
        if len(samples) == 1:
            show.text(
                "Choose another score column or a file under “Other models”, to compare.", "info"
            )
        elif source.dropped_rows > view.dataset.dropped_rows:
            show.text(
                f"Only what every model scored is used: {counted(source.rows, 'row')}.", "warning"
            )
    _live(view, models, samples, controls)
    if len(samples) == 1:
        return
    found = view.loader.get(
        models.memo, plan, lambda: compare(samples, plan, source), "Comparing the models"
    )
    st.subheader("Each at its own best threshold")
    show.text(f"Goal: {sentences.goal_text(plan)}", "quiet")
    show.messages((w for w in found.source.warnings if w.kind in ABOUT_THE_ROWS), "info")
    show.blocks(account.comparison(found, "page"))
