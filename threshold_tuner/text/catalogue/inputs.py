"""Arrays and settings that cannot be used."""

TEMPLATES = {
    "sentences": "{parts:join }",
    "column": "Column {name:q}",
    "cell cost": "The {cell} cost",
    "review cost": "The review cost",
    "ragged": "{name} must hold one value per row.",
    "wrong shape": "{name} must hold one value per row, but has the shape {shape}.",
    "wrong length": "{name} has {values:# value|# values} for {rows:rows}.",
    "not real": "{name} must hold real numbers, not {type}.",
    "not numbers": "{name} must hold numbers only: {cause}",
    "not finite": (
        "{name} is missing or infinite in {bad:,} of {rows:rows}, first at position {first}."
    ),
    "negative weights": (
        "{name} is negative in {bad:,} of {rows:rows} (such as {example:g}). Weights and counts "
        "cannot be negative."
    ),
    "not whole": "{name} must hold whole numbers. Use weights for fractions.",
    "missing prices": (
        "{name} is missing or not a number in {missing:,} of {rows:the # row|the # rows} "
        "it applies to. Fill them in, or leave those rows out."
    ),
    "no rows": "There are no rows.",
    "positive unnamed": "y_true holds {found:reprs}. Name the positive class with pos_label.",
    "positive absent": "pos_label {label!r} is not in y_true, which holds {found:reprs}.",
    "all weights zero": "Every row has a weight or count of zero.",
    "off the grid": (
        "These scores were rounded down to steps of {step:g}, so the counts at {threshold} are "
        "unknown. Use {nearest}."
    ),
    "not probabilities": "Calibration needs scores that are probabilities, from 0 to 1.",
    "too few to compare": "Comparing models needs at least two rows of each class.",
    "bad threshold": "A threshold must be a finite number, not {value!r}.",
    "band upside down": "The review threshold {review} is above the threshold {flag}.",
    "bad beta": "beta must be a positive number, not {value}.",
    "beta without fbeta": "beta applies only when maximising fbeta.",
    "unknown metric": "Cannot maximise {name!r}. Choose one of: {known:join, }.",
    "unknown setting": "There is no setting {name:q}.",
    "figure not a number": "The {name} figure must be a number, such as 0.9, not {value!r}.",
    "bad target": (
        "The {name:rate} target must be above {zero:share} and at most {one:share}, such as "
        "{usual:share}, not {value:share}."
    ),
    "bad confidence": (
        "The confidence must be from {half:share} to below {one:share}, not {value:share}."
    ),
    "bad limit": "The most rows to {doing} must be a number, or a share up to 100%, not {value!r}.",
    "bad cost": "A cost must be a finite number, not {value}.",
    "bad prevalence": (
        "The prevalence must be above {zero:share} and below {one:share}, not {value:share}."
    ),
    "bad volume": "The volume must be a positive number, not {value:g}.",
    "prevalence of one class": "A prevalence needs rows of both classes.",
    "bad test share": (
        "The test share must be above {zero:share} and below {one:share}, not {value:share}."
    ),
    "bad seed": "A seed cannot be negative, as {value} is.",
    "bad column place": "A column needs a heading, and a position of 0 or more.",
    "amounts need a column": (
        "With data from `read`, give a per-row cost as the name of its column."
    ),
    "goal beside a threshold": "Give a threshold or a goal, not both.",
    "needs one class": (
        "Groups, a review band and a prevalence apply to one class. Choose it with {choose}."
    ),
    "band with a metric": (
        "A review band is chosen by its costs and targets, so it takes no metric to maximise and "
        "no steady pick."
    ),
    "band needs costs": (
        "A review band needs the costs of errors ({fp} and {fn}), or a target with {limit}, or a "
        "recall target beside a precision or specificity target."
    ),
    "number of models": "Give from 2 to {most} models to compare, each with {each} or as a file.",
    "compare one class": "Models are compared on one class against the rest.",
    "not dates": "{name} must hold dates, or text such as 2026-01-31.",
    "prevalence of unknown rows": (
        "A prevalence cannot be set while a range of the scores has no labels."
    ),
    "missing labels": (
        "y_true has missing values. Leave those rows out, or pass a frame to `read`, which allows "
        "for them."
    ),
    "other index": (
        "The pandas indexes of {first} and {second} differ, so their rows may not belong "
        "together. To pair them by position, pass {second} with .to_numpy(). To pair them by "
        "index, use .reindex() first."
    ),
    "not class columns": (
        "The scores have the shape {shape}, and are not a probability for each of {classes} "
        "classes, as predict_proba gives. Pass the positive class's column."
    ),
    "class columns named": (
        "The headings {headings:list} do not say which class each column is for. Pass the positive "
        "class's column."
    ),
    "bad stretch": (
        "A partial AUC takes a range of specificity or of sensitivity within 0 to 1, such as "
        "'specificity=0.9' or 'sensitivity=0.8-0.95'."
    ),
    "bad false-alarm rate": (
        "A false-alarm rate must be above {zero:share} and below {one:share}, not {value:share}."
    ),
    "said twice": "{first} and {second} set the same thing. Give one of them.",
    "study too large": "That would take more than {most:rows}.",
    "nothing to plan": (
        "Give a target to confirm, such as {target}, or the {width} that an interval may have."
    ),
    "bad figure": (
        "{setting} must be above {zero:share} and {limit} {one:share}, not {value:share}."
    ),
    "expected too low": (
        "No study can confirm a {name:rate} of {target:share} if the true one is {expected:share}. "
        "{setting} must be above the target."
    ),
    "unknown plot": "There is no plot {kind!r}. Choose one of: {known:reprs}.",
    "through read": "That is a keyword of tt.read, whose result can be passed here.",
    "already read": (
        "{name} does not go with a Curve or data from `read`. Give it when making that."
    ),
    "scores lacking": "Give the scores beside the labels, or pass a Curve, a data frame or a path.",
    "arrays or a table": (
        "Give the labels and scores as two arrays, or a data frame or path with label= and score= "
        "naming its columns. A frame's weights go to tt.read, as weight=."
    ),
    "needs an array": "A Curve has no column {column:q}. Give {name} as an array.",
    "needs a column": "With a frame or data from `read`, give {name} as the name of a column.",
    "one of three": "Give only one of {threshold}, {decision} and a goal.",
    "review alone": "Give {review} together with {threshold}.",
    "grey zone with costs": (
        "With costs of errors, a free grey zone would take every row. Give its cost with {review}, "
        "or leave the costs out."
    ),
    "has scores already": (
        "A Curve, or data from `read`, holds its scores. After it comes one threshold for "
        "evaluate, and otherwise only keywords. Curve.to_frame() has every threshold."
    ),
    "labels are scores": (
        "y_true holds {found:reprs}, which look like scores. The labels come first."
    ),
    "curve needs dates": "A backtest takes dates. Give them to the Curve, as dates=.",
    "other labels": "The curves must be of the same rows, with the same labels.",
}
