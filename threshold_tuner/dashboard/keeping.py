"""The work of visitors who may come back, within a bound on time and on memory."""

import threading
import time
from collections import OrderedDict

from .history import MOST_UPLOADS, History
from .work import Work

Key = tuple[str | None, str]  # the browser, and the visit

KEPT_SECONDS = 12 * 3600
MOST_BYTES = 512 << 20
MOST_VISITS = 1000


def _size(history: History) -> int:
    """Uploads as they came, and a generous allowance for the rest."""
    works = history.works
    own = sum(len(work.standing.own) for work in works if work.standing)
    notes = sum(len(work.note) for work in works)
    return (
        sum(len(upload.content) for upload in history.uploads)
        + 300 * own
        + 4 * notes
        + 2000 * len(works)
    )


class Keeper:
    """The one that was used longest ago goes first."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Key, tuple[History, float, int]] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, key: Key, history: History) -> bool:
        """Only the work in view is kept of a history that is too large, and perhaps not that."""
        sizes = ((each, _size(each)) for each in (history, History(history.work)))
        fitting = next(((each, size) for each, size in sizes if size <= MOST_BYTES), None)
        with self._lock:
            self._kept.pop(key, None)
            if fitting:
                self._kept[key] = fitting[0], time.monotonic(), fitting[1]
        self.prune()
        return fitting is not None

    def find(self, key: Key) -> History | None:
        self.prune()
        return found[0] if (found := self._kept.get(key)) else None

    def uploads_of(self, browser: str | None) -> tuple[Work, ...]:
        """The latest work on each of the files that this browser uploaded last."""
        self.prune()
        with self._lock:
            own = [
                history for (owner, _), (history, _, _) in self._kept.items() if owner == browser
            ]
        works = (work for each in own for work in (*each.shelf[::-1], each.work))
        latest = {work.request.source: work for work in works if not work.request.name}
        return tuple(latest.values())[::-1][:MOST_UPLOADS]

    def prune(self) -> None:
        with self._lock:
            total = sum(size for _, _, size in self._kept.values())
            for key, (_, used, size) in list(self._kept.items()):
                is_fresh = time.monotonic() - used < KEPT_SECONDS
                if is_fresh and total <= MOST_BYTES and len(self._kept) <= MOST_VISITS:
                    break
                del self._kept[key]
                total -= size


keeper = Keeper()
