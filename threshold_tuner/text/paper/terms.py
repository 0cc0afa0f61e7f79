"""The names that clinical papers use."""

from threshold_tuner.jobs.publishing import Publication
from threshold_tuner.model import Message, Thresholds
from threshold_tuner.text.languages import Language, words_for
from threshold_tuner.text.messages import words

MEASURES = {
    "recall": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Positive predictive value",
    "npv": "Negative predictive value",
    "lr_positive": "Positive likelihood ratio",
    "lr_negative": "Negative likelihood ratio",
    "diagnostic_odds_ratio": "Diagnostic odds ratio",
    "accuracy": "Accuracy",
}
MOST_LISTED = 12  # groups


def wording(found: Publication) -> Language:
    return words_for(found.rule, found.plan)


def joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def reason(why: Message) -> str:
    return words(why, "page")


def positive_when(found: Publication, threshold: float) -> str:
    return wording(found).test(found.target.score.name, threshold)


def negative_when(found: Publication, threshold: float) -> str:
    sign = ">" if found.rule.is_flipped else "<"
    return f"{found.target.score.name} {sign} {wording(found).threshold(threshold)}"


def zones(found: Publication, thresholds: Thresholds) -> str:
    if thresholds.review is None:
        return f"positive when {positive_when(found, thresholds.flag)}"
    if thresholds.review == thresholds.flag:
        return f"positive when {positive_when(found, thresholds.flag)}, and never indeterminate"
    return (
        f"positive (ruled in) when {positive_when(found, thresholds.flag)}, negative (ruled out) "
        f"when {negative_when(found, thresholds.review)}, and otherwise indeterminate"
    )
