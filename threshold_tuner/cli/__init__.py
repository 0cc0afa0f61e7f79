"""The `threshold-tuner` command."""

import gc
import os
import sys
import traceback
from contextlib import suppress

import click
from pyarrow import ArrowException

from threshold_tuner.metrics import GoalNotMet, InputError
from threshold_tuner.text.messages import paragraph, words

from . import exports, labelling  # noqa: F401  (they add their commands)
from .commands import command_line
from .terminal import complain, write_in_utf8


def _run(arguments: list[str]) -> int:
    # Click's own `main` would turn a closed pipe into exit status 1.
    try:
        with command_line.make_context("threshold-tuner", arguments) as context:
            return int(command_line.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        complain("Error", f"{error.format_message()} See --help.")
    except InputError as error:
        complain("Error", words(error.message))
    except GoalNotMet as error:
        complain("Goal not met", paragraph(error.reasons))
        return 1
    except MemoryError:
        complain("Error", "The data does not fit in memory. See `threshold-tuner sql --help`.")
    except ArrowException as error:
        complain("Error", f"A column is of a type that cannot be used here: {error}")
    except click.Abort, KeyboardInterrupt:
        return 130
    return 2


def main(arguments: list[str] | None = None) -> int:
    """Exit status: 0 done, 1 goal not met or check failed, 2 any other failure."""
    given = sys.argv[1:] if arguments is None else list(arguments)
    if not given or given[0] not in (*command_line.commands, "--help", "-h", "--version"):
        given = ["serve", *given]
    write_in_utf8()
    if arguments is None and given[0] != "serve":
        # A short run makes many cells and few cycles, so looking for cycles only takes time.
        gc.freeze()
        gc.disable()
    try:
        status = _run(given)
        sys.stdout.flush()
        return status
    except OSError as error:
        with suppress(OSError):
            if not isinstance(error, BrokenPipeError):  # the reader of a pipe may stop early
                complain("Error", f"Cannot use {error.filename or 'the output'}: {error.strerror}.")
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try again as it exits, and fail with another status
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    except Exception:
        traceback.print_exc()
    return 2
