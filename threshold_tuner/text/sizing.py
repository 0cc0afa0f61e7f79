"""The size that a study needs, in words."""

from collections.abc import Iterator

from threshold_tuner.jobs.sizing import EXPECTED, Need, Sizing
from threshold_tuner.model import Remedy

from .grids import Grid
from .messages import Voice, remedy_text
from .phrases import counted
from .study import share_text

RATES = {"recall": "sensitivity", "specificity": "specificity", "precision": "PPV", "npv": "NPV"}
_TRIALS = {
    "recall": "positive",
    "specificity": "negative",
    "precision": "flagged row",
    "npv": "passed row",
}


def _row(need: Need, width: float | None) -> list[str]:
    rate = RATES[need.rate]
    aim = (
        f"Confirm {rate} of {share_text(need.target)}"
        if need.target
        else f"Know {rate} to within about ±{100 * (width or 0) / 2:g} points"
    )
    rows = f"{need.rows:,}" if need.rows else "unknown"
    return [
        aim,
        share_text(round(need.expected, 4)),
        counted(need.trials, _TRIALS[need.rate]),
        rows,
    ]


def sizing_blocks(found: Sizing, voice: Voice) -> Iterator[str | Grid]:
    def setting(name: str) -> str:
        return remedy_text(Remedy(name), voice)

    least = "at least " * found.is_floor
    if found.rows and found.positives:
        yield (
            f"The study needs {least}{found.rows:,} rows, with about "
            f"{counted(found.positives, 'positive')}."
        )
    else:
        most = {_TRIALS[n.rate]: n.trials for n in sorted(found.needs, key=lambda n: n.trials)}
        yield (
            f"The study needs {least}{' and '.join(counted(n, kind) for kind, n in most.items())}."
        )
    yield Grid(
        "",
        ["To", "If it truly is", "Takes", "Rows in all"],
        [_row(n, found.width) for n in found.needs],
    )
    targets = [need for need in found.needs if need.target]
    if flawless := [setting(EXPECTED[need.rate]) for need in targets if need.expected == 1]:
        yield (
            "That is enough only if the study sees no error at all. Say what you expect with "
            f"{' and '.join(flawless)}."
        )
    elif targets:
        yield (
            f"Such a study has a chance of at least {share_text(found.power)} to confirm "
            f"{'every target' if targets[1:] else 'the target'} with "
            f"{share_text(found.confidence)} confidence."
        )
    if not found.rows:
        lacking = [] if found.prevalence else ["prevalence"]
        lacking += dict.fromkeys(
            "sensitivity" if n.rate == "precision" else "specificity"
            for n in found.needs
            if n.rate in ("precision", "npv") and not n.rows
        )
        yield f"For the rows in all, give {' and '.join(map(setting, lacking))}."
    yield "This is for a fixed threshold and independent rows, such as one for each patient."
