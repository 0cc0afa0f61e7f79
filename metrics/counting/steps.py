"""The chance that a row has a label, as a staircase over the scores."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .counts import Amount, Array
from .ranked import RankedClass

# Twice the log-likelihood that a step must gain, and the z of a trend. Labels that are missing at
# random show either in about one file of 500.
CLEAR_STEP, CLEAR_TREND = 20.0, 3.3
FURTHER_STEP = 12.0  # once there is one, another that is needless does little harm
TRIED = 1000  # places for a step, before those around the best are all tried
LABELS_A_STEP, MOST_PIECES = 30, 40  # a slope is followed by cutting it into pieces
MISSED_LABELS = 10  # a range with no labels is blind if its neighbour's share would give so many
MARGIN = 7  # in gaps between labels
THIN = 50  # rows for each label


class Steps(NamedTuple):
    starts: Array  # the lowest score of each, ascending
    shares: Array  # of the rows that have a label; 0 where the range is blind
    gain: float  # how clearly that share depends on the score

    def of(self, scores: Array) -> Array:
        return np.asarray(self.starts[1:].searchsorted(scores, "right"))


def _log_likelihood(hits: Amount, rows: Amount) -> Array:
    def part(amount: Amount) -> Array:
        return np.asarray(amount * np.log(np.maximum(amount, 1e-300) / np.maximum(rows, 1)))

    return np.asarray(part(hits) + part(rows - hits))


class _Staircase:
    """A place is a number of scored rows from the bottom, and never splits a tie."""

    def __init__(self, scored: RankedClass, rare: RankedClass, rare_has_labels: bool) -> None:
        self._scored, self._rare, self._rare_has_labels = scored, rare, rare_has_labels

    def _in_rare(self, places: Amount) -> Array:
        found = self._rare.scores.searchsorted(self._scored.scores.take(places, mode="clip"))
        return np.where(np.asarray(places) < len(self._scored), found, len(self._rare))

    def below(self, places: Amount) -> tuple[Array, Array]:
        """The labelled rows and all the rows under each place."""
        places = np.asarray(places)
        rows = self._scored.rows(0) - self._scored.rows(places)
        rare = self._rare.rows(0) - self._rare.rows(self._in_rare(places))
        return rare if self._rare_has_labels else rows - rare, rows

    def _around(self, rare: Array) -> Array:
        scores, every = self._rare.scores[rare], self._scored.scores
        return np.concatenate([every.searchsorted(scores), every.searchsorted(scores, "right")])

    def best_step(self, start: int, end: int) -> tuple[int, float]:
        (first, last), best = self._in_rare([start, end]).tolist(), (start, 0.0)
        labels, rows = self.below([start, end])
        while first < last:
            stride = (last - first) // TRIED + 1
            tried = np.append(np.arange(first, last, stride), last - 1)
            places = self._around(tried)
            hits, size = self.below(places)
            gains = _log_likelihood(hits - labels[0], size - rows[0])
            gains += _log_likelihood(labels[1] - hits, rows[1] - size)
            gain = 2 * (gains.max() - _log_likelihood(labels[1] - labels[0], rows[1] - rows[0]))
            best, at = (
                (int(places[gains.argmax()]), float(gain)),
                tried[gains.argmax() % len(tried)],
            )
            if stride == 1:
                break
            reach = min(stride, (last - first) // 4)
            first, last = max(first, at - reach), min(last, at + reach)
        return best

    def clear_steps(self, start: int, end: int, least: float = FURTHER_STEP) -> Iterator[int]:
        place, gain = self.best_step(start, end)
        if gain > least:
            yield from (*self.clear_steps(start, place), place, *self.clear_steps(place, end))

    def trend(self) -> float:
        """The z of a rank-sum test."""
        places = np.unique(np.append(self._even(0, len(self._scored), 200), [0, len(self._scored)]))
        labels, rows = self.below(places)
        ranks, sizes, share = (
            (rows[1:] + rows[:-1] - rows[-1]) / 2,
            np.diff(rows),
            labels[-1] / rows[-1],
        )
        variance = share * (1 - share) * (sizes @ ranks**2)
        return float(abs(np.diff(labels) @ ranks) / math.sqrt(variance)) if variance else 0.0

    def _even(self, start: int, end: int, pieces: int) -> Array:
        places = np.linspace(start, end, pieces + 1)[1:-1].astype(int)
        return np.asarray(self._scored.scores.searchsorted(self._scored.scores[places]))

    def pieces(self, start: int, end: int) -> Array:
        """Places that share out a stretch's labels evenly."""
        first, last = self.below([start, end])[0]
        pieces = int(min((last - first) // LABELS_A_STEP, MOST_PIECES))
        if pieces < 2:
            return np.empty(0, int)
        places = self._even(start, end, min(end - start, 50 * MOST_PIECES))
        wanted = np.linspace(first, last, pieces + 1)[1:-1]
        return (
            places.take(self.below(places)[0].searchsorted(wanted), mode="clip")
            if len(places)
            else places
        )


def _without_small_gaps(stairs: _Staircase, places: Array, harmless: float, sampled: int) -> Array:
    """A range with no labels joins its sparser neighbour, unless it is too large for that."""
    while True:
        labels, rows = (np.diff(each) for each in stairs.below(places))
        shares = np.pad(np.where(labels > 0, labels / rows, np.inf), 1, constant_values=np.inf)
        sparser = np.minimum(shares[:-2], shares[2:])
        is_small = (rows <= harmless) | (rows * sparser < MISSED_LABELS) | (places[1:] > sampled)
        if not len(joining := np.flatnonzero((labels == 0) & is_small & np.isfinite(sparser))):
            return places
        gap = joining[0]
        is_up = shares[gap] > sparser[gap] or (places[gap] == sampled and gap + 2 < len(places))
        places = np.delete(places, gap + is_up)


def _with_margins(scores: Array, places: Array, shares: Array) -> tuple[Array, Array]:
    """A sampled range goes on past its last label, as far as chance could have left it bare."""
    starts, found = [], []
    for index, (start, end) in enumerate(pairwise(places.tolist())):
        beside = [
            shares[i] if 0 <= i < len(shares) and not shares[index] else 0
            for i in (index - 1, index + 1)
        ]
        low, high = (int(min(MARGIN * (1 - s) / s, (end - start) / 3)) if s else 0 for s in beside)
        after_ties = int(scores.searchsorted(scores[end - high - 1], "right"))
        starts += [start, start + low, after_ties]
        found += [beside[0], shares[index], beside[1]]
    edges = np.where(np.array(starts) < len(scores), scores.take(starts, mode="clip"), np.inf)
    is_kept = edges < np.append(edges[1:], np.inf)
    return edges[is_kept], np.array(found)[is_kept]


def find_steps(
    scored: RankedClass,
    rare: RankedClass,
    rare_has_labels: bool,
    harmless: float,
    sampled_from: float,
) -> Steps | None:
    """None if labels seem to be missing at random.

    `rare` are the rows with a label or those without, whichever are fewer. Up to `harmless` rows
    in a range with no labels are taken to be like their neighbours, and so are any from the
    score `sampled_from` up, where every row is known to have had a chance.
    """
    stairs, size = _Staircase(scored, rare, rare_has_labels), len(scored)
    places = [0, *stairs.clear_steps(0, size, CLEAR_STEP), size]
    if len(places) == 2 and stairs.trend() < CLEAR_TREND:
        return None
    sampled = int(scored.scores.searchsorted(sampled_from))
    places = sorted({*places, sampled})
    finer = np.unique(
        np.concatenate([places, *(stairs.pieces(*ends) for ends in pairwise(places))])
    )
    if len(finer) == 2:  # a trend in too few labels for pieces
        finer = np.unique([0, stairs.best_step(0, size)[0], size])
    kept = _without_small_gaps(stairs, finer, harmless, sampled)
    labels, rows = (np.diff(each) for each in stairs.below(kept))
    gain = _log_likelihood(labels, rows).sum() - _log_likelihood(labels.sum(), rows.sum())
    # A few labels among many low scores would give a recall, but one that means nothing.
    usual = (rows / labels.clip(1))[labels.cumsum().searchsorted(labels.sum() / 2)]
    is_thin = (rows > np.maximum(max(THIN, 5 * usual) * labels, harmless)) & (kept[1:] <= sampled)
    is_blind = np.logical_and.accumulate(is_thin & (labels.cumsum() < MISSED_LABELS))
    starts, shares = _with_margins(scored.scores, kept, np.where(is_blind, 0, labels / rows))
    return Steps(starts, shares, float(2 * gain - len(rows)))
