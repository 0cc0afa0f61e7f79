"""A decision on other rows."""

TEMPLATES = {
    "as decided": "Read as the decision says.",
    "off scale": "a score in {column:q} far off the decision's scale ({values:numbers})",
    "without a score": "{rows:rows} without a score got no decision.",
    "got the shared": "{rows:rows} got the shared threshold: {names:list}.",
    "rate moved": (
        "The flagged rate went from {before:percent} to {now:percent}, more than chance explains."
    ),
    "rate steady": (
        "The flagged rate went from {before:percent} to {now:percent}, which is within noise."
    ),
    "name taken": "The file already has {wanted:q}, so the new column is {name:q}.",
    "flip is decided": "The decision says how to read the score, so {flip} does not apply.",
    "names no column": "The decision was made on arrays, so it names no column.",
    "filter not repeated": (
        "{filters:filters} No {where} repeats that, so any other rows count too."
    ),
    "which labels": (
        "{table:q} {lacks}. Which holds the labels? ({skip} checks only the flagged rate.)"
    ),
    "lacks column": "has no column {column:q}",
    "several yes or no": "has several yes-or-no columns",
    "no scores at all": "No row of {table:q} has a score.",
    "mostly unscored": "Most rows of {table:q} have no score, so it proves nothing.",
    "same data": "This is the data that the threshold was chosen on, so it proves nothing new.",
    "other data": "These rows differ from those that the decision was made on.",
    "validation rows": "Tuning on the {rows:,} validation {rows:row|rows} of {column:q}{test}.",
    "its test rows": "; its {rows:# test row only confirms|# test rows only confirm}",
    "no validation rows": (
        "Column {column:q} splits the rows, and none are validation rows. Which should choose the "
        "threshold? ({use_all} takes every one.)"
    ),
    "splits all counted": (
        "Column {column:q} splits the rows into {found:list}, and all are counted. Use {choose} to "
        "count one."
    ),
    "too few to set aside": "There are too few rows to set {share:.0%} of them aside.",
    "set aside": (
        "{rows:rows} ({share:.0%} of each class, seed {seed}) {rows:is|are} set aside to confirm."
    ),
    "own test rows too": "The file's own {rows:# test row confirms|# test rows confirm} too.",
    "test file": "Tuning on {rows:rows}; {table:q} only confirms.",
    "own test rows unused": ("The first file's own {rows:# test row is|# test rows are} not used."),
    "test lacks labels": "{table:q} needs its labels in a column {column:q}, as in the first file.",
    "test reuses rows": (
        "{table:q} holds rows that choose the threshold, so it cannot confirm it. Test on other "
        "rows, or set a share of these aside."
    ),
    "shared ids": (
        "{rows:rows} of the test set {rows:has|have} a {column:q} that is also in the validation "
        "set, so the test may look better than new data will."
    ),
    "limit is for choosing": "The limit of {limit:limit} flagged is for the rows that choose.",
    "another scale": (
        "The threshold was chosen on scores from 0 to 1, but many of these lie outside that, from "
        "{lowest:g} to {highest:g}. If they are on another scale, such as 0 to 100, convert them "
        "to the first one or choose the threshold again on this one."
    ),
    "no decision": (
        "{rows:rows} with {why} got no decision. If those are real scores, widen `scale` in the "
        "decision file."
    ),
    "damaged decision": "{name:q} is damaged: {why}",
    "latest set aside": (
        "The latest {rows:rows}, from {day}, {rows:is|are} set aside to confirm; {undo} "
        "draws them at random."
    ),
    "units set aside": (
        "{rows:rows} ({share:.0%} of the ids, each with all its rows; seed {seed}) "
        "{rows:is|are} set aside to confirm."
    ),
    "units return": (
        "{rows:,} of them {rows:has|have} an id that was seen before, so "
        "ids that are new may do worse."
    ),
    "busier": (
        "The dates show more rows a day than the decision was made for, so the load is worked out "
        "for {now:,.0f} a day in place of {was:,.0f}."
    ),
    "needs weights": (
        "{table:q} lacks the weights in {column:q}. If its rows were not sampled, use {undo}."
    ),
    "unlabelled": (
        "{table:q} has no labels, so only the flagged rate is checked. For the rest, audit it with "
        "{how}."
    ),
    "labels empty": (
        "Column {column:q} is empty, so only the flagged rate is checked. For the rest, audit it "
        "with {how}."
    ),
    "name the labels": "The data has no labels. Name their column with {label}.",
    "paper of one class": "A paper is about one class against the rest. Choose it with {choose}.",
    "needs both classes": (
        "That takes rows of both classes, with labels over the whole range of the scores."
    ),
    "paper format": (
        "A paper is written to a folder, or to a .docx, .md, .tex or .zip file, not {suffix:q}."
    ),
    "paper was edited": (
        "{path!r} has been edited, or is another file, so it is not overwritten. Choose another "
        "name, or delete it."
    ),
    "cannot write": "Cannot write {path!r}: {cause}.",
    "which class for": "Which class is this for?",
    "test flipped otherwise": "The test rows must have the same {flip} as the rows that choose.",
    "decision has its own": (
        "A decision brings its own costs, groups and production figures, so {setting} does not go "
        "with it. Give its threshold in its place."
    ),
}
