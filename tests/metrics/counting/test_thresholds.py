import hashlib
import struct
from decimal import Decimal

import numpy as np
import pytest

import threshold_tuner as tt
from threshold_tuner.metrics import (
    check_limit,
    disagreements,
    fingerprint,
    rows_allowed,
    shortest_between,
    threshold_in_gap,
)


def test_the_shortest_decimal_matches_a_search_of_every_decimal():
    for low, high in np.sort(np.random.default_rng(0).lognormal(0, 0.5, (60, 2))):
        for scale in (1e-3, 1, 1e3):
            for power in range(5, -9, -1):
                step = Decimal(10) ** power
                first = int(Decimal(low * scale) / step)
                inside = [float(k * step) for k in range(first, first + 22)]
                if inside := [each for each in inside if low * scale <= each <= high * scale]:
                    break
            nearest = min(inside, key=lambda each: abs(each - (low + high) / 2 * scale))
            assert shortest_between(low * scale, high * scale) == nearest
    assert (str(shortest_between(-0.3, 0.1)), shortest_between(2.5, 2.5)) == ("0.0", 2.5)


def test_a_threshold_lies_in_the_middle_half_of_its_gap_in_every_precision():
    for lower, upper in np.sort(np.random.default_rng(0).normal(size=(200, 2))).tolist():
        found, quarter = threshold_in_gap(lower, upper, np.dtype(float)), (upper - lower) / 4
        assert found == shortest_between(lower + quarter, upper - quarter)
    for kind in (np.float16, np.float32):
        for lower in np.random.default_rng(0).uniform(0.1, 9, 100).astype(kind):
            next_up = np.nextafter(lower, kind(99))
            for upper in (next_up, np.nextafter(next_up, kind(99))):
                found = threshold_in_gap(float(lower), float(upper), np.dtype(kind))
                assert kind(found) == next_up and found <= float(str(upper))


@pytest.mark.parametrize("threshold", [np.nan, np.inf, "high", None])
def test_a_threshold_is_a_finite_number(threshold):
    with pytest.raises(tt.InputError, match="threshold"):
        tt.Curve([0, 1], [1, 2]).at(threshold)


def test_limits_are_rows_or_shares():
    for limit, rows in ((0, 0), (7.5, 7.5), ("2.5%", 5), ("100%", 200)):
        check_limit(limit, "flag")
        assert rows_allowed(limit, 200) == rows
    for limit in (-1, np.inf, "100.5%", "ten", None):
        with pytest.raises(tt.InputError):
            check_limit(limit, "flag")


def test_disagreements_are_the_rows_that_only_one_rule_flags():
    a, b = tt.Curve([0, 1, 0, 1], [1, 1, 0, 0]), tt.Curve([0, 1, 0, 1], [5, 3, 5, 3])
    assert [rows.tolist() for rows in disagreements(a, 1, b, 5)] == [[1], [2]]


def test_a_fingerprint_ignores_order_and_width_but_not_labels_scores_or_weights():
    y, scores = np.array([0, 1, 1, 0, 1]), np.array([0.0, 0.3, 0.7, 0.4, 0.9])
    same = [(y, scores), (y[::-1], np.float32(scores[::-1])), (y, [-0.0, *scores[1:]])]
    other = [(1 - y, scores), (y, scores + np.eye(5)[0] / 9), (y, scores + np.eye(5)[4] / 99)]
    other += [(y, scores, None, [1, 1, *pair]) for pair in ((0.5, 1, 1.5), (1.5, 1, 0.5))]
    assert len({fingerprint(tt.Curve(*each)) for each in same}) == 1
    assert len({fingerprint(tt.Curve(*each)) for each in same + other}) == 1 + len(other)


def test_a_short_decimal_that_rounds_onto_a_score_gives_way_to_a_central_one():
    lower, upper = 1000 - 4e-5, 1000 + 1e-4
    for low, high in ((lower, upper), (-upper, -lower), (1000 - 1e-4, 1000 + 2e-5)):
        found = threshold_in_gap(low, high, np.dtype(float))
        assert np.float32(low) < np.float32(found) < np.float32(high)
        assert low + (high - low) / 4 <= found <= high - (high - low) / 4
    assert (shortest_between(0.3, 0.34), shortest_between(0.26, 0.3)) == (0.3, 0.3)


def test_a_fingerprint_does_not_change_between_versions():
    """Saved decisions hold it. For each class: its scores, then its weight from each mark up."""
    floats = struct.pack("<8f", 0.25, 0.75, 2, 2, 1, 0.5, 1, 1)
    expected = "sha256:" + hashlib.sha256(floats).hexdigest()
    assert fingerprint(tt.Curve([1, 0, 1], [0.75, 0.5, 0.25])) == expected


def test_a_gap_whose_middle_survives_32_bits_is_always_split():
    random = np.random.default_rng(0)
    for lower, width in random.uniform([600, 6e-5], [1000, 2e-4], (400, 2)).tolist():
        low, *middle, high = np.float32(lower + width * np.array([0, 0.47, 0.53, 1]))
        if low < min(middle) and max(middle) < high:
            assert low < np.float32(threshold_in_gap(lower, lower + width, np.dtype(float))) < high
