import numpy as np
import pytest
from pytest import approx
from references import newcombe, score_test, wilson
from scipy.optimize import brentq
from scipy.stats import binom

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
    found = turns_at(
        score_test(170, 200, 0.9), lambda risk: judge_target(RECALL, 0.9, None, new, risk)
    )
    assert found == broken("recall", "at least", 0.9, 170, 200)


def test_a_target_that_is_just_met_holds_and_an_undefined_one_does_not():
    assert judge_target(RECALL, 0.1 + 0.2, None, catching(3, 10), 0.05).status == "holds"
    assert judge_target(RECALL, 0.300001, None, catching(3, 10), 0.05).status == "within noise"
    found = judge_target(METRICS["precision"], 0.9, None, catching(0, 10), 0.05)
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


@pytest.mark.parametrize("tuned", [0, 1, 4])
def test_a_drop_breaks_once_it_passes_the_noise_and_the_flattery_of_tuning(tuned):
    flattery = 0.6 * tuned**0.5 * np.ptp(wilson(90, 100)) / 3.92

    def most(risk):
        return newcombe((90, 100), (150, 200), 1 - 2 * risk)[1] + flattery

    before, new = catching(90, 100), catching(150, 200)
    found = turns_at(brentq(most, 1e-5, 0.4), lambda r: judge_drop(RECALL, before, new, tuned, r))
    assert found == broken("recall", "was", 0.9, 150, 200)
    assert judge_drop(RECALL, new, before, tuned, 0.05).verdict == "confirmed"
    assert judge_drop(RECALL, catching(0, 0), new, tuned, 0.05) is None


@pytest.mark.parametrize("positives", [28, 29, 100, 1000])
def test_a_target_is_confirmed_by_the_exact_binomial_test(positives):
    for missed in range(positives // 8):
        found = judge_target(RECALL, 0.9, None, catching(positives - missed, positives), 0.05)
        assert found.is_confirmed == (binom.cdf(missed, positives, 0.1) <= 0.05)


def test_a_target_that_was_met_as_observed_allows_for_the_rows_that_met_it():
    before, new = catching(45, 50), catching(860, 1000)
    assert judge_target(RECALL, 0.9, None, new, 0.05).verdict == "broken"
    found = judge_target(RECALL, 0.9, before, new, 0.05)
    assert (found.verdict, found.growth) == ("cannot tell", None)


@pytest.mark.parametrize("caught", [175, 182, 186])
def test_the_rows_that_it_would_take_settle_it_four_times_in_five(caught):
    random = np.random.default_rng(0)
    more = round(200 * (judge_target(RECALL, 0.9, None, catching(caught, 200), 0.05).growth - 1))
    further = random.binomial(more, random.beta(caught + 0.5, 200.5 - caught, 400))
    verdicts = [
        judge_target(RECALL, 0.9, None, catching(caught + each, 200 + more), 0.05).verdict
        for each in further.tolist()
    ]
    assert np.mean(np.array(verdicts) != "cannot tell") == approx(0.8, abs=0.08)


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
