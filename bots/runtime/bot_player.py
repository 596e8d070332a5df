"""Plays a seat with a Bot, and plays the default wherever the bot fails."""

import time
from abc import ABC, abstractmethod
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import anyio
from anyio.lowlevel import RunVar

from arena import Action, Bot, View
from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.players.protocol import SeatContext
from bots.runtime.bot_calls import describe_crash, new_bot
from bots.runtime.bot_thread import BotThread, CrashError
from bots.runtime.seat_client import (
    OVERTAKEN,
    Fault,
    SeatClient,
    check_sendable,
    fault_of,
    state_in,
)
from bots.runtime.seat_loop import play_seat

UNCLOCKED_SECONDS = 120.0
HANGS_ALLOWED = 3  # in a row; after that the bot is not asked again in this game
QUICK_SECONDS = 0.02  # of CPU: the most that a decision may take on the event loop
STALE_TRIES = 2

_slow_bots_lock = RunVar[anyio.Lock]("slow_bots_lock")


@dataclass(frozen=True, slots=True)
class BotPlayer:
    """The SeatPlayer for a Bot class. Each game gets a new instance of the class."""

    kind: type[Bot]
    trusted: bool = False  # known never to hang, so quick decisions need no thread
    slow: bool = False  # trusted, but it always decides in a thread, and one such bot at a time

    async def play(self, context: SeatContext) -> None:
        seat = SeatClient(context)
        decider = ThreadDecider(seat, self)
        try:
            await play_seat(seat, decider)
        finally:
            decider.stop_thread()


class ForfeitError(Exception):
    """The bot has lost this decision by a fault, so the default is played."""

    def __init__(self, fault: Fault, why: str) -> None:
        self.fault = fault
        self.why = why


class BotDecider(ABC):
    """Plays the moves that a bot decides on, and counts its faults."""

    def __init__(self, seat: SeatClient) -> None:
        self.detail = seat.view_detail
        self._seat = seat
        self._stale = 0

    @abstractmethod
    async def _decide(self, state: Json) -> Action:
        """Return the bot's move, or raise ForfeitError."""

    async def move(self, state: Json) -> Json:
        try:
            return await self._play(await self._decide(state), state["state_version"])
        except ForfeitError as forfeit:
            self._seat.count_fault(forfeit.fault, forfeit.why)
        return await self._seat.play_default(state["state_version"], self.detail)

    async def _play(self, action: Action, version: int) -> Json:
        try:
            reply = await self._seat.act(
                action.type,
                action.payload,
                # A slow bot at a lively table would never be in time if it always insisted.
                expected_version=version if self._stale < STALE_TRIES else None,
                wait=True,
                note=action.note,
                detail=self.detail,
            )
        except ActionError as refusal:
            state = await self._seat.get_state(self.detail)
            if refusal.code in OVERTAKEN or state["state_version"] != version:
                self._stale = self._stale + 1 if self._stale < STALE_TRIES else 0
                return state
            why = f"{action.type[:40]} was refused: {refusal}"
            raise ForfeitError(fault_of(refusal), why) from None
        self._stale = 0
        return state_in(reply)


class ThreadDecider(BotDecider):
    """Asks a bot in this process, in a thread unless it is trusted and has proved quick."""

    def __init__(self, seat: SeatClient, player: BotPlayer) -> None:
        super().__init__(seat)
        self._kind = player.kind
        self._bots: list[Bot] = []  # empty until the first decision has made one
        self._thread: BotThread | None = None
        self._quick = player.trusted and not player.slow
        self._turn_to_think = _turn_of_slow_bots() if player.slow else nullcontext()
        self._hangs = 0

    def stop_thread(self) -> None:
        if self._thread is not None:
            self._thread.stop()
            self._thread = None

    async def _decide(self, state: Json) -> Action:
        view = await self._seat.view(state)
        try:
            # A bot's first decision is its slowest: it works out the board.
            if self._quick and self._bots:
                return self._decide_on_loop(view)
            async with self._turn_to_think:
                answer = await self._decide_in_thread(view, self._seat.seconds_allowed(state))
            return require_action(answer)
        except CrashError as crash:
            raise ForfeitError("crashed", describe_crash(crash.__cause__ or crash)) from None

    def _decide_on_loop(self, view: View) -> Action:
        self.stop_thread()
        began = time.thread_time()
        try:
            action = self._bots[0].decide(view)
        except Exception as error:
            raise CrashError from error
        self._quick = time.thread_time() - began < QUICK_SECONDS
        assert isinstance(action, Action), "a trusted bot is not async"
        return action

    async def _decide_in_thread(self, view: View, seconds: float | None) -> object:
        if self._hangs >= HANGS_ALLOWED:
            raise ForfeitError("late", f"decide ran out of time {HANGS_ALLOWED} times in a row.")
        seconds = UNCLOCKED_SECONDS if seconds is None else seconds
        self._thread = self._thread or BotThread()
        try:
            answer = await self._thread.call(partial(self._ask, self._bots, view), seconds)
        except TimeoutError:
            self.stop_thread()
            self._bots = []  # the old one was stopped halfway through a decision
            self._hangs += 1
            raise ForfeitError("late", f"decide took more than {seconds:g} seconds.") from None
        self._hangs = 0
        return answer

    def _ask(self, bots: list[Bot], view: View) -> object:
        if not bots:
            bots.append(new_bot(self._kind, self._seat.context.seed))
        return bots[0].decide(view)


def _turn_of_slow_bots() -> anyio.Lock:
    """Return this event loop's lock for slow bots.

    Threads share one interpreter, so several would think no faster, and would crowd out the loop.
    """
    lock = _slow_bots_lock.get(None) or anyio.Lock()
    _slow_bots_lock.set(lock)
    return lock


def require_action(answer: object) -> Action:
    """Return what `decide` returned, or raise ForfeitError if it is no move."""
    if not isinstance(answer, Action) or not isinstance(answer.type, str):
        name = "None" if answer is None else f"a {type(answer).__name__}"
        raise ForfeitError("malformed", f'decide returned {name}, not an Action("type", payload).')
    try:
        check_sendable([answer.type, answer.payload, answer.note])
    except ActionError as refusal:
        raise ForfeitError("malformed", refusal.message) from None
    return answer
