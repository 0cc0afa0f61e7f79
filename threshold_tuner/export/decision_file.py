"""A decision to and from its file: small, strict, versioned JSON."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from threshold_tuner.metrics import CELLS, InputError, Point
from threshold_tuner.model import (
    ALL,
    Decision,
    Evaluation,
    Outcome,
    Plan,
    Provenance,
    Question,
    Rule,
)
from threshold_tuner.text.phrases import quoted

from .decision_format import (
    ClassPart,
    Economics,
    Evidence,
    File,
    Groups,
    HeldOut,
    Part,
    from_version_1,
)
from .files import refuse_overwriting, replacing

FORMAT: Literal["threshold-tuner decision"] = "threshold-tuner decision"
VERSION: Literal[2] = 2
MAX_BYTES = 1 << 30

# The file's keys, and the fields that they hold.
_ECONOMICS = {name: name for name in Economics.model_fields} | {
    name: f"cost_{name}" for name in (*CELLS, "review")
}
_PROVENANCE = {
    "float32_scores" if name == "is_float32" else name: name
    for name in Provenance.__dataclass_fields__
}


def _part(outcome: Outcome | None, evidence: dict[Point, Evidence]) -> dict[str, Any]:
    if outcome is None:
        return dict.fromkeys(Part.model_fields)
    return {
        "threshold": outcome.point.threshold,
        "evidence": evidence[outcome.point],
        "review_threshold": outcome.thresholds.review,
        "review_evidence": evidence[outcome.lower] if outcome.lower else None,
        "reviewed_evidence": evidence[outcome.between] if outcome.between else None,
        "cost": outcome.bill,
    }


def _file_of(decision: Decision) -> File:
    rule, plan, evaluation = decision.rule, decision.plan, decision.evaluation
    total, segments, one = evaluation.total, evaluation.segments, decision.one_threshold
    outcomes = filter(None, (total, one, decision.at_current, *segments.values()))
    evidence = Evidence.of_each(
        [p for each in outcomes for p in (each.point, each.lower, each.between) if p]
    )
    question, groups, classes = rule.questions.get(ALL, Question()), None, None
    if rule.is_per_class:
        classes = {
            name: ClassPart(**_part(segments[name], evidence), columns=q.target, scale=q.scale)
            for name, q in rule.questions.items()
            if q.target
        }
    elif rule.grouping and total:
        parts = {name: Part(**_part(outcome, evidence)) for name, outcome in segments.items()}
        groups = Groups(
            by=rule.grouping,
            unseen="shared threshold",
            thresholds={name: parts[name] for name in rule.own},
            evidence=evidence[total.point],
            sharing={name: part for name, part in parts.items() if name not in rule.own},
            one_threshold=Part(**_part(one, evidence)) if one else None,
        )
    return File(
        format=FORMAT,
        version=VERSION,
        operator=">=",
        note=decision.note,
        columns=question.target,
        scale=question.scale,
        held_out=HeldOut(share=plan.test_share, seed=plan.seed) if plan.test_share else None,
        goal=None if plan.by_hand else plan.goal,
        meets_goal=decision.meets_goal,
        drift=decision.drift,
        economics=Economics(**{key: getattr(plan, name) for key, name in _ECONOMICS.items()}),
        current=plan.current,
        at_current=Part(**_part(decision.at_current, evidence)) if decision.at_current else None,
        named_thresholds=decision.named_thresholds,
        scored=None if evaluation.scored is None else dict(evaluation.scored),
        groups=groups,
        classes=classes,
        any_class=evidence[total.point] if classes and total else None,
        **_part(None if classes else total, evidence),
        **{key: getattr(decision.provenance, name) for key, name in _PROVENANCE.items()},
    )


def _plan_in(file: File) -> Plan:
    return Plan(
        by_hand=file.goal is None,
        **(vars(file.goal) if file.goal else {}),
        **{name: getattr(file.economics, key) for key, name in _ECONOMICS.items()},
        by=file.groups.by.column if file.groups else None,
        per_class=bool(file.classes),
        test_share=file.held_out.share if file.held_out else None,
        seed=file.held_out.seed if file.held_out else 0,
        current=file.current,
    )


def _decision_in(file: File) -> Decision:
    groups, classes, whole = file.groups, file.classes or {}, file.whole
    own = {n: part.outcome for n, part in (groups.thresholds if groups else classes).items()}
    sharing = {name: part.outcome for name, part in groups.sharing.items()} if groups else {}
    questions = {name: Question(part.columns, part.scale) for name, part in classes.items()}
    any_class = Outcome(file.any_class.at(0.0)) if file.any_class else None
    return Decision(
        rule=Rule(
            questions=questions or {ALL: Question(file.columns, file.scale)},
            shared=whole.outcome.thresholds if whole else None,
            own={name: outcome.thresholds for name, outcome in own.items()},
            grouping=groups.by if groups else None,
        ),
        plan=_plan_in(file),
        evaluation=Evaluation(
            total=whole.outcome if whole else any_class, segments=own | sharing, scored=file.scored
        ),
        provenance=Provenance(**{name: getattr(file, key) for key, name in _PROVENANCE.items()}),
        meets_goal=file.meets_goal,
        drift=file.drift,
        one_threshold=groups.one_threshold.outcome if groups and groups.one_threshold else None,
        at_current=file.at_current.outcome if file.at_current else None,
        named_thresholds=file.named_thresholds,
        note=file.note,
    )


def dump(decision: Decision) -> str:
    document = _file_of(decision).model_dump()
    text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False, default=float) + "\n"
    content = text.encode(errors="replace")
    parse("The decision", content)  # whatever saves must load
    return content.decode()


def parse(name: str, content: bytes) -> Decision:
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{quoted(name)} is over the limit of {MAX_BYTES >> 20:,} MB for a decision."
        )
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{quoted(name)} is damaged, or is not a decision file: {error}."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{quoted(name)} is not a Threshold Tuner decision file.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"{quoted(name)} has format version {version}, which is newer than this release can "
            f"read ({VERSION}). Upgrade Threshold Tuner."
        )
    try:
        file = File.model_validate_json(json.dumps(document))
        return _decision_in(from_version_1(file) if file.version == 1 else file)
    except ValidationError as error:
        first = error.errors()[0]
        place = f" at {quoted('.'.join(map(str, first['loc'])))}" if first["loc"] else ""
        raise InputError(f"{quoted(name)} is damaged{place}: {first['msg']}.") from error
    except InputError as error:
        raise InputError("damaged decision", name=name, why=error.message) from error


def save(decision: Decision, path: Path) -> None:
    """It replaces only another decision file, and only once it is complete."""
    refuse_overwriting(path, "decision")
    with replacing(path) as file:
        file.write(dump(decision).encode())


def load(path: str | os.PathLike[str]) -> Decision:
    try:
        with Path(path).open("rb") as file:
            return parse(Path(path).name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot open {os.fspath(path)!r}: {error.strerror}.") from error
