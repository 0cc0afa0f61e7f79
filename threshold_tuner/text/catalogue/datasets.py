"""Which rows of a table are used, and doubts about them."""

TEMPLATES = {
    "choose": "{question} Choose with {by}: {among:list50}.",
    "several sheets": "Several sheets could hold the predictions.",
    "value never there": "Column {column:q} never has the value {value:q}. It has {found:list}.",
    "filters leave nothing": "No row passes all the filters.",
    "counted by": "Each row stands for {column:q} rows; {undo} turns that off.",
    "weighted by": "Rows are weighted by {column:q}; {undo} turns that off.",
    "pooled models": (
        "Column {column:q} holds {found:list}, and all are counted together. If they are different "
        "classifiers, choose one with {choose}."
    ),
    "lacks weights": "{table:q} has no column {column:q}, so its rows all weigh the same.",
    "left out": "{rows:rows} left out: {why}.",
    "no label": "no label in {column:q}",
    "stray label": "the label {label:q} {what}",
    "no predicted class": "no predicted class in {column:q}",
    "no score": "no finite number in {column:q}{example}",
    "no weight": "no finite number in {column:q}{example}",
    "such as": ", such as {cell:q}",
    "no usable row": "No row of {table:q} can be used: {reasons:join; }.",
    "several negatives": "All of {found:list} count as {name}. Leave rows out with {keep}.",
    "answer never given": "Column {column:q} holds {found:list}, and never {answer:q}.",
    "flipped steps": "Scores rounded to a {column} cannot be flipped. Flip them in the query.",
    "too many groups": (
        "Column {column:q} has {found:,} different values, and the limit is {limit:,} groups."
    ),
    "only one class": "Every row is of one class, so some metrics are undefined.",
    "one score": "Every row has the same score, so no threshold can tell them apart.",
    "hard predictions": (
        "Column {column:q} holds only {low:g} and {high:g}: hard predictions, with no threshold "
        "left to tune. Use the model's probabilities."
    ),
    "perhaps a confidence": (
        "No score is below 0.5. If it is the confidence in the predicted class, add that class as "
        "a column named prediction_label, and it will be converted."
    ),
    "stray scores": (
        "Column {column:q} lies from 0 to 1, but for {rows:rows} far outside, which did count. "
        "Remove any totals or codes for missing."
    ),
    "worse than chance": (
        "The ranking is worse than chance (ROC AUC {auc:.3f}). Check the positive class, or flip "
        "the scores ({flip}) if lower means positive."
    ),
    "coded score": "a code in {column:q} ({codes:numbers}), far off its scale of 0 to 1",
    "unit ids": (
        "{rows:# row has|# rows have} {units:# value|# values} of {column:q}, and count as about "
        "{worth:,} independent {worth:row|rows}; {undo} turns that off."
    ),
    "stacked": (
        "{rows:# row is|# rows are} the same {units:,}, once for each {column:q}, and count as "
        "about {worth:,} independent {worth:row|rows}; {undo} turns that off."
    ),
    "these days": "Only rows with {column:q}{since}{until} are used.",
    "from day": " from {day}",
    "to day": " up to {day}",
    "needs dates": "That takes a date for each row. Name their column with {date}.",
    "no such days": "No row is in that period: {column:q} runs from {first} to {last}.",
    "bad day": "{value:q} is not a date such as 2026-01-31, or a month such as 2026-01.",
    "undated": "{why}",
    "weights unused": "Column {column:q} is not used. If it holds sampling weights, give {use}.",
    "dated by": "Dates from {column:q}.",
    "units": (
        "{rows:# row is|# rows are} {units:,} {noun:for {units}} ({column:q}), and count as "
        "about {worth:,} independent {worth:row|rows}."
    ),
    "one label and blanks": (
        "Column {column:q} of {table:q} holds only {found:list} and blanks. If a blank means the "
        "other class, fill that in. If it means that nobody has looked, use {picked}."
    ),
    "no labels yet": (
        "{rows:The only row has no|None of the # rows has a} label yet, so only the flags are "
        "known. Start with {how}."
    ),
    "no label so far": "no label so far",
    "labels missing": "{parts:join }",
    "strange labels": (
        "Column {column:q} of {table:q} holds {found:list}, where {known:list} were expected.{hint}"
    ),
    "name the class": " Name the class to flag with {positive}.",
    "left out of the matrix": (
        "{rows:rows} left out of the matrix, but counted in the flags: {why}."
    ),
    "labels follow": (
        "Having a label depends on {score:list}: the chance runs from {low:.1%} to {high:.1%}. So "
        "the labelled rows are weighted to stand for all."
    ),
    "recall unknown": (
        "Recall is unknown, as having a label depends on {score:list}: {rows:rows} scored from "
        "{low:.3g} to {high:.3g} {rows:has|have} next to none. Audit them with {how} and "
        "a recall target."
    ),
    "some skipped": (
        "Promises and verdicts allow for the worst in {rows:rows} that someone skipped."
    ),
    "too many folds": "{column:q} has over {most} values, which is too many for folds.",
    "from arrays": "The labels and scores were given as arrays.",
    "no result": "no result in {column:q}",
}
