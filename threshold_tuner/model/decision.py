"""A rule, with everything needed to defend it and to find its data again."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .columns import Stored
from .evaluation import Evaluation, Outcome
from .plan import Plan
from .rule import ALL, Rule, Thresholds

Label = bool | int | float | str
Filters = tuple[tuple[str, str], ...]
TODAY = "today"  # the name of the plan's `current` among the named thresholds


@dataclass(frozen=True)
class Named:
    """Thresholds that somebody gave a name, for one segment."""

    name: str
    thresholds: Thresholds
    segment: str = ALL


@dataclass(frozen=True)
class Moved:
    """A promised rate had moved, so the rule was chosen for rows like those `since` a day."""

    rate: str
    since: str
    is_worse: bool


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """How the data was read."""

    fingerprint: str
    positive_label: Label | None = None
    negative_label: Label | None = None
    weight_column: str | None = None
    count_column: str | None = None
    cluster_column: str | None = None  # "none" if one was ignored
    date_column: str | None = None  # likewise
    since: str | None = None
    until: str | None = None
    rows_a_day: float | None = None  # going by the dates, under a daily limit
    drew_rows: bool = False  # test rows were drawn one by one, whatever their ids and dates
    filters: Filters = ()
    split_column: str | None = None  # "none" if one was ignored
    sheet: str | None = None
    is_float32: bool = False
    storage: Mapping[str, Stored] = field(default_factory=dict)  # of the scores' columns
    taken_names: tuple[str, ...] = ()  # the data's own headings that an added column could repeat


@dataclass(frozen=True, kw_only=True)
class Decision:
    rule: Rule
    plan: Plan
    evaluation: Evaluation  # on the rows that it was chosen on
    provenance: Provenance
    meets_goal: bool = True
    drift: Moved | None = None
    one_threshold: Outcome | None = None  # with groups: what one rule for all of them would do
    at_current: Outcome | None = None  # what the threshold in use today does; classes have none
    named_thresholds: tuple[Named, ...] = ()  # the others that were considered
    note: str = ""
