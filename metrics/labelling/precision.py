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
STARTING, RUNNING = 0.28, 0.68
STRICTER = 1.5  # a further look gives up more on the start, which more labels make up for soonest
PLAINLY = 2  # standard errors
LEVELS = np.geomspace(1e-7, 1, 160)  # shares of a band's rows, for working out what a depth takes
DEPTHS_TRIED = 45


class Test(NamedTuple):
    target: float
    risk: float
    share: float  # of it, for this look

    @property
    def running(self) -> float:
        return self.risk * self.share * RUNNING

    def starting(self, rows: float) -> float:
        """The more errors the target allows among so many rows, the more cuts could be lucky."""
        errors = max(rows, 1) * (1 - self.target)
        share = float(self.share**STRICTER) * STARTING
        return self.risk * share * float(np.clip((10 / errors) ** 0.6, 0.3, 1.3))

    @property
    def fewest(self) -> float:
        """Rows that it takes, if none is false."""
        return math.log(self.starting(1)) / math.log(self.target)

    def chances(self, samples: Samples) -> Array:
        rows, errors = samples
        return np.where(
            rows > errors, p_value(errors, np.maximum(rows, errors + 1e-9), self.target), 1
        )

    def passes(self, samples: Samples) -> Array:
        """A cut that plainly fails could not have been lucky, so it makes the start no stricter."""
        allowed = samples.rows * (1 - self.target)
        is_near = samples.errors <= allowed + PLAINLY * np.sqrt(allowed * self.target)
        starting, chances = (
            self.starting(samples.rows[is_near].max(initial=0)),
            self.chances(samples),
        )
        return in_a_run(chances <= starting, chances > self.running)


class Forecast:
    """What more labels would bring, if spread evenly over the rows down to some band."""

    def __init__(self, bands: Array, labels: Array, false: Array, target: float) -> None:
        sizes = np.diff(bands, prepend=0)
        errors = (false * sizes).cumsum(axis=1)
        self._bands, self._rates, self._caught = bands, errors / bands, bands - errors
        self._costs = np.maximum(LEVELS[:, None] * sizes - labels, 0).cumsum(axis=1)
        self._fits = self._rates <= 1 - target
        self._hopeful = int((self._rates <= 1.3 * (1 - target)).sum(axis=1).max()) + 2

    def is_reachable(self, test: Test) -> Array:
        return np.asarray((self._fits & (self._bands >= test.fewest)).any(axis=1))

    def _passing(self, test: Test, more: int, depths: Array, risk: float) -> Array:
        """By curve, depth and cut: the chance that the cut passes."""
        end, allowed = depths[-1] + 1, 1 - test.target
        levels = [np.interp(more, self._costs[:, depth], LEVELS) for depth in depths]
        rows, rates = np.outer(levels, self._bands[:end]), self._rates[:, None, :end]
        most = rows * allowed + ndtri(risk) * np.sqrt(rows * allowed * test.target) + 0.25
        chances = ndtr((most - rows * rates) / np.sqrt(rows * rates * (1 - rates) + 0.15))
        return np.asarray(chances * ((rows >= test.fewest) & (np.arange(end) <= depths[:, None])))

    def _depths(self, bands: int) -> Array:
        """Those that could reach the target, and still have rows to ask for."""
        end = min(self._hopeful, bands)
        depths = np.arange(max(end - DEPTHS_TRIED, 0), end)
        return np.asarray(depths[self._costs[-1, depths] >= 1])

    def best_depth(self, test: Test, more: int, bands: int) -> int | None:
        """The one that would keep most of the reachable recall. None if no row could help."""
        if not len(depths := self._depths(bands)):
            return None
        gains = np.diff(self._caught[:, : depths[-1] + 1], prepend=0)[:, None]
        from_below = self._passing(test, more, depths, test.running)[..., ::-1]
        caught = (np.maximum.accumulate(from_below, axis=-1)[..., ::-1] * gains).sum(axis=-1)
        reach = np.where(self._fits, self._caught, 0).max(axis=1).clip(30)[:, None]
        return int(depths[(caught / reach).mean(axis=0).argmax()])

    def chance_of_a_promise(self, test: Test, labels: int, more: int, bands: int) -> float:
        """If the target can be reached at all."""
        depths, is_reachable = self._depths(bands), self.is_reachable(test)
        if not (len(depths) and is_reachable.any()):
            return 0.0
        chances = self._passing(test, more, depths, test.starting(labels + more))
        return float(chances[is_reachable].max(axis=(1, 2)).mean())
