"""The `threshold-tuner` command."""

import sys

import click
from pyarrow import ArrowException

from threshold_tuner.metrics import GoalNotMet, InputError

from . import exports  # noqa: F401  (adds its commands)
from .commands import command_line
from .terminal import complain


def main(arguments: list[str] | None = None) -> int:
    """Exit status: 0 done, 1 goal not met or check failed, 2 bad input or usage."""
    words = sys.argv[1:] if arguments is None else arguments
    if not words or words[0] not in (*command_line.commands, "--help", "-h", "--version"):
        words = ["serve", *words]
    try:
        return int(command_line.main(words, "threshold-tuner", standalone_mode=False) or 0)
    except click.ClickException as error:
        complain("Error", f"{error.format_message()} See --help.")
    except InputError as error:
        complain("Error", str(error))
    except GoalNotMet as error:
        complain("Goal not met", str(error))
        return 1
    except MemoryError:
        complain("Error", "The data does not fit in memory. See `threshold-tuner sql --help`.")
    except ArrowException as error:
        complain("Error", f"A column is of a type that cannot be used here: {error}")
    except click.Abort:
        return 130
    return 2
