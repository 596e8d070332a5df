"""The one loop that plays a seat through the five tools, for a bot or a model."""

from typing import Protocol

import anyio
from anyio.lowlevel import checkpoint

from arena.engine.model.definition import Json
from arena.players.protocol import OWED
from bots.runtime.seat_client import SeatClient, state_in

FINISHED = frozenset({"game_ended", "you_are_bankrupt"})
LEAST_WAIT_SECONDS = 0.1


class Decider(Protocol):
    """Makes a seat's moves. `detail` is the level of state that it needs."""

    detail: str

    async def move(self, state: Json) -> Json:
        """Deal with the decision owed in `state`, and return a later state, both at `detail`."""


async def play_seat(seat: SeatClient, decider: Decider) -> None:
    """Join, then move whenever a decision is owed, until the game is over for this seat."""
    await seat.join()
    state = await seat.get_state(decider.detail)
    while state["status"] not in FINISHED:
        before = state["status"], state.get("state_version")
        began = anyio.current_time()
        if state["status"] in OWED:
            state = await decider.move(state)
        else:
            state = state_in(await seat.wait(decider.detail))
        # This is no polling: the wait above blocks until the seat is needed. But a server that is
        # stopping answers every wait at once, and the loop must not spin on it.
        unmoved = before == (state["status"], state.get("state_version"))
        if unmoved and state["status"] not in OWED:
            await anyio.sleep_until(began + LEAST_WAIT_SECONDS)
        else:
            await checkpoint()
