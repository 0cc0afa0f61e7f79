"""Finding a saved decision's columns in a new file."""

from __future__ import annotations

from dataclasses import replace

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import InputError
from threshold_tuner.reading import Ambiguous, Options, Score, Table, Target, read_dataset
from threshold_tuner.reading.detect.evidence import separation
from threshold_tuner.reading.detect.roles import Roles
from threshold_tuner.reading.detect.survey import Survey
from threshold_tuner.reading.problems import filter_text, quoted
from threshold_tuner.reading.reader import lacking_weights, with_amounts
from threshold_tuner.reading.recipe import compute_scores
from threshold_tuner.reading.tables.labels import label_key, polarity
from threshold_tuner.reading.tables.names import label_rank

from .study import Study

Filters = tuple[tuple[str, str], ...]


def with_columns(decision: Decision, table: Table, options: Options) -> Decision:
    """The decision, reading the columns that `options` name in place of its own."""
    if decision.classes:
        if not options.label or roles_of(decision).kind != "multiclass":
            return decision
        rules = {
            name: replace(rule, target=replace(rule.target, label_column=options.label))
            for name, rule in decision.classes.items()
        }
        return replace(decision, classes=rules)
    if decision.target is None:
        named = options.scores[0] if options.scores else _only_score(table)
        target = Target(
            label_column="", positive_label=str(decision.positive_label), score=Score(column=named)
        )
    else:
        target = decision.target
    score = target.score
    if options.flip and not score.flip:
        raise InputError("The decision says how to read the score, so --flip does not apply.")
    if options.scores and (column := table.resolve(options.scores[0])) != score.column:
        # A renamed confidence is still a confidence, but any other column is taken as it is.
        is_renamed = (
            score.predicted_column
            and not table.has(score.column)
            and not (table[column].numbers < 0.5).any()
        )
        score = (
            replace(score, column=column) if is_renamed else Score(column=column, flip=score.flip)
        )
    positive = options.positive or target.positive_label
    return replace(
        decision,
        target=replace(
            target,
            label_column=options.label or target.label_column,
            positive_label=positive,
            negative_label=None if options.positive else target.negative_label,
            score=score,
        ),
    )


def _only_score(table: Table) -> str:
    found = Survey(table).likeliest_scores
    if len(found) != 1:
        raise Ambiguous(
            "The decision was made on arrays, so it names no column.", "score", found or table.names
        )
    return found[0]


def filter_warnings(decision: Decision, where: Filters) -> list[str]:
    """For a command whose own filter lets through rows that the decision's did not."""

    def allowed(filters: Filters, column: str) -> set[str]:
        return {label_key(value) for name, value in filters if label_key(name) == label_key(column)}

    saved = decision.filters
    if all(set() < allowed(where, column) <= allowed(saved, column) for column, _ in saved):
        return []
    return [f"{filter_text(saved)} No --where repeats that, so any other rows count too."]


def roles_of(decision: Decision) -> Roles:
    """How the decision reads a file."""
    story = "Read as the decision says."
    targets = {name: rule.target for name, rule in decision.classes.items()}
    if decision.target:
        return Roles(decision.target, story)
    is_one_column = len({target.label_column for target in targets.values()}) == 1
    first = next(iter(targets.values()))
    return Roles(
        first, story, "multiclass" if is_one_column else "multilabel", targets, is_focused=False
    )


def _could_be_labels(decision: Decision, table: Table, score: Score) -> list[str]:
    """Columns that are named like labels, hold the decision's classes, or follow its scores."""
    known = set(
        map(label_key, decision.classes or (decision.positive_label, decision.negative_label))
    )
    is_worded = not all(polarity(name) is not None for name in known)
    candidates = {name: table.sample[name].classes.names for name in Survey(table).labels}
    named = [
        name
        for name, classes in candidates.items()
        if label_rank(name) >= 3
        or name in table.from_labels_file
        or (is_worded and set(map(label_key, classes)) == known)
    ]
    if named:
        return named
    yes_or_no = [name for name, classes in candidates.items() if None not in map(polarity, classes)]
    table.load([*yes_or_no, *score.columns])
    (scores,) = compute_scores(table, [score])

    def is_followed(name: str) -> bool:
        codes = table[name].classes.codes
        return separation(codes[codes >= 0] == 1, scores[codes >= 0]).could_be_truth

    return [name for name in yes_or_no if label_rank(name) > 0 or is_followed(name)]


def label_column(decision: Decision, table: Table, options: Options) -> str | None:
    """The column that holds the labels, or None for a file without any."""
    target = roles_of(decision).target
    saved = target.label_column
    if options.label == "none":
        return None
    if saved and (options.label or table.has(saved)):
        return saved
    likely = _could_be_labels(decision, table, target.score)
    if likely and (saved or len(likely) > 1):  # passing a gate unchecked is worse than asking
        lacks = f"has no column {quoted(saved)}" if saved else "has several yes-or-no columns"
        raise Ambiguous(
            f"{quoted(table.name)} {lacks}. Which holds the labels? (--label none checks only "
            "the flagged rate.)",
            "label",
            likely,
        )
    return next(iter(likely), None)


def read_as_decided(decision: Decision, table: Table, options: Options, label: str) -> Study:
    """The table with the decision's weights, counts and costs, as far as it has them."""
    economics, roles = decision.economics, roles_of(decision)
    roles = replace(roles, target=replace(roles.target, label_column=label))
    notes = [] if options.weight else lacking_weights(table, decision.weight_column)
    options = with_amounts(options, table, decision.weight_column, decision.count_column)
    dataset = read_dataset(table, options, roles)
    return Study(
        replace(dataset, notes=(*dataset.notes, *notes)),
        economics if economics.has_amounts_in(table) else economics.without_costs(),
    )
