"""Buying the deed that a player has just landed on, or sending it to auction."""

from collections.abc import Iterator

from arena.engine.base.auctions import open_auction
from arena.engine.errors import Wording, not_allowed
from arena.engine.ledger.claims import cash_after_turn
from arena.engine.ledger.groups import note_whole_groups
from arena.engine.ledger.payments import need_cash, pay
from arena.engine.ledger.permissions import acting_for, each_actor
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import SEE_LEGAL_ACTIONS, refusal
from arena.engine.model.money import cents, dollars
from arena.engine.model.parties import Party, Player
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import Field, read_cents
from arena.engine.registry.orders import OrderKind
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_BUY_OR_AUCTION = Wording("buy_property or start_auction.", "buy it or auction it.")


def need_sale_settled(table: Table) -> None:
    """Refuse to move on while a deed for sale must be dealt with first."""
    turn = table.state.turn
    if turn.for_sale is None:
        return
    if table.options["auctions"] == "required":
        raise refusal(
            "{tile:tile} must be bought or auctioned first:", _BUY_OR_AUCTION, tile=turn.for_sale.id
        )
    if turn.after_sale:
        raise refusal(
            "Your move goes on once {tile:tile} is dealt with.",
            SEE_LEGAL_ACTIONS,
            tile=turn.for_sale.id,
        )


def deed_for_sale(table: Table) -> Tile:
    """Return the deed that the mover may buy, or refuse the action."""
    tile = table.state.turn.for_sale
    if tile is None:
        raise not_allowed(
            "Nothing is for sale: only an unowned deed that you have just landed on is.",
            Wording(
                "Deeds that others own move by propose_trade.",
                "Deeds that others own move by trading.",
            ),
        )
    return tile


def _buy_property(table: Table, player: Player, **acting: Party) -> Effect:
    tile = deed_for_sale(table)
    buyer = acting_for(player, *acting.values()) if acting else player
    need_cash(table, buyer, tile.price, tile.id)

    def buy() -> None:
        table.state.turn.for_sale = None
        pay(table, buyer, table.bank, tile.price, "purchase", tile)
        table.deeds.hand_over(tile, buyer.id)
        event = {"type": "bought", "party": buyer.id, "tile": tile.id, "price": dollars(tile.price)}
        table.events.append(event)
        note_whole_groups(table, event, [tile])

    return buy


def _buyers(table: Table, player: Player) -> Iterator[Json]:
    if table.state.turn.for_sale is not None:
        for _, acting in each_actor(table, player):
            yield acting


def _need_a_sale(table: Table, player: Player) -> None:
    deed_for_sale(table)


def _start_auction(table: Table, player: Player) -> Effect:
    tile = deed_for_sale(table)
    if table.options["auctions"] == "off":
        raise not_allowed("Auctions are off in this game.", "Buy the deed or leave it.")
    return lambda: open_auction(table, tile)


def _ordered_purchase(table: Table, player: Player, keeping: float) -> Iterator[Action]:
    if cash_after_turn(table, player) - deed_for_sale(table).price >= cents(keeping):
        yield Action("buy_property")


def register(rules: Rules) -> None:
    auctions = rules.option(
        "auctions",
        "choice",
        "optional",
        "Whether a deed that is not bought must, may or cannot be auctioned",
        choices=("required", "optional", "off"),
    )
    rules.action(
        ActionKind(
            "buy_property",
            "Buy the unowned deed you have just landed on.",
            _buy_property,
            examples=_buyers,
            needs=_need_a_sale,
            role="advance",
            shown=1,
        ),
        ActionKind("start_auction", "Auction that deed instead.", _start_auction, role="advance"),
    )
    reserve = Field("money", lambda table, value: read_cents(value), dollars)
    about = "buy any deed you land on if this much cash is left."
    rules.order(OrderKind("buy_keeping", reserve, about, "deed_for_sale", _ordered_purchase))
    rules.event(
        "bought",
        "{party:party} bought {tile:tile} for {price:money}",
        "{party:party} will buy {tile:tile} for {price:money}",
    )
    if auctions == "off":
        rules.leave_untold("start_auction", "place_bid", "pass_auction")
    otherwise = {
        "required": "or else must auction it",
        "optional": "auction it, or leave it by rolling again or ending the turn",
        "off": "or leave it",
    }
    rules.explain("brief", f"On an unowned deed you may buy it, {otherwise[auctions]}.")
