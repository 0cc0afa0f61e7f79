"""Opening the dashboard from a script or a notebook."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

lazy import pyarrow.parquet as pq

from .metrics import Curve, InputError
from .reading import open_source
from .reading.curves import dataset_of

STARTUP_SECONDS = 60


def free_port(host: str, wanted: int | None) -> int:
    """`wanted` if it is free; with none wanted, the first free port from 8501."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(8501, 8601):
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            cause = error.strerror
        else:
            return port
    raise InputError(f"Cannot listen on {host}, port {port}: {cause}.")


def _shut_down(process: subprocess.Popen[bytes], folder: str) -> None:
    process.terminate()
    process.wait()
    shutil.rmtree(folder, ignore_errors=True)


class Dashboard:
    """A running dashboard. It ends with `stop()`, or when Python does."""

    def __init__(self, url: str, process: subprocess.Popen[bytes], folder: str) -> None:
        self.url = url
        self.stop = weakref.finalize(process, _shut_down, process, folder)

    def __repr__(self) -> str:
        return f"Threshold Tuner at {self.url}"


def launch(
    frame: Any,
    *,
    port: int | None = None,
    browser: bool = True,
    block: bool | None = None,
    current: float | None = None,
    label: str | None = None,
    score: str | Sequence[str] | None = None,
    positive: object = None,
    weight: str | None = None,
    count: str | None = None,
    cluster: str | None = None,
    date: str | None = None,
    fold: str | None = None,
    since: object = None,
    until: object = None,
    where: Mapping[str, object] | None = None,
    split: str | None = None,
    flip: bool | None = None,
    raw_score: bool = False,
    hand_picked: bool = False,
    labels_file: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Dashboard:
    """Open the dashboard on a data frame, a path or a `Curve`. Most keywords are those of `read`.

    A script waits until Ctrl+C; a notebook or a prompt goes on. `block` overrides that.
    """
    given = locals()
    options = {n: v for n, v in given.items() if n not in ("frame", "port", "browser", "block")}
    if isinstance(frame, Curve):
        dataset, names = dataset_of(frame, {})
        frame, own = (
            dataset.table,
            {"positive": dataset.target.positive_label, "flip": frame.is_flipped},
        )
        options |= {name: value for name, value in (names | own).items() if options[name] is None}
    port = free_port("127.0.0.1", port)
    rows = None if isinstance(frame, str | Path) else open_source(frame).contents.to_arrow()
    folder = tempfile.mkdtemp(prefix="threshold-tuner-")
    path = frame if rows is None else Path(folder, "data frame")
    if rows is not None:
        pq.write_table(rows, path)
    words = ["serve", f"--port={port}", *([] if browser else ["--no-browser"])]
    for name, value in options.items():
        values = (
            [f"{k}={v}" for k, v in value.items()]
            if isinstance(value, dict)
            else value
            if isinstance(value, list | tuple)
            else [value]
        )
        option = "--" + name.replace("_", "-")
        if name in ("flip", "raw_score", "hand_picked"):
            words += (
                [option] if value else ["--no-flip"] if (name, value) == ("flip", False) else []
            )
        else:
            words += [f"{option}={each}" for each in values if each is not None]
    process = subprocess.Popen([sys.executable, "-m", "threshold_tuner", *words, "--", str(path)])
    dashboard = Dashboard(f"http://127.0.0.1:{port}", process, folder)
    deadline = time.monotonic() + STARTUP_SECONDS
    while True:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            break
        if process.poll() is not None or time.monotonic() > deadline:
            dashboard.stop()
            raise InputError("The dashboard did not start. Its message is printed above.")
        time.sleep(0.1)
    is_interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
    if block or (block is None and not is_interactive):
        with suppress(KeyboardInterrupt):
            process.wait()
        dashboard.stop()
    return dashboard
