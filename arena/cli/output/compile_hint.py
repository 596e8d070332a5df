"""Tells a long run on the plain build, once, how to get the compiled one."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

import psutil

from arena import builds
from bots.isolated.process import is_bot_process

LONG_SECONDS = 20


class CompileHint:
    """Watches one run, and prints the hint if most of its time goes to the arena's own code.

    Compiling is no help to a run that waits for models, agents or a cluster, or for bots' files.
    """

    is_told: ClassVar[bool] = False  # a command such as an exam has one of these for each stage

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say = say
        self._began = self._looked = time.monotonic()
        can_compile = sys.implementation.name == "cpython"
        self._is_due = can_compile and not builds.is_compiled() and not builds.plain_is_asked_for()
        self._cpu_before = _cpu_seconds(psutil.Process()) if self._is_due else (0.0, 0.0)

    def after_game(self) -> None:
        now = time.monotonic()
        if CompileHint.is_told or not self._is_due or now - self._looked < LONG_SECONDS:
            return
        self._looked = now
        spent = zip(_cpu_seconds(psutil.Process()), self._cpu_before, strict=True)
        ours, in_all = (seconds - before for seconds, before in spent)
        if ours > max(in_all, now - self._began) / 2:
            CompileHint.is_told = True
            self._say(f"The compiled build plays the same games faster. {_how_to_get_it()}")


def _how_to_get_it() -> str:
    if builds.is_checkout():
        return f"To get it, run `make fast` in {builds.ROOT}."
    return "To get it, run `make wheel` in a clone, and install the wheel that it puts in dist/."


def _cpu_seconds(process: psutil.Process) -> tuple[float, float]:
    """Return the CPU time of a process and those under it: without bots' files, and with them."""
    ours = in_all = 0.0
    with suppress(psutil.Error):  # it has just ended
        ours = in_all = sum(process.cpu_times()[:2])
        for child in process.children():
            theirs, all_theirs = _cpu_seconds(child)
            ours, in_all = ours + theirs, in_all + all_theirs
        if is_bot_process(process):
            ours = 0.0
    return ours, in_all
