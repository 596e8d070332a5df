"""What a corporation may trade, and offering deeds to one."""

from collections.abc import Iterator

from arena.engine.base.trades.actions import propose_trade, small_amounts
from arena.engine.base.trades.offers import has_offers_left, need_offer_allowed
from arena.engine.base.trades.terms import book_value, tied_by_buildings
from arena.engine.errors import Wording, not_allowed
from arena.engine.finance.corporations.charters import live_corporations
from arena.engine.finance.corporations.ipo import need_unmortgaged
from arena.engine.finance.corporations.party import CORP
from arena.engine.finance.corporations.shares import NEW_SHARES, issue_shares_worth
from arena.engine.ledger.deals import Deal
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars, half_up
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Bundle, Offer
from arena.engine.payloads import OPTIONAL_MONEY, TILES
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import one_of, optional
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _corporate_terms(table: Table, offer: Offer, deal: Deal) -> None:
    giver, taker = table.party(offer.giver), table.party(offer.to)
    if offer.give.new_shares_worth:
        issue_shares_worth(table, deal, giver, taker, offer.give.new_shares_worth)
    if offer.get.new_shares_worth:
        issue_shares_worth(table, deal, taker, giver, offer.get.new_shares_worth)
    for _, holder, ticker, _ in deal.shares:
        if not isinstance(holder, Player) and holder.id != ticker:
            raise not_allowed(
                f"{holder.id} can hold only its own shares.", f"Leave out {ticker}'s."
            )
    for _, owner, tile in deal.deeds:
        if not isinstance(owner, Player):
            need_unmortgaged(table, tile)


def _need_value_for_debtors_shares(table: Table, party: Party, goes: Bundle, comes: Bundle) -> None:
    """Refuse to let a corporation in which a debtor holds shares give its assets away.

    Otherwise the debtor could pass the chair to a friend, who would then empty it.
    """
    for claim in table.state.claims:
        if party.id in table.party(claim.debtor).shares:
            least = half_up(book_value(table, goes), 2)
            if book_value(table, comes) < least:
                raise refusal(
                    "{debtor:party} is in debt and holds shares of {corp}, so it must get at least "
                    "half the book value it gives up: {least:money}.",
                    "Give it more.",
                    debtor=claim.debtor,
                    corp=party.id,
                    least=dollars(least),
                )


def _offer_property(
    table: Table,
    player: Player,
    corp: Party,
    properties: tuple[Tile, ...],
    price: int = 0,
    pay_with: str = "shares",
) -> Effect:
    if corp.chairman == player.id:
        raise not_allowed(
            f"You chair {corp.id}, so there is nobody to ask:",
            Wording("add_to_corporation.", "add the deeds yourself."),
        )
    asked = price or sum([table.deeds.book_value(tile) for tile in properties])
    get = Bundle(cash=asked) if pay_with == "cash" else Bundle(extras={NEW_SHARES.name: asked})
    return propose_trade(table, player, corp, Bundle(properties=properties), get)


def _property_offers(table: Table, player: Player) -> Iterator[Json]:
    deeds = table.deeds
    for corp in live_corporations(table):
        if corp.chairman in ("", player.id) or not has_offers_left(table, player):
            continue
        for tile in deeds.held_by(player.id):
            if not deeds.mortgaged[tile.index] and not tied_by_buildings(table, tile):
                offer = {"corp": corp.id, "properties": [tile.id]}
                yield offer
                for small in small_amounts(table, player):
                    yield offer | {"price": round(dollars(deeds.book_value(tile)) + small, 2)}
                    yield offer | {"price": small, "pay_with": "cash"}
                for most in (min(corp.cash, deeds.book_value(tile)), corp.cash):
                    for less in range(len(small_amounts(table, player))):
                        yield offer | {"price": dollars(most - less), "pay_with": "cash"}


def _need_a_deed_and_a_taker(table: Table, player: Player) -> None:
    if all(corp.chairman in ("", player.id) for corp in live_corporations(table)):
        raise not_allowed("No other player chairs a corporation.")
    need_offer_allowed(table, player, "")
    if next(_property_offers(table, player), None) is None:
        raise not_allowed("You have no deed that a corporation could take.")


ACTIONS = (
    ActionKind(
        "offer_property",
        "Offer deeds to another's corporation, at book value or price, for new shares or cash.",
        _offer_property,
        {
            "corp": CORP,
            "properties": TILES,
            "price": OPTIONAL_MONEY,
            "pay_with": optional(one_of("shares", "cash")),
        },
        _property_offers,
        needs=_need_a_deed_and_a_taker,
        when="any_time",
    ),
)


def register(rules: Rules) -> None:
    rules.on("trade_priced", _need_value_for_debtors_shares)
    rules.on("trade_planned", _corporate_terms)
