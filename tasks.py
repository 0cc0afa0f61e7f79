"""Installs into .venv and runs a task, on Windows, macOS or Linux.

python tasks.py run [FILE] [OPTIONS]   the dashboard
python tasks.py test [OPTIONS]         the tests; also lint, wheel-check and test-oldest
python tasks.py mutate [FOLDER] [...]  which deliberate errors in metrics/ the tests miss (slow)
"""

from __future__ import annotations

import ast
import os
import shutil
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
    if (npm := shutil.which("npm")) and not (VENV / "node_modules" / "axe-core").exists():
        subprocess.call([npm, "install", "--silent", "--prefix", VENV, "axe-core@4"])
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


def undecorated(source: str) -> str:
    """The same code in a form that mutmut can change, as it skips decorated functions."""
    tree = ast.parse(source)
    for body in [tree.body, *(node.body for node in tree.body if isinstance(node, ast.ClassDef))]:
        for function in [node for node in body if isinstance(node, ast.FunctionDef)]:
            decorator = " ".join(map(ast.unparse, function.decorator_list))
            if decorator in ("property", "cached_property"):
                function.decorator_list = []
                body += ast.parse(f"{function.name} = {decorator}({function.name})").body
            elif decorator.startswith("lru_cache"):  # it would answer for the mutants
                function.decorator_list = []
    return ast.unparse(tree)


def lay_out(scratch: Path, folder: str) -> None:
    """As in a wheel, because mutmut names a module by its path and so cannot cross the bridge."""
    shutil.rmtree(scratch, ignore_errors=True)
    skipped = shutil.ignore_patterns("__pycache__")
    for name in ("threshold_tuner", "tests"):
        shutil.copytree(ROOT / name, scratch / name, ignore=skipped)
    (scratch / "threshold_tuner/metrics.py").unlink()
    metrics = shutil.copytree(ROOT / "metrics", scratch / "threshold_tuner/metrics", ignore=skipped)
    for file in (metrics / folder).glob("*.py"):
        file.write_text(undecorated(file.read_text("utf-8")), "utf-8")
    settings = (ROOT / "pyproject.toml").read_text("utf-8")
    (scratch / "pyproject.toml").write_text(settings.replace("FOLDER", folder), "utf-8")


def mutate(only: str = "", *mutants: str) -> None:
    """Each folder of metrics/ against its own tests alone. `mutants` are names or patterns."""
    folders = ["labelling", "uncertainty", "choosing", "counting"]
    if only and only not in folders:
        sys.exit(f"The folders are {', '.join(folders)}.")
    install("mutmut-installed", ["tasks.py"], "mutmut>=3.10,<3.11")
    # Every mutant starts pytest anew, in a fork, which thread pools do not survive.
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", OMP_NUM_THREADS="1")
    for folder in [only] if only else folders:
        lay_out(scratch := ROOT / ".mutants" / folder, folder)
        python("-m", "mutmut", "run", "--max-children", 1, *mutants, folder=scratch)
        python("-m", "mutmut", "results", folder=scratch)
        print(f"To see one, run `mutmut show NAME` in {scratch}", flush=True)


def main(task: str = "", *words: str) -> None:
    known = (run, test, lint, wheel_check, test_oldest, mutate)
    tasks = {each.__name__.replace("_", "-"): each for each in known}
    if task not in tasks:
        sys.exit(__doc__)
    if sys.version_info < (3, 15):  # noqa: UP036  (this file is run by whichever Python is at hand)
        sys.exit("Python 3.15 or newer is needed.")
    install("installed", ["requirements.txt", "pyproject.toml"], "--editable", ".")
    if task != "run":
        install("dev-installed", ["tests/requirements.txt"], "-r", "tests/requirements.txt")
    tasks[task](*words)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
