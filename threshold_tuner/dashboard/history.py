"""The work now, the steps that led to it, and the work on other data."""

from dataclasses import dataclass, replace

from threshold_tuner.reading import Upload

from .work import Work

MOST_STEPS = 100
MOST_UNDO_BYTES = 256 << 20  # of files that only the earlier steps need
MOST_UPLOADS = 3  # that wait beside the data in view


@dataclass(frozen=True)
class History:
    work: Work
    past: tuple[Work, ...] = ()
    shelf: tuple[Work, ...] = ()  # the latest work on each other file, newest first

    def _at(self, work: Work, past: tuple[Work, ...]) -> History:
        shelf = [w for w in (self.work, *self.shelf) if w.request.source != work.request.source]
        gone = {w.request.source for w in [w for w in shelf if not w.request.name][MOST_UPLOADS:]}

        def kept(works: list[Work]) -> tuple[Work, ...]:
            return tuple(each for each in works if each.request.source not in gone)

        found = History(work, kept(list(past[-MOST_STEPS:])), kept(shelf))
        needed = replace(found, past=found.past[-1:]).uploads
        while sum(len(upload.content) for upload in found.uploads - needed) > MOST_UNDO_BYTES:
            found = replace(found, past=found.past[1:])
        return found

    def then(self, work: Work) -> History:
        """Looking at something else is no step."""
        is_step = replace(work, choices=self.work.choices) != self.work
        return self._at(work, (*self.past, self.work) if is_step else self.past)

    def undone(self) -> History:
        if not self.past:
            return self
        earlier = self.past[-1]
        if earlier.request.source == self.work.request.source:
            earlier = replace(earlier, choices=self.work.choices)
        return self._at(earlier, self.past[:-1])

    @property
    def works(self) -> tuple[Work, ...]:
        return self.work, *self.past, *self.shelf

    @property
    def uploads(self) -> set[Upload]:
        return {upload for work in self.works for upload in work.uploads}
