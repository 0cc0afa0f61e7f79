"""The options that commands share, and the objects that they stand for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click
from click import option

from threshold_tuner.jobs.planning import (
    KEYWORDS,
    make_plan,
    typed_price,
    typed_rows,
    typed_stretch,
)
from threshold_tuner.jobs.studying import Asked
from threshold_tuner.metrics import EQUAL_ERROR, SEARCHABLE, InputError
from threshold_tuner.model import Plan
from threshold_tuner.reading import Ambiguous, Options, Table, open_source
from threshold_tuner.reading.batches import is_batch
from threshold_tuner.reading.tables.numbers import typed_number

OUTPUT = click.Path(path_type=Path, dir_okay=False, allow_dash=True)


def _all_of[Command](*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _filter(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{text!r} is not COLUMN=VALUE.")
    return column, value


data_options = _all_of(
    option("--label", metavar="COLUMN", help="The true labels, or none."),
    option("--score", "scores", metavar="COLUMN", multiple=True, help="The model's scores."),
    option("--positive", metavar="CLASS", help="The class to flag."),
    option("--weight", metavar="COLUMN", help="How much each row matters, or none."),
    option("--count", metavar="COLUMN", help="How many rows each row stands for, or none."),
    option(
        "--cluster", metavar="COLUMN", help="The id that repeats, such as a patient's, or none."
    ),
    option("--date", metavar="COLUMN", help="When each row happened, or none."),
    option("--since", metavar="DATE", help="Use only rows from this day or month on."),
    option("--until", metavar="DATE", help="Use only rows up to this day or month."),
    option("--labels-file", metavar="FILE", help="The labels, if they are in a second file."),
    option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    option(
        "--where", metavar="COLUMN=VALUE", type=_filter, multiple=True, help="Use only these rows."
    ),
    option("--split", metavar="COLUMN", help="The train/validation/test column, or none."),
    option("--fold", metavar="COLUMN", help="The fold of a cross-validation, or none."),
    option(
        "--flip/--no-flip",
        default=None,
        help="Lower scores mean positive, so thresholds are negated.",
    ),
    option("--raw-score", is_flag=True, help="Never convert a confidence column."),
    option("--hand-picked", is_flag=True, help="The labels are no fair sample of each score."),
    option("--encoding", metavar="NAME", help="Such as cp1251, if it is not recognised."),
    option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if it is unclear."),
)


def rate_option(name: str, meaning: str, **more: Any) -> Callable[[Any], Any]:
    return option(name, type=typed_number, metavar="RATE", help=meaning, **more)


rate_targets = _all_of(
    rate_option("--min-precision", "A target, such as 0.9."),
    rate_option("--min-recall", "A target, such as 0.9."),
    rate_option("--min-specificity", "A target, such as 0.9."),
    rate_option("--min-npv", "A target: of the rows that pass, the share that are negative."),
    rate_option("--min-sensitivity", "The same as --min-recall."),
    rate_option("--min-ppv", "The same as --min-precision."),
)
target_options = _all_of(
    rate_targets,
    option(
        "--max-flagged",
        metavar="N",
        help="Flag at most N rows (a day, with --volume), or a share such as 10%.",
    ),
    option(
        "--confidence",
        type=typed_number,
        metavar="RATE",
        help="That targets hold on new data. [default: 0.95]",
    ),
)
goal_options = _all_of(
    option(
        "--maximize",
        type=click.Choice([*SEARCHABLE, EQUAL_ERROR], case_sensitive=False),
        help="The metric to make best. [default: f1]",
    ),
    option(
        "--beta", type=typed_number, help="For fbeta: how many times recall outweighs precision."
    ),
    option("--equal-error", is_flag=True, help="Miss as large a share as is falsely flagged."),
    target_options,
    option("--observed", is_flag=True, help="Meet the targets on this data only."),
    option("--steady", is_flag=True, help="Pick for new data, not for this sample's noise."),
)
production_options = _all_of(
    option(
        "--prevalence",
        type=typed_number,
        metavar="RATE",
        help="The share of positives in production.",
    ),
    option("--volume", type=typed_rows, metavar="N", help="Rows a day in production."),
)
cost_options = _all_of(
    option(
        "--cost-fp",
        type=typed_price,
        metavar="COST",
        help="A false alarm: a number or a column.",
    ),
    option("--cost-fn", type=typed_price, metavar="COST", help="A miss."),
    option(
        "--cost-tp",
        type=typed_price,
        metavar="COST",
        help="A catch. A gain is negative: -5 or -amount.",
    ),
    option("--cost-tn", type=typed_price, metavar="COST", help="A right pass."),
    option(
        "--cost-review",
        type=typed_number,
        metavar="COST",
        help="One review, for a review band.",
    ),
    production_options,
)
shape_options = _all_of(
    rate_option("--rule-out", "The sensitivity of a lower cut, below which a row is ruled out."),
    rate_option("--rule-in", "The specificity of an upper cut. Between them is a grey zone."),
    option("--max-review", metavar="N", help="Find a review band of at most N rows, or N%."),
    option("--by", metavar="COLUMN", help="A threshold for each value of this column."),
)
tuning_options = _all_of(
    shape_options,
    option("--test", metavar="FILE", help="Rows that only confirm the threshold."),
    option("--test-sheet", metavar="NAME", help="The test file's sheet."),
    option("--test-labels-file", metavar="FILE", help="The test file's labels."),
    option(
        "--test-share",
        type=typed_number,
        metavar="RATE",
        help="Or set this share of FILE aside: the latest, if dated.",
    ),
    option("--seed", type=click.IntRange(0), default=0, help="For --test-share."),
)
note_option = option("--note", default="", help="Why this threshold; kept with the decision.")
current_option = option(
    "--current", type=typed_number, metavar="T", help="The threshold in use today, to compare with."
)
roc_options = _all_of(
    option(
        "--partial-auc",
        type=typed_stretch,
        metavar="RANGE",
        help="Such as specificity=0.9 or sensitivity=0.8-0.95.",
    ),
    rate_option("--false-alarm-rate", "Give the miss rate there.", multiple=True),
)
all_option = _all_of(
    roc_options,
    option(
        "--all", "every_metric", is_flag=True, help="Every metric, and how stable the threshold is."
    ),
)
source_options = _all_of(
    option("--threshold", type=typed_number, help="Report on this threshold, in place of a goal."),
    option("--review-threshold", type=typed_number, help="With --threshold: where review starts."),
    option("--decision", "decision_file", metavar="FILE", help="Or on this saved decision."),
    goal_options,
    tuning_options,
)
json_option = option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@dataclass(frozen=True)
class Given:
    """What was typed, by option name."""

    values: dict[str, Any]

    def _given(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.values[name] for name in names if self.values.get(name) is not None}

    def open(self, file: str, usual_sheet: str | None = None) -> Table:
        labels, sheet = self.values["labels_file"], self.values["sheet"]
        return open_source(
            file, labels, sheet, self.values["encoding"], self.values["decimal"], usual_sheet
        )

    def open_another(self, file: str, labels: str | None = None, sheet: str | None = None) -> Table:
        return open_source(file, labels, sheet, self.values["encoding"], self.values["decimal"])

    def apart_from_a_batch(self) -> tuple[Given, Table | None]:
        """A filled batch is no file to join, as its rows go by their keys."""
        name = self.values["labels_file"]
        if name in (None, "-") or not is_batch(table := self.open_another(name)):
            return self, None
        return Given(self.values | {"labels_file": None}), table

    def open_test(self) -> Table:
        values = self.values
        try:
            return self.open_another(
                values["test"], values["test_labels_file"], values["test_sheet"]
            )
        except Ambiguous as error:
            option = "test_sheet" if error.option == "sheet" else error.option
            raise Ambiguous(error.question, option, error.candidates) from error

    @property
    def other_files(self) -> list[str | None]:
        return [self.values.get(name) for name in ("labels_file", "test", "test_labels_file")]

    @property
    def options(self) -> Options:
        also = self.plan(cost_review=None, max_review=None, rule_in=None).columns
        return Options(**self._given(field.name for field in fields(Options)), also=also)

    @property
    def note(self) -> str:
        return str(self.values.get("note", ""))

    @property
    def asked(self) -> Asked:
        values = self.values
        return Asked(
            values.get("every_metric", False), values["partial_auc"], values["false_alarm_rate"]
        )

    def plan(self, **settled: Any) -> Plan:
        """`settled` is what the command itself decides."""
        given = self._given(KEYWORDS)
        if self.values.get("observed"):
            if "confidence" in given:
                raise InputError("Give --observed or --confidence, not both.")
            given["confidence"] = None
        return make_plan(**given | settled)
