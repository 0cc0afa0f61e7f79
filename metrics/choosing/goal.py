"""What the user wants from a threshold."""

from dataclasses import dataclass, replace
from numbers import Real

from ..counting.definitions import EQUAL_ERROR, PASSING_RATES, Metric, metric_named
from ..counting.limits import Limit, check_limit, rows_allowed
from ..messages import InputError

RATE_TARGETS = ("precision", "recall", "specificity", "npv")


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
    min_npv: float | None = None
    max_flagged: Limit | None = None
    confidence: float | None = 0.95
    steady: bool = False

    def __post_init__(self) -> None:
        for name, value in (self.rates | {"confidence": self.confidence or 0}).items():
            if not isinstance(value, Real):
                raise InputError("figure not a number", name=name, value=value)
        if self.maximize is not None:
            metric_named(self.maximize, self.beta)
        if self.beta != 1 and self.maximize != "fbeta":
            raise InputError("beta without fbeta")
        for name, target in self.rates.items():
            if not 0 < target <= 1:
                raise InputError("bad target", name=name, value=target)
        if self.max_flagged is not None:
            check_limit(self.max_flagged, "flag")
        if self.confidence is not None and not 0.5 <= self.confidence < 1:
            raise InputError("bad confidence", value=self.confidence)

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
    def risk(self) -> float:
        """That one of the rate targets is missed. They share it equally."""
        return (1 - (self.confidence or 0.5)) / max(len(self.rates), 1)

    @property
    def metric(self) -> Metric | None:
        """What is maximised when there are no costs; None means flagging the fewest rows."""
        if self.maximize:
            return metric_named(self.maximize, self.beta)
        if self.rates and self.rates.keys() <= set(PASSING_RATES):
            return None
        return metric_named("recall" if self.targets else "f1")

    @property
    def is_equal_error(self) -> bool:
        return self.maximize == EQUAL_ERROR

    @property
    def needs_recall(self) -> bool:
        """Whether it turns on the rows that are not flagged."""
        asked = {*self.rates, self.maximize or ("precision" if self.targets else "f1")}
        return asked != {"precision"}

    def has_trade_off(self, has_costs: bool) -> bool:
        """False when the answer is simply an edge, which leaves nothing to steady."""
        is_mixed = self.metric and self.metric.name not in ("recall", "specificity")
        return bool(has_costs or is_mixed) and not self.is_equal_error

    def with_target(self, name: str, value: float | None) -> Goal:
        field = "max_flagged" if name == "flagged" else f"min_{name}"
        return replace(self, **{field: value})  # type: ignore[arg-type]

    def only(self, *names: str) -> Goal:
        """Those of the targets, each with the share of the risk that it has here."""
        kept = replace(self, maximize=None, beta=1.0, steady=False)
        for name in self.targets.keys() - names:
            kept = kept.with_target(name, None)
        if self.confidence is None or len(kept.rates) in (0, len(self.rates)):
            return kept
        risk = (1 - self.confidence) * len(kept.rates) / len(self.rates)
        return replace(kept, confidence=1 - risk)

    @property
    def edges(self) -> tuple[Goal, Goal]:
        """What a band's lower threshold must meet, and what its upper one must."""
        return self.only(*PASSING_RATES, "flagged"), self.only("precision", "specificity")
