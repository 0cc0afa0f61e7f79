"""The spread of a curve's cells at any cuts."""

import numpy as np

from .cuts import Cuts
from .ranked import RankedClass
from .spread import Spread, Values
from .thresholds import in_precision_of
from .units import Units
from .unseen import unseen_weights, weight_ratio


class Noise:
    def __init__(self, positive: RankedClass, negative: RankedClass, units: Units | None) -> None:
        self._positive, self._negative, self._units = positive, negative, units
        is_uniform = positive.is_uniform and negative.is_uniform
        self._ratio = None if is_uniform else weight_ratio(positive, negative)

    def at(self, cuts: Cuts, of_class: bool | None) -> Spread:
        positive, negative, units = self._positive, self._negative, self._units
        weights: Values = (negative.unit, negative.unit, positive.unit, positive.unit)
        if self._ratio is not None:
            weights = unseen_weights(
                positive, negative, (cuts.positive, cuts.negative), self._ratio
            )
        elif not units:
            return Spread(weights)
        if units:
            lowest = in_precision_of(units.scores, cuts.scores)
            caught, alarms = len(positive) - cuts.positive, len(negative) - cuts.negative
            moments = (
                units.moments(lowest, caught, alarms)
                if of_class is None
                else units.moments_of_errors(
                    of_class, lowest, cuts.positive if of_class else alarms
                )
            )
        else:
            squares = *negative.squares(cuts.negative), *positive.squares(cuts.positive)
            moments = np.einsum("ij,i...->ij...", np.eye(4), np.array(squares))
        tp, fp = positive.mass(cuts.positive), negative.mass(cuts.negative)
        cells = negative.mass(0) - fp, fp, positive.mass(0) - tp, tp
        return Spread.of(moments, cells, weights, bool(units))
