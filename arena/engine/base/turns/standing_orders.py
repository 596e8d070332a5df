"""Standing orders: the routine moves that a seat lets the server make."""

from typing import Final

from arena.engine.base.building import open_sites
from arena.engine.errors import Wording
from arena.engine.ledger.claims import shortfall
from arena.engine.model.parties import Player
from arena.engine.model.pending import Orders
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import FLAG, count, optional
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_NO_CHECK_INS: Final = Wording(
    "check_in_every does nothing while auto_roll is off.",
    "The turns between stops count only while the server rolls for you.",
)


def _open_groups(table: Table, player: Player) -> tuple[str, ...]:
    sites = [tile for party in table.run_by(player) for tile in open_sites(table, party.id)]
    return tuple(sorted({tile.group or tile.id for tile in sites}))


def note_open_groups(table: Table, player: Player) -> None:
    """Remember where the seat could build, so that only a newly open group wakes it."""
    orders = table.secrets.orders
    if player.id in orders:
        orders[player.id] = orders[player.id]._replace(known_groups=_open_groups(table, player))


def woken_for(table: Table, player: Player) -> str:
    """Return the decision for which a seat's orders wait in its turn; "" if there is none."""
    orders = table.secrets.orders.get(player.id)
    turn = table.state.turn
    if orders is None:
        return ""
    if turn.for_sale is not None:
        return "deed_for_sale"
    if any(shortfall(table, party) for party in table.run_by(player)):
        return "shortfall"
    if not set(_open_groups(table, player)) <= set(orders.known_groups):
        return "group_open_to_building"
    if player.in_jail and turn.roll_due:
        return "jail"
    checking_in = orders.auto_roll and not turn.rolls and player.turns % orders.check_in_every == 0
    return "check_in" if checking_in else ""


def routine_move(table: Table, player: Player) -> Action | None:
    """Return what a seat's orders play in its turn, or None if the seat must decide."""
    orders = table.secrets.orders.get(player.id)
    if orders is None or woken_for(table, player):
        return None
    if table.state.turn.roll_due:
        return Action("roll_dice") if orders.auto_roll else None
    return Action("end_turn") if orders.auto_end_turn else None


def _set_orders(
    table: Table,
    player: Player,
    auto_roll: bool | None = None,
    auto_end_turn: bool | None = None,
    check_in_every: int = 0,
) -> Effect:
    def give() -> None:
        old = table.secrets.orders.get(player.id, Orders())
        if auto_roll is None and auto_end_turn is None and not check_in_every:
            table.warn("No order was given, so yours stay as they were.")
        if auto_roll is False and check_in_every not in (0, old.check_in_every):
            table.warn(_NO_CHECK_INS)
        table.secrets.orders[player.id] = Orders(
            old.auto_roll if auto_roll is None else auto_roll,
            old.auto_end_turn if auto_end_turn is None else auto_end_turn,
            check_in_every or old.check_in_every,
            old.known_groups,
        )

    return give


def register(rules: Rules) -> None:
    fields = {
        "auto_roll": optional(FLAG),
        "auto_end_turn": optional(FLAG),
        "check_in_every": optional(count(1, 10)),
    }
    rules.action(
        ActionKind(
            "set_orders",
            "Let the server roll and end turns for you. It wakes you for real decisions and before "
            "rolling on every Nth turn (1 to 10, default 3). It never ends a turn into bankruptcy. "
            "Orders resume as soon as `woken_for` is settled, so do other business first.",
            _set_orders,
            fields,
            when="always",
            listed=False,
            out_of_order=True,
            secret=tuple(fields),
        )
    )
