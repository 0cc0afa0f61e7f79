"""A scorer for scikit-learn's model selection that tunes the threshold for each candidate."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from .metrics import METRICS, Costs, Curve, Goal, GoalNotMet, Ledger, choose


@dataclass(frozen=True)
class _GoalScore:
    goal: Goal
    costs: Costs | None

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
        curve = Curve(y_true, y_score, pos_label, sample_weight)
        ledger = Ledger(curve, self.costs) if self.costs else None
        try:
            point = choose(curve, self.goal, ledger, explain=False).point
        except GoalNotMet:
            if ledger:  # worse than any threshold could be
                prices = sum(abs(float(price)) for price in vars(ledger.costs).values())
                return -prices
            return self.goal.metric.lowest if self.goal.metric else 0.0
        if ledger:
            return -float(ledger.total(point.threshold) / point.counts.total)
        if self.goal.metric:
            return float(self.goal.metric(point.counts))
        return 1 - float(METRICS["flagged_rate"](point.counts))


def scorer(
    *,
    pos_label: Any = None,
    costs: Costs | None = None,
    confidence: float | None = None,
    **goal: Any,
) -> Any:
    """Score a model by what it achieves at its own best threshold for a goal, as in `tune`.

    The score is the goal's metric, minus the cost per row, or for a recall target the share of
    rows left unflagged. A model that cannot meet the goal gets the lowest score. Targets are
    taken as observed by default, because folds are small and only the ranking matters.
    """
    from sklearn.metrics import make_scorer

    return make_scorer(
        _GoalScore(Goal(confidence=confidence, **goal), costs),
        response_method=("predict_proba", "decision_function"),
        **({} if pos_label is None else {"pos_label": pos_label}),
    )
