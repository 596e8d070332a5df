"""Seats a bot's file in the simulator, with a clock."""

from functools import cache

from arena import ArenaError, View
from arena.files.streams import print_traceback
from bots.isolated.file_bot import FileBot, FileBotSeat
from bots.isolated.process import ProcessFailure


class RaisedError(Exception):
    """The bot raised an exception in its own process. The text is its repr, file and line."""


class ConstructorError(ArenaError):
    """The bot's constructor raised an exception, which ends a simulation."""


class SimulatedSeat(FileBotSeat):
    """A bot in its own process that is asked like one in this process."""

    def __init__(self, bot: FileBot, seed: int, seconds: float) -> None:
        super().__init__(bot, seed)
        self._seconds = seconds
        self.cpu_seconds = 0.0

    def decide(self, view: View) -> object:
        """Return what the bot returns.

        Raise RaisedError or ProcessFailure if it forfeits the decision, and ConstructorError or
        OtherCodeError if the run cannot go on.
        """
        try:
            if self.needs_start:
                self.start()
            answer = self.ask(self.question(view), self._seconds)
        except ProcessFailure as failure:
            _show_once(f"{failure}\n")  # the report may be hours away, if it keeps hanging
            raise
        self.cpu_seconds += answer.cpu_seconds
        if answer.crash is None:
            return answer.returned
        if answer.crash.constructor_traceback:
            _show_once(answer.crash.constructor_traceback)
            raise ConstructorError(answer.crash.description)
        raise RaisedError(answer.crash.repr)


@cache
def _show_once(text: str) -> None:
    print_traceback(text)
