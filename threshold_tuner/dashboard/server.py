"""Starting the server, and keeping it private."""

import asyncio
import runpy
import socket
import sys
import tomllib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from starlette.middleware import Middleware
from starlette.requests import Request as HttpRequest
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit import net_util

from threshold_tuner.launching import free_port
from threshold_tuner.panel.scripts import plotly_path
from threshold_tuner.reading import OPENING, Ambiguous, Options, Upload

from .browser import DOWNLOAD_PATH, BrowserCookie, send_download
from .loading import SERVED, Loader, first_offer, offered
from .memory import limit_heaps, sweep
from .view import View
from .work import Request, Work

PLOTLY_URL = f"tt-plotly-{version('plotly')}.js"
_PACKAGE = Path(__file__).parent.parent
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def _plotly(_: HttpRequest) -> FileResponse:
    return FileResponse(plotly_path(), headers={"Cache-Control": "max-age=31536000, immutable"})


ROUTES = [
    Route("/{base:path}" + PLOTLY_URL, _plotly),
    Route("/{base:path}" + DOWNLOAD_PATH + "{key}", send_download),
]
MIDDLEWARE = [Middleware(BrowserCookie)]


@asynccontextmanager
async def housekeeping(_: Any) -> AsyncIterator[None]:
    # Streamlit asks an outside service for this machine's address when it meets an unknown origin.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    limit_heaps()
    task = asyncio.create_task(sweep())
    yield
    task.cancel()


def _settings(port: int, host: str, names: Sequence[str], browser: bool) -> dict[str, Any]:
    """Passed as flags, so that no other Streamlit config on this machine can loosen them."""
    config = tomllib.loads((APP_FOLDER / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    settings = {
        f"{part}.{key}": value
        for part in config
        if part != "theme"
        for key, value in config[part].items()
    }
    return settings | {
        "server.port": port,
        "server.address": host,
        "server.allowedHosts": [*settings["server.allowedHosts"], host, *names],
        "server.headless": not browser,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "logger.hideWelcomeMessage": True,
    }


def _offer(file: str, values: dict[str, Any], options: Options) -> None:
    def source(name: str) -> Path | Upload:
        return Upload("standard input", sys.stdin.buffer.read()) if name == "-" else Path(name)

    labels = values["labels_file"] and source(values["labels_file"])
    opening = {name: values[name] for name in OPENING}
    offered[SERVED] = Request(
        source(file), SERVED, labels, options=options, current=values["current"], **opening
    )


def run_server(
    file: str | None,
    values: dict[str, Any],
    options: Options,
    port: int | None,
    host: str,
    names: Sequence[str],
    browser: bool,
) -> None:
    limit_heaps()  # before reading starts any threads
    port = free_port(host, port)
    if file:
        _offer(file, values, options)
    elif (current := values["current"]) is not None:
        offered[str(first_offer().name)] = replace(first_offer(), current=current)
    with suppress(Ambiguous):  # bad input stops the command, but a question is left for the page
        View(Work.start(first_offer()), Loader()).check()
    is_wildcard = host in ("0.0.0.0", "::")
    if is_wildcard and not names:
        names = [socket.gethostname()]
    shown = names[0] if names else f"[{host}]" if ":" in host else host
    print(f"Threshold Tuner is at http://{shown}:{port} (Ctrl+C stops it).", flush=True)
    if host not in ("127.0.0.1", "localhost", "::1"):
        print("Anyone who can reach that address can see every row of the data.", file=sys.stderr)
    script = APP_FOLDER / "app.py"
    sys.argv = [str(script)]
    runpy.run_path(str(script))["app"].run(config=_settings(port, host, names, browser))
