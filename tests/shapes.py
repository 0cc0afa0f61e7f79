"""A table for each shape of rule and each way to store one: (frame, reading options, goal)."""

from functools import cache

import numpy as np
import pandas as pd
from routes import by_apply
from samples import class_predictions, predictions

import threshold_tuner as tt

HOSTILE = 'a\'b"c`d\\ {x} %s; DROP TABLE t; -- """ <b>'
BASE = predictions(300)
RANDOM = np.random.default_rng(1)
ANSWER = np.where(BASE.score >= 0.5, HOSTILE, "ok")
LABELS, CHANCES, LOGITS = class_predictions(names=("bird", "cat", HOSTILE))
CASES = {
    "plain": (BASE, {}, {}),
    "float32": (BASE.astype({"score": "f4"}), {}, {}),
    "hostile names": (
        pd.DataFrame({"label": np.where(BASE.label, HOSTILE, "ok"), HOSTILE: BASE.score}),
        {},
        {},
    ),
    "flipped": (BASE.assign(score=-100 * BASE.score), {"flip": True}, {}),
    "confidence": (
        pd.DataFrame(
            {
                "label": np.where(BASE.label, HOSTILE, "ok"),
                "predicted": ANSWER,
                "score": np.maximum(BASE.score, 1 - BASE.score),
            }
        ),
        {"positive": HOSTILE},
        {},
    ),
    "list": (BASE.assign(score=[[1 - s, s] for s in BASE.score]), {}, {}),
    "band": (BASE, {}, {"costs": tt.Costs(fp=2, fn=5, review=0.5)}),
    "groups": (
        BASE.assign(g=RANDOM.choice(np.array([HOSTILE, "North", None]), 300)),
        {},
        {"by": "g"},
    ),
    "coded groups": (BASE.assign(g=RANDOM.choice([1, 2, np.nan], 300)), {}, {"by": "g"}),
    "padded codes": (BASE.assign(g=RANDOM.choice(["001", "010"], 300)), {}, {"by": "g"}),
    "ranges": (BASE.assign(age=RANDOM.uniform(18, 90, 300)), {}, {"by": "age"}),
    "classes": (pd.DataFrame({"label": LABELS, "probs": CHANCES.tolist()}), {}, {}),
    "logits": (pd.DataFrame({"label": LABELS, "logits": LOGITS.tolist()}), {}, {}),
}


def by_group(values, dtype=None, frame=BASE):
    """Each group's scores are scaled differently, so a wrong threshold flags other rows."""
    codes = np.arange(len(frame)) % len(values)
    groups = pd.Series([values[code] for code in codes], dtype=dtype)
    return frame.assign(score=frame.score * (1 - 0.7 * codes / len(values)), g=groups), {}, BY_G


def holed(values, holes):
    return [*holes, *values[len(holes) :]]


BY_G = {"by": "g"}
CONFIDENCE = CASES["confidence"][0].round(2)
ANSWERS = CONFIDENCE.assign(label=BASE.label, predicted=(BASE.score >= 0.5) * 1)
POSITIVE = {"positive": HOSTILE}
PER_CLASS = pd.DataFrame(CHANCES, columns=["p_bird", "p_cat", f"p_{HOSTILE}"])
EXTREME = [[900, 0, -900], [-1e30, 0, 1], [-np.inf, 2, 0], [-np.inf] * 3, [np.inf, 0, 0], [1, 2]]
DAYS = pd.to_datetime(["2026-01-01", "2026-01-02 09:30:00.25", None], format="ISO8601")
AWKWARD = {
    "a band per group": (by_group(["a", "B", "c"])[0], {}, BY_G | CASES["band"][2]),
    "a band per range": (
        BASE.assign(age=holed(np.arange(300.0), [np.nan] * 30)),
        {},
        {"by": "age"} | CASES["band"][2],
    ),
    "a scale of 100": (BASE.assign(score=BASE.score * 100), {}, {}),
    "spaced groups": by_group(["New  York", "San\xa0Jose", " Rome\t", "a\u2009b", "Ｔokyo", "Co."]),
    "empty groups": by_group(["", "a", None, "null"]),
    "NA as a group": by_group(["NA", "EU", None]),
    "float groups": by_group([0.5, 0.1 + 0.2, 1e-5, 2.0, np.nan]),
    "float32 groups": by_group([0.1, 0.7, 3], "f4"),
    "boolean groups": by_group([True, False]),
    "long ids": by_group([2**60, 2**60 + 1, 5]),
    "timestamps": by_group(DAYS),
    "dates": by_group(DAYS[:2].date),
    "007 beside 7": by_group(["007", "7", "07", "8"]),
    "dotted I": by_group(["İzmir", "izmir", "ızmir", "STRASSE", "ΟΔΟΣ"]),
    "alphabets": by_group(["Съешь же ещё этих", "мягких французских булок", "Ξεσκεπάζω ψυχοφθόρα"]),
    "categories": by_group(["a", "B", None], "category"),
    "ranges with gaps": (
        BASE.assign(age=holed(RANDOM.uniform(18, 90, 300), [np.nan, np.inf, -np.inf] * 20)),
        {},
        {"by": "age"},
    ),
    "not finite": (BASE.assign(score=holed(BASE.score, [np.nan, np.inf, -np.inf])), {}, {}),
    "band with gaps": (BASE.assign(score=holed(BASE.score, [np.nan, np.inf])), *CASES["band"][1:]),
    "percent": (BASE.assign(score=holed([f"{s:.1%}" for s in BASE.score], ["7 %", ""])), {}, {}),
    "decimal commas": (
        BASE.assign(score=[f"{s:.3f}".replace(".", ",") for s in BASE.score]),
        {},
        {},
    ),
    "words among scores": (BASE.assign(score=holed(BASE.score.astype(str), ["error"])), {}, {}),
    "stray spaces": (by_group(["a", "b"])[0].rename(columns=" {}  ".format), {}, BY_G),
    "nested": (
        BASE[["label"]].assign(out=holed([{"a b": {"score": s}} for s in BASE.score], [None])),
        {},
        {},
    ),
    "nested list": (
        BASE[["label"]].assign(out=holed([{"probs": [1 - s, s]} for s in BASE.score], [None])),
        {},
        {},
    ),
    "ragged lists": (
        BASE.assign(score=holed([[1 - s, s] for s in BASE.score], [None, [1.0], [0.0, 1.0, 0.0]])),
        {},
        {},
    ),
    "missing class score": (
        PER_CLASS.assign(label=LABELS, p_cat=holed(PER_CLASS.p_cat, [np.nan] * 9)),
        {},
        {},
    ),
    "extreme logits": CASES["logits"],
    "missing answers": (
        CONFIDENCE.assign(predicted=holed(ANSWER, [None, "", "N/A", "?", " OK ", "none"])),
        POSITIVE,
        {},
    ),
    "numbered answers": (ANSWERS.astype({"score": "f4"}), {}, {}),
    "confidence by group": (CONFIDENCE.assign(g=np.resize(["a", "b"], 300)), POSITIVE, BY_G),
    "flipped band": (CASES["flipped"][0], {"flip": True}, CASES["band"][2]),
    "flagged is taken": (BASE.assign(flagged="old", action="older"), *CASES["band"][1:]),
}
EVERY_CASE = CASES | AWKWARD
CODES = [999, -999, -1, 9999, 1e12, 5, 1.01, 250]
NEW_TABLES = {
    "a band per group": AWKWARD["a band per group"][0].assign(score=holed(BASE.score, CODES)),
    "a scale of 100": BASE.assign(score=holed(BASE.score * 100, CODES)),
    "extreme logits": pd.DataFrame({"logits": [*LOGITS.tolist(), *EXTREME]}),
}


def tuned(frame, reading, goal):
    return tt.tune(tt.read(frame, **reading), **goal)


@cache
def case(name):
    """The table to decide on, the decision, and the columns that `apply` adds."""
    decision, frame = tuned(*EVERY_CASE[name]), NEW_TABLES.get(name, EVERY_CASE[name][0])
    return frame, decision, by_apply(decision, frame)
