"""Tickets, against the slow way to count them."""

import numpy as np
import pytest
from labelled import blank, partly, reviewed, world
from threshold_tuner.metrics.labelling.lottery import Lottery


@pytest.mark.parametrize("seed", range(8))
def test_each_cuts_sample_is_its_rows_before_the_first_that_waits(seed):
    y, scores = world(600, seed, 0.4)
    scores, random = scores.round(seed % 3 + 1), np.random.default_rng(seed)
    lottery = Lottery(blank(scores), seed, 100)
    has_label = lottery.tickets < np.linspace(0.9, 0, 600) * random.uniform(0.6, 1, 600)
    ranks = np.flatnonzero(has_label)
    is_false = ~y[lottery.rows]
    found = lottery.samples(ranks, is_false[ranks])
    for cut, rows, errors in zip(lottery.cuts, *found, strict=True):
        assert cut == np.sum(scores >= lottery.lowest_score(cut))
        in_turn = np.argsort(lottery.tickets[:cut])
        sample = in_turn[np.logical_and.accumulate(has_label[in_turn])]
        assert (rows, errors) == (len(sample), is_false[sample].sum())
    assert lottery.limit == max(n for s in scores if (n := np.sum(scores >= s)) <= 100)


def test_a_draw_follows_the_rates():
    lottery = Lottery(blank(world()[1]), 0, np.inf)
    top = lottery.bands[lottery.bands < 2000][-1]
    ranks = lottery.draw(np.empty(0, int), np.where(lottery.bands <= top, 5.0, 1.0), 3000)
    assert len(set(ranks)) == 3000
    assert np.mean(ranks < top) == pytest.approx(5 * top / (4 * top + 20_000), abs=0.03)


def test_labels_that_came_with_the_rows_are_a_sample_already():
    y, scores = world()
    lottery = Lottery(partly(y, scores, reviewed(scores, 0.5, 0.5)), 0, np.inf)
    rows, _ = lottery.samples(lottery.given, ~y[lottery.rows[lottery.given]])
    assert rows[-1] == len(lottery.given)


def test_rows_of_one_id_count_as_one():
    scores = np.repeat(np.arange(100.0), 5)
    lottery = Lottery(blank(scores, clusters=scores.astype(int)), 0, np.inf)
    assert lottery.samples(np.arange(500), np.zeros(500)).rows[-1] == pytest.approx(100)
