"""A decision file as the visitor's work."""

from collections.abc import Iterator
from dataclasses import replace

from threshold_tuner.dashboard.view import View
from threshold_tuner.dashboard.work import Request, Step, Work
from threshold_tuner.export.decision_file import parse
from threshold_tuner.jobs.matching import (
    is_same_data,
    roles_of,
    saved_filters,
    saved_split,
    with_saved_rows,
)
from threshold_tuner.metrics import InputError
from threshold_tuner.model import ALL, Decision, Message
from threshold_tuner.reading import Dataset, Options, Upload
from threshold_tuner.reading.rows import TableRows

from .data import fitted


def _requests(view: View, decision: Decision) -> Iterator[Request]:
    """Ways to read the open file as the decision's was read, those that a link shows best first."""
    saved, request = decision.provenance, view.work.request
    if decision.plan.test_share:
        request = replace(request, test_file=None)
    if decision.rule.is_from_arrays:
        yield request
        return
    if saved.sheet in view.dataset.table.sheets:
        request = replace(request, sheet=saved.sheet)
    table, roles = view.loader.table(request).table, roles_of(decision)
    target, split = roles.target, saved_split(decision, table)
    # Version 1 did not record the split, so the fingerprint has to tell.
    for each in [split] if split else dict.fromkeys([None, request.options.split, "none"]):
        options = Options(
            weight=saved.weight_column or "none",
            count=saved.count_column or "none",
            where=saved_filters(decision, table),
            split=each,
        )
        options = with_saved_rows(options, decision, table)
        if decision.rule.is_per_class:
            label = None if roles.has_label_per_class else target.label_column
            yield replace(
                request, options=replace(options, label=label, flip=target.score.flip), target=None
            )
            continue
        named = replace(
            options, label=target.label_column or "none", positive=target.positive_label
        )
        named = replace(named, scores=(target.score.column,), flip=target.score.flip)
        yield replace(request, options=named, target=None)
        yield replace(request, options=options, target=target)


def _check_columns(decision: Decision, dataset: Dataset) -> None:
    targets = dataset.roles.classes if decision.rule.is_per_class else {ALL: dataset.target}
    saved = decision.rule.targets
    if differing := [name for name, target in saved.items() if target != targets.get(name)]:
        raise InputError("classes differ", names=differing)
    if not decision.rule.is_from_arrays:
        decision.rule.off_scale(TableRows(dataset.table, dataset.rows))
    if decision.plan.by:
        dataset.table.resolve(decision.plan.by)


def _readings(view: View, decision: Decision) -> Iterator[tuple[Request, Dataset]]:
    errors, fits = [], False
    for request in _requests(view, decision):
        try:
            dataset = view.of(Work(request, decision.plan)).dataset
            _check_columns(decision, dataset)
        except InputError as error:
            errors.append(error.message)
        else:
            fits = True
            yield request, dataset
    if not fits:
        raise InputError("does not fit", why=errors[-1])


def restore(view: View, file: Upload) -> Step:
    decision, found = parse(file.name, file.content), []
    for request, dataset in _readings(view, decision):
        found.append((request, dataset))
        if is_same := is_same_data(decision, dataset):
            break
    request, dataset = found[-1 if is_same else 0]
    plan, told = fitted(decision.plan, dataset)
    work = Work(
        request,
        replace(plan, by=plan.by and dataset.table.resolve(plan.by)),
        standing=decision.rule,
        is_entered=True,
        named=decision.named_thresholds,
        note=decision.note,
        rival_files=view.work.rival_files,
        choices=view.work.choices,
    )
    if (grouping := decision.rule.grouping) and work.plan.by:
        grouping = replace(grouping, column=work.plan.by)
        work = replace(work, standing=replace(decision.rule, grouping=grouping))
    work = view.of(work.with_one_today()).tidied()
    if replace(view.work, choices=()) != Work.start(view.work.request):
        told.append(Message("work replaced"))
    if absent := view.of(work).absent:
        told.append(Message("groups absent", names=list(absent)))
    if is_same:
        return Step(work, (Message("restored"), *told))
    return Step(work, (Message("restored on other data"), *told))
