"""What the user wants from a threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from numbers import Real

from .definitions import Metric, metric_named
from .errors import InputError
from .limits import Limit, check_limit, limit_text, rows_allowed

RATE_TARGETS = ("precision", "recall", "specificity")


@dataclass(frozen=True, kw_only=True)
class Goal:
    """A metric to maximise, targets to meet, or both.

    Rate targets must hold on new data with `confidence`; None takes them as observed.
    """

    maximize: str | None = None
    beta: float = 1.0
    min_precision: float | None = None
    min_recall: float | None = None
    min_specificity: float | None = None
    max_flagged: Limit | None = None
    confidence: float | None = 0.95
    steady: bool = False

    def __post_init__(self) -> None:
        for name, value in (self.rates | {"confidence": self.confidence or 0}).items():
            if not isinstance(value, Real):
                raise InputError(f"The {name} figure must be a number, such as 0.9, not {value!r}.")
        if self.maximize is not None:
            metric_named(self.maximize, self.beta)
        if self.beta != 1 and self.maximize != "fbeta":
            raise InputError("beta applies only when maximising fbeta.")
        for name, target in self.rates.items():
            if not 0 < target <= 1:
                raise InputError(
                    f"A {name} target must be above 0 and at most 1, such as 0.9, not {target:g}."
                )
        if self.max_flagged is not None:
            check_limit(self.max_flagged, "flag")
        if self.confidence is not None and not 0.5 <= self.confidence < 1:
            raise InputError(
                "The confidence must be from 0.5 to below 1, such as 0.95, not "
                f"{self.confidence:g}."
            )

    @property
    def rates(self) -> dict[str, float]:
        targets = {name: getattr(self, f"min_{name}") for name in RATE_TARGETS}
        return {name: target for name, target in targets.items() if target is not None}

    @property
    def targets(self) -> dict[str, Limit]:
        return {**self.rates, **({} if self.max_flagged is None else {"flagged": self.max_flagged})}

    def targets_among(self, total: float) -> dict[str, float]:
        """The targets, with a share to flag turned into a number of these rows."""
        return {name: rows_allowed(target, total) for name, target in self.targets.items()}

    @property
    def is_confident(self) -> bool:
        return self.confidence is not None and bool(self.rates)

    @property
    def metric(self) -> Metric | None:
        """What is maximised when there are no costs; None means flagging the fewest rows."""
        if self.maximize:
            return metric_named(self.maximize, self.beta)
        if set(self.rates) == {"recall"}:
            return None
        return metric_named("recall" if self.targets else "f1")

    def with_target(self, name: str, value: float | None) -> Goal:
        field = "max_flagged" if name == "flagged" else f"min_{name}"
        return replace(self, **{field: value})  # type: ignore[arg-type]

    def wording(self, name: str) -> str:
        if name == "flagged":
            return f"at most {limit_text(self.targets[name])} flagged"
        return f"{name} at least {100 * self.rates[name]:g}%"
