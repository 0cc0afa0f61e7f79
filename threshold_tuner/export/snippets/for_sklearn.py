"""The decision as a scikit-learn classifier around a fitted `model`."""

from threshold_tuner.metrics import InputError
from threshold_tuner.model import ALL, Decision, ScoreRange
from threshold_tuner.reading.spelling import value_key
from threshold_tuner.reading.tables.labels import polarity

from .python_helpers import program
from .rule import filter_comment


def _response_method(scale: ScoreRange | None) -> str:
    if scale and scale.is_probability:
        return "predict_proba"
    if scale and scale.lowest < 0 < scale.highest:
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
    rule, question = decision.rule, decision.rule.questions.get(ALL)
    is_one_of_many = question and question.target and question.target.negative_label is None
    if not question or rule.grouping or rule.is_band or is_one_of_many or question.score.flip:
        raise InputError(
            "FixedThresholdClassifier takes one threshold on a two-class model's own score."
        )
    label = str(decision.provenance.positive_label)
    problem = f"The model must have two classes, and one of them must be {label}."
    lines = [
        f"spellings = {_positive_spellings(label)!a}",
        f"positive = [c for c in model.classes_ if str(c) == {label!a}]",
        "positive = positive or [c for c in model.classes_ if meaning(c) in spellings]",
        "if len(model.classes_) != 2 or len(positive) != 1:",
        f"    raise ValueError({problem!a})",
        "classifier = FixedThresholdClassifier(",
        "    FrozenEstimator(model),",
        f"    threshold={rule.thresholds().flag},",
        "    pos_label=np.array(positive).item(),",
        f"    response_method={_response_method(question.scale)!a},",
        ")",
    ]
    return filter_comment(decision, "#") + program(lines)
