"""Why a threshold was taken, and why a goal is not met."""

TEMPLATES = {
    "usual for probabilities": "the usual cut for probabilities",
    "usual for margins": "the usual cut for logits and margins",
    "above every score": "above every score",
    "no usual cut": "the best F1, as this scale has no usual cut",
    "one class": "A threshold cannot be tuned on rows that are all of one class.",
    "no class to tune": "No class has both positive and negative rows, so none can be tuned.",
    "metric undefined": "The metric is undefined at every threshold that could be chosen.",
    "keeping the others": ", keeping the other targets",
    "out of reach": "{target:Targets} is not reachable{others}; the best is {best:best}.",
    "all out of reach": "{targets:Targets} is not reachable.",
    "too little evidence": (
        "Threshold {threshold} gives {targets:targets} on this data, but that is not enough "
        "evidence to promise it on new data with {confidence:sure} confidence."
    ),
    "flags to promise": "It could be promised with about {rows:,} flagged.",
    "closest promise": "The closest that can be promised is about {value:.0%} {name:rate}{others}.",
    "no margin": "More labels are unlikely to settle it, because the target leaves no margin.",
    "observed answer": "With {drop}, the threshold is {threshold}, with no promise.",
    "too many reviews": (
        "{targets:Targets} takes {rows:# review|# reviews}, and the limit is {limit:limit}."
    ),
    "shared limit too low": (
        "With the targets met in each group or class, it takes {rows:rows}, and the limit is "
        "{limit:limit}."
    ),
    "not by group": (
        "The goal cannot be met for all the rows, even with a threshold for each value of "
        "{column:q}."
    ),
    "for class": "{name:q}: {reasons:join }",
    "flags nothing": "The best answer to this goal is to flag nothing.",
    "flags everything": "The best answer to this goal is to flag every row.",
    "classes not tuned": "No threshold for {names:list}: the rows are all of one kind.",
    "groups that share": (
        "The goal could not be met separately for every group, so {names:list} will keep the "
        "shared threshold. Any target is met on those rows together."
    ),
    "keeps the shared": (
        "It keeps the shared threshold, with the groups that could not meet the goal separately."
    ),
    "silent segments": (
        "Nothing is flagged for {names:list}: flagging there would cost the rest more of the goal."
    ),
    "model worse than chance": "{name:q} ranks worse than chance (ROC AUC {auc:.3f}).",
    "one does better": (
        "Over all these rows, one threshold does better on the goal than meeting it group by group."
    ),
    "more positives": (
        "If the model can reach it at all, about {rows:,} more labelled "
        "{rows:positive|positives}{new}, with "
        "negatives in proportion, would settle it four times in five."
    ),
    "of new ids": " with new ids",
    "classes not met": "The goal is not met for {failed} of {classes:# class|# classes}.{shared}",
    "risk is shared": " Their promises have to hold together, so each needs more confidence.",
    "dates unused": "The dates are not used, so a change over time would be missed. {why}",
    "rates moved": (
        "The {rate} is {was:percent} on all the rows, but {now:percent} on those from {day}. To "
        "tune on those alone, use {since}."
    ),
    "one period": "A backtest takes at least two periods, and all the rows are of one {period}.",
    "not lately": (
        "The {rate:rate} has fallen over time. Threshold {threshold} gives {targets:targets} over "
        "the whole period, but its {rate:rate} is {now:percent} on the rows from {day}, and no "
        "threshold can be promised for the present with {confidence:sure} confidence."
    ),
    "few units": (
        "Rows with one id tend to fail together, and the number of ids among the {rows:,.0f} "
        "positive {rows:row|rows} is only {units:,}."
    ),
    "load has risen": (
        "The load has risen over time, so the limit is met on the rows from {day}, and not just "
        "over the whole period."
    ),
    "compared lately": (
        "The rates have moved over time, so the difference on the goal is that of the rows from "
        "{day}."
    ),
    "first copy": (
        "No id says which rows are copies of which, so the models are compared on one {column:q} "
        "alone."
    ),
    "ids used": "The ids are those in {column:q}; {undo} counts the rows as independent.",
    "the top rows": "about the top 5%, as this scale has no usual cut",
    "label next": "{how} picks the rows that are worth labelling for this goal.",
    "comparing needs recall": (
        "Models cannot be compared while a range of the scores has no labels."
    ),
    "goal needs recall": (
        "A range of the scores has no labels, so recall is unknown, and so are F1, specificity and "
        "costs. A precision target or a limit on flags can still be met."
    ),
    "goal needs labels": "No row has a label yet, so only a limit on flags can be met.",
    "today is off scale": (
        "Today's threshold, {current:threshold}, lies outside the scores, which run from "
        "{lowest:g} to {highest:g}. Give it on their scale."
    ),
    "flip negates": (
        "Lower values mean positive, so a threshold is given with its sign changed: for "
        "{score} ≤ {value:threshold}, give {negated:threshold}."
    ),
    "no grey zone": "One cut-off meets both targets, so there is no grey zone.",
    "rules out nothing": "At that sensitivity, no row can be ruled out.",
    "rules in nothing": "At that specificity, no row can be ruled in.",
}
