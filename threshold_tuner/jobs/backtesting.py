"""Choose on the past, count on the next period, and roll forward."""

from dataclasses import replace
from typing import Any

import numpy as np

from threshold_tuner.metrics import GoalNotMet, InputError, rows_allowed
from threshold_tuner.model import MISSING_GROUP, Evaluation, Plan, Rule
from threshold_tuner.reading import Dataset, sample_for, sample_of
from threshold_tuner.reading.dates import periods

from .choosing import choose
from .evaluating import count, evaluate
from .planning import LIMITS
from .results import Backtest, Round, Source

USUAL_PERIODS, MOST_ROUNDS = 14, 24


def _with_shares(plan: Plan, dataset: Dataset) -> Plan:
    """A limit in rows is for the whole file, so each period gets its share."""
    total = dataset.curve.size
    shares: dict[str, Any] = {
        name: f"{min(100 * rows_allowed(limit, total) / total, 100):.12g}%"
        for name in LIMITS
        if (limit := getattr(plan, name)) is not None and plan.volume is None
    }
    return replace(plan, **shares)


def _judged(rule: Rule, plan: Plan, before: Evaluation, rows: Dataset) -> Evaluation | None:
    try:
        return evaluate(rule, sample_for(rows, rule, plan, before.segments), plan, before)
    except InputError:  # a set prevalence, in a period with one class
        return None


def _round(name: str, past: Dataset, later: list[Dataset], plan: Plan) -> Round:
    sample, rows = sample_of(past, plan), later[0].curve.rows
    try:
        rule = choose(sample, plan)
    except GoalNotMet as error:
        return Round(name, rows, reasons=error.reasons)
    except InputError as error:
        return Round(name, rows, reasons=[error.message])
    before = count(rule, sample, plan)
    return Round(name, rows, rule, [_judged(rule, plan, before, each) for each in later])


def backtest(dataset: Dataset, plan: Plan, period: str | None = None) -> Backtest:
    """Each rule is also counted on every later period, which shows how long one lasts."""
    found, period = periods(dataset, period, USUAL_PERIODS)
    codes = [c for c in np.flatnonzero(found.sizes).tolist() if found.names[c] != MISSING_GROUP]
    if len(codes) < 2:
        raise InputError("one period", period=period)
    codes, each_period = codes[1:][-MOST_ROUNDS:], _with_shares(plan, dataset)
    parts = [dataset.subset(np.flatnonzero(found.codes == code)) for code in codes]
    rounds = [
        _round(
            found.names[code],
            dataset.subset(np.flatnonzero(found.codes < code)),
            parts[index:],
            each_period,
        )
        for index, code in enumerate(codes)
    ]
    return Backtest(Source.of(dataset), plan, period, rounds)
