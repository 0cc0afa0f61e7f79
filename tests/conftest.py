import json
from dataclasses import dataclass

import pytest

from threshold_tuner.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self.out, parse_constant=refuse)


@pytest.fixture(autouse=True, scope="session")
def labels_folder(tmp_path_factory):
    """So that no test, or server that one starts, meets the labels of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("THRESHOLD_TUNER_LABELS", str(folder := tmp_path_factory.mktemp("labels")))
        yield folder


@pytest.fixture
def cli(capsys):
    def run(*words):
        status = main([str(word) for word in words])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def result(cli):
    """A command's JSON, which must have succeeded."""

    def run(*words):
        done = cli(*words, "--json")
        assert done.status == 0, done.err
        return done.json

    return run


@pytest.fixture
def refusal(cli):
    """The message of a command that must have refused its input."""

    def run(*words):
        done = cli(*words)
        assert (done.status, done.out) == (2, "")
        return done.err

    return run


@pytest.fixture
def write(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        if hasattr(content, "to_csv"):
            content = content.to_csv(index=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
