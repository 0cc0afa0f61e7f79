"""Labelling until a threshold can be promised."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..choosing.choice import Choice, best_threshold
from ..choosing.goal import Goal
from ..choosing.shortfall import GoalNotMet
from ..choosing.targets import Region
from ..counting.counts import Array, Counts
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..messages import InputError
from ..uncertainty.drift import find_drift
from ..uncertainty.settling import SETTLED, round_up
from .audit import Audit
from .belief import likely_false_shares
from .lottery import Lottery
from .precision import Forecast, Test
from .progress import MOST_LABELS, Progress
from .rounds import Needs, Rounds

SCOUTING_BATCHES, MAIN_BATCHES = 3, 3
LEAST_HOPE = 0.25  # the share of the likely curves that must reach the target
AFTER_THE_FILE = 0.4  # of the risk
ENOUGH_TO_DESPAIR = 100  # labels
SCOUTED = 2.5  # scouts go where the false share is so many times that allowed
GROWTHS = np.geomspace(0.1, 30, 24)


@dataclass(frozen=True, eq=False, kw_only=True)
class Seeking(Rounds):
    goal: Goal

    @cached_property
    def choice(self) -> Choice | None:
        """What can be promised so far."""
        return self._by_weights()

    def _by_weights(self) -> Choice | None:
        """The usual test of partly labelled rows, at the risk of this look."""
        if not (self.progress.settled or len(self.lottery.given)):
            return None
        risk = self._risk(self._labels_now) * len(self.goal.rates)
        try:
            return best_threshold(
                self.curve, replace(self.goal, confidence=1 - risk), explain=False
            )
        except GoalNotMet, InputError:
            return None

    @cached_property
    def without_asking(self) -> Choice | None:
        """What the labels that came with the rows promise on their own."""
        with suppress(GoalNotMet, InputError):
            return best_threshold(self.lottery.curve, self.goal, explain=False)
        return None

    @cached_property
    def _false(self) -> Array:
        ranks, values = self._answered
        counts = self._in_bands(ranks), self._in_bands(ranks, values != 1)
        return likely_false_shares(self.lottery.bands, *counts)

    def _risk(self, labels: int) -> float:
        """Labels that came with the rows could have met the goal alone, so they were one look."""
        share = self.progress.share_of_risk(labels)
        curve, target = self.lottery.curve, min(self.goal.rates.values())
        was_looked_at = target ** curve.positive.rows(0) <= self.goal.risk
        return self.goal.risk * (min(share, AFTER_THE_FILE) if was_looked_at else share)

    @property
    def _labels_now(self) -> int:
        """Running out of useful rows is no choice of the user's, so it is the planned look."""
        progress = self.progress
        ran_out = progress.answered < min(progress.budget, progress.planned) and self.is_finished
        return progress.planned if ran_out else len(progress.given_in_turn)

    def _scouts(self, in_all: int, taken: Array, left: int, false_shares: Array) -> Array:
        """Rows from where the likely curves reach these false shares, each the next of its band."""
        if len(taken) >= in_all or len(self.lottery.given) >= 4 * in_all:
            return np.empty(0, int)
        size, lottery = min(math.ceil(in_all / SCOUTING_BATCHES), left), self.lottery
        wanted = np.resize(false_shares, len(self._false))[:, None]
        bands = np.sort((self._false < wanted).sum(axis=1).clip(max=len(lottery.bands) - 1))
        edges, tickets, found = np.append(0, lottery.bands), lottery.waiting(taken), []
        for band in bands[((np.arange(size) + 0.5) / size * len(bands)).astype(int)]:
            start, end = edges[max(band - 1, 0)], edges[min(band + 2, len(edges) - 1)]
            if np.isfinite(tickets[rank := start + tickets[start:end].argmin()]):
                found.append(rank)
                tickets[rank] = np.inf
        found.sort(key=lambda rank: lottery.tickets[rank])  # so that the order tells nothing
        return np.array(found, int)


class SeekingPrecision(Seeking):
    """Only flagged rows matter, so nearly every label is spent above the threshold."""

    def _test(self, labels: int) -> Test:
        return Test(
            self.goal.rates["precision"], self.goal.risk, self._risk(labels) / self.goal.risk
        )

    @property
    def _bands_allowed(self) -> int:
        return int(self.lottery.bands.searchsorted(self.lottery.limit)) + 1

    def _forecast(self, taken: Array) -> Forecast:
        labels = self._in_bands(np.append(self.lottery.given, taken))
        return Forecast(self.lottery.bands, labels, self._false, self.goal.rates["precision"])

    def _wanted(self, taken: Array, left: int) -> Array:
        progress, allowed = self.progress, 1 - self.goal.rates["precision"]
        scouting = SCOUTING_BATCHES * math.ceil(0.4 * math.sqrt(progress.planned))
        false_share = np.array([min(SCOUTED * allowed, 0.6)])
        if len(scouts := self._scouts(scouting, taken, left, false_share)):
            return scouts
        test, bands = self._test(progress.budget), self.lottery.bands
        depth = self._forecast(taken).best_depth(test, left, self._bands_allowed)
        if depth is None:
            return np.empty(0, int)
        size = self._batch_size(left, MAIN_BATCHES, scouting)
        return self.lottery.draw(taken, np.arange(len(bands)) <= depth, size)

    def _passing(self, answers: list[int], labels: int) -> Array:
        ranks, values = self._known(answers)
        samples = self.lottery.samples(ranks, values != 1)
        passing = self._test(labels).passes(samples)
        return np.asarray(passing & (self.lottery.cuts <= self.lottery.limit))

    @cached_property
    def passing(self) -> Array:
        """Which cuts can be promised. What held at the planned budget stays, unless belied."""
        progress = self.progress
        answered = [row for row in progress.asked if row in progress.answers]
        passing = self._passing(answered, self._labels_now)
        if len(progress.given_in_turn) > progress.planned:
            rows, errors = self.lottery.samples(self._answered[0], self._answered[1] != 1)
            is_upheld = errors <= rows * (1 - self.goal.rates["precision"])
            end = progress.settled.index(progress.given_in_turn[progress.planned])
            passing |= self._passing(progress.settled[:end], progress.planned) & is_upheld
        return passing

    @property
    def _sampled_from(self) -> float:
        deepest = self.lottery.cuts[self.passing].max(initial=0)
        return self.lottery.lowest_score(deepest) if deepest else math.inf

    @cached_property
    def choice(self) -> Choice | None:
        if not self.passing.any():
            return None
        lottery = self.lottery
        scores = np.array(list(map(lottery.lowest_score, lottery.cuts)))
        curve, cut = self.curve, self._sampled_from
        if find_drift(curve, "precision", self.goal.rates["precision"], self.goal.risk):
            return self._by_weights()  # which promises for the present
        return Choice(curve, self.goal, None, cut, Region.of(scores, self.passing))

    @cached_property
    def needs(self) -> Needs:
        progress = self.progress
        done = progress.answered
        forecast = self._forecast(
            self.lottery.ranks([r for r in progress.asked if r in progress.answers])
        )
        hope = forecast.is_reachable(self._test(progress.budget)).mean()
        is_clear = len(self._answered[0]) >= ENOUGH_TO_DESPAIR
        chances = {}
        for more in sorted({round_up(growth * max(done, 100)) for growth in GROWTHS}):
            if done + more <= MOST_LABELS:
                test = self._test(done + more if done else progress.planned)
                chances[more] = forecast.chance_of_a_promise(test, done, more, self._bands_allowed)
                if chances[more] >= SETTLED:
                    break
        best = max(chances.values(), default=0)
        if not best or (is_clear and min(hope, best) < LEAST_HOPE):
            return Needs(None)
        enough = SETTLED * (1 if best >= SETTLED else best)
        more = next(more for more, chance in chances.items() if chance >= enough)
        return Needs(more, is_guess=bool(best < SETTLED or hope < LEAST_HOPE))


class SeekingByAudit(Seeking):
    """For recall or specificity, which turn on all the rows."""

    SCOUTING = 45

    def _audit(self, taken: Array, labels: int) -> Audit:
        """Of a threshold that clears the targets by enough for an audit to show it."""
        bands, rates = self.lottery.bands, self.goal.rates
        sizes, positive = np.diff(bands, prepend=0), 1 - self._false.mean(axis=0)
        tp, fp = (np.cumsum(sizes * share) for share in (positive, 1 - positive))
        counts = Counts(fp[-1] - fp, fp, tp[-1] - tp, tp)
        errors = np.max(
            [(1 - METRICS[name](counts)) / (1 - t) for name, t in rates.items()], axis=0
        )
        errors = np.where(bands <= max(self.lottery.limit, bands[0]), errors, np.inf)
        fitting = np.flatnonzero(errors <= max(0.5, errors.min()))
        flagged = np.arange(len(bands)) <= fitting[0 if self.goal.edges[0].rates else -1]
        labelled = self._in_bands(np.append(self.lottery.given, taken))
        return Audit(sizes, labelled, positive, flagged.astype(float), rates, self._risk(labels))

    def _wanted(self, taken: Array, left: int) -> Array:
        if len(scouts := self._scouts(self.SCOUTING, taken, left, np.array([0.3, 0.6, 0.85]))):
            return scouts
        rates = self._audit(taken, self.progress.budget).rates
        return self.lottery.draw(taken, rates, self._batch_size(left, 2, self.SCOUTING))

    @cached_property
    def needs(self) -> Needs:
        progress = self.progress
        taken = self.lottery.ranks([row for row in progress.asked if row in progress.answers])
        is_guess = len(self._answered[0]) < self.SCOUTING
        planned = self._audit(taken, progress.planned).labels_needed
        if planned is None or 2 * progress.answered <= progress.planned:  # the plan can still move
            return Needs(planned, is_guess)
        return Needs(self._audit(taken, progress.answered + planned).labels_needed, is_guess)


def seeking(
    curve: Curve,
    goal: Goal,
    progress: Progress,
    hand_picked: Array | None = None,
    score: str = "score",
) -> Seeking:
    if not goal.is_confident or goal.maximize:
        raise InputError("labelling needs a target")
    if 1 in goal.rates.values():
        raise InputError("labelling for all")
    limit = goal.targets_among(curve.size).get("flagged", math.inf) * len(curve.scores) / curve.size
    kind = SeekingPrecision if set(goal.rates) == {"precision"} else SeekingByAudit
    return kind(
        Lottery(curve, progress.seed, limit * (1 + 1e-12)), progress, hand_picked, score, goal=goal
    )
