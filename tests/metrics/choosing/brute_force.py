"""Small priced samples, and every rule that they allow, worked out row by row."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from samples import every_flagging
from scipy.special import bdtr

import threshold_tuner as tt
from threshold_tuner.metrics import Ledger

SLACK = 1e-9


@dataclass
class Rows:
    y: np.ndarray
    scores: np.ndarray
    mass: np.ndarray
    curve: tt.Curve
    costs: tt.Costs

    @property
    def ledger(self):
        return Ledger(self.curve, self.costs)

    def flags(self, thresholds):
        return [self.scores >= threshold for threshold in thresholds]

    def thresholds(self):
        return [(flagged, flagged) for flagged in every_flagging(self.scores)]

    def bands(self):
        """Pairs of the rows that are reviewed or blocked, and those that are blocked."""
        return list(combinations_with_replacement(every_flagging(self.scores)[::-1], 2))

    def reviews(self, flagged, blocked):
        return self.mass[flagged & ~blocked].sum()

    def bill(self, flagged, blocked):
        costs = self.costs
        positive = np.where(flagged, costs.tp, costs.fn)
        each = np.where(self.y, positive, np.where(blocked, costs.fp, costs.tn))
        return self.mass @ each + costs.review * self.reviews(flagged, blocked)

    def meets(self, goal, flagged, blocked):
        """A review catches a positive and clears a negative. Precision is only ever as observed."""
        y = self.y
        if goal.max_flagged is not None and self.mass[flagged].sum() > goal.max_flagged + SLACK:
            return False
        for among, right, target in (
            (y, flagged, goal.min_recall),
            (~y, ~blocked, goal.min_specificity),
            (blocked, y, goal.min_precision),
        ):
            if target is None:
                continue
            if goal.confidence is None:
                size = self.mass[among].sum()
                if not size or self.mass[among & right].sum() / size < target - SLACK:
                    return False
            else:
                risk = (1 - goal.confidence) / len(goal.rates)
                if bdtr((among & ~right).sum(), among.sum(), 1 - target) > risk:
                    return False
        return True


def priced(seed, size=12, even=False):
    """Seeds vary the ties, the weights, the production units and the kind of prices."""
    random = np.random.default_rng(seed)
    y = random.random(size) < 0.45
    y[:2] = True, False
    scores = (random.normal(size=size) + y * random.uniform(0, 2)).round(random.choice([0, 1, 5]))
    weights = [np.ones(size), random.uniform(0.1, 3, size), random.integers(0, 4, size) * 1.0]
    mass = weights[0 if even else random.integers(3)]
    mass[:2] = 1
    curve = tt.Curve(y, scores, sample_weight=mass)
    if random.random() < 0.25:
        curve = curve.in_production(0.3, size)
        mass = size * mass * np.where(y, 0.3 / mass[y].sum(), 0.7 / mass[~y].sum())
    amounts, fees = random.uniform(0, 10, (2, size))
    costs = [
        tt.Costs(fp=1, fn=1, review=0.5),
        tt.Costs(fp=2, fn=5, tn=0.1, tp=0.3, review=0.4),
        tt.Costs(fp=fees, fn=amounts, tp=-amounts / 3, review=1.1),
        tt.Costs(fp=fees - 2, fn=amounts - 2, review=0.3),
        tt.Costs(fp=3, fn=amounts, review=0.0),
    ]
    return Rows(y, scores, mass, curve, costs[random.integers(len(costs))])
