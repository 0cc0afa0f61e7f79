"""One HTML file with the live panel. It holds scores and counts, and nothing else from the rows."""

import html
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from threshold_tuner.jobs.choosing import for_the_present, region
from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import Curve, default_threshold
from threshold_tuner.model import Decision, Sample
from threshold_tuner.panel import Panel, Subject, asset, templates
from threshold_tuner.panel.rules import movable, subject_of
from threshold_tuner.panel.scripts import panel_script, plotly_path
from threshold_tuner.text import account, grids, sentences, verdicts
from threshold_tuner.text.account import Block
from threshold_tuner.text.messages import paragraph, words
from threshold_tuner.text.over_time import load_texts, present_text
from threshold_tuner.text.phrases import filter_text

MOST_ROWS_IN_A_TABLE = 200


def _page(
    panel: Panel,
    state: dict[str, Any],
    title: str,
    lead: Sequence[tuple[str, str]] = (),
    sections: Mapping[str, Sequence[Block]] | None = None,
) -> str:
    return (
        templates()
        .get_template("page.html")
        .render(
            title=title,
            lead=lead,
            sections=sections or {},
            table=panel.table,
            state=state,
            asset=asset,
            script=panel_script(),
            plotly=plotly_path().read_text(encoding="utf-8"),
        )
    )


def _lead(decision: Decision, result: Result, segment: str) -> Iterator[tuple[str, str]]:
    plan, rule = decision.plan, decision.rule
    if filters := decision.provenance.filters:
        yield filter_text(filters), "info"
    if not plan.by_hand:
        yield f"Goal: {sentences.goal_text(plan)}", "plain"
    if not decision.meets_goal:
        yield sentences.unmet_text(decision), "warning"
    if result.present:
        yield present_text(result.present), "info"
    if decision.note:
        yield f"Why: {decision.note}", "info"
    if result.test:
        yield verdicts.verdict(result.test, "the test rows")
    if plan.is_production:
        yield sentences.production_text(plan), "quiet"
    if plan.prices:
        yield sentences.costs_text(plan), "quiet"
    if rule.is_per_class:
        yield f"The slider shows the first class, {segment}. All of them are listed below.", "quiet"
    elif rule.own:
        moved = segment or "the groups that share a threshold"
        yield f"The figures are for all groups together. The slider moves only {moved}.", "quiet"


def _shortened(block: Block) -> Block:
    if isinstance(block, str) or len(block.rows) <= MOST_ROWS_IN_A_TABLE:
        return block
    title = f"{block.title} The first {MOST_ROWS_IN_A_TABLE} of {len(block.rows):,}".strip()
    return grids.Grid(title, block.header, block.rows[:MOST_ROWS_IN_A_TABLE])


def _about_the_data(decision: Decision, result: Result) -> list[str]:
    source = result.source
    left_out = source.dropped_rows - source.unlabelled_rows
    # A warning about rows that were left out can quote one of their cells.
    warnings = [words(warning) for warning in source.warnings if warning.kind != "left out"]
    return [
        f"{source.name}: {source.rows:,} rows. {paragraph(source.story)}",
        sentences.lines_text(source.lines, source.unlabelled_rows),
        *filter(None, [paragraph(source.split or ())]),
        *([f"{left_out:,} rows were left out."] if left_out else []),
        *warnings,
        f"Fingerprint: {decision.provenance.fingerprint}",
    ]


def report_html(decision: Decision, sample: Sample, result: Result) -> str:
    """`result` is the decision on `sample`."""
    rule, plan, evaluation, test = decision.rule, decision.plan, result.evaluation, result.test
    segment = movable(rule, evaluation)[0]
    subject, thresholds = (
        subject_of(rule, sample, plan, evaluation, segment),
        rule.thresholds(segment),
    )
    names = (f"not {segment}", segment) if rule.is_per_class else result.source.class_names
    panel = Panel(subject, "band" if rule.is_band else "tune", names)
    spans = (
        region(sample, sample.whole(plan), for_the_present(sample, plan)[0].goal)
        if plan.goal.targets and plan.is_one_threshold
        else None
    )
    marks = {
        "threshold": thresholds.flag,
        "goal": None if rule.is_band else thresholds.flag,
        "lower": thresholds.review,
    }
    bill = evaluation.total.bill if evaluation.total else None
    sections: dict[str, Sequence[Block]] = {
        "About this choice": [*account.advice(result), *load_texts(result.loads)],
        "Test result": list(map(_shortened, account.beside_the_test(result, test))) if test else [],
        "Costs": [grids.costs(bill, result.extremes)] if bill and result.extremes else [],
        "Classes" if result.classes else "Groups": list(map(_shortened, account.segments(result))),
        "The data": _about_the_data(decision, result),
    }
    lead = list(_lead(decision, result, segment))
    return _page(panel, panel.state(marks, spans), sentences.rule_text(rule), lead, sections)


def notebook_html(curve: Curve) -> str:
    """The panel in a frame of its own, so that its styles and the notebook's stay apart."""
    panel = Panel(Subject(curve))
    page = _page(panel, panel.state({"threshold": default_threshold(curve)[0]}), "Threshold Tuner")
    return (
        '<iframe title="Threshold Tuner" sandbox="allow-scripts" '
        f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )
