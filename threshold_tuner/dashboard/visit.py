"""One browser tab: its history, the actions that wait their turn, and what it has to be told."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate

from threshold_tuner.metrics import InputError
from threshold_tuner.model import Message

from .actions import Unopened, go_to
from .history import History
from .keeping import keeper
from .link import PARTIAL, UPLOAD, Link, link_of, open_link, usual_request
from .loading import Loader
from .view import View
from .work import Step, Work

TOKEN = "visit"
READING_SECONDS = 5.0  # a notice outlasts further actions and page switches for this long


@dataclass(frozen=True)
class Notice:
    message: Message
    is_refusal: bool
    time: float
    work: Work  # as it stood afterwards


class Visit:
    """`browser` is a secret that only this browser has, so a shared address brings no uploads."""

    def __init__(self, link: Link, loader: Loader, browser: str | None = None) -> None:
        self._browser, self._waiting, self._lock = (
            browser,
            deque[Callable[[], None]](),
            threading.Lock(),
        )
        self._clicks = deque[Callable[[], None]]()
        token = next(iter(link.get(TOKEN, ())), "")
        earlier = keeper.find((browser, token)) if browser else None
        self.token = token if earlier else secrets.token_urlsafe(9)
        self.history = earlier or History(
            Work.start(usual_request(link)), shelf=keeper.uploads_of(browser)
        )
        self.view = View(self.history.work, loader)
        self.is_open, self._is_kept = False, True
        self.notices: list[Notice] = []
        self.unopened: Unopened | None = None  # data that waits for an answer, or was refused
        given = {name: list(texts) for name, texts in link.items() if name != TOKEN}
        self._waiting.append(lambda: self._arrive(given, is_back=earlier is not None))

    def _arrive(self, link: Link, is_back: bool) -> None:
        try:
            if is_back and link_of(self.view) == link:
                self._take(lambda view: Step(view.work))
            elif is_back and UPLOAD in link:
                upload = next(
                    (w for w in self.history.works if not w.request.name), self.history.work
                )
                self._take(lambda view: go_to(view, upload))
            else:
                self.is_open = is_back
                self._take(lambda view: open_link(link, view.loader))
        except InputError as error:
            raise Unopened(error, self.history.work.request) from None

    def _tell(self, message: Message, is_refusal: bool = False) -> None:
        self.notices = [notice for notice in self.notices if notice.message != message]
        self.notices.append(Notice(message, is_refusal, time.monotonic(), self.history.work))

    def _show(self, history: History) -> None:
        view = self.view.of(history.work)
        view.check()
        gone = {work.request.source for work in self.history.works if not work.request.name}
        gone -= {work.request.source for work in history.works}
        self.history, self.view, self.is_open = history, view, True
        for file in gone:
            self._tell(Message("upload let go", name=file.name))

    def _take(self, action: Callable[[View], Step]) -> None:
        step = action(self.view)
        is_first = not self.is_open and step.work != self.history.work
        self._show(
            History(step.work, shelf=self.history.shelf)
            if is_first
            else self.history.then(step.work)
        )
        for message in step.told:
            self._tell(message)

    def do[**Arguments](
        self,
        action: Callable[Concatenate[View, Arguments], Step],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> None:
        """It waits for `settle`, where slow work can show its progress."""
        self._waiting.append(lambda: self._take(lambda view: action(view, *arguments, **keywords)))

    def click(self, action: Callable[[View], Step]) -> None:
        """Leaving a field comes before the click that caused it, though both arrive together."""
        self._clicks.append(lambda: self._take(action))

    def undo(self) -> None:
        self._clicks.append(lambda: self._show(self.history.undone()))
        self.dismiss()

    def dismiss(self) -> None:
        self.notices = []
        if self.is_open:
            self.unopened = None

    def settle(self) -> None:
        """Take the waiting actions in order. One that is refused changes nothing."""
        with self._lock:
            self.notices = [n for n in self.notices if time.monotonic() - n.time < READING_SECONDS]
            while self._clicks:
                self._waiting.append(self._clicks.popleft())
            if not self._waiting:
                return
            while self._waiting:
                try:
                    self._waiting[0]()
                    self.unopened = None
                except Unopened as error:
                    self.unopened = error.with_traceback(None)
                except InputError as error:
                    self._tell(error.message, is_refusal=True)
                except Exception:
                    self._waiting.popleft()
                    raise
                # Not before: a run that is cut short must leave its action to the next one.
                self._waiting.popleft()
            if self._browser and self.is_open and self._outgrows(link_of(self.view)):
                self._keep()

    def _keep(self) -> None:
        was_kept = self._is_kept
        self._is_kept = keeper.keep((self._browser, self.token), self.history)
        if was_kept and not self._is_kept:
            self._tell(Message("too large to keep"))

    def _outgrows(self, link: dict[str, list[str]]) -> bool:
        return bool(self.history.shelf) or not {UPLOAD, PARTIAL}.isdisjoint(link)

    @property
    def address(self) -> dict[str, Any]:
        link = link_of(self.view)
        return link | ({TOKEN: [self.token]} if self._outgrows(link) else {})
