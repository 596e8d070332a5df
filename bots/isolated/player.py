"""Plays a seat with a bot that has a process of its own."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import anyio
import anyio.to_thread

from arena import Action
from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.players.protocol import SeatContext
from bots.isolated.file_bot import FileBot, FileBotSeat
from bots.isolated.process import ProcessFailure
from bots.runtime.bot_player import UNCLOCKED_SECONDS, BotDecider, ForfeitError, require_action
from bots.runtime.seat_client import SeatClient
from bots.runtime.seat_loop import play_seat

T = TypeVar("T")
LEAST_SECONDS = 0.001  # to the process, 0 would mean no limit


@dataclass(frozen=True, slots=True)
class FileBotPlayer:
    """The SeatPlayer for a bot in a user's file. Each game gets a new instance of the class."""

    bot: FileBot

    async def play(self, context: SeatContext) -> None:
        seat = SeatClient(context)
        with closing(FileBotSeat(self.bot, context.seed)) as bot:
            decider = ProcessDecider(seat, bot)
            with suppress(ProcessFailure):  # each decision will count it
                await decider.start()
            await play_seat(seat, decider)


class ProcessDecider(BotDecider):
    """Asks a bot's process for its moves."""

    def __init__(self, seat: SeatClient, bot: FileBotSeat) -> None:
        super().__init__(seat)
        self._bot = bot
        self._thread = anyio.CapacityLimiter(1)  # so that it never queues behind another bot

    async def start(self) -> None:
        """Get the bot a process if it has none. Importing it is not on the decision's clock."""
        if self._bot.needs_start:
            with self._seat.context.off_the_clock():
                await self._in_thread(self._bot.start)

    async def _decide(self, state: Json) -> Action:
        allowed = self._seat.seconds_allowed(state)
        seconds = UNCLOCKED_SECONDS if allowed is None else max(allowed, LEAST_SECONDS)
        try:
            await self.start()
            question = self._bot.question(await self._seat.view(state), state)
            answer = await self._in_thread(partial(self._bot.ask, question, seconds))
        except ProcessFailure as failure:
            self._seat.context.usage.process_failure = clean_text(failure.how)
            raise ForfeitError(failure.fault, failure.how) from None
        if answer.crash is not None:
            raise ForfeitError("crashed", answer.crash.description)
        return require_action(answer.returned)

    async def _in_thread(self, call: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(call, abandon_on_cancel=True, limiter=self._thread)
