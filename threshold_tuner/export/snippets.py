"""The decision as Python code. A user's names appear only as literals, never in comments."""

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import InputError
from threshold_tuner.reading import Score
from threshold_tuner.reading.grouping import MISSING_GROUP, Grouping
from threshold_tuner.reading.tables.labels import is_whole_number, label_key

_ITEMS = """def items(cell):  # a list that was saved in a CSV file comes back as text
    return cell.strip("[] ").replace(",", " ").split() if isinstance(cell, str) else cell
"""


def score_of(decision: Decision) -> Score:
    return decision.target.score if decision.target else Score(column="score")


def list_element(name: str) -> tuple[str, int] | None:
    """The column and position that a name such as `probs[1]` stands for."""
    stem, _, index = name.removesuffix("]").rpartition("[")
    return (stem, int(index)) if stem and index.isdecimal() and name.endswith("]") else None


def _cell(name: str) -> str:
    if part := list_element(name):
        return f"df[{part[0]!r}].map(items).str[{part[1]}].astype(float)"
    return f"df[{name!r}]"


def _key(name: str, labels: list[str]) -> tuple[str, list[object]]:
    """An expression for a column's values, and `labels` in the form that it yields."""
    keys = [label_key(label) for label in labels]
    if all(map(is_whole_number, keys)):
        return f'pd.to_numeric({_cell(name)}, errors="coerce")', [int(key) for key in keys]
    return f'{_cell(name)}.astype("string").str.strip().str.lower()', [v.lower() for v in labels]


def _score_lines(score: Score) -> list[str]:
    if score.softmax_columns:
        logits = ", ".join(map(_cell, score.softmax_columns))
        position = score.softmax_columns.index(score.column)
        lines = [
            f"logits = pd.concat([{logits}], axis=1, ignore_index=True).astype(float)",
            "odds = np.exp(logits.sub(logits.max(axis=1), axis=0))",
            f"score = odds[{position}] / odds.sum(axis=1, skipna=False)",
        ]
    else:
        lines = [f"score = {_cell(score.column)}"]
    if score.predicted_column:
        predicted, (positive,) = _key(score.predicted_column, [str(score.predicted_positive)])
        lines += [
            f"predicted = {predicted}",
            f"score = score.where(predicted.isin([{positive!r}]), 1 - "
            "score).mask(predicted.isna())",
        ]
    return [*lines, *(["score = -score"] if score.flip else [])]


def _group_lines(decision: Decision, grouping: Grouping) -> list[str]:
    cell = _cell(grouping.column)
    if grouping.edges:
        edges = ", ".join(["-np.inf", *map(repr, grouping.edges), "np.inf"])
        own = dict(enumerate(decision.thresholds_of(grouping.range_names)))
        group = f"pd.cut({cell}, [{edges}], right=False, labels=False)"
    else:
        names = [name for name in decision.groups if name != MISSING_GROUP]
        group, keys = _key(grouping.column, names)
        own = dict(zip(keys, decision.thresholds_of(names), strict=True))  # type: ignore[arg-type]
    (missing,) = decision.thresholds_of([MISSING_GROUP])
    return [
        f"thresholds = {own!r}",
        f"threshold = {group}.map(thresholds).astype(float).fillna({decision.threshold!r})",
        f"threshold = threshold.mask({cell}.isna(), {missing!r})",
        *(["threshold = threshold.astype(score.dtype)"] if decision.is_float32 else []),
    ]


def _flag_line(column: str, threshold: str) -> str:
    return f'df[{column!r}] = (score >= {threshold}).astype("boolean").mask(score.isna())'


def pandas_snippet(decision: Decision) -> str:
    """Adds the same columns as `apply` to a frame named `df`."""
    lines = []
    for name, rule in decision.classes.items():
        lines += [
            *_score_lines(rule.target.score),
            _flag_line(f"flagged_{name}", repr(rule.point.threshold)),
        ]
    if decision.classes:
        columns = [f"flagged_{name}" for name in decision.classes]
        lines.append(f"df['flagged'] = df[{columns!r}].any(axis=1, skipna=False)")
    else:
        lines += _score_lines(score_of(decision))
        lines += _group_lines(decision, decision.grouping) if decision.grouping else []
        lines.append(
            _flag_line("flagged", "threshold" if decision.grouping else repr(decision.threshold))
        )
    if decision.review_threshold is not None:
        cuts = (
            f"score >= {decision.threshold!r}, score >= {decision.review_threshold!r}, "
            "score.notna()"
        )
        lines.append(f"df['action'] = np.select([{cuts}], ['block', 'review', 'pass'], None)")
    code = "\n".join(lines)
    code = f"{_ITEMS}\n\n{code}" if "].map(items).str[" in code else code
    imports = [
        f"import {module} as {short}\n"
        for module, short in (("numpy", "np"), ("pandas", "pd"))
        if f"{short}." in code
    ]
    return "".join([*imports, "\n" if imports else "", code, "\n"])


def sklearn_snippet(decision: Decision) -> str:
    """Wraps a fitted `model`."""
    score = score_of(decision)
    is_one_of_many = decision.target is not None and decision.target.negative_label is None
    if (
        decision.classes
        or decision.grouping
        or decision.review_threshold is not None
        or score.flip
        or is_one_of_many
    ):
        raise InputError(
            "FixedThresholdClassifier takes one threshold on a two-class model's own score."
        )
    positive = decision.positive_label
    if isinstance(positive, str):
        key = label_key(positive)
        positive = (
            int(key) if is_whole_number(key) else {"true": True, "false": False}.get(key, positive)
        )
    method = "predict_proba" if decision.point.is_probability else "decision_function"
    return (
        "from sklearn.frozen import FrozenEstimator\n"
        "from sklearn.model_selection import FixedThresholdClassifier\n\n"
        "classifier = FixedThresholdClassifier(\n"
        "    FrozenEstimator(model),\n"
        f"    threshold={decision.threshold!r},\n"
        f"    pos_label={positive!r},\n"
        f'    response_method="{method}",\n'
        ")\n"
    )
