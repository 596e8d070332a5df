"""Compiles the simulator's hot modules in place with mypyc. `make plain` undoes it.

If anything fails, nothing is left behind and the same code runs as plain Python.
"""

import os
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

ROOT = Path(__file__).parents[1]
HOT = (
    "arena/engine/**/*.py",
    "arena/play/game.py",
    "arena/play/view/*.py",
    "bots/reference/**/*.py",
    "bots/simulator/one_game.py",
)
# Exceptions are subclassed outside, and a compiled class cannot be.
PLAIN = ("__init__.py", "errors.py")


def remove_compiled() -> None:
    suffix = EXTENSION_SUFFIXES[0]
    for pattern in (f"*{suffix}", f"arena/**/*{suffix}", f"bots/**/*{suffix}"):
        for file in ROOT.glob(pattern):
            file.unlink()
    shutil.rmtree(ROOT / "build", ignore_errors=True)


def main() -> None:
    remove_compiled()
    if sys.argv[1:] == ["--undo"]:
        return
    files = [file for pattern in HOT for file in sorted(ROOT.glob(pattern))]
    names = [str(file.relative_to(ROOT)) for file in files if file.name not in PLAIN]
    settings = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"}
    if sys.platform == "linux":  # or no call between the compiled functions is direct or inlined
        settings["CFLAGS"] = "-O2 -fno-semantic-interposition -fno-plt"
    settings |= os.environ
    command = [sys.executable, "-m", "mypyc", *names]
    built = subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, text=True)
    if built.returncode:
        remove_compiled()
        sys.exit(
            f"{(built.stdout + built.stderr)[-3000:]}\nNot compiled: plain Python still works."
        )
    print(f"Compiled {len(names)} modules. Edits to them have no effect until `make plain`.")


if __name__ == "__main__":
    main()
