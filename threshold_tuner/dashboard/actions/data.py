"""Opening other data, and reading the same data in another way."""

from dataclasses import replace
from typing import Any

from threshold_tuner.dashboard.view import View
from threshold_tuner.dashboard.work import Request, Step, Work
from threshold_tuner.metrics import InputError
from threshold_tuner.model import Filters, Message, Plan
from threshold_tuner.reading import Dataset, Upload

from .goals import set_plan, settled, with_a_goal

_ROLES = {"label", "scores", "positive", "flip", "raw_score"}


class Unopened(InputError):
    """The data cannot be read as `request` asks. The `cause` may say what would settle it."""

    def __init__(self, cause: InputError, request: Request) -> None:
        super().__init__(cause.message)
        self.cause, self.request = cause.with_traceback(None), request


def _is_open(view: View) -> bool:
    try:
        return bool(view.evaluation)
    except InputError:  # a served file may start with a question
        return False


def fitted(plan: Plan, dataset: Dataset) -> tuple[Plan, list[Message]]:
    """The plan without what these rows lack the columns for."""
    lacking = [
        f"cost_{c}" for c, p in plan.amounts.items() if not dataset.table.has(p.removeprefix("-"))
    ]
    lacking += ["by"] if plan.by and not dataset.table.has(plan.by) else []
    lacking += ["per_class"] if plan.per_class and not dataset.roles.classes else []
    if not lacking:
        return plan, []
    default = Plan()
    cleared = {name: getattr(default, name) for name in lacking}
    if plan.is_band and len(plan.prices) == sum(name.startswith("cost_") for name in lacking):
        lacking.append("cost_review")
        cleared |= {"cost_review": None, "max_review": None}
    plan, told = with_a_goal(replace(plan, **cleared))
    return plan, [Message("not in this data", settings=lacking), *told]


def go_to(view: View, work: Work) -> Step:
    """Other data, and the work on it."""
    has_work = view.work != Work.start(view.work.request) or not view.work.request.name
    if has_work and _is_open(view) and work.request.source != view.work.request.source:
        return Step(work, (Message("work is kept", name=view.dataset.table.name),))
    return Step(work)


def _same_file(view: View, request: Request) -> Step:
    work = replace(view.work, request=request)
    old, new = view.dataset, view.of(work).dataset
    plan, told = fitted(work.plan, new)
    work = replace(work, plan=plan)
    if plan.per_class:
        is_same_question = old.roles.classes == new.roles.classes
    else:  # the other class's name may change with a filter
        is_same_question = old.target == replace(
            new.target, negative_label=old.target.negative_label
        )
    if not is_same_question:
        if work.is_entered or work.named or plan.current is not None:
            told.append(Message("thresholds cleared"))
        if old.target.positive_label != new.target.positive_label != request.options.positive:
            told.append(Message("positive changed", name=new.target.positive_label))
        return Step(
            replace(
                work,
                plan=replace(plan, current=None),
                standing=None,
                is_entered=False,
                named=(),
            ),
            tuple(told),
        )
    if old.options.where != new.options.where:  # looking at other rows must not tune on them
        work = view.of(replace(work, standing=work.standing or view.rule, is_entered=True)).tidied()
        if work.standing and not plan.by_hand and not view.work.is_entered:
            told.append(Message("not tuned again"))
    elif not work.is_entered and not plan.by_hand:
        work = replace(work, standing=None)
    return settled(view, work, told)


def open_request(view: View, request: Request) -> Step:
    """A new file starts new work. On the same file, all that still applies is kept."""
    try:
        if request.source == view.work.request.source and _is_open(view):
            step = _same_file(view, request)
        else:
            step = go_to(view, Work.start(request))
        view.of(step.work).check()
    except InputError as error:
        raise Unopened(error, request) from None
    return step


def reread(view: View, **changes: Any) -> Step:
    """The same file with other reading options."""
    request = view.work.request
    target = request.target if _ROLES.isdisjoint(changes) else None
    return open_request(
        view, replace(request, options=replace(request.options, **changes), target=target)
    )


def _roles_as_they_are(dataset: Dataset) -> dict[str, Any]:
    """The options that name what was worked out, which other rows might answer otherwise."""
    target, score = dataset.target, dataset.target.score
    if dataset.roles.has_label_per_class:
        return {}
    kept: dict[str, Any] = {
        "label": target.label_column or "none",
        "positive": target.positive_label,
    }
    if not dataset.roles.classes and not score.softmax_columns:
        kept |= {"scores": (score.column,), "flip": score.flip}
    return kept


def set_role(view: View, **changes: Any) -> Step:
    """Change one role and keep the others."""
    kept = _roles_as_they_are(view.dataset)
    if "flip" not in changes and view.work.request.options.flip is None:
        kept.pop("flip", None)  # it was found for the old roles
    return reread(view, **kept | changes)


def keep_rows(view: View, column: str | None, values: tuple[str, ...] = ()) -> Step:
    """Filter on one column's values or, with no column, on none. The roles stay as they are."""
    others = (pair for pair in view.dataset.options.where if column and pair[0] != column)
    where: Filters = (*others, *((str(column), value) for value in values))
    roles = {} if view.work.request.target else _roles_as_they_are(view.dataset)
    return reread(view, where=where, **roles)


def set_test(view: View, file: Upload | None = None, share: float | None = None) -> Step:
    """Test rows come from a file, from a share of this one, or from neither."""
    before, told = view.work, []
    if file and before.plan.test_share:
        told.append(Message("share given back"))
    if share and before.request.test_file:
        told.append(Message("test file dropped", name=before.request.test_file.name))
    without_file = view.of(replace(before, request=replace(before.request, test_file=None)))
    step = set_plan(without_file, follow=bool(share), test_share=share, seed=0)
    return Step(
        replace(
            step.work,
            request=replace(before.request, test_file=file),
            watched_test_rows=before.watched_test_rows and not file,
        ),
        (*told, *step.told),
    )
