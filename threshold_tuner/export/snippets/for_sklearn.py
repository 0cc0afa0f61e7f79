"""The decision as a scikit-learn classifier around a fitted `model`."""

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import InputError
from threshold_tuner.reading.spelling import value_key
from threshold_tuner.reading.tables.labels import polarity

from .python_helpers import program
from .rule import filter_comment, questions


def _response_method(decision: Decision) -> str:
    if decision.point.is_probability:
        return "predict_proba"
    if decision.has_both_signs:
        return "decision_function"
    raise InputError(
        "The scores are not probabilities from 0 to 1, and are not known to be margins on both "
        "sides of 0, so a scikit-learn model would give them on another scale. Tune on the output "
        "of predict_proba or decision_function, or use the pandas snippet."
    )


def _positive_spellings(label: str) -> list[str | float]:
    """A file that was saved from True and False may hold 1 and 0, and the other way round."""
    side = polarity(label)
    others = [] if side is None else ["1", "true"] if side else ["0", "false", "-1"]
    return list(dict.fromkeys(map(value_key, [label, *others])))


def sklearn_snippet(decision: Decision) -> str:
    is_one_of_many = decision.target is not None and decision.target.negative_label is None
    has_more_cuts = decision.classes or decision.grouping or decision.review
    if has_more_cuts or is_one_of_many or questions(decision)[0].score.flip:
        raise InputError(
            "FixedThresholdClassifier takes one threshold on a two-class model's own score."
        )
    label = str(decision.positive_label)
    problem = f"The model must have two classes, and one of them must be {label}."
    lines = [
        f"spellings = {_positive_spellings(label)!a}",
        f"positive = [c for c in model.classes_ if str(c) == {label!a}]",
        "positive = positive or [c for c in model.classes_ if meaning(c) in spellings]",
        "if len(model.classes_) != 2 or len(positive) != 1:",
        f"    raise ValueError({problem!a})",
        "classifier = FixedThresholdClassifier(",
        "    FrozenEstimator(model),",
        f"    threshold={decision.threshold},",
        "    pos_label=np.array(positive).item(),",
        f"    response_method={_response_method(decision)!a},",
        ")",
    ]
    return filter_comment(decision, "#") + program(lines)
