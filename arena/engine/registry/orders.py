"""The declaration of a standing order that a module adds to `set_orders`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from arena.engine.model.parties import Player
from arena.engine.model.state import AnyTable
from arena.engine.registry.actions import Action
from arena.engine.registry.fields import Field


@dataclass(frozen=True, slots=True)
class OrderKind:
    """Declares one standing order: a decision that a seat may leave to the server.

    `moves(table, player, setting)` gives actions to try, and the first that is allowed is played.
    With none, the seat is woken. Each must settle the decision, so that orders cannot loop.
    """

    name: str  # its field in set_orders
    field: Field  # reads the setting; `moves` gets it as JSON, with money in dollars
    description: str  # follows its name in the rules
    settles: Literal["deed_for_sale", "shortfall", "jail", "auction", "offer", "group_to_trade_for"]
    moves: Callable[[AnyTable, Player, Any], Iterable[Action]]
    applies: bool = True  # otherwise it is only warned of, so that one payload suits every game
