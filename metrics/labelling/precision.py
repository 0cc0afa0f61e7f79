"""Labels for a precision promise: the test, and how far down to aim."""

import math
from typing import NamedTuple

import numpy as np
lazy from scipy.special import ndtr, ndtri

from ..counting.counts import Array
from ..uncertainty.binomial import p_value
from ..uncertainty.promises import in_a_run
from .lottery import Samples

# As on the ladder, a run of cuts starts on strict evidence and goes on while a milder test passes.
# These shares of the risk hold the hardest case to it, in simulation.
STARTING, RUNNING = 0.33, 0.8
STRICTER = 1.5  # a further look gives up more on the start, which more labels make up for soonest
LEVELS = np.geomspace(1e-7, 1, 160)  # shares of a band's rows, for working out what a depth takes
DEPTHS_TRIED = 45


class Test(NamedTuple):
    target: float
    risk: float
    share: float  # of it, for this look

    @property
    def running(self) -> float:
        return self.risk * self.share * RUNNING

    def starting(self, labels: float) -> float:
        """The more errors the target allows among the labels, the more cuts could be lucky."""
        errors = max(labels, 1) * (1 - self.target)
        share = float(self.share**STRICTER) * STARTING
        return self.risk * share * float(np.clip((10 / errors) ** 0.6, 0.3, 1.3))

    def fewest(self, labels: float) -> float:
        """Rows that it takes, if none is false."""
        return math.log(self.starting(labels)) / math.log(self.target)

    def chances(self, samples: Samples) -> Array:
        rows, errors = samples
        return np.where(
            rows > errors, p_value(errors, np.maximum(rows, errors + 1e-9), self.target), 1
        )

    def passes(self, samples: Samples, labels: float) -> Array:
        chances = self.chances(samples)
        return in_a_run(chances <= self.starting(labels), chances > self.running)


class Forecast:
    """What more labels would bring, if spread evenly over the rows down to some band."""

    def __init__(self, bands: Array, labels: Array, false: Array, target: float) -> None:
        sizes = np.diff(bands, prepend=0)
        errors = (false * sizes).cumsum(axis=1)
        self._bands, self._rates, self._caught = bands, errors / bands, bands - errors
        self._costs = np.maximum(LEVELS[:, None] * sizes - labels, 0).cumsum(axis=1)
        self._fits = self._rates <= 1 - target
        self._hopeful = int((self._rates <= 1.3 * (1 - target)).sum(axis=1).max()) + 2

    def is_reachable(self, test: Test, labels: float) -> Array:
        return np.asarray((self._fits & (self._bands >= test.fewest(labels))).any(axis=1))

    def _passing(self, test: Test, labels: int, more: int, depths: Array, risk: float) -> Array:
        """By curve, depth and cut: the chance of a promise at that cut or below it."""
        end, allowed = depths[-1] + 1, 1 - test.target
        levels = [np.interp(more, self._costs[:, depth], LEVELS) for depth in depths]
        rows, rates = np.outer(levels, self._bands[:end]), self._rates[:, None, :end]
        most = rows * allowed + ndtri(risk) * np.sqrt(rows * allowed * test.target) + 0.25
        chances = ndtr((most - rows * rates) / np.sqrt(rows * rates * (1 - rates) + 0.15))
        chances *= (rows >= test.fewest(labels + more)) & (np.arange(end) <= depths[:, None])
        return np.asarray(np.maximum.accumulate(chances[..., ::-1], axis=-1)[..., ::-1])

    def _depths(self, bands: int) -> Array:
        """Those that could reach the target, and still have rows to ask for."""
        end = min(self._hopeful, bands)
        depths = np.arange(max(end - DEPTHS_TRIED, 0), end)
        return np.asarray(depths[self._costs[-1, depths] >= 1])

    def best_depth(self, test: Test, labels: int, more: int, bands: int) -> int | None:
        """The one that would keep most of the reachable recall. None if no row could help."""
        if not len(depths := self._depths(bands)):
            return None
        gains = np.diff(self._caught[:, : depths[-1] + 1], prepend=0)[:, None]
        caught = (self._passing(test, labels, more, depths, test.running) * gains).sum(axis=-1)
        reach = np.where(self._fits, self._caught, 0).max(axis=1).clip(30)[:, None]
        return int(depths[(caught / reach).mean(axis=0).argmax()])

    def chance_of_a_promise(self, test: Test, labels: int, more: int, bands: int) -> float:
        """If the target can be reached at all."""
        depths, is_reachable = self._depths(bands), self.is_reachable(test, labels)
        if not (len(depths) and is_reachable.any()):
            return 0.0
        chances = self._passing(test, labels, more, depths, test.starting(labels + more))[..., 0]
        return float(chances[is_reachable].max(axis=1).mean())
