"""What was done to this data, and nothing that was not."""

from collections.abc import Iterator
from importlib.metadata import distributions

from threshold_tuner.jobs.publishing import Cohort, Publication
from threshold_tuner.metrics import (
    FOLDS,
    REPEATS,
    ROUNDING,
    THRESHOLD_REPLICATES,
    Goal,
)
from threshold_tuner.model import ALL, Plan
from threshold_tuner.text.figures import count, limit_text, percent
from threshold_tuner.text.phrases import capital, counted, filter_text, plural
from threshold_tuner.text.sentences import costs_text
from threshold_tuner.text.study import share_text, ties_text

from .terms import MEASURES, MOST_LISTED, joined, reason, wording, zones


def _units(cohort: Cohort) -> str:
    dataset = cohort.dataset
    assert dataset.units and dataset.curve.units
    noun = dataset.units.noun or "cluster"
    size = dataset.curve.units.count
    return f"{size:,} {noun if size == 1 else plural(noun)}"


def _size(cohort: Cohort) -> str:
    curve = cohort.dataset.curve
    size = (
        f"{counted(curve.rows, 'observation')} ({count(curve.positive.rows(0))} with the condition)"
    )
    return f"{size} from {_units(cohort)}" if curve.units else size


def _left_out(cohort: Cohort) -> str:
    return "; ".join(f"{size:,} with {reason(why)}" for why, size in cohort.left_out.items())


def _rows(found: Publication) -> Iterator[str]:
    dataset, target = found.main.dataset, found.target
    options = dataset.options
    yield (
        f"The index test was {target.score.name}, and the reference standard was "
        f"“{target.label_column or 'label'}”, with “{dataset.names[1]}” as the target condition."
    )
    if options.where:
        yield filter_text(options.where, "The analysis was run")
    if options.since or options.until:
        ends = [f"from {options.since}"] * bool(options.since) + [f"up to {options.until}"] * bool(
            options.until
        )
        yield f"Only records dated {' '.join(ends)} were used."
    if found.set_aside:
        is_split = any(
            message.kind == "validation rows" for message in found.main.result.source.split or ()
        )
        causes = ["outside that selection"] * bool(options.where or options.since or options.until)
        causes += [f"not marked for validation or testing in {options.split}"] * is_split
        yield (
            f"We did not consider {counted(found.set_aside, 'record')} "
            f"({', or '.join(causes) or 'outside the analysed split'})."
        )
    yield f"We analysed {_size(found.main)}."
    if left_out := found.main.left_out:
        total = sum(left_out.values())
        yield (
            f"Another {total:,} {'was' if total == 1 else 'were'} left out "
            f"({_left_out(found.main)})."
        )
    elif found.set_aside:
        yield "No eligible record was left out."
    else:
        yield "No record was left out."
    if dataset.labels_follow:
        yield (
            f"Having a reference result depended on {joined(list(dataset.labels_follow))}, so the "
            "verified records were weighted by the inverse of their estimated chance of "
            "verification."
        )
    if options.weight:
        yield f"Records were weighted by {options.weight}, and the tables give sums of weights."
    if found.plan.prevalence is not None:
        yield (
            "Predictive values, accuracy and average precision are for an assumed prevalence of "
            f"{share_text(found.plan.prevalence)}."
        )


def _cut_offs(found: Publication) -> Iterator[str]:
    rule, curve, words = found.rule, found.main.study.curve, wording(found)
    if rule.grouping and rule.own:
        own = list(rule.own.items())
        each = [f"{name}, {zones(found, thresholds)}" for name, thresholds in own[:MOST_LISTED]]
        each += [f"{len(own) - MOST_LISTED:,} more are not listed"] * (len(own) > MOST_LISTED)
        each += [f"otherwise, {zones(found, rule.thresholds())}"] * (
            len(own) < len(found.main.result.segments)
        )
        yield f"Each value of {rule.grouping.column} had its own cut-off ({'; '.join(each)})."
        return
    text = f"A result was {zones(found, rule.thresholds())}"
    lower, upper = (curve.scores.dtype.type(end) for end in curve.gaps(rule.thresholds().flag))
    if not rule.is_band and curve.lowest <= lower and upper <= curve.highest:
        low, high = words.ascending(*(float(f"{end:.7g}") for end in (lower, upper)))
        text += f" (the nearest observed values were {low} and {high})" * (low != high)
    yield f"{text}."


def _aim(plan: Plan) -> str:
    goal, (lower, upper) = plan.goal, plan.goal.edges
    if plan.minimises_cost:
        return "minimised the total cost"
    if plan.is_band and lower.rates:
        return (
            "left the fewest results indeterminate"
            if upper.rates
            else "ruled in the fewest without the condition"
        )
    if goal.is_equal_error:
        return "brought sensitivity and specificity closest together"
    if not goal.metric:
        return "gave the fewest positive results"
    return f"maximised {MEASURES.get(goal.metric.name, '').lower() or goal.metric.title}"


def _targets(plan: Plan) -> str:
    rates = plan.goal.rates.items()
    parts = [f"{MEASURES[name].lower()} of at least {share_text(share)}" for name, share in rates]
    limits = {"that were not negative" if plan.is_band else "that were positive": plan.max_flagged}
    limits["that were indeterminate"] = plan.max_review
    per = " a day" * bool(plan.volume)
    parts += [
        f"at most {limit_text(most)}{' of the' * isinstance(most, str)} results{per} {kind}"
        for kind, most in limits.items()
        if most is not None
    ]
    return f", subject to {joined(parts)}" if parts else ""


def _promise(goal: Goal, found: Publication) -> Iterator[str]:
    if not goal.rates:
        return
    if goal.confidence is None:
        yield (
            f"The {'targets were' if len(goal.rates) > 1 else 'target was'} applied to the "
            f"observed rates."
        )
        return
    is_exact = found.main.study.curve.is_plain and not found.main.result.present
    test = "exact binomial test" if is_exact else "binomial test on the effective sample size"
    text = (
        f"Each target had to pass a one-sided {test}, at {share_text(goal.confidence)} confidence"
    )
    text += " in all, with the risk shared equally" * bool(len(goal.rates) > 1 or found.rule.own)
    is_laddered = "precision" in goal.rates or "npv" in goal.rates
    yield text + ", allowing for the search over cut-offs" * is_laddered + "."
    if present := found.main.result.present:
        yield (
            f"Because {MEASURES[present.moved.rate].lower()} changed over time, its test used only "
            "the later records, allowing for the trend; the estimates are for the whole period."
        )


def _choice(found: Publication) -> Iterator[str]:
    plan, study = found.plan, found.main.study
    is_one = not (found.rule.is_band or found.rule.own)
    subject, it = ("The cut-off was", "it was") if is_one else ("The cut-offs were", "they were")
    if found.origin == "elsewhere":
        yield (
            f"{subject} taken from an earlier analysis, of data that was not identical to these, "
            "and not refitted. If the two share participants, the estimates are optimistic."
        )
        return
    if found.origin == "given":
        yield (
            f"{subject} specified by the analyst, and not derived in this analysis. If {it} picked "
            "with these data in view, the estimates are optimistic, and no correction was "
            "made for that."
        )
        return
    searched = f"the {'one' if is_one else 'set'} that {_aim(plan)}{_targets(plan)}"
    yield f"{subject} not pre-specified: {it} chosen on these same data, as {searched}."
    if plan.minimises_cost:
        yield costs_text(plan)
    yield from _promise(plan.goal, found)
    if plan.steady and plan.goal.has_trade_off(plan.minimises_cost):
        yield (
            "To keep it from following noise, that criterion was applied to smoothed data "
            "(penalised splines or, where those did not fit, an average over resamples)."
        )
    elif len(study.tied) > 1:
        yield (
            f"{len(study.tied):,} cut-offs did equally well ({ties_text(study, wording(found))}), "
            "and the one with the fewest false positives was taken."
        )


def _optimism(found: Publication) -> Iterator[str]:
    if found.origin != "chosen":
        return
    study, opening = found.main.study, "Accuracy on the data that chose a cut-off is optimistic"
    if not (corrected := found.corrected):
        yield f"{opening}, and was not corrected."
        return
    units, choice = study.curve.units, study.choices[0]
    if choice.goal.steady and choice.has_trade_off:
        how = (
            f"the unsmoothed choice was repeated in {REPEATS * FOLDS} resamples (the .632 "
            f"bootstrap)"
        )
    else:
        folds = min(FOLDS, units.count) if units else FOLDS
        how = f"the choice was repeated in {REPEATS} rounds of {folds}-fold cross-validation"
    how += ", keeping each cluster together" * bool(units)
    how += (
        ", each time for the rates that the chosen cut-off gave, less half the step to the next"
        * choice.goal.is_confident
    )
    low, high = corrected[0], corrected[-1]
    yield (
        f"{opening}, so {how}, and the held-out results were pooled. The optimism-corrected "
        f"sensitivity was {percent(low.recall)} and specificity {percent(high.specificity)}"
        f"{' (for ruling out and ruling in)' * (low is not high)}."
    )


def _test_set(found: Publication) -> Iterator[str]:
    if not (test := found.test):
        return
    kinds = {message.kind: message.values for message in found.main.result.source.split or ()}
    sources = {
        "test file": "a separate file",
        "latest set aside": "the records from {day} on",
        "units set aside": "a random draw of whole clusters, with seed {seed}",
        "set aside": "a random draw from each class, with seed {seed}",
    }
    where = [text.format_map(kinds[kind]) for kind, text in sources.items() if kind in kinds]
    if "own test rows too" in kinds or not where:
        where.append(f"as marked in {found.main.dataset.options.split}")
    text = (
        f"The fixed rule was also applied to a test set ({', and '.join(where)}) of {_size(test)}"
    )
    yield text + (f", after leaving out {_left_out(test)}." if test.left_out else ".")
    if test.result.reuses_rows:
        yield "The test set had helped to choose the cut-off, so it is no independent validation."
    for warning in found.main.result.source.warnings:
        if warning.kind == "shared ids":
            rows, column = warning.values["rows"], warning.values["column"]
            yield (
                f"{capital(counted(rows, 'test observation'))} shared a {column} with the "
                f"derivation set."
            )


def _intervals(found: Publication) -> Iterator[str]:
    study, curve = found.main.study, found.main.study.curve
    is_apart = not ROUNDING < curve.roc_auc < 1 - ROUNDING
    delong = "a DeLong interval" if curve.is_plain else "a modified DeLong interval"
    yield (
        "The 95% confidence intervals (CI) treat the cut-off as fixed. They are Wilson intervals "
        "for proportions, log-method intervals for likelihood ratios and the odds ratio (with 0.5 "
        "added to each cell if the ratio was zero or infinite), "
        f"{'a score interval' if is_apart else delong} for the area under the ROC "
        "curve (AUC) and a logit interval for average precision."
    )
    ends = found.main.result.rankings[ALL].intervals.get("roc_auc", ())
    if curve.is_plain and not is_apart and (0 in ends or 1 in ends):
        yield "As DeLong's interval reached the limit, its other end is from the logit scale."
    if found.plan.prevalence is not None:
        yield "Those for predictive values were propagated from sensitivity and specificity."
    if not curve.is_plain:
        causes = (
            [f"clustering by {study.dataset.units.name}"]
            if curve.units and study.dataset.units
            else []
        )
        causes += ["the weights"] * (not curve.is_uniform)
        yield f"All use effective sample sizes or variances that allow for {joined(causes)}."
        if not is_apart:
            yield (
                "The AUC's interval uses a sandwich variance of DeLong's placements with a "
                "small-sample correction, and is shifted and widened towards 0.5 for its skew."
            )
    kind = "bootstrap of whole clusters" if curve.units else "Bayesian bootstrap"
    if any(study.intervals):
        yield (
            f"The interval for the optimal cut-off is from the percentiles of "
            f"{THRESHOLD_REPLICATES} replicates of a {kind}, widened at each end by up to two "
            "untied observations."
        )
    if study.partial_auc or study.equal_error or study.miss_rates:
        yield f"Those for other figures from the ROC curve are from the percentiles of a {kind}."


def _software() -> str:
    """A checkout that was never installed has no version."""
    versions = [each.version for each in distributions(name="threshold-tuner")]
    return " ".join(["Threshold Tuner", *versions[:1]])


def methods(found: Publication) -> str:
    parts = (_rows, _cut_offs, _choice, _optimism, _test_set, _intervals)
    sentences = [sentence for part in parts for sentence in part(found)]
    return " ".join([*sentences, f"The analysis was done with {_software()}."])
