import pytest
from pytest import approx
from references import newcombe, score_test, wilson
from scipy.optimize import brentq

import threshold_tuner as tt
from threshold_tuner.metrics import (
    METRICS,
    SCORED,
    Finding,
    Scored,
    flagged_shift,
    judge_drop,
    judge_limit,
    judge_scored,
    judge_silence,
    judge_target,
)

RECALL = METRICS["recall"]


def catching(caught, positives):
    return tt.Point(0.5, 500, 0, positives - caught, caught)


def flagging(flagged, total):
    return tt.Point(0.5, total - flagged, flagged, 0, 0)


def turns_at(risk, judge):
    """The finding just past `risk`, having checked that just short of it nothing is broken."""
    assert judge(risk * 0.999).status == "within noise"
    return judge(risk * 1.001)


def broken(name, kind, reference, hits, size):
    ends = approx(wilson(hits, size))
    return Finding(name, kind, approx(reference), approx(hits / size), ends, "broken")


def test_a_target_breaks_at_the_one_sided_p_value():
    new = catching(170, 200)
    found = turns_at(score_test(170, 200, 0.9), lambda risk: judge_target(RECALL, 0.9, new, risk))
    assert found == broken("recall", "at least", 0.9, 170, 200)


def test_a_target_that_is_just_met_holds_and_an_undefined_one_does_not():
    assert judge_target(RECALL, 0.1 + 0.2, catching(3, 10), 0.05).status == "holds"
    assert judge_target(RECALL, 0.300001, catching(3, 10), 0.05).status == "within noise"
    found = judge_target(METRICS["precision"], 0.9, catching(0, 10), 0.05)
    assert found == Finding("precision", "at least", 0.9, 0, (0, 1), "undefined")


@pytest.mark.parametrize("before", [None, flagging(13, 100)], ids=["alone", "never met"])
def test_a_limit_breaks_at_the_one_sided_p_value(before):
    new = flagging(62, 500)
    found = turns_at(score_test(62, 500, 0.1), lambda risk: judge_limit(0.1, before, new, risk))
    assert found == broken("flagged_rate", "at most", 0.1, 62, 500)
    assert judge_limit(0.124, before, new, 0.05).status == "holds"


def test_a_limit_that_was_just_met_allows_for_the_noise_of_both_sets():
    before, new = flagging(30, 300), flagging(70, 500)
    risk = brentq(lambda risk: newcombe((30, 300), (70, 500), 1 - 2 * risk)[0], 1e-4, 0.4)
    assert turns_at(risk, lambda risk: judge_limit(0.1, before, new, risk)).status == "broken"
    assert judge_limit(0.135, flagging(3, 300), new, 0.05).status == "within noise"


def test_a_drop_breaks_when_the_one_sided_bounds_part():
    def overlap(risk):
        return wilson(150, 200, 1 - 2 * risk)[1] - wilson(90, 100, 1 - 2 * risk)[0]

    before, new = catching(90, 100), catching(150, 200)
    found = turns_at(brentq(overlap, 1e-4, 0.4), lambda risk: judge_drop(RECALL, before, new, risk))
    assert found == broken("recall", "was", 0.9, 150, 200)
    assert judge_drop(RECALL, new, before, 0.05).status == "holds"
    assert judge_drop(RECALL, catching(0, 0), new, 0.05) is None


@pytest.mark.parametrize("weight", [1, 30])
def test_silence_breaks_when_missing_every_positive_is_that_unlikely(weight):
    before = catching(40, 100)
    new = tt.Curve([1] * 8 + [0], [0] * 9, sample_weight=[weight] * 8 + [2]).at(0.5)
    risk = brentq(lambda risk: (1 - wilson(40, 100, 1 - 2 * risk)[0]) ** 8 - risk, 1e-4, 0.4)
    found = turns_at(risk, lambda risk: judge_silence(before, new, risk))
    assert found == broken("recall", "was", 0.4, 0, 8)


def test_silence_needs_earlier_catches_new_positives_and_no_flags():
    for before, new in (((4, 9), (1, 9)), ((4, 9), (0, 0)), ((0, 9), (0, 9))):
        assert judge_silence(catching(*before), catching(*new), 0.05) is None


@pytest.mark.parametrize(
    ("before", "negatives", "was", "least"),
    [
        (None, (100, 100), 1, 0.95),
        (None, (0, 0), 1, 0.95),
        (Scored(0, 0, 9, 9), (100, 100), 1, 0.95),
        (Scored(50, 45, 9, 9), (100, 100), 0.9, 0.85),
        (None, (100, 93), 1, 0.88),
        (None, (100, 10), 1, 0.8),
    ],
)
def test_unscored_positives_break_beyond_what_is_forgiven(before, negatives, was, least):
    scored = round(least * 200)
    assert judge_scored(before, Scored(200, scored + 0.01, *negatives), 0.05) is None
    new = Scored(200, scored - 8, *negatives)
    found = turns_at(score_test(scored - 8, 200, least), lambda r: judge_scored(before, new, r))
    assert found == broken(SCORED, "was", was, scored - 8, 200)
    assert judge_scored(before, Scored(0, 0, *negatives), 0.05) is None


@pytest.mark.parametrize(("flagged", "is_real"), [(20, True), (48, False), (52, False), (90, True)])
def test_a_shift_in_flags_is_newcombes_difference(flagged, is_real):
    shift = flagged_shift(tt.Point(0.5, 250, 10, 20, 20), flagged, 500)
    assert (shift.before, shift.now, shift.is_real) == (0.1, flagged / 500, is_real)
    assert shift.interval == approx(newcombe((30, 300), (flagged, 500)))


def test_a_rate_that_stays_at_an_end_has_not_shifted():
    for flagged in (0, 50):
        assert not flagged_shift(flagging(flagged, 50), flagged, 50).is_real


def test_unscored_positives_exactly_at_what_is_forgiven_are_not_reported():
    assert judge_scored(None, Scored(200, 190, 9, 9), 0.05) is None
