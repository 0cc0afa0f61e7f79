import pytest

from threshold_tuner.dashboard import loading
from threshold_tuner.dashboard.visit import Visit
from threshold_tuner.dashboard.work import Request
from threshold_tuner.text.messages import words


class Tab(Visit):
    """A visit without Streamlit, in which each action is taken at once."""

    def __init__(self, link=None, browser=None):
        given = {k: v if isinstance(v, list) else [str(v)] for k, v in (link or {}).items()}
        super().__init__(given, loading.Loader(), browser)
        self.settle()

    def act(self, action, *arguments, **keywords):
        self.dismiss()
        self.do(action, *arguments, **keywords)
        self.settle()
        return self

    def back(self):
        self.undo()
        self.settle()
        return self

    @property
    def work(self):
        return self.history.work

    @property
    def told(self):
        messages = [each.message for each in (*self.notices, self.unopened) if each]
        return " ".join(words(message, "page") for message in messages)


@pytest.fixture
def tab():
    return Tab


@pytest.fixture
def serve(write, monkeypatch):
    """Offers a table as `threshold-tuner serve FILE` would."""

    def offer(table, name="served.csv", **settings):
        path = write(table, name)
        monkeypatch.setitem(
            loading.offered, loading.SERVED, Request(path, loading.SERVED, **settings)
        )
        return path

    return offer
