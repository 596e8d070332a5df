"""Compiles a copy of the source with mypyc. It imports nothing of the project's own."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("arena", "bots")
HOT = (
    "arena/analysis/rollouts/playing.py",
    "arena/engine/**/*.py",
    "arena/games/ultimate/*.py",
    "arena/play/game.py",
    "arena/play/step_log.py",
    "arena/play/view/*.py",
    "bots/reference/*.py",
    "bots/reference/strategy/**/*.py",
    "bots/reference/valuation/**/*.py",
    "bots/simulator/one_game.py",
)
PLAIN = (
    "**/__init__.py",
    "arena/engine/errors.py",  # plain code subclasses its exceptions
    "arena/games/ultimate/rules.py",  # it runs once
    "bots/reference/champion.py",  # its time goes to numpy
)


class CompileError(Exception):
    """The build failed. Its message says why."""


def hot_modules(root: Path) -> list[str]:
    """Return the files to compile, relative to `root`."""
    hot, plain = ({file for each in kind for file in root.glob(each)} for kind in (HOT, PLAIN))
    return sorted(file.relative_to(root).as_posix() for file in hot - plain)


def copy_source(work: Path) -> None:
    """Copy the packages into `work`, without anything that was built from them."""
    built = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, work / package, ignore=built)


def compile_copy(work: Path, target: Path) -> None:
    """Compile the copy in `work`, and put the extension modules under `target`."""
    script = Path(__file__).with_name("extensions.py")
    command = [sys.executable, "-P", str(script), str(target), *hot_modules(work)]
    built = subprocess.run(
        command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if built.returncode:
        raise CompileError(built.stdout[-3000:])
