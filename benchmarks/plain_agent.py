"""An agent that buys what it can and never trades. It needs nothing but the standard library."""

from collections.abc import Awaitable, Callable
from typing import Any

Json = dict[str, Any]

PREFERRED = (
    "choose",
    "pass_auction",
    "decline_trade",
    "buy_property",
    "roll_dice",
    "end_turn",
    "start_auction",
    "vote",
)
OVER = ("game_ended", "you_are_bankrupt")
IDLE = ("waiting_for_start", "waiting_for_others", "paused")
ORDERS = {"type": "set_orders", "payload": {"auto_roll": True, "auto_end_turn": True}}


def move(state: Json) -> Json | None:
    """Return take_action's type and payload, or None if the seat owes nothing."""
    if state["status"] in OVER + IDLE:
        return None
    legal = {action["type"]: action.get("examples") for action in state["legal_actions"]}
    chosen = next(kind for kind in PREFERRED if kind in legal)
    return {"type": chosen} | ({"payload": legal[chosen][0]} if legal[chosen] else {})


async def play(
    call: Callable[..., Awaitable[Json]], wait: bool = False, orders: bool = False
) -> tuple[Json, int]:
    """Play a seat to the end, and return the last state and the number of moves made.

    `call(tool, **arguments)` gives a tool's reply.
    """
    state, moves = (await call("join_game"))["state"], 0
    while state["status"] not in OVER:
        action = move(state)
        if action is None:
            reply = await call("wait_for_turn")
        else:
            action = ORDERS if orders and not moves else action
            reply = await call("take_action", **action, **({"wait": True} if wait else {}))
            moves += 1
        if "error" in reply:
            # Another seat may have moved first. Any other refusal is a fault.
            before, reply = state, {"state": await call("get_game_state"), **reply}
            assert reply["state"]["state_version"] != before["state_version"], reply
        state = reply["state"]
    return state, moves
