"""An output destroys nothing, and a failure to write is never taken for a failed check."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from samples import predictions

import threshold_tuner as tt

TABLE = predictions(300)
COMMANDS = {
    "d.json": "tune data.csv",
    "r.html": "report data.csv",
    "t.csv": "thresholds data.csv",
    "t.parquet": "apply saved.json data.csv",
    "s.py": "snippet saved.json",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = TABLE.rename(columns={"score": "оценка"})
    tt.tune(tt.read(write(table))).save("saved.json")


def process(words, **settings):
    root = Path(tt.__file__).parent.parent
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(root)}
    environment.pop("PYTHONUNBUFFERED", None)
    words = [sys.executable, "-m", "threshold_tuner", *words.split()]
    return subprocess.run(words, stderr=subprocess.PIPE, env=environment, **settings)


@pytest.mark.parametrize("name", COMMANDS)
def test_an_output_replaces_only_its_own_kind(name, cli):
    for output, command in COMMANDS.items():
        assert cli(*command.split(), "--output", output).status == 0
    assert cli(*COMMANDS[name].split(), "--output", name).status == 0
    for other in set(COMMANDS) - ({"t.csv", "t.parquet"} if name.startswith("t.") else {name}):
        before = Path(other).read_bytes()
        assert cli(*COMMANDS[name].split(), "--output", other).status == 2
        assert Path(other).read_bytes() == before


def test_data_is_kept_whatever_its_name(write, refusal):
    file = write(TABLE.to_json(orient="records"), "other.json")
    assert "another kind" in refusal("tune", "data.csv", "--output", file)
    with pytest.raises(tt.InputError, match="another kind"):
        tt.Decision.load("saved.json").save("data.csv")
    assert "another kind" in refusal("thresholds", "data.csv", "--output", write(TABLE, "b.csv"))
    assert "another kind" in refusal("snippet", "saved.json", "--output", write("x = 1", "my.py"))
    disguised = write(Path("saved.json").read_bytes(), "decision.csv")
    assert "another kind" in refusal("thresholds", "data.csv", "--output", disguised)


def test_redirected_input_is_an_input():
    with Path("data.csv").open("rb") as file:
        done = process("apply saved.json - --output data.csv", stdin=file)
    assert done.returncode == 2 and b"overwrite an input" in done.stderr


WRITERS = [
    "check saved.json data.csv",
    "tune data.csv --json",
    "apply saved.json data.csv --output -",
]


@pytest.mark.skipif(sys.platform != "linux", reason="no device that is always full")
@pytest.mark.parametrize("words", [*WRITERS, "apply saved.json data.csv --output /dev/full"])
def test_a_full_disk(words):
    with Path("/dev/full").open("wb") as full:
        done = process(words, stdout=full)
    assert done.returncode == 2 and b"No space" in done.stderr and b"Traceback" not in done.stderr


@pytest.mark.parametrize("words", [*WRITERS, "--help"])
def test_a_closed_pipe(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = process(words, stdout=writing)
    os.close(writing)
    assert done.returncode == 2 and b"Traceback" not in done.stderr


@pytest.mark.parametrize("words", ["snippet saved.json --language sql", "tune data.csv"])
def test_redirected_output_is_utf_8_under_a_windows_code_page(words):
    done = process(words, stdout=subprocess.PIPE)
    assert done.returncode == 0 and "оценка" in done.stdout.decode()
