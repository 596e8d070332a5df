"""Auctions, with open bids and secret ceilings."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from arena.engine.errors import Wording, bad_payload, not_allowed
from arena.engine.ledger.groups import note_whole_groups
from arena.engine.ledger.payments import pay
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.money import DOLLAR, dollars
from arena.engine.model.parties import Player
from arena.engine.model.pending import Auction
from arena.engine.payloads import MONEY
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import count, optional
from arena.engine.registry.orders import OrderKind
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

OPEN_BIDS: Final = 10  # after these, one ceiling


def bidders(table: Table, auction: Auction) -> list[str]:
    """Return the seats that must bid or pass, clockwise from the last to act."""
    players = table.state.players
    _, last, _, high_bidder, passed, _ = auction
    first = table.state.seats[last].place + 1
    seats = []
    for place in range(first, first + len(players)):
        player = players[place % len(players)]
        if not player.out and player.id != high_bidder and player.id not in passed:
            seats.append(player.id)
    return seats


def open_auction(table: Table, tile: Tile) -> None:
    """Put a deed up for auction, after any that is already open."""
    state = table.state
    if state.auction is not None:
        state.to_auction.append(tile)
        return
    if state.turn.for_sale is tile:
        state.turn.for_sale = None
    table.emit("auction_started", tile=tile.id)
    continue_auction(table, Auction(tile, state.turn.seat))


def _with_passes(auction: Auction, last: str, seats: list[str]) -> Auction:
    passed = auction.passed + tuple(seats)
    return Auction(auction.tile, last, auction.high_bid, auction.high_bidder, passed, auction.bids)


def continue_auction(table: Table, auction: Auction) -> None:
    """Pass for whoever can bid no more, and close once nobody is left."""
    state = table.state
    waiting = bidders(table, auction)
    spent = [
        seat
        for seat in waiting
        if state.seats[seat].cash < auction.high_bid + DOLLAR
        or auction.bids.count(seat) > OPEN_BIDS
        or seat in state.resigning
    ]
    state.auction = _with_passes(auction, auction.last, spent) if spent else auction
    if len(spent) == len(waiting):
        close_auction(table, auction)


def drop_auction(table: Table) -> None:
    """End the open auction with no sale."""
    table.state.auction = None
    table.secrets.ceiling = 0


def close_auction(table: Table, auction: Auction) -> None:
    """End the auction, and sell the deed to the high bidder if there is one."""
    drop_auction(table)
    tile, winner = auction.tile, auction.high_bidder
    if not winner:
        table.emit("unsold", tile=tile.id)
        return
    pay(table, table.party(winner), table.bank, auction.high_bid, "purchase", tile)
    table.deeds.hand_over(tile, winner)
    table.emit("bought", party=winner, tile=tile.id, price=dollars(auction.high_bid), auction=True)
    note_whole_groups(table, table.events[-1], [tile])


def current_auction(table: Table) -> Auction:
    """Return the open auction, or refuse the action."""
    auction = table.state.auction
    if auction is None:
        raise not_allowed("No auction is open.")
    return auction


def _still_in(table: Table, player: Player) -> Auction:
    auction = current_auction(table)
    if player.id in auction.passed:
        raise not_allowed("You have passed or cannot afford the next bid, and that is final.")
    return auction


def _place_bid(table: Table, player: Player, amount: int = 0, up_to: int = 0) -> Effect:
    if bool(amount) == bool(up_to):
        raise bad_payload(
            Wording(
                "Send either amount (an open bid) or up_to (a secret ceiling).", "Type an amount."
            )
        )
    auction = _still_in(table, player)
    made = auction.bids.count(player.id)
    if made >= OPEN_BIDS + (1 if up_to else 0):
        raise refusal(
            Wording(
                "After {bids} bids you may only set one ceiling (up_to) or pass.",
                "After {bids} bids you may only set one ceiling or pass.",
            ),
            bids=OPEN_BIDS,
        )
    least = auction.high_bid + DOLLAR
    if (amount or up_to) < least:
        raise refusal(
            "The high bid is now {high_bid:money}, and a bid must beat it by $1.",
            Wording(
                "Bid {least:money} or more, or pass_auction.", "Bid {least:money} or more, or pass."
            ),
            high_bid=dollars(auction.high_bid),
            least=dollars(least),
        )
    if max(amount, least) > player.cash:
        raise refusal(
            "A bid of {amount:money} must be covered by cash and you have {cash:money}.",
            "Bid no more than that, or pass.",
            "insufficient_funds",
            amount=dollars(max(amount, least)),
            cash=dollars(player.cash),
        )

    def bid() -> None:
        if up_to > player.cash:
            table.warn("Your ceiling is cut to your cash, {cash:money}.", cash=dollars(player.cash))
        _bid(table, auction, player, amount or min(up_to, player.cash), bool(up_to))

    return bid


def _bid(table: Table, auction: Auction, player: Player, limit: int, secret: bool) -> None:
    """Settle a new bid or ceiling against the high bidder's, and move the price."""
    secrets = table.secrets
    held = max(secrets.ceiling, auction.high_bid)
    leader = player.id
    if auction.high_bidder == player.id:
        price = auction.high_bid if secret else limit
        secrets.ceiling = limit if secret else max(held, limit)
    elif auction.high_bidder and held >= limit:
        leader, price = auction.high_bidder, min(held, limit + DOLLAR)
    else:
        price = min(limit, held + DOLLAR) if secret else limit
        secrets.ceiling = limit
    table.emit("bid", seat=player.id, high_bidder=leader, amount=dollars(price))
    bids = (*auction.bids, player.id)
    continue_auction(table, Auction(auction.tile, player.id, price, leader, auction.passed, bids))


def _least_bids(table: Table, player: Player) -> Iterator[Json]:
    auction = current_auction(table)
    least = auction.high_bid + DOLLAR
    yield {"amount": dollars(least)}
    yield {"up_to": dollars(max(least, min(auction.tile.price, player.cash)))}


def _pass_auction(table: Table, player: Player) -> Effect:
    auction = _still_in(table, player)
    if auction.high_bidder == player.id:
        raise refusal(
            "Your bid of {amount:money} stands.",
            "Wait for the others.",
            amount=dollars(auction.high_bid),
        )

    def leave() -> None:
        table.emit("passed", seat=player.id)
        continue_auction(table, _with_passes(auction, player.id, [player.id]))

    return leave


def _finishes_a_group(table: Table, tile: Tile) -> bool:
    others = [other for other in table.board.group[tile.index] if other is not tile]
    owners = {table.deeds.owner[other.index] for other in others}
    return len(owners) == 1 and "" not in owners


def _ordered_bids(table: Table, player: Player, percent: int) -> Iterator[Action]:
    tile = current_auction(table).tile
    if not _finishes_a_group(table, tile):
        yield Action("place_bid", {"up_to": dollars(min(tile.price * percent // 100, player.cash))})
        yield Action("pass_auction")  # once that ceiling is too low to be allowed


def _bid_wording(bid: str, held: str, event: Json) -> str:
    if event["seat"] == event["high_bidder"]:
        return "{seat:party} " + bid + " {amount:money}"
    return "{seat:party} " + bid + ", and {high_bidder:party} " + held + " on at {amount:money}"


def register(rules: Rules) -> None:
    rules.action(
        ActionKind(
            "place_bid",
            "Send amount to bid openly, or up_to to have the server outbid rivals by $1 up to that "
            "secret ceiling.",
            _place_bid,
            {"amount": optional(MONEY), "up_to": optional(MONEY)},
            _least_bids,
            when="auction",
            role="answer",
            shown=2,
            secret=("up_to",),
        ),
        ActionKind(
            "pass_auction", "Leave the auction.", _pass_auction, when="auction", role="answer"
        ),
    )
    about = "bid up to this % of list price (0 passes), unless the deed finishes anyone's group."
    held = rules.values["auctions"] != "off"
    rules.order(OrderKind("bid_percent", count(0, 1000), about, "auction", _ordered_bids, held))
    rules.event(
        "auction_started",
        "{tile:tile} went to auction",
        "{tile:tile} will go to auction",
        importance="routine",
    )
    rules.event(
        "bid",
        partial(_bid_wording, "bid", "held"),
        partial(_bid_wording, "will bid", "will hold"),
        importance="routine",
    )
    rules.event("passed", "{seat:party} passed", "{seat:party} will pass", importance="routine")
    rules.event("unsold", "{tile:tile} stayed unsold", "{tile:tile} will stay unsold")
    rules.explain(
        "auctions",
        "Every solvent player takes part. A bid beats the last by $1 or more and is covered by "
        "cash; nobody can raise money meanwhile. A ceiling (up_to) is secret, capped at your "
        "cash, and wins at $1 above the next highest; on a tie the earlier wins. One ceiling at "
        f"your true value saves calls. After {OPEN_BIDS} bids you may set one ceiling or pass. "
        "Passing is final. When all others have passed the high bidder pays.",
    )
