"""A scorer for scikit-learn's model selection that tunes the threshold for each candidate."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
lazy from sklearn.metrics import make_scorer

from .api.call import Call, sample_of_arrays
from .jobs.evaluating import measure
from .jobs.picking import pick
from .metrics import Costs, Curve, GoalNotMet, InputError, Limit
from .model import Plan


@dataclass(frozen=True)
class _GoalScore:
    plan: Plan

    @property
    def __name__(self) -> str:
        return "goal_score"

    def __call__(
        self,
        y_true: ArrayLike,
        y_score: ArrayLike,
        pos_label: Any = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        plan, metric = self.plan, self.plan.goal.metric
        # scikit-learn has paired these by position, whatever their indexes.
        curve = Curve(np.asarray(y_true), np.asarray(y_score), pos_label, sample_weight)
        rows = sample_of_arrays(curve, None, plan).whole(plan)
        try:
            outcome = measure(rows, pick(rows, plan, explain=False))
        except GoalNotMet:
            if plan.minimises_cost:  # worse than any threshold could be
                return -sum(abs(float(p or 0)) for p in (*plan.prices.values(), plan.cost_review))
            return metric.lowest if metric else 0.0
        point = outcome.point
        if plan.minimises_cost and outcome.bill:
            return float(-outcome.bill.total / point.counts.total)
        return float(metric(point.counts)) if metric else 1 - point.flagged_rate


class _OwnPredictions:
    """A scorer that asks the model itself.

    Beside other scorers, scikit-learn would hand them all the first one's predictions, whichever
    class those are for.
    """

    def __init__(self, scorer: Any) -> None:
        self._scorer = scorer

    def __call__(self, estimator: Any, x: Any, y: Any, sample_weight: Any = None) -> float:
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return float(self._scorer(estimator, x, y, **weights))

    def _accept_sample_weight(self) -> bool:  # which a search asks of each scorer
        return True

    def set_score_request(self, **requests: Any) -> Self:
        self._scorer.set_score_request(**requests)
        return self

    def get_metadata_routing(self) -> Any:
        return self._scorer.get_metadata_routing()


def scorer(
    *,
    maximize: str | None = None,
    beta: float = 1.0,
    equal_error: bool = False,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    min_npv: float | None = None,
    min_sensitivity: float | None = None,
    min_ppv: float | None = None,
    max_flagged: Limit | None = None,
    confidence: float | None = None,
    steady: bool = False,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    max_review: Limit | None = None,
    pos_label: Any = None,
) -> Any:
    """Score a model by what it achieves at its own best threshold for a goal, as in `tune`.

    The score is the goal's metric, minus the cost per row, or for a recall target the share of
    rows left unflagged. A model that cannot meet the goal gets the lowest score. Targets are
    taken as observed by default, because folds are small and only the ranking matters.
    """
    plan = Call(locals()).plan()
    if plan.amounts:
        raise InputError("A scorer sees only labels and scores, so give each cost as one number.")
    return _OwnPredictions(
        make_scorer(
            _GoalScore(plan),
            response_method=("predict_proba", "decision_function"),
            **({} if pos_label is None else {"pos_label": pos_label}),
        )
    )
