"""What runs in a bot's process: it imports the file, then answers one question after another."""

import inspect
import os
import pickle
import sys
import time
import traceback
from collections.abc import Awaitable
from contextlib import chdir, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from arena import ArenaError, Bot, View
from arena.engine.registry.rules import Rules
from arena.files.streams import guarded_output
from bots.isolated.importing import class_in
from bots.isolated.messages import (
    Answer,
    Crash,
    LoadReply,
    LoadRequest,
    Question,
    RulesCopy,
    ancestry_of,
)
from bots.runtime.bot_calls import describe_crash, new_bot, where_raised

if TYPE_CHECKING:
    import asyncio

FIRST_FOLDER = os.getcwd()


def main(output: int) -> None:
    """Serve the arena until it closes standard input. The bot prints to the descriptor `output`."""
    questions, answers = _take_standard_streams(output)
    with suppress(OSError):  # if Linux runs out of memory, let it end the bot and not the arena
        Path("/proc/self/oom_score_adj").write_text("1000")

    def send(message: object) -> None:
        answers.write(pickle.dumps(message))
        answers.flush()

    with guarded_output(), suppress(EOFError, BrokenPipeError):
        kind, reply = _load(pickle.load(questions))
        send(reply)
        if kind is not None:
            seat = _BotSeat(kind)
            while True:
                send(seat.answer(pickle.load(questions)))


def _take_standard_streams(output: int) -> tuple[BinaryIO, BinaryIO]:
    """Move the arena's pipes out of the way of whatever the bot reads or prints."""
    pipes = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (open until the end)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(output, 1)
    return pipes


def _load(request: LoadRequest) -> tuple[type[Bot] | None, LoadReply]:
    sys.argv = request.argv
    before = set(sys.modules)
    try:
        kind = class_in(request.path, request.name, request.given)
    except ArenaError as mistake:
        return None, LoadReply([], [], str(mistake), isinstance(mistake.__cause__, ImportError))
    modules = [module for name, module in list(sys.modules.items()) if name not in before]
    # Read without getattr, which would wake a lazy module.
    files = [inspect.getattr_static(module, "__file__", None) for module in modules]
    search_path = [os.path.realpath(entry) for entry in sys.path]
    paths = [os.path.abspath(file) for file in files if isinstance(file, str)]
    return kind, LoadReply(search_path, paths, ancestry=ancestry_of(kind))


class _BotSeat:
    """The bot of the game under way, and its View."""

    _rules: Rules
    _seed: int

    def __init__(self, kind: type[Bot]) -> None:
        self._kind = kind
        self._bot: Bot | None = None
        self._view: View | None = None
        self._loop: asyncio.Runner | None = None

    def answer(self, question: Question) -> Answer:
        began = time.process_time()
        if question.rules is not None:
            self._build_rules(question.rules)
        if question.seed is not None:
            self._begin_game(question.seed)
        earlier = self._view if question.is_same_view else None
        self._view = question.position.view(self._rules, earlier)
        try:
            if self._bot is None:
                self._bot = new_bot(self._kind, self._seed)
            value: object = self._bot.decide(self._view)
            if inspect.isawaitable(value):
                value = self._await(value)
            return Answer.returning(value, time.process_time() - began)
        except BaseException as error:  # even sys.exit() costs a bot only its decision
            if self._bot is None:
                said = describe_crash(error, f"{self._kind.__name__}'s constructor")
                crash = Crash(said, repr(error), traceback.format_exc())
            else:
                crash = Crash(describe_crash(error), repr(error) + where_raised(error), "")
            return Answer(None, None, crash, time.process_time() - began)

    def _build_rules(self, rules: RulesCopy) -> None:
        own_path = sys.path[:]
        with chdir(FIRST_FOLDER):  # ARENA_GAMES may be relative, and the bot may have moved
            self._rules = rules.build()
        # A rules.py may put its folder first, where it would hide the bot's own files.
        sys.path.sort(key=lambda entry: entry not in own_path)

    def _begin_game(self, seed: int) -> None:
        if self._loop is not None:
            self._loop.close()
        self._seed, self._bot, self._loop = seed, None, None

    def _await(self, value: Awaitable[object]) -> object:
        import asyncio  # most bots never need it, and it takes 30 ms

        async def wait() -> object:
            return await value

        self._loop = self._loop or asyncio.Runner()
        return self._loop.run(wait())
