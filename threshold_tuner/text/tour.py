"""Present mode's guided tour. Each sentence stays true wherever the handle is then dragged."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from threshold_tuner.metrics import Counts, majority_accuracy

from .filling import Aside, Number, Sentence, by_sign
from .languages import Language

LOPSIDED = 0.7  # the commoner class's share, from which guessing it looks good


class Step(NamedTuple):
    place: str  # where the handle goes
    lights: str  # the cells that it is about
    sentence: Sentence


def _share(terms: str) -> Sentence:
    return by_sign(terms, unknown=("—",), other=(Number(terms, "percent"),))


def _accuracy(words: Language, counts: Counts, names: Mapping[str, str], missed: str) -> Step:
    is_rare = counts.positives <= counts.negatives
    if is_rare:
        harm = words.count(
            "{n} {positive} case is missed", "{n} {positive} cases are missed", missed, **names
        )
    else:
        harm = words.count("there is {n} false alarm", "there are {n} false alarms", "fp")
    if (usually := majority_accuracy(counts)) < LOPSIDED:
        sentence = words.say(
            "Accuracy counts every error alike. Here it is {accuracy}, which does not "
            "tell you that {harm}.",
            accuracy=_share("accuracy"),
            harm=harm,
        )
    else:
        sentence = words.say(
            "Accuracy misleads: always answering “{commoner}” is right {usually} of the time. "
            "Here it is {accuracy}, yet {harm}.",
            commoner=names["negative" if is_rare else "positive"],
            usually=words.number(usually, "percent"),
            accuracy=_share("accuracy"),
            harm=harm,
        )
    return Step("nothing", "fn", sentence) if is_rare else Step("everything", "fp", sentence)


def _confirming(words: Language, has_test: bool) -> Sentence:
    if not has_test:
        return words.say(
            "A threshold looks its best on the rows that chose it, so confirm it on others. On new "
            "rows, recall could be {low} to {high}.",
            low=_share("recall_low"),
            high=_share("recall_high"),
        )

    def tested(name: str) -> Sentence:
        low, high = (_share(f"test_{name}{end}") for end in ("_low", "_high"))
        return (
            *_share(f"test_{name}"),
            " ",
            Aside(words.say("({low} to {high})", low=low, high=high)),
        )

    return words.say(
        "A threshold looks its best on the rows that chose it, so other rows check it. On those, "
        "precision is {precision} and recall {recall}.",
        precision=tested("precision"),
        recall=tested("recall"),
    )


def lessons(
    words: Language, counts: Counts, names: Mapping[str, str], has_test: bool, is_band: bool
) -> Iterator[Step]:
    missed = "lower.wide_fn" if is_band else "fn"
    rates = {name: _share(name) for name in ("precision", "recall")}
    yield Step(
        "start",
        "",
        words.say(
            "The model gives each row a score. The {negative} rows are drawn above the "
            "line, and the {positive} ones below. All that is {side} the threshold is flagged.",
            side=words.word("left of") if words.is_flipped else words.word("right of"),
            **names,
        ),
    )
    yield _accuracy(words, counts, names, missed)
    yield Step(
        "start",
        "fn",
        words.say(
            "A miss is a {positive} case that is not flagged, so it goes unnoticed. "
            "Misses here: {misses}.",
            misses=Number(missed),
            **names,
        ),
    )
    yield Step(
        "start",
        "fp",
        words.say(
            "A false alarm is a {negative} case that reaches the threshold, so it is flagged for "
            "nothing. False alarms here: {alarms}.",
            alarms=Number("fp"),
            **names,
        ),
    )
    yield Step(
        "high",
        "fp tp",
        words.say(
            "The stricter the threshold, the more is missed. Here {precision} of the "
            "flags are right "
            "(precision), and {recall} of {positive} cases are caught (recall).",
            **rates,
            **names,
        ),
    )
    yield Step(
        "low",
        "fp tp",
        by_sign(
            "fp",
            same=words.say(
                "Easing it catches more. Here recall is {recall}, and there is no false alarm yet.",
                recall=rates["recall"],
            ),
            more=words.say(
                "Easing it catches more, but brings false alarms too. Here recall is "
                "{recall}, and precision is {precision}.",
                **rates,
            ),
        ),
    )
    yield Step(
        "best",
        "fn fp tp",
        words.say(
            "F1 is high only when precision ({precision}) and recall ({recall}) both are. "
            "Here it is {f1}. It treats a miss as just as bad as a false alarm.",
            f1=Number("f1", "ratio"),
            **rates,
        ),
    )
    yield Step("home", "", _confirming(words, has_test))


def closing(
    words: Language, outcome: Sentence | None, goal: str, lead: Sentence, is_band: bool
) -> Iterator[Step]:
    """Today's `outcome`, the reason to move and what that changes."""
    threshold, why = Number("threshold", "threshold"), (goal, " ") * bool(goal)
    if outcome:
        yield Step("today", "", words.say("Where we are today. {outcome}", outcome=outcome))
        moved = words.say(
            "At {threshold}, the share of flags that are right goes from {was_right} to "
            "{right}, and the share of cases caught from {was_caught} to {caught}.",
            threshold=threshold,
            was_right=_share("today.precision"),
            right=_share("precision"),
            was_caught=_share("today.recall"),
            caught=_share("lower.wide_recall" if is_band else "recall"),
        )
        yield Step("proposal", "", (*why, *moved))
    final = words.say(
        "With the threshold at {threshold}. {change}", threshold=threshold, change=lead
    )
    yield Step("proposal", "", final if outcome else (*why, *final))


def scope(words: Language, column: str, group: str) -> str:
    """For a rule with a threshold per group."""
    return words.word(
        "Each {column} has its threshold. The picture is of {group}, and the numbers are for all.",
        column=column,
        group=group or words.word("those that share one"),
    )
