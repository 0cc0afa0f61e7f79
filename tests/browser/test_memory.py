"""A visitor's parsed data goes when they do, and their work waits for them."""

import sys
import time

from samples import count, predictions
from serving import running, unused_port
from visitor import Visitor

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


def connect(socket, line):
    """`line` gets both ends of the connection. While it holds None, there is no connection."""
    if None in line:
        socket.close()
    else:
        line += [socket, socket.connect_to_server()]


def test_an_upload_is_private_is_released_and_comes_back(visit, write, tmp_path):
    held, port, table = tmp_path / "held", unused_port(), predictions()

    def comes_to_hold(names, wait=lambda ms: time.sleep(ms / 1000)):
        deadline = time.monotonic() + 30
        while set(held.read_text().split()) != names:
            assert time.monotonic() < deadline, held.read_text()
            wait(200)

    with running([sys.executable, "-c", WATCHED, held, port], port) as server:
        visitor = visit(server.url)
        visitor.upload(write(table, "mine.csv"))
        visitor.sees_cells(count(table.label, table.score >= 0.5))
        comes_to_hold({"fraud.csv.gz", "mine.csv"})
        stranger = visit(visitor.page.url)
        stranger.sees("of 602 fraud")
        stranger.page.close()
        visitor.fill("Type the threshold", 0.2)
        visitor.go_to("Export")
        visitor.sees("score ≥ 0.2")
        address, context = visitor.page.url, visitor.page.context
        visitor.page.close()
        comes_to_hold({"fraud.csv.gz"})

        # The same browser comes back, then loses its connection for longer than a session lasts.
        visitor, line = Visitor(context.new_page()), []
        visitor.page.route_web_socket("**/stream", lambda socket: connect(socket, line))
        visitor.page.goto(address)
        visitor.go_to("Tune")
        visitor.sees_cells(count(table.label, table.score >= 0.2))
        visitor.fill("Type the threshold", 0.3)
        visitor.rests()
        ends, line[:] = list(line), [None]
        for end in ends:
            end.close()
        comes_to_hold({"fraud.csv.gz"}, visitor.page.wait_for_timeout)
        line.clear()
        comes_to_hold({"fraud.csv.gz", "mine.csv"}, visitor.page.wait_for_timeout)
        visitor.go_to("Export")
        visitor.sees("score ≥ 0.3")
