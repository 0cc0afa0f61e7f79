"""Each takes a view of the visitor's work, and returns the next step or raises `InputError`."""

from .data import Unopened, go_to, keep_rows, open_request, reread, set_role, set_test
from .goals import (
    COST,
    HAND,
    STARTING_COSTS,
    TARGETS,
    aim_of,
    set_aim,
    set_band,
    set_cost,
    set_plan,
)
from .restoring import restore
from .thresholds import (
    MOST_NAMED,
    choose,
    follow,
    forget,
    move,
    name,
    pin,
    set_note,
    set_rival_files,
    type_threshold,
)

__all__ = [
    "COST",
    "HAND",
    "MOST_NAMED",
    "STARTING_COSTS",
    "TARGETS",
    "Unopened",
    "aim_of",
    "choose",
    "follow",
    "forget",
    "go_to",
    "keep_rows",
    "move",
    "name",
    "open_request",
    "pin",
    "reread",
    "restore",
    "set_aim",
    "set_band",
    "set_cost",
    "set_note",
    "set_plan",
    "set_rival_files",
    "set_role",
    "set_test",
    "type_threshold",
]
