"""Which column is what and why, and the questions where that is unclear."""

TEMPLATES = {
    "by its name": "by its name",
    "has a namesake": "a score column is named after it",
    "a value is named": "a score column names one of its values",
    "has the predicted classes": "it has the classes that are predicted",
    "follows the labels": "it follows the labels best",
    "raises an alarm": "an alarm is raised by it",
    "named after the labels": "it is named after the labels",
    "decides": "it decides {column:q}",
    "as given": "as given",
    "holds the positive": "it holds the class to flag",
    "only prediction": "the only prediction in the file",
    "by name": "by name",
    "by position": "by position",
    "by highest score": "by which class scores highest in each",
    "class columns": "columns were matched to classes {how}{logits}",
    "through softmax": ", and their logits were turned into probabilities (softmax)",
    "named by the score": "the score column names it",
    "by convention": "by convention",
    "higher code": "the higher code",
    "rarer class": "the rarer class",
    "other is ordinary": "{other:q} reads as the ordinary case",
    "scores lower": "its rows score lower",
    "scores higher": "its rows score higher",
    "no such class": "Column {column:q} has no class {name:q}, only {found:list}.",
    "which class": "Which class of {column:q} should be flagged?",
    "class size": "{name:q} in {rows:rows}",
    "one score for many": (
        "Column {column:q} has {classes} classes ({sizes:join, }) but there is one score. Correct "
        "any stray label, or say which class the score stands for."
    ),
    "too many classes": (
        "Column {column:q} has {found:,} different values, so it cannot hold the labels. The limit "
        "is {limit:,} classes."
    ),
    "says nothing of the others": (
        "With over two classes that says nothing of the others. Save a probability for each"
    ),
    "write as a share": "Write it as 0.93 or 93%, and it will be converted",
    "save each class": "Save a probability for each class",
    "unusable confidence": (
        "Column {column:q} looks like the confidence in the class that {answer:q} names. {cure}, "
        "or keep it as it is with {keep}."
    ),
    "no score column": (
        "No column of {table:q} holds numeric scores; {cause}. Save the model's probabilities, "
        "such as predict_proba(X)[:, 1], beside the labels."
    ),
    "holds answers": "{column:q} holds predicted classes, not scores",
    "its columns": "it has {found:list}",
    "several labels": "Several columns could hold the true labels.",
    "several scores": "Several columns hold scores.",
    "no clear score": "No column clearly holds the scores.",
    "no such label": "There is no label {name:q}, only {found:list}.",
    "label is the score": "Column {column:q} cannot be both the label and the score.",
    "read as labels": "{labels} labels ({names:list4}), matched to score columns {how}.",
    "labels are classes": "{story} Each row has exactly one, so they are classes.",
    "positive label": "{story} The positive one is {column:q}.",
    "read as classes": "Labels from {label:q} ({why}), with {classes} classes; {how}.",
    "read as binary": (
        "Labels from {label:q} ({why}), {scores}, positive class {positive:q} ({reason})."
    ),
    "scores from": "scores from {column:q} ({why}){flipped}",
    "converted": (
        "it is the confidence in {answer:q}, so it was converted to the probability of "
        "{positive:q}; {undo} keeps it as it is"
    ),
    "flipped": ", flipped",
    "flipped as shown": ", flipped (lower means positive, as {answer:q} shows; {undo} keeps it)",
    "other scores": "{story} For the scores in {columns:list3}, use {choose}.",
    "scores follow it": "the scores follow it best",
    "only one fits": "the only column that fits",
    "no clear label": (
        "No column clearly holds the true labels. If they are apart, use {join}; if there are none "
        "yet, {skip}."
    ),
    "read without labels": (
        "No column holds true labels (name one with {name}, or give them with {join}); {scores}."
    ),
    "labels still empty": "Column {column:q} holds no labels yet; {scores}.",
}
