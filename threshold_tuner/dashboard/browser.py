"""What the server hands to a browser directly: its cookie, and downloads."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "threshold_tuner_browser"
DOWNLOAD_PATH = "tt-download/"


class BrowserCookie:
    """Gives each browser a secret, by which it is known when it comes back."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    secret = secrets.token_urlsafe(24)
                    headers.append(
                        "set-cookie", f"{COOKIE}={secret}; Path=/; HttpOnly; SameSite=Lax"
                    )
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await self._app(scope, receive, with_cookie if is_new else send)


@dataclass(eq=False)
class Download:
    """It can be fetched for as long as its visitor's session holds it."""

    name: str
    content: bytes
    key: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def __post_init__(self) -> None:
        _downloads[self.key] = self


_downloads = WeakValueDictionary[str, Download]()


def hand_over(downloads: Iterable[Download]) -> dict[str, list[tuple[str, str]]]:
    return {"downloads": [(DOWNLOAD_PATH + each.key, each.name) for each in downloads]}


def send_download(request: Request) -> Response:
    if not (found := _downloads.get(request.path_params["key"])):
        return Response(status_code=404)
    headers = {
        "Content-Disposition": f'attachment; filename="{found.name}"',
        "Cache-Control": "no-store",
    }
    return Response(found.content, headers=headers, media_type="application/octet-stream")
