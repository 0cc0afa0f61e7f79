"""Where a threshold sits on the slider and on the charts that share its axis."""

from itertools import pairwise

import numpy as np

from threshold_tuner.metrics import Amount, Array, Curve, quantiles, shortest_between

from .style import Figure, axis

RANK_SHARE = 0.65  # of the track, when scores crowd


class Scale:
    """Linear, unless most scores fall on a small part of it; then stretched where they do."""

    def __init__(self, curve: Curve) -> None:
        low, high = curve.shorten([-np.inf, np.inf])
        if curve.is_probability:
            low, high = 0.0, max(high, 1.0)
        shares = np.linspace(0, 1, 101)
        ranked = (curve.positive, curve.negative, *([curve.scored.ranked] if curve.scored else ()))
        sides = [quantiles(side, shares) for side in ranked if len(side)]
        self._values = np.unique(np.concatenate([[low, high], *sides]))
        self._positions = (self._values / 2 - low / 2) / ((high / 2 - low / 2) or 1.0)
        filled, _ = np.histogram(self.position(np.concatenate(sides)), 20, (0, 1))
        is_crowded = np.sort(filled)[-2:].sum() > 0.6 * filled.sum()
        self.is_stretched = bool(is_crowded and len(self._values) > 12)
        if self.is_stretched:
            by_rank = np.linspace(0, 1, len(self._values))
            self._positions = (1 - RANK_SHARE) * self._positions + RANK_SHARE * by_rank
        self.low, self.high = low, high
        self.is_flipped, self.as_written = curve.is_flipped, curve.as_written

    def position(self, thresholds: Amount) -> Array:
        """From 0 to 1."""
        return np.asarray(np.interp(thresholds, self._values, self._positions))

    def value(self, positions: Amount) -> Array:
        return np.asarray(np.interp(positions, self._positions, self._values))

    def round_numbers(self, count: int) -> list[float]:
        """The shortest decimal in each of `count` equal stretches of the track."""
        edges = self.value(np.linspace(0, 1, count + 1)).tolist()
        return sorted({shortest_between(low, high) for low, high in pairwise(edges)})

    def ticks(self, most: int) -> list[float]:
        if not self.is_stretched:
            least = (self.high - self.low) / most or 1.0
            unit = 10.0 ** np.floor(np.log10(least))
            step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= least)
            multiples = np.arange(np.ceil(self.low / step), np.floor(self.high / step + 1e-9) + 1)
            return [float(f"{multiple * step:.12g}") for multiple in multiples]
        centres, reach = np.linspace(0, 1, most - 2), 0.27 / (most - 3)
        ends = zip(
            self.value(centres - reach).tolist(), self.value(centres + reach).tolist(), strict=True
        )
        return sorted({shortest_between(low, high) for low, high in ends})

    def axis(self, title: str = "Threshold") -> Figure:
        ticks = self.ticks(7)
        return axis(
            title + (" (stretched where scores crowd)" if self.is_stretched else ""),
            [1.01, -0.01] if self.is_flipped else [-0.01, 1.01],
            tickvals=self.position(ticks).tolist(),
            ticktext=[f"{self.as_written(tick):.8g}" for tick in ticks],
            tickangle=0,
        )
