"""A verdict never says more, or less, than the figures beside it."""

import pytest
from samples import predictions

CHOSE = predictions(4000, distance=3)


def rows(caught, missed, alarms, passed):
    sizes = {"1,0.999": caught, "1,0.001": missed, "0,0.999": alarms, "0,0.001": passed}
    return "label,score\n" + "".join(f"{row}\n" * size for row, size in sizes.items())


@pytest.mark.parametrize(
    ("new", "said"),
    [
        (rows(950, 100, 50, 2000), "It is confirmed on these rows: precision is 95.0%, against a"),
        (
            rows(88, 9, 12, 200),
            "too few rows to tell whether it holds on these rows: precision is 88.0%",
        ),
        (rows(3, 0, 1, 20), "holds on these rows: precision is 75.0%"),
        (rows(3, 0, 0, 20), "holds on these rows: precision is 100.0%"),
        (rows(100, 900, 2, 2000), "But recall is 10.0%, and was"),
        (rows(700, 70, 300, 2000), "It is broken on these rows: precision is 70.0%"),
        (rows(0, 0, 0, 50), "It cannot be confirmed"),
        (CHOSE, "Nothing is confirmed"),
    ],
    ids=range(8),
)
def test_the_words_follow_the_figures(new, said, write, cli, tmp_path):
    cli("tune", write(CHOSE), "--min-precision", 0.9, "--output", tmp_path / "d.json")
    assert said in cli("check", tmp_path / "d.json", write(new)).out


def test_the_same_file_as_the_test_file_confirms_nothing(write, cli):
    done = cli("tune", write(CHOSE), "--test", write(CHOSE, "copy.csv"))
    assert "Nothing is confirmed" in done.out and "It is confirmed" not in done.out
