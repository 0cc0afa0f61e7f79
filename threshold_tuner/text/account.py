"""A whole result as a sequence of sentences and tables."""

from collections.abc import Iterator

from threshold_tuner.jobs.results import (
    Backtest,
    Comparison,
    Finished,
    Flagging,
    Labelled,
    Result,
    Source,
)
from threshold_tuner.jobs.sizing import Sizing
from threshold_tuner.model import ALL, Evaluation, Outcome, Plan
from threshold_tuner.reading.tables.lines import Lines

from . import changes, grids, over_time, sentences, study, verdicts
from .figures import count, percent
from .grids import Grid
from .labelling import progress_text, promise_text
from .languages import ENGLISH, Language, words_for
from .messages import Voice, paragraph
from .phrases import counted, filter_text
from .sizing import sizing_blocks

Block = str | Grid
MOST_CLASSES_IN_A_MATRIX = 12


def words_of(result: Result) -> Language:
    return words_for(result.rule, result.plan)


def headline(
    evaluation: Evaluation, class_names: tuple[str, str], plan: Plan, words: Language
) -> Iterator[str]:
    """What the whole rule does."""
    if (total := evaluation.total) and plan.per_class:
        flagged, size = count(total.point.flagged), counted(total.point.counts.size, "row")
        yield f"Flags {flagged} of {size}, for one class or more."
    elif total:
        yield changes.outcome_text(total, class_names[1], plan, words)


def against_today(result: Result) -> Iterator[str]:
    for name, today in result.today.items():
        said = changes.change_text(
            today, name or result.source.class_names[1], result.plan, words_of(result)
        )
        yield f"{said} {changes.detail_text(today)}".strip()


def _answer(result: Result) -> Iterator[Block]:
    rule, total = result.rule, result.total
    assert rule
    if rule.own or rule.is_band:
        yield sentences.rule_text(rule, result.plan)
    else:
        threshold = words_of(result).threshold(total.point.threshold)
        why = f" ({paragraph([result.threshold_reason])})" if result.threshold_reason else ""
        score, sign = rule.questions[ALL].score.name, "≤" if rule.is_flipped else ">="
        yield f"Threshold {threshold}{why}: a row is flagged when {score} {sign} {threshold}."
    yield from against_today(result)
    yield from headline(result.evaluation, result.source.class_names, result.plan, words_of(result))
    if result.plan.is_production:
        yield sentences.production_text(result.plan)


def _point(result: Result, every_metric: bool) -> Iterator[Block]:
    total = result.total
    if not result.source.rows:
        yield grids.flags_by_threshold(result.flags, words_of(result))
        return
    yield grids.matrix(total, result.source.class_names, words_of(result))
    if total.point.estimated:
        yield grids.estimated_matrix(total.point, result.source.class_names)
    yield grids.metrics(total, result.plan, result.rankings[ALL] if every_metric else None)
    if total.bill and result.extremes:
        yield grids.costs(total.bill, result.extremes)


def advice(result: Result) -> Iterator[Block]:
    """What stands beside a tuned threshold."""
    if not (found := result.advice):
        return
    point, words = result.total.point, words_of(result)
    if found.observed and not result.present:
        yield sentences.safety_cost(point, found.observed, words)
    if found.exact:
        yield sentences.steady_text(
            found.exact.threshold, point.threshold, found.about_as_good, words
        )
    if found.cost_ratio:
        yield sentences.ratio_text(found.cost_ratio)
    if found.expected and not result.test:
        expected = ", ".join(
            f"{name.replace('f1', 'F1')} {grids.value_text(found.expected, name)}"
            for name in grids.HEADLINE
        )
        yield f"On new data, with the optimism of tuning taken out, expect {expected}."


def about_the_marker(result: Result) -> Iterator[Block]:
    """Only what was asked for."""
    if not (found := result.study):
        return
    words = words_of(result)
    yield from study.roc_figures(found, words)
    if found.asked.everything:
        yield from study.stability(found, words)
    if found.asked.everything or found.dataset.options.fold:
        yield from study.by_fold(found, words)


def gaps(result: Result) -> Iterator[str]:
    counted = "Of blocking alone: " * bool(result.total.lower)
    yield from (counted + sentences.gap_text(gap) for gap in result.gaps)


def segments(result: Result) -> Iterator[Block]:
    """The groups or classes of a result."""
    if classes := result.classes:
        if classes.matrix and len(classes.targets) <= MOST_CLASSES_IN_A_MATRIX:
            yield grids.class_matrix(classes)
        yield grids.segments("Class", result)
        yield grids.report(result.class_report)
        for name, group in classes.by_group.items():
            macro = group.class_report.averages["macro"]
            yield (
                f"{name}: {counted(group.source.rows, 'row')}, "
                f"macro recall {percent(macro['recall'])}, macro precision "
                f"{percent(macro['precision'])}."
            )
    elif result.segments:
        yield from gaps(result)
        yield grids.segments("Group", result)
        yield from what_groups_gain(result)


def what_groups_gain(result: Result) -> Iterator[Grid]:
    if result.one_threshold:
        both = {"One for all": result.one_threshold, "One per group": result.total}
        yield grids.side_by_side(
            both, words_of(result), with_intervals=False, with_thresholds=False
        )


def beside_the_test(result: Result, test: Result) -> Iterator[Block]:
    if test.classes:
        yield grids.segments("Class, on the test rows", test)
    else:
        both = {"Validation": result.total, "Test": test.total}
        yield grids.side_by_side(both, words_of(result), with_thresholds=not test.segments)
    yield grids.checks(test.evaluation)


def without_a_test(result: Result) -> Iterator[Block]:
    if result.classes:
        yield grids.segments("Class", result, with_intervals=True)
        return
    latest, expected = (
        result.present and result.present.latest,
        result.advice and result.advice.expected,
    )
    shown = {"The latest rows": latest} if latest else {}
    shown |= {"The whole period" if latest else "On this data": result.total}
    shown |= {"Expected on new data": Outcome(expected)} if expected else {}
    yield grids.side_by_side(shown, words_of(result), with_thresholds=not result.plan.by)


def comparison(found: Comparison, voice: Voice) -> Iterator[Block]:
    yield grids.models(found)
    yield from (
        f"{name}: {paragraph(m.reasons, voice)}" for name, m in found.models.items() if m.reasons
    )
    yield from (sentences.pair_text(pair, len(found.pairs)) for pair in found.pairs)


def _lines(lines: Lines, unlabelled: int = 0) -> Iterator[str]:
    if lines.total > lines.used + lines.header:
        yield sentences.lines_text(lines, unlabelled)


def _source(source: Source, voice: Voice) -> Iterator[str]:
    yield from filter(None, (paragraph(source.story, voice), paragraph(source.split or (), voice)))
    yield from _lines(source.lines, source.unlabelled_rows)


def _result(result: Result, every_metric: bool, voice: Voice) -> Iterator[Block]:
    if result.classes:
        yield from against_today(result)
        yield from headline(
            result.evaluation, result.source.class_names, result.plan, words_of(result)
        )
    else:
        yield from _answer(result)
    if result.is_decision and result.source.filters:
        yield filter_text(result.source.filters)
    if result.is_decision and not result.plan.by_hand:
        yield f"Goal: {sentences.goal_text(result.plan)}"
    if result.present:
        yield over_time.present_text(result.present)
    if not result.classes:
        yield from _point(result, every_metric)
    yield from over_time.load_texts(result.loads)
    yield from advice(result)
    yield from about_the_marker(result)
    yield from segments(result)
    yield from _source(result.source, voice)
    if result.test:
        yield verdicts.verdict(result.test, "the test rows")[0]
        yield from beside_the_test(result, result.test)
    if result.is_checked:
        yield grids.checks(result.evaluation)
        yield verdicts.verdict(result)[0]


def _flagging(found: Flagging) -> Iterator[Block]:
    yield from _lines(found.lines)
    for name, shift in found.shifts.items():
        yield f"{name}: " * bool(name) + verdicts.shift_text(shift)
    if not found.shifts:
        yield f"Flagged {found.flagged[ALL]:,} of {counted(found.rows, 'row')}."


def _labelled(found: Labelled, every_metric: bool) -> Iterator[Block]:
    yield from (
        _result(found.result, every_metric, "command")
        if found.result
        else [paragraph(found.source.story)]
    )
    standing = found.standing
    yield f"{progress_text(standing)} {promise_text(standing)}".strip()
    if standing.outlook and not (found.result and found.result.verdict != "cannot tell"):
        yield paragraph([standing.outlook])


def warnings_of(found: Finished, voice: Voice) -> Iterator[str]:
    if not isinstance(found, Sizing):
        own = found if isinstance(found, Flagging | Source) else found.source
        yield from (paragraph([warning], voice) for warning in own.warnings)
    if isinstance(found, Result) and found.test:
        yield from (f"Test rows: {text}" for text in warnings_of(found.test, voice))


def account(
    found: Finished, every_metric: bool = False, voice: Voice = "command"
) -> Iterator[Block]:
    """Everything that a job found, in reading order."""
    if isinstance(found, Result):
        yield from _result(found, every_metric, voice)
    elif isinstance(found, Labelled):
        yield from _labelled(found, every_metric)
    elif isinstance(found, Flagging):
        yield from _flagging(found)
    elif isinstance(found, Source):
        yield from _source(found, voice)
    elif isinstance(found, Sizing):
        yield from sizing_blocks(found, voice)
    elif isinstance(found, Backtest):
        yield from _source(found.source, voice)
        yield f"Goal: {sentences.goal_text(found.plan)}"
        yield from (over_time.backtest_grid(found), over_time.backtest_text(found)[0])
    else:
        yield from _source(found.source, voice)
        yield f"Goal: {sentences.goal_text(found.plan)}"
        yield from comparison(found, voice)
        if found.replacement:
            replaced, words = found.replacement, ENGLISH.about(found.is_flipped)
            yield from (grids.replacing(replaced, name, words) for name in replaced.keeping)
