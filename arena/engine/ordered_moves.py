"""What a seat's standing orders play, and when they wake it instead."""

from collections.abc import Iterator

from arena.engine import referee
from arena.engine.base.turns.standing_orders import open_groups, split_groups
from arena.engine.ledger.claims import shortfall
from arena.engine.model.parties import Player
from arena.engine.model.pending import Orders
from arena.engine.registry.actions import Action
from arena.engine.table import Table


def ordered_move(table: Table, player: Player) -> Action | None:
    """Return what the orders play for the seat's first decision, or None if it must decide."""
    orders, decision = table.secrets.orders.get(player.id), referee.decision_of(table, player.id)
    if orders is None or decision is None:
        return None
    if decision.kind != "turn":
        return _settling(table, player, orders, decision.kind)
    return _in_turn(table, player, orders)[0]


def woken_for(table: Table, player: Player) -> str:
    """Return the decision for which a seat's orders wait in its turn; "" if there is none."""
    orders = table.secrets.orders.get(player.id)
    return "" if orders is None else _in_turn(table, player, orders)[1]


def _in_turn(table: Table, player: Player, orders: Orders) -> tuple[Action | None, str]:
    """Return the orders' move in the seat's turn, or else why they wake it."""
    for reason in _reasons_to_wake(table, player, orders):
        move = _settling(table, player, orders, reason)
        if move is None:
            return None, reason
        if move.type != "roll_dice" or not _checks_in(table, player, orders):
            return move, ""
    if table.state.turn.roll_due:
        type, is_ordered = "roll_dice", orders.auto_roll
    else:
        type, is_ordered = "end_turn", orders.auto_end_turn
    return (Action(type) if is_ordered and referee.allows(table, player.id, type) else None), ""


def _reasons_to_wake(table: Table, player: Player, orders: Orders) -> Iterator[str]:
    turn = table.state.turn
    if turn.for_sale is not None:
        yield "deed_for_sale"
    if any(shortfall(table, party) for party in table.run_by(player)):
        yield "shortfall"
    if not set(open_groups(table, player)) <= set(orders.known_groups):
        yield "group_open_to_building"
    if not set(split_groups(table, player)) <= set(orders.known_splits):
        yield "group_to_trade_for"
    if player.in_jail and turn.roll_due:
        yield "jail"
    if _checks_in(table, player, orders):
        yield "check_in"


def _checks_in(table: Table, player: Player, orders: Orders) -> bool:
    unrolled = not table.state.turn.rolls
    return orders.auto_roll and unrolled and player.turns % orders.check_in_every == 0


def _settling(table: Table, player: Player, orders: Orders, decision: str) -> Action | None:
    """Return the first allowed move of the seat's orders for this kind of decision."""
    for name, setting in orders.settings:
        kind = table.rules.orders.get(name)
        if kind is not None and kind.settles == decision:
            for move in kind.moves(table, player, setting):
                if referee.allows(table, player.id, move.type, move.payload):
                    return move
    return None
