import pytest
from pytest import approx
from references import newcombe

import threshold_tuner as tt
from threshold_tuner.metrics import by_gap, is_too_small, largest_gaps


def group(caught, alarms=100, size=1000):
    return tt.Point(0.5, size - alarms, alarms, size - caught, caught)


def test_each_rate_gets_its_extreme_groups_and_the_widest_comes_first():
    gaps = largest_gaps({"a": group(700, 100), "b": group(800, 500), "c": group(750, 50)})
    assert [(g.metric.name, g.lowest, g.highest, g.low_value, g.high_value) for g in gaps] == [
        ("false_positive_rate", "c", "b", 0.05, 0.5),
        ("flagged_rate", "a", "b", 0.4, 0.65),
        ("recall", "a", "b", 0.7, 0.8),
    ]
    assert [gap.size for gap in gaps] == approx([0.45, 0.25, 0.1])
    assert largest_gaps({"a": group(700)}) == []


@pytest.mark.parametrize(("groups", "pairs"), [(2, 1), (3, 3), (6, 15)])
def test_a_gap_is_real_just_beyond_its_share_of_the_risk(groups, pairs):
    size, level = 20_000, 1 - 0.05 / pairs
    low, high = 10_000, 11_000
    while high - low > 1:
        middle = (low + high) // 2
        is_apart = newcombe((10_000, size), (middle, size), level)[0] > 0
        low, high = (low, middle) if is_apart else (middle, high)
    for caught in (low, high):
        points = {name: group(10_000, size=size) for name in range(1, groups)}
        gap = largest_gaps(points | {0: group(caught, size=size)})[0]
        assert (gap.metric.name, gap.is_real) == ("recall", caught == high)


def test_groups_are_listed_by_their_furthest_rate_and_small_ones_last():
    points = {"near": group(710), "tiny": group(0), "low": group(500), "noisy": group(700, 400)}
    points["no positives"] = tt.Point(0.5, 900, 100, 0, 0)
    assert by_gap(points, group(700), ["tiny"])[2:] == ["low", "near", "tiny"]


def test_a_group_needs_ten_real_rows_of_each_class():
    for counts, is_small in (([10, 10], False), ([9, 99], True), ([99, 9], True)):
        assert is_too_small(tt.Curve([0, 1], [0, 1], None, [5, 5], counts=counts)) is is_small
    assert not is_too_small(tt.Curve([0, 1] * 10, range(20)))
