"""One HTML file with the live panel. It holds scores and counts, and nothing else from the rows."""

import html
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from threshold_tuner.jobs.choosing import for_the_present, region
from threshold_tuner.jobs.reporting import Reported
from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import Curve, default_threshold
from threshold_tuner.model import Decision, Rule, Sample
from threshold_tuner.panel import STYLES, BandPanel, Panel, Subject, asset, templates
from threshold_tuner.panel.rules import marks_of, movable, subject_of
from threshold_tuner.panel.scripts import panel_script, plotly_path
from threshold_tuner.text import account, grids, sentences, verdicts
from threshold_tuner.text.account import Block
from threshold_tuner.text.brief import Brief, brief
from threshold_tuner.text.languages import words_for
from threshold_tuner.text.messages import paragraph, words
from threshold_tuner.text.over_time import load_texts, present_text
from threshold_tuner.text.phrases import counted, filter_text

from .files import replacing

_shortened = partial(grids.shortened, most=200)


def _page(
    panel: Panel,
    state: dict[str, Any],
    first: Brief | None = None,
    lead: Sequence[tuple[str, str]] = (),
    sections: Mapping[str, Sequence[Block]] | None = None,
) -> str:
    return (
        templates()
        .get_template("page.html")
        .render(
            brief=first,
            lead=lead,
            sections=sections or {},
            table=panel.table,
            state=state,
            styles=[asset(name) for name in ("text.css", *STYLES, "page.css")],
            script=panel_script(),
            plotly=plotly_path().read_text(encoding="utf-8"),
        )
    )


def _above_the_panel(rule: Rule, segment: str) -> list[tuple[str, str]]:
    if rule.is_per_class:
        return [
            (f"The slider shows the first class, {segment}. All of them are listed below.", "quiet")
        ]
    moved = segment or "the groups that share a threshold"
    words = f"The figures are for all groups together. The slider moves only {moved}."
    return [(words, "quiet")] if rule.own else []


def _about_the_choice(decision: Decision, result: Result) -> Iterator[Block]:
    plan = decision.plan
    yield sentences.rule_text(decision.rule, plan)
    if not plan.by_hand:
        yield f"Goal: {sentences.goal_text(plan)}"
    if not decision.meets_goal:
        yield sentences.unmet_text(decision)
    if result.present:
        yield present_text(result.present)
    yield from (*account.advice(result), *load_texts(result.loads))
    yield from account.against_today(result) if result.classes else ()


def _about_the_data(decision: Decision, result: Result) -> list[str]:
    source = result.source
    left_out = source.dropped_rows - source.unlabelled_rows
    # A warning about rows that were left out can quote one of their cells.
    warnings = [words(warning) for warning in source.warnings if warning.kind != "left out"]
    return [
        f"{source.name}: {counted(source.rows, 'row')}. {paragraph(source.story)}",
        sentences.lines_text(source.lines, source.unlabelled_rows),
        *filter(None, [filter_text(source.filters), paragraph(source.split or ())]),
        *(
            [f"{counted(left_out, 'row')} {'was' if left_out == 1 else 'were'} left out."]
            if left_out
            else []
        ),
        *warnings,
        f"Fingerprint: {decision.provenance.fingerprint}",
    ]


def report_html(decision: Decision, sample: Sample, result: Result, code: str = "en") -> str:
    """`result` is the decision on `sample`, and `code` the language of the first page."""
    rule, plan, evaluation, test = decision.rule, decision.plan, result.evaluation, result.test
    segment = movable(rule, evaluation)[0]
    subject, thresholds = (
        subject_of(
            rule,
            sample,
            plan,
            evaluation,
            segment,
            next((t.weeks for t in result.today.values()), None),
        ),
        rule.thresholds(segment),
    )
    names = (f"not {segment}", segment) if rule.is_per_class else result.source.class_names
    panel = (BandPanel if rule.is_band else Panel)(subject, names)
    spans = (
        region(sample, sample.whole(plan), for_the_present(sample, plan)[0].goal)
        if plan.goal.targets and plan.is_one_threshold
        else None
    )
    handles = {"threshold": thresholds.flag, "goal": thresholds.flag, "lower": thresholds.review}
    state = panel.state(handles, spans, marks_of(plan.current, decision.named_thresholds, segment))
    bill = evaluation.total.bill if evaluation.total else None
    sections: dict[str, Sequence[Block]] = {
        "About this choice": list(_about_the_choice(decision, result)),
        "Test result": [
            verdicts.verdict(test, "the test rows")[0],
            *map(_shortened, account.beside_the_test(result, test)),
        ]
        if test
        else [],
        "Costs": [sentences.costs_text(plan), grids.costs(bill, result.extremes)]
        if bill and result.extremes
        else [],
        "Classes" if result.classes else "Groups": list(map(_shortened, account.segments(result))),
        "The data": _about_the_data(decision, result),
    }
    first = brief(words_for(rule, plan, code), decision, result, sample.any_curve)
    return _page(panel, state, first, _above_the_panel(rule, segment), sections)


def save_report(reported: Reported, output: Path, code: str) -> None:
    page = report_html(reported.decision, reported.sample, reported.result, code)
    with replacing(output) as stream:
        stream.write(page.encode())


def notebook_html(curve: Curve) -> str:
    """The panel in a frame of its own, so that its styles and the notebook's stay apart."""
    panel = Panel(Subject(curve))
    page = _page(panel, panel.state({"threshold": default_threshold(curve)[0]}))
    return (
        '<iframe title="Threshold Tuner" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )
