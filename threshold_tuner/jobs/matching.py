"""Finding a saved decision's columns in a new file."""

from dataclasses import replace

from threshold_tuner.metrics import InputError, fingerprint
from threshold_tuner.model import ALL, Decision, Filters, Message, Remedy, Score, Target
from threshold_tuner.reading import Ambiguous, Dataset, Options, Table, read_dataset
from threshold_tuner.reading.detect.evidence import separation
from threshold_tuner.reading.detect.roles import Roles
from threshold_tuner.reading.detect.survey import Survey
from threshold_tuner.reading.reader import lacking_weights, with_amounts, with_design
from threshold_tuner.reading.rows import scores_in
from threshold_tuner.reading.tables.labels import label_key, polarity
from threshold_tuner.reading.tables.names import label_rank


def _score_in(table: Table, score: Score, options: Options) -> Score:
    if options.flip and not score.flip:
        raise InputError("flip is decided", flip=Remedy("flip", True))
    if not options.scores or (column := table.resolve(options.scores[0])) == score.column:
        return score
    # A renamed confidence is still a confidence, but any other column is taken as it is.
    is_renamed = (
        score.predicted_column
        and not table.has(score.column)
        and not (table[column].numbers < 0.5).any()
    )
    return replace(score, column=column) if is_renamed else Score(column=column, flip=score.flip)


def with_columns(decision: Decision, table: Table, options: Options) -> Decision:
    """The decision, reading the columns that `options` name in place of its own."""
    rule = decision.rule
    targets = rule.targets
    if not targets:
        score = Score(column=options.scores[0] if options.scores else _only_score(table))
        positive = str(decision.provenance.positive_label)
        targets = {ALL: Target(label_column="", positive_label=positive, score=score)}
    if options.label and len({target.label_column for target in targets.values()}) == 1:
        targets = {name: replace(t, label_column=options.label) for name, t in targets.items()}
    if target := targets.get(ALL):
        target = replace(target, score=_score_in(table, target.score, options))
        if options.positive:
            target = replace(target, positive_label=options.positive, negative_label=None)
        targets = {ALL: target}
    questions = {name: replace(rule.questions[name], target=t) for name, t in targets.items()}
    return replace(decision, rule=replace(rule, questions=questions))


def saved_filters(decision: Decision, table: Table) -> Filters:
    """Those of the decision's filters that this table has the columns for."""
    return tuple(pair for pair in decision.provenance.filters if table.has(pair[0]))


def with_saved_design(options: Options, decision: Decision, table: Table) -> Options:
    saved = decision.provenance
    return with_design(options, table, saved.cluster_column, saved.date_column)


def with_saved_rows(options: Options, decision: Decision, table: Table) -> Options:
    """The ids, dates and period that the decision was made with, where the user names no others."""
    saved = decision.provenance
    design = ("none", "none") if saved.drew_rows else (saved.cluster_column, saved.date_column)
    options = with_design(options, table, *design)
    if options.since or options.until or options.date in (None, "none"):
        return options
    return replace(options, since=saved.since, until=saved.until)


def saved_split(decision: Decision, table: Table) -> str | None:
    name = decision.provenance.split_column
    return name if name == "none" or table.has(name or "") else None


def is_same_data(decision: Decision, dataset: Dataset) -> bool:
    """With a threshold per class, the fingerprint may be that of any one class."""
    saved = decision.provenance.fingerprint
    others = dataset.class_curves.values() if decision.rule.is_per_class else ()
    return dataset.fingerprint == saved or saved in map(fingerprint, others)


def _only_score(table: Table) -> str:
    found = Survey(table).likeliest_scores
    if len(found) != 1:
        raise Ambiguous(Message("names no column"), "score", found or table.names)
    return found[0]


def filter_warnings(decision: Decision, where: Filters) -> list[Message]:
    """For a command whose own filter lets through rows that the decision's did not."""

    def allowed(filters: Filters, column: str) -> set[str]:
        return {label_key(value) for name, value in filters if label_key(name) == label_key(column)}

    saved = decision.provenance.filters
    if all(set() < allowed(where, column) <= allowed(saved, column) for column, _ in saved):
        return []
    return [Message("filter not repeated", filters=saved, where=Remedy("where"))]


def roles_of(decision: Decision) -> Roles:
    """How the decision reads a file."""
    story = Message("as decided")
    targets = decision.rule.targets
    if ALL in targets:
        return Roles(targets[ALL], story)
    is_one_column = len({target.label_column for target in targets.values()}) == 1
    first = next(iter(targets.values()))
    return Roles(
        first, story, "multiclass" if is_one_column else "multilabel", targets, is_focused=False
    )


def _could_be_labels(decision: Decision, table: Table, score: Score) -> list[str]:
    """Columns that are named like labels, hold the decision's classes, or follow its scores."""
    rule, saved = decision.rule, decision.provenance
    labels = rule.own if rule.is_per_class else (saved.positive_label, saved.negative_label)
    known = set(map(label_key, labels))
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
    (scores,) = scores_in(table, [score])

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
        lacks = Message("lacks column", column=saved) if saved else Message("several yes or no")
        question = Message(
            "which labels", table=table.name, lacks=lacks, skip=Remedy("label", "none")
        )
        raise Ambiguous(question, "label", likely)
    return next(iter(likely), None)


def read_as_decided(decision: Decision, table: Table, options: Options, label: str) -> Dataset:
    """The table with the decision's weights and counts, as far as it has them."""
    saved, roles = decision.provenance, roles_of(decision)
    roles = replace(roles, target=replace(roles.target, label_column=label))
    notes = [] if options.weight else lacking_weights(table, saved.weight_column)
    options = with_amounts(options, table, saved.weight_column, saved.count_column)
    options = with_saved_design(options, decision, table)
    also = tuple(filter(table.has, decision.plan.columns))
    dataset = read_dataset(table, replace(options, also=also), roles)
    return replace(dataset, notes=(*dataset.notes, *notes))
