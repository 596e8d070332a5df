"""Proposing, accepting and declining trades."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from arena.engine.base.trades import instructions, offers
from arena.engine.base.trades.selling import counterparts, offers_of_cash, sales
from arena.engine.base.trades.terms import (
    BUNDLE,
    book_value,
    deal_of,
    real_worth,
    tied_by_buildings,
)
from arena.engine.errors import bad_payload, not_allowed
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.groups import note_whole_groups
from arena.engine.ledger.net_worth import assets_in_play
from arena.engine.ledger.permissions import acting_for, each_actor
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import DOLLAR, dollars
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Bundle, Offer
from arena.engine.payloads import MONEY, PARTY, TEXT
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import optional
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_NOTHING = Bundle()


def propose_trade(
    table: Table,
    player: Player,
    to: Party,
    give: Bundle = _NOTHING,
    get: Bundle = _NOTHING,
    into: Party | None = None,
    counters: str = "",
    message: str = "",
    up_to: int = 0,
    **acting: Party,
) -> Effect:
    state = table.state
    if give.is_empty() and get.is_empty():
        raise bad_payload("A trade needs something in give or get: cash, properties, and so on.")
    if message and not table.options["table_talk"]:
        raise not_allowed("Table talk is off in this game.", "Leave message out.")
    if up_to:
        instructions.need_ceiling_fits(give, get)
    giver = acting_for(player, *acting.values()) if acting else player
    countered = _addressed_to(table, player, counters) if counters else None
    home = "" if into is None else into.id
    id = f"T{state.serial + 1}"
    offer = Offer(id, player.id, giver.id, to.id, give, get, home, message, state.round)
    offers.need_offer_allowed(table, player, offer.terms() if state.turn.refused else "")
    deal = deal_of(table, offer)

    def propose() -> None:
        if countered is not None:
            offers.close_offer(table, countered, "countered")
            instructions.note_declined(table, player, countered)
        offers.count_offer(table, player)
        state.offers.append(offer)
        table.emit("offered", **_event_fields(table, offer, deal))
        if countered is not None and instructions.meets_ceiling(table, countered, offer):
            _trade(table, offer, deal)
        elif up_to:
            instructions.set_ceiling(table, offer, up_to)

    return propose


def _event_fields(table: Table, offer: Offer, deal: Deal) -> Json:
    sides = {"give": offer.give.to_json(), "get": offer.get.to_json()}
    if offer.give.extras or offer.get.extras:  # the log cannot work this out later
        sides["really_worth"] = real_worth(table, offer, deal)
    return {"offer": offer.id, "from": offer.giver, "to": offer.to, "into": offer.into, **sides}


def _addressed_to(table: Table, player: Player, id: str) -> Offer:
    offer = offers.find_offer(table, id)
    answerer = table.party(offer.to).controller
    if answerer != player.id:
        raise refusal(
            "{offer} is for {seat:party} to answer.",
            "You can only withdraw your own.",
            offer=id,
            seat=answerer,
        )
    return offer


def _accept_trade(table: Table, player: Player, offer: str) -> Effect:
    found = _addressed_to(table, player, offer)
    return partial(_trade, table, found, deal_of(table, found))


def _trade(table: Table, offer: Offer, deal: Deal) -> None:
    table.state.offers = [other for other in table.state.offers if other.id != offer.id]
    gave, got = dollars(book_value(table, offer.give)), dollars(book_value(table, offer.get))
    table.emit("traded", **_event_fields(table, offer, deal), gave_value=gave, got_value=got)
    event = table.events[-1]
    deal.carry_out(table)
    note_whole_groups(table, event, [tile for _, _, tile in deal.deeds])


def _decline_trade(table: Table, player: Player, offer: str) -> Effect:
    found = offers.find_offer(table, offer)
    if found.by == player.id:
        return lambda: offers.close_offer(table, found, "withdrawn")
    _addressed_to(table, player, offer)

    def decline() -> None:
        offers.close_offer(table, found, "declined")
        instructions.note_declined(table, player, found)

    return decline


def _open_offers(table: Table, player: Player) -> Iterator[Json]:
    """Those that the seat must answer, then its own."""
    open_now = table.state.offers
    yield from ({"offer": o.id} for o in open_now if table.party(o.to).controller == player.id)
    yield from ({"offer": o.id} for o in open_now if o.by == player.id)


def small_amounts(table: Table, player: Player) -> list[int | float]:
    """Return more tiny amounts of dollars than this turn can have refused, for examples."""
    return [dollars(n + 1) for n in range(table.state.turn.offers.count(player.id) + 1)]


def _lots(table: Table, party: Party) -> Iterator[tuple[Json, int]]:
    """Each single thing a party could part with, and its book value."""
    for tile in table.deeds.held_by(party.id):
        if not tied_by_buildings(table, tile):
            yield {"properties": [tile.id]}, table.deeds.book_value(tile)
    for kind in table.rules.assets.values():
        for name in sorted(party.holdings[kind.name]):
            yield {kind.name: {name: 1}}, kind.value(table, name, 1)
    for item in sorted(party.items):
        yield {"items": {item: 1}}, table.rules.items[item].value
    for extra in table.rules.trade_extras.values():
        if extra.open_to(party):
            yield {extra.name: 1}, DOLLAR


def _simple_trades(table: Table, player: Player) -> Iterator[Json]:
    if not offers.has_offers_left(table, player):
        return
    others = counterparts(table, player)
    for party, acting in each_actor(table, player):
        for other in others:
            to = {"to": other.id, **acting}
            for amount in small_amounts(table, player):
                if other.cash:
                    yield {**to, "get": {"cash": amount}}
                if party.cash:
                    yield {**to, "give": {"cash": amount}}
            for lot, value in _lots(table, other):
                yield {**to, "get": lot, "give": {"cash": dollars(min(value, party.cash))}}
                yield {**to, "get": lot}
            for lot, value in _lots(table, party):
                yield {**to, "give": lot, "get": {"cash": dollars(min(value, other.cash))}}
                yield {**to, "give": lot}


def _need_something_to_offer(table: Table, player: Player) -> None:
    offers.need_offer_allowed(table, player, "")
    raise not_allowed("Nobody has anything that could be traded now.")


def _exchange(verb: str, event: Json) -> str:
    into = " (into {into})" if event["into"] else ""
    give, get = _side("give", event), _side("get", event)
    return "{from:party} " + verb + " {to:party} " + give + into + " for " + get


def _side(side: str, event: Json) -> str:
    worth = f" (really worth {{really_worth[{side}]:money}})"
    return f"{{{side}:bundle}}" + (worth if side in event.get("really_worth", ()) else "")


def _offered_wording(verb: str, event: Json) -> str:
    return _exchange(verb, event) + " ({offer})"


def register(rules: Rules) -> None:
    most = rules.option("offers_per_turn", "count", 5, "Offers a player may make a turn", high=50)
    answer = {"offer": offers.OFFER}
    assets = "".join([f'"{kind.name}":{kind.example},' for kind in assets_in_play(rules)])
    rules.action(
        ActionKind(
            "accept_trade",
            "Accept an offer made to you.",
            _accept_trade,
            answer,
            _open_offers,
            when="any_time",
            role="answer",
            shown=3,
            raises_cash=True,
            gerund="accepting an offer",
            raising=offers_of_cash,
        ),
        ActionKind(
            "decline_trade",
            "Decline an offer, or withdraw your own.",
            _decline_trade,
            answer,
            _open_offers,
            when="any_time",
            role="answer",
            shown=3,
        ),
        ActionKind(
            "propose_trade",
            f"Offer ({most} a turn) what you give for what you get, each like "
            + '{"cash":100,"properties":["TILE"],'
            + assets
            + '"items":{"jail_card":1}}. counters: the id of an offer that this replaces. '
            "up_to (secret): a counter for the same goods asking at most this cash is accepted.",
            propose_trade,
            {
                "to": PARTY,
                "give": BUNDLE,
                "get": BUNDLE,
                "counters": optional(offers.OFFER),
                "message": replace(optional(TEXT), only_with="table_talk"),
                "up_to": optional(MONEY),
            },
            _simple_trades,
            raises_cash=True,
            gerund="selling to a rival",
            raising=sales,
            needs=_need_something_to_offer,
            when="any_time",
            secret=("up_to",),
        ),
    )
    rules.order(instructions.DECLINING)
    rules.on("round_ended", offers.expire_old_offers)
    offered = partial(_offered_wording, "offered"), partial(_offered_wording, "will offer")
    rules.event("offered", *offered)
    rules.event(
        "traded", partial(_exchange, "gave"), partial(_exchange, "will give"), importance="major"
    )
    closed = "Offer {offer} from {by:party} to {to:party}"
    rules.event("offer_closed", closed + ": {how}", closed + " will close as {how}")
    rules.explain(
        "brief",
        "Whole groups rarely come by dice: trade for them. An offer lists what one side (`from`) "
        "hands over (`give`) and asks for (`get`).",
    )
    rules.explain(
        "trades",
        "Nothing moves until the addressee accepts; then everything is checked again and moves "
        "as a whole. One side may be empty. A street cannot be traded while its owner has a "
        f"building in its group. You may make {most} offers in any one turn, counters included, "
        "and not repeat terms refused in it. Offers expire at the end of the next round, or by "
        "the room's clock.",
    )
