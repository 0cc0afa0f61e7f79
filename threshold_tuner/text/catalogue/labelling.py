"""Choosing rows to label, and taking their labels in."""

TEMPLATES = {
    "bad budget": "The budget must be a whole number of labels from 1 to {most:,}, not {value!r}.",
    "labelling needs a target": (
        "Labelling works towards a promise, so give a target for precision, recall or specificity, "
        "with a confidence."
    ),
    "labelling for all": "No number of labels can promise 100% on new data. Give a lower target.",
    "label one class": "Labels are asked for one class against the rest. Which?",
    "audit one class": (
        "An audit is of one yes-or-no question, and this decision has a threshold per class."
    ),
    "labelling weighted rows": (
        "Rows are drawn for labelling one by one, and here {column:q} says that they differ in "
        "weight. To draw them all alike, use {undo}."
    ),
    "not yet": (
        "{labels:labels} cannot yet promise {targets:targets} with {confidence:sure} confidence."
    ),
    "not with these labels": (
        "{labels:labels} cannot promise {targets:targets} with {confidence:sure} confidence."
    ),
    "recall takes": (
        "A recall promise has to look among the low scores too. Expect about {labels:,} labels if "
        "one row in 10 is positive, and {rare:,} if one in 100 is. The first three batches will "
        "tell."
    ),
    "budget is enough": "About {labels:labels} in all should settle it, so the budget is enough.",
    "more labels": (
        "About {more:,} more {more:label|labels} would settle it four times in five. Go on with "
        "{budget}."
    ),
    "labels unlikely": (
        "Going by these labels, more are unlikely to help: too few rows reach the target, or it "
        "leaves no margin. Try a lower one."
    ),
    "audit cannot confirm": (
        "With the margin that the decision had, no audit of these rows is likely to confirm it. "
        "One can still show that it is broken."
    ),
    "not a batch": (
        "{table:q} is not a batch of rows to label: it has no keys in a column {column:q}."
    ),
    "batch lacks labels": "{table:q} has no column {column:q} for the labels.",
    "bad batch key": (
        "{table:q} has {key:q} in {column:q}, which is no key. That column says which row a label "
        "is for, so it must stay as it was."
    ),
    "batch of other rows": (
        "The labels in {table:q} are for another file, or for other scores or filters, than "
        "{data:q} as it is read now. None was taken."
    ),
    "unclear answer": (
        "Row {number:,} of {table:q} has the label {cell:q}. Write yes (for {positive:q}), no or "
        "skip, or name the class to flag with {name}. No label was taken."
    ),
    "answers differ": (
        "{table:q} has the row {key:q} twice, with different labels. No label was taken."
    ),
    "bad rows": "Rows must be whole numbers from 0 to {last:,}, as `next` gives them.",
    "seed is set": "These labels were started with seed {seed}, which cannot change.",
    "not a journal": "{name:q} is in the way: it is not a file of saved labels.",
    "newer journal": "{name:q} was saved by a newer release. Upgrade Threshold Tuner.",
    "damaged journal": (
        "Line {line:,} of {name:q} is damaged. Take it out, and the other labels will load."
    ),
    "journal of other rows": (
        "{name:q} holds labels for another file, or for other scores or filters. Use another name "
        "for this one."
    ),
    "journal of another job": (
        "{name:q} holds labels for these rows, but one of the two jobs is an audit and the other "
        "chooses a threshold. Use another name for this one."
    ),
    "journal unusable": "Labels cannot be kept in {path}: {why}.",
    "notes kept": "The batch had columns of your own, so it is kept as {name:q}.",
    "not a batch to replace": (
        "{name:q} would be overwritten, and it is not a batch: it has no column {column:q}. Put "
        "that back, or choose another name."
    ),
    "targets beside an audit": "An audit is of the decision's own targets, so give no others.",
    "labels for other data": "Those labels are for data that is no longer open.",
    "labels taken": "{labels:labels} taken from {name:q}.",
    "labels set aside": "Labelling starts again. The earlier labels are kept in {path}.",
    "unclear label": (
        "The label {cell!r} is none of 1, 0, yes, no and the known classes. Name the class to flag "
        "with pos_label. None or NaN skips a row."
    ),
    "not a whole audit": (
        "{table:q} does not hold all the rows of an audit, and those that are missing could be the "
        "hard ones. Hand it in to {how}, and check with the batch that that writes."
    ),
    "good threshold takes": (
        "A threshold near the best takes about {more:,} more {more:label|labels}, so {budget}. "
        "With fewer it has to flag more rows, or cannot be promised at all."
    ),
    "try more labels": (
        "These labels are too few to say what it will take. About {more:,} more {more:has|have} "
        "a fair chance: go on with {budget}."
    ),
    "promised already": (
        "The file's own labels already promise this, at threshold {threshold:threshold}. A "
        "labelling has to be more careful than that, so it gains only if it adds many."
    ),
    "skips count": (
        "Each skipped row ({rows:,}) counts as an error in the promise, so that skipping cannot "
        "flatter it. Answering them can only help."
    ),
}
