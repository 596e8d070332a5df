"""A bot in a user's file: checking it, keeping its processes between games, and asking it."""

import atexit
import secrets
import sys
import threading
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from arena import ArenaError, View
from arena.engine.errors import did_you_mean
from arena.engine.model.definition import Json
from arena.engine.registry.rules import Rules
from arena.files.environment import positive_number
from bots.isolated.messages import Answer, LoadReply, LoadRequest, Position, Question, RulesCopy
from bots.isolated.own_code import digest_of, own_files
from bots.isolated.process import BotProcess, ProcessFailure
from bots.runtime.bot_player import HANGS_ALLOWED

LOAD_VARIABLE = "ARENA_BOT_LOAD_SECONDS"
LOAD_SECONDS = 60
DEATHS_ALLOWED = 3  # in one game; after that the bot is not asked again in it
HUNG_GAMES_ALLOWED = 3  # for a bot that has never answered; then it is not asked again in the run
MAX_IDLE_PROCESSES = 16

# By the id of the bot. Each worker process keeps its own count.
_has_answered: set[str] = set()
_hung_games: Counter[str] = Counter()


class OtherCodeError(ArenaError):
    """The code that a run began with cannot be had, so no game of that bot may be scored."""


@dataclass(frozen=True, slots=True)
class FileBot:
    """A class in a user's file that has been checked. It pickles, and imports none of that code.

    Two of these never share a process, even if they name the same class.
    """

    path: Path
    name: str
    given: str  # the path as the user wrote it
    code: dict[Path, str]  # the digest of each of its own files
    load_failure: ProcessFailure | None = None  # importing it ends its process, or never ends
    ancestry: tuple[str, ...] = ()  # the full names of its class and the bases, nearest first
    id: str = field(default_factory=secrets.token_hex)


def load_file_bot(given: str, name: str) -> FileBot:
    """Import a bot in a process of its own, or raise ArenaError for a mistake in its file."""
    path = Path(given).expanduser().resolve()
    if not path.is_file():
        beside = [found.name for found in path.parent.glob("*.py")]
        advice = f" {did_you_mean(path.name, beside)}" if beside else ""
        raise ArenaError(f"There is no file {given}.{advice}")
    process, failure = BotProcess(), None
    try:
        loaded = _load(process, path, name, given)
    except ProcessFailure as ended:
        loaded, failure = LoadReply(sys.path, []), ended
    if loaded.mistake:
        raise ArenaError(loaded.mistake)
    code = {file: digest_of(file) for file in own_files(path, loaded.search_path, loaded.files)}
    bot = FileBot(path, name, given, code, failure, loaded.ancestry)
    _idle.keep(bot, process)
    return bot


def _load(process: BotProcess, path: Path, name: str, given: str) -> LoadReply:
    seconds = positive_number(LOAD_VARIABLE, LOAD_SECONDS)
    try:
        reply: LoadReply = process.ask(LoadRequest(path, name, given, sys.argv), seconds)
    except ProcessFailure as failure:
        limit = f" ({LOAD_VARIABLE})" * (failure.fault == "late")
        raise ProcessFailure(failure.fault, f"Importing {path.name} {failure}{limit}.") from None
    if reply.mistake:
        process.close()
    return reply


class FileBotSeat:
    """A bot's seat in one game. It has a process until `close`, and a new one if that ends."""

    def __init__(self, bot: FileBot, seed: int) -> None:
        self._bot, self._seed = bot, seed
        self._process: BotProcess | None = None
        self._rules: Rules | None = None  # what the process has been sent
        self._view: View | None = None
        self._hangs = self._deaths = 0
        self._given_up = bot.load_failure
        if _hung_games[bot.id] >= HUNG_GAMES_ALLOWED and bot.id not in _has_answered:
            said = f"{bot.name} never answered in time in {HUNG_GAMES_ALLOWED} games"
            self._given_up = ProcessFailure("late", f"{said}, and was not asked again.")
        self.is_busy = False  # a call is waiting for the process
        self._is_closed = False

    @property
    def needs_start(self) -> bool:
        return self._process is None and self._given_up is None

    def start(self) -> None:
        """Get a process with the bot imported. Raise ProcessFailure or OtherCodeError if not."""
        self._view = None
        self._process, self._rules = _idle.take(self._bot)
        if self._process is not None:
            return
        for file, digest in self._bot.code.items():
            if digest_of(file) != digest:
                raise OtherCodeError(f"{file} is missing, or has been edited since the run began.")
        self.is_busy = True
        try:
            self._start_new_process()
        except ProcessFailure as failure:
            self._process, self._given_up = None, failure
            raise
        finally:
            self.is_busy = False
        if self._is_closed:
            self.close()

    def _start_new_process(self) -> None:
        bot, self._process = self._bot, BotProcess()
        reply = _load(self._process, bot.path, bot.name, bot.path.name)
        if reply.lacks_module:  # a cluster's worker may lack a library
            raise OtherCodeError(reply.mistake)
        if reply.mistake:
            raise ProcessFailure("crashed", reply.mistake)

    def question(self, view: View, state: Json | None = None) -> Question:
        """Return the message that asks for a decision. A started process must be sent it next."""
        if self._given_up is not None:
            raise ProcessFailure(self._given_up.fault, str(self._given_up))
        rules = None if view.rules is self._rules else RulesCopy.of(view.rules)
        seed = self._seed if self._view is None else None
        question = Question(Position.of(view, state), rules, seed, view is self._view)
        self._rules, self._view = view.rules, view
        return question

    def ask(self, question: Question, seconds: float) -> Answer:
        """Return the bot's answer, or raise ProcessFailure. 0 seconds is no limit."""
        assert self._process is not None
        self.is_busy = True
        try:
            answer: Answer = self._process.ask(question, seconds)
        except ProcessFailure as failure:
            self._process = None
            raise self._count(failure) from None
        finally:
            self.is_busy = False
        self._hangs = 0
        _has_answered.add(self._bot.id)
        return answer

    def close(self) -> None:
        """Keep the process for the bot's next game, or end it if another thread still waits."""
        self._is_closed = True
        if (process := self._process) is None:
            return
        if self.is_busy:
            process.kill()
        else:
            _idle.keep(self._bot, process, self._rules)

    def _count(self, failure: ProcessFailure) -> ProcessFailure:
        said = f"{self._bot.name} {failure}"
        self._hangs += failure.fault == "late"
        self._deaths += failure.fault == "crashed"
        _hung_games[self._bot.id] += self._hangs >= HANGS_ALLOWED
        if self._hangs >= HANGS_ALLOWED or self._deaths >= DEATHS_ALLOWED:
            self._given_up = ProcessFailure(failure.fault, f"{said}, and was not asked again.")
        return ProcessFailure(failure.fault, f"{said}.")


class _IdleProcesses:
    """The processes that are between games, the longest unused first."""

    def __init__(self) -> None:
        self._kept: list[tuple[str, BotProcess, Rules | None]] = []
        self._lock = threading.Lock()

    def keep(self, bot: FileBot, process: BotProcess, rules: Rules | None = None) -> None:
        if not process.is_alive:
            return
        process.set_idle(True)
        with self._lock:
            self._kept.append((bot.id, process, rules))
            oldest = self._kept.pop(0) if len(self._kept) > MAX_IDLE_PROCESSES else None
        if oldest is not None:
            oldest[1].close()

    def take(self, bot: FileBot) -> tuple[BotProcess | None, Rules | None]:
        """Return a process of the bot's, if one is idle, and the rules that it has."""
        with self._lock:
            for kept in reversed(self._kept):
                id, process, rules = kept
                if id == bot.id and process.is_alive:
                    self._kept.remove(kept)
                    process.set_idle(False)
                    return process, rules
        return None, None

    def close(self) -> None:
        with self._lock:
            kept, self._kept = self._kept, []
        for _, process, _ in kept:
            process.close()


_idle = _IdleProcesses()
close_idle_processes = _idle.close  # call it before a fork, which must not inherit them
atexit.register(close_idle_processes)
