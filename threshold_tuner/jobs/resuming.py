"""Starting a labelling or taking it up again, to choose a threshold or to audit one."""

from collections.abc import Mapping

from threshold_tuner.metrics import Answer, Auditing, InputError, Progress, Seeking
from threshold_tuner.model import Decision, Plan
from threshold_tuner.reading import Dataset

from . import auditing, labelling

USUAL_BUDGET, LEAST_FOR_AN_AUDIT, MOST_UNASKED = 300, 50, 5000


def resume(
    dataset: Dataset,
    aim: Plan | Decision,
    saved: Progress | None,
    budget: int | None = None,
    seed: int | None = None,
    answers: Mapping[int, Answer] | None = None,
) -> Seeking | Auditing:
    """With no budget given or saved, an audit gets what it should take."""
    if saved and seed not in (None, saved.seed):
        raise InputError("seed is set", seed=saved.seed)
    progress = saved or Progress.start(USUAL_BUDGET if budget is None else budget, seed or 0)
    # The answers come first, because they decide whether a new budget follows a look.
    progress = progress.with_answers(answers or {})
    progress = progress if budget in (None, progress.budget) else progress.with_budget(budget)
    if isinstance(aim, Plan):
        return labelling.start(dataset, aim, progress)
    audit = auditing.start(aim, dataset, progress)
    if saved or budget or not (needed := audit.needs.labels):
        return audit
    return audit.at(progress.with_budget(min(max(needed, LEAST_FOR_AN_AUDIT), MOST_UNASKED)))
