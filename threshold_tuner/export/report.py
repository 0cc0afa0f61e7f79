"""One HTML file with the live panel. It holds scores and counts, and nothing else from the rows."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

from threshold_tuner.analysis.study import Result, Study
from threshold_tuner.decision import Decision
from threshold_tuner.metrics import Curve, default_threshold, search
from threshold_tuner.panel import Panel, asset, templates
from threshold_tuner.panel.scripts import panel_script, plotly_path
from threshold_tuner.reading.problems import filter_text
from threshold_tuner.wording import account, grids, sentences
from threshold_tuner.wording.account import Block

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


def _lead(decision: Decision, result: Result) -> list[tuple[str, str]]:
    economics, lead = decision.economics, []
    if decision.filters:
        lead.append((filter_text(decision.filters), "info"))
    if decision.goal:
        goal = sentences.goal_text(
            decision.goal, bool(economics.prices) and not decision.goal.maximize
        )
        lead.append((f"Goal: {goal}", "plain"))
    if not decision.meets_goal:
        lead.append((sentences.unmet_text(decision), "warning"))
    if decision.grouping:
        lead.append((sentences.outcome(result | result["combined"]), "lead"))
        lead.append(
            ("Those are the totals. The slider shows one threshold for everybody.", "plain")
        )
    if decision.note:
        lead.append((f"Why: {decision.note}", "info"))
    if test := result.get("test"):
        lead.append(
            (
                sentences.verdict_text(test, "the test rows"),
                sentences.verdict_tone(test),
            )
        )
    if economics.is_production:
        lead.append((sentences.production_text(economics.prevalence, economics.volume), "quiet"))
    if economics.prices:
        lead.append((sentences.costs_text(economics), "quiet"))
    return lead


def _shortened(block: Block) -> Block:
    if isinstance(block, str) or len(block.rows) <= MOST_ROWS_IN_A_TABLE:
        return block
    title = f"{block.title} The first {MOST_ROWS_IN_A_TABLE} of {len(block.rows):,}".strip()
    return grids.Grid(title, block.header, block.rows[:MOST_ROWS_IN_A_TABLE])


def report_html(study: Study, decision: Decision, result: Result) -> str:
    """`result` is what `tune` or `evaluate` found, with `test` if there were test rows."""
    lead = _lead(decision, result)
    if decision.classes:
        name, rule = next(iter(decision.classes.items()))
        study, threshold = study.about(rule.target), rule.point.threshold
        lead.append(
            (f"The slider shows the first class, {name}. All of them are listed below.", "quiet")
        )
    else:
        threshold = decision.threshold
    is_band = decision.review_threshold is not None
    panel = Panel(study.curve, "band" if is_band else "tune", study.ledger, study.dataset.names)
    goal = decision.goal
    can_shade = goal and goal.targets and (study.curve.is_uniform or not goal.is_confident)
    region = search(study.curve, goal)[1] if goal and can_shade else None
    thresholds = {
        "threshold": threshold,
        "goal": None if is_band else threshold,
        "lower": decision.review_threshold,
    }
    # A warning about rows that were left out can quote one of their cells.
    left_out = [f"{result['dropped_rows']:,} rows were left out."] if result["dropped_rows"] else []
    warnings = result["warnings"][len(study.dataset.left_out) :]
    sections: dict[str, Sequence[Block]] = {
        "About this choice": list(account.advice(result)),
        "Test result": list(account.confirmation(result, result["test"]))
        if "test" in result
        else [],
        "Costs": [grids.costs(result)] if "cost_by_cell" in result and not is_band else [],
        "Classes" if "classes" in result else "Groups": list(
            map(_shortened, account.parts(result))
        ),
        "The data": [
            f"{study.dataset.table.name}: {result['rows']:,} rows. {result['reading']}",
            sentences.lines_text(result["lines"]),
            *filter(None, [result.get("split")]),
            *left_out,
            *warnings,
            f"Fingerprint: {decision.fingerprint}",
        ],
    }
    return _page(
        panel, panel.state(thresholds, region), sentences.rule_text(decision), lead, sections
    )


def notebook_html(curve: Curve) -> str:
    """The panel in a frame of its own, so that its styles and the notebook's stay apart."""
    panel = Panel(curve)
    page = _page(panel, panel.state({"threshold": default_threshold(curve)[0]}), "Threshold Tuner")
    return (
        '<iframe title="Threshold Tuner" sandbox="allow-scripts" '
        f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )
