"""A visitor's upload goes when they do."""

import sys
import time

from samples import count, predictions
from serving import running, unused_port

# The real server with short waits, noting how many tables it holds.
WATCHED = """
import gc, pathlib, sys, threading, time
from threshold_tuner.cli import main
from threshold_tuner.dashboard import memory, server
from threshold_tuner.reading import Table

def watch(notes=pathlib.Path(sys.argv[1])):
    while True:
        names = [o.name for o in gc.get_objects() if issubclass(type(o), Table)]
        notes.write_text(" ".join(names))
        time.sleep(0.5)

usual = server._settings
server._settings = lambda *given: usual(*given) | {"server.disconnectedSessionTTL": 1}
memory.SWEEP_SECONDS = 1
threading.Thread(target=watch, daemon=True).start()
main(["--no-browser", "--port", sys.argv[2]])
"""


def test_an_upload_is_private_and_is_released(visit, write, tmp_path):
    held, port, table = tmp_path / "held", unused_port(), predictions()

    def comes_to_hold(names):
        deadline = time.monotonic() + 30
        while set(held.read_text().split()) != names:
            assert time.monotonic() < deadline, held.read_text()
            time.sleep(0.2)

    with running([sys.executable, "-c", WATCHED, held, port], port) as server:
        visitor = visit(server.url)
        visitor.upload(write(table, "mine.csv"))
        visitor.sees_cells(count(table.label, table.score >= 0.5))
        comes_to_hold({"fraud.csv.gz", "mine.csv"})
        stranger = visit(visitor.page.url)
        stranger.sees("of 602 fraud")
        stranger.page.close()
        visitor.go_to("Export")
        visitor.page.close()
        comes_to_hold({"fraud.csv.gz"})
