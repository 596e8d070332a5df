"""Going to jail and the three ways out."""

from collections.abc import Iterator
from typing import Final

from arena.engine.errors import Wording, not_allowed
from arena.engine.ledger.items import move_item
from arena.engine.ledger.payments import fine, need_cash
from arena.engine.model.definition import Tile
from arena.engine.model.messages import SEE_LEGAL_ACTIONS
from arena.engine.model.money import dollars, usd
from arena.engine.model.parties import Player
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import one_of
from arena.engine.registry.kinds import Sheet
from arena.engine.registry.orders import OrderKind
from arena.engine.registry.rules import Rules
from arena.engine.table import Table
from arena.engine.text import plural

JAIL_CARD: Final = "jail_card"


def send_to_jail(table: Table, player: Player) -> None:
    """Put a player in jail, with no salary. On a board with no jail it only ends the rolling."""
    turn = table.state.turn
    if turn.seat == player.id:
        turn.roll_due = False
        turn.for_sale = None
    jail = table.board.jail
    if jail is not None:
        player.at = jail.index
        player.in_jail = True
        player.jail_rolls = 0
        table.emit("jailed", seat=player.id, to=jail.id)


def _release(table: Table, player: Player, how: str) -> None:
    player.in_jail = False
    player.jail_rolls = 0
    table.emit("freed", seat=player.id, how=how)


def _pay_way_out(table: Table, player: Player) -> None:
    fine(table, player, table.options["jail_fine"], "fine")
    _release(table, player, "the fine")


def roll_in_jail(table: Table, player: Player, double: bool) -> bool:
    """Settle a roll made in jail, and return whether it moves the player."""
    player.jail_rolls += 1
    if double:
        _release(table, player, "doubles")
    elif player.jail_rolls >= table.options["jail_turns"]:
        _pay_way_out(table, player)
    else:
        table.emit("stayed_in_jail", seat=player.id)
    return not player.in_jail


def _need_jail_before_rolling(table: Table, player: Player) -> None:
    if not player.in_jail:
        raise not_allowed("You are not in jail.", SEE_LEGAL_ACTIONS)
    if not table.state.turn.roll_due:
        raise not_allowed(
            "You can leave jail only before rolling.",
            Wording("Do it next turn; now end_turn.", "Do it next turn; now end your turn."),
        )


def _pay_jail_fine(table: Table, player: Player) -> Effect:
    _need_jail_before_rolling(table, player)
    need_cash(table, player, table.options["jail_fine"], "The fine")
    return lambda: _pay_way_out(table, player)


def _use_jail_card(table: Table, player: Player) -> Effect:
    _need_jail_before_rolling(table, player)
    if JAIL_CARD not in player.items:
        raise not_allowed(
            "You hold no jail card.",
            Wording(
                "Send pay_jail_fine, or roll_dice for doubles.",
                "Pay the fine, or roll for doubles.",
            ),
        )

    def use() -> None:
        move_item(table, player, table.bank, JAIL_CARD)
        _release(table, player, "a card")

    return use


def _ordered_ways_out(table: Table, player: Player, way: str) -> Iterator[Action]:
    return map(Action, ("use_jail_card", "pay_jail_fine") if way == "pay" else ("roll_dice",))


def jail_sheet(table: Table, tile: Tile) -> Sheet:
    fine, tries = (
        usd(table.options["jail_fine"]),
        plural(table.options["jail_turns"], "failed roll"),
    )
    return Sheet(
        f"Only a visit, unless you are sent here. Doubles, a jail card or {fine} get you out, "
        f"and after {tries} you must pay."
    )


def register(rules: Rules) -> None:
    jail = rules.board.jail
    usual = dollars(jail.amount) if jail is not None and jail.amounts else 50
    cost = rules.option("jail_fine", "money", usual, "The price of leaving jail")
    tries = rules.option("jail_turns", "count", 3, "Failed rolls that force the fine", 1, 10)
    rules.item(JAIL_CARD, "Frees you from jail.")
    rules.action(
        ActionKind("pay_jail_fine", "Leave jail before rolling.", _pay_jail_fine, role="advance"),
        ActionKind("use_jail_card", "The same, for a kept card.", _use_jail_card, role="advance"),
    )
    about = "how to leave; pay uses a card first."
    rules.order(OrderKind("jail", one_of("pay", "roll"), about, "jail", _ordered_ways_out))
    rules.event("jailed", "{seat:party} went to jail", "{seat:party} will go to jail")
    rules.event(
        "freed",
        "{seat:party} left jail by {how}",
        "{seat:party} will leave jail by {how}",
        importance="routine",
    )
    rules.event("stayed_in_jail", "{seat:party} stayed in jail", importance="routine")
    rules.event(
        "got_item", "{seat:party} got a {item:words}", "{seat:party} will get a {item:words}"
    )
    if jail is not None:
        rules.explain(
            "brief",
            f"In jail you still collect rent and do business. Pay {usd(cost)} or use a card and "
            f"roll as usual, or roll: doubles free you, and failure {tries} forces the fine.",
        )
