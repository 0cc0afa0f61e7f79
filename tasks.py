"""Installs into .venv and runs a task, on Windows, macOS or Linux.

python tasks.py run [FILE] [OPTIONS]   the dashboard
python tasks.py test [OPTIONS]         the tests; also lint, wheel-check and test-oldest
"""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / os.environ.get("VENV", ".venv")
PYTEST = ("-m", "pytest", "-n", "auto", "--maxprocesses", "4")


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*words: object, environment: Path = VENV, folder: Path = ROOT) -> None:
    if status := subprocess.call([python_in(environment), *map(str, words)], cwd=folder):
        sys.exit(status)


def install(stamp: str, sources: list[str], *words: str) -> None:
    """Only when one of the `sources` has changed since the last time."""
    done = VENV / stamp
    if not done.exists() or any((ROOT / n).stat().st_mtime > done.stat().st_mtime for n in sources):
        if not python_in(VENV).exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        print("Installing into", VENV, flush=True)
        python("-m", "pip", "install", "--quiet", *words)
        done.touch()


def run(*words: str) -> None:
    python("-m", "threshold_tuner", "serve", *words, folder=Path.cwd())


def test(*words: str) -> None:
    python(*PYTEST, *words)


def lint() -> None:
    python("-m", "ruff", "check", ".")
    python("-m", "ruff", "format", "--check", ".")
    python("-m", "mypy")
    python("-c", "import importlinter.cli as layers; layers.lint_imports_command()", "--no-cache")


def wheel_check() -> None:
    python("tests/check_wheel.py")


def test_oldest() -> None:
    oldest = VENV / "oldest"
    uv_install = ("-m", "uv", "pip", "install", "--quiet", "--python", oldest)
    python("-m", "pip", "install", "--quiet", "uv")
    python("-m", "uv", "venv", "--quiet", "--clear", "--python", python_in(VENV), oldest)
    python(
        *uv_install, "--resolution", "lowest-direct", "-r", "requirements.txt", "--editable", "."
    )
    python(*uv_install, "-r", "tests/requirements.txt")
    python(*PYTEST, environment=oldest)


def main(task: str = "", *words: str) -> None:
    tasks = {t.__name__.replace("_", "-"): t for t in (run, test, lint, wheel_check, test_oldest)}
    if task not in tasks:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is run by whichever Python is at hand)
        sys.exit("Python 3.11 or newer is needed.")
    install("installed", ["requirements.txt", "pyproject.toml"], "--editable", ".")
    if task != "run":
        install("dev-installed", ["tests/requirements.txt"], "-r", "tests/requirements.txt")
    tasks[task](*words)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
