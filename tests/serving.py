"""A real server and a real browser, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

NO_BROWSER = (
    "No Chromium found. Install it (apt-get install chromium), or set CHROMIUM to its path."
)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(words, port, **settings):
    """Runs a server until the block ends, and gives its process once it accepts connections."""
    with subprocess.Popen(list(map(str, words)), **settings) as process:
        try:
            deadline = time.monotonic() + 300
            while True:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
                    break
                assert process.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.02)
            process.url = f"http://127.0.0.1:{port}/"
            yield process
        finally:
            process.terminate()


def dashboard(*words, python=sys.executable, **settings):
    port = unused_port()
    return running(
        [python, "-m", "threshold_tuner", *words, "--port", port, "--no-browser"], port, **settings
    )
