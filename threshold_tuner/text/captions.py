"""The panel's own words, as far as present mode shows them."""

from .languages import Language


def _of_a_band(words: Language) -> dict[str, str]:
    if not words.is_grey_zone:
        flipped = {
            "review from": words.word("Review up to"),
            "block from": words.word("Block up to"),
        }
        return flipped if words.is_flipped else {}
    return {
        "review from": words.word("Rule out above")
        if words.is_flipped
        else words.word("Rule out below"),
        "block from": words.word("Rule in up to")
        if words.is_flipped
        else words.word("Rule in from"),
        "pass": words.word("Ruled out"),
        "review": words.word("Grey zone"),
        "block": words.word("Ruled in"),
        "reviewed-negative": words.word("Undecided"),
        "reviewed-positive": words.word("Undecided"),
        "blocked": words.word("False alarms"),
    }


def captions(words: Language) -> dict[str, str]:
    return {
        "threshold": words.word("Threshold"),
        "review from": words.word("Review from"),
        "block from": words.word("Block from"),
        "type": words.word("Type the {name}", name="{name}"),
        "today": words.word("today"),
        "matrix": words.word("Confusion matrix"),
        "actually": words.word("Actually"),
        "passes": words.word("Not flagged"),
        "flags": words.word("Flagged"),
        "pass": words.word("Pass"),
        "review": words.word("Review"),
        "block": words.word("Block"),
        "tn": words.word("Rightly passed"),
        "fp": words.word("False alarms"),
        "fn": words.word("Missed"),
        "tp": words.word("Caught"),
        "reviewed-negative": words.word("Cleared in review"),
        "reviewed-positive": words.word("Found in review"),
        "blocked": words.word("Wrongly blocked"),
        "every": words.word("Every scored row"),
        "labelled": words.word("Rows with a label"),
        "with a label": words.word("Labelled"),
        "brackets": words.word("In brackets are 95% intervals."),
        "compressed": words.word("Heights are compressed."),
        "stretched": words.word("The axis is stretched where scores crowd."),
        "as today": words.word("Mark as today's"),
        "only best": words.word("Nothing is proposed yet, so this is the best F1."),
        "back": words.word("Back"),
        "next": words.word("Next"),
        "tour": words.word("Explain it step by step"),
        "full screen": words.word("Full screen"),
        "leave": words.word("Leave"),
    } | _of_a_band(words)
