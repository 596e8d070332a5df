"""Writes what a seat sees into the slots of an observation. It is handed only the public state."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from arena.engine.base.building import stock_left
from arena.engine.base.rent import rent_of
from arena.engine.base.trades.terms import book_value
from arena.engine.finance.corporations.charters import PAYOUT, charters, total_shares
from arena.engine.finance.loans.book import loan_book
from arena.engine.finance.loans.credit_limit import can_borrow
from arena.engine.ledger.claims import owed_by, shortfall
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Tile
from arena.engine.model.parties import POOL, Party
from arena.engine.model.pending import Bundle
from arena.engine.registry.rules import Rules
from arena.engine.setup import MAX_PLAYERS
from arena.engine.table import Table
from arena.rl.menu.arguments import CORPORATION_SLOTS, FIRST_TILE
from arena.rl.menu.entry import Actor
from arena.rl.slots import DECISIONS, QUESTION_BITS, Slots

Figures = NDArray[np.float32]

_NO_LOANS = (0, 0, 0, 0)


class Observer:
    """Makes one game's observations, and keeps each seat's rows of deeds until a deed changes."""

    def __init__(self, rules: Rules) -> None:
        self.slots = rules.once(Slots)
        deeds = rules.board.deeds
        self._row_of = {tile: row for row, tile in enumerate(deeds)}
        self._has_steady_rents = all(rules.tile_types[tile.kind].steady for tile in deeds)
        self._deed_rows: dict[str, tuple[object, Figures]] = {}

    def position(self, actor: Actor) -> Figures:
        """Return the figures that stay the same while a move is put together."""
        slots, table = self.slots, actor.table
        figures = np.zeros(len(slots.names), np.float32)
        if actor.step in DECISIONS:
            figures[slots.decision.start + DECISIONS.index(actor.step)] = 1
        slots.turn.write(figures, _turn(actor))
        if stock := table.rules.stock:
            left = stock_left(table)
            used = [1 - left[n] / stock[n] if n in stock else 0 for n in slots.stock.columns]
            slots.stock.write(figures, used)
        if actor.step == "choice":
            code = crc32(table.state.choices[0].then.encode())
            slots.question.write(figures, [code >> bit & 1 for bit in range(QUESTION_BITS)])
        loans = _loans(table)
        slots.seats.write(figures, _seats(actor, loans))
        if actor.corporations:
            slots.corporations.write(figures, _corporations(actor, loans))
        figures[slots.tokens.start + 2 * actor.player.at] = 1
        for rival in actor.rivals:
            figures[slots.tokens.start + 2 * rival.at + 1] += 1
        figures[slots.deeds.start : slots.deeds.end] = self._deeds(actor)
        if actor.step == "offer":
            offer = actor.offer
            seat = _seat_number(actor, offer.by)
            parties = offer.giver != offer.by, offer.to != actor.player.id, bool(offer.into)
            slots.offer.write(figures, (seat, *parties))
            slots.goods.write(figures, (*_goods(table, offer.give), *_goods(table, offer.get)))
        return figures

    def observation(self, actor: Actor, position: Figures, taken: Sequence[int]) -> Figures:
        """Return the observation of a position, after some actions towards a move."""
        slots, figures = self.slots, position.copy()
        for action in taken:
            figures[slots.taken.start + action] = 1
        coming, going = _at_stake(actor, taken)
        if coming or going:
            summaries = *_summary(actor, coming, True), *_summary(actor, going, False)
            slots.at_stake.write(figures, summaries)
            for direction, tiles in ((1, coming), (-1, going)):
                for tile in tiles:
                    figures[slots.deeds_at_stake.start + self._row_of[tile]] = direction
        return slots.scaled(figures)

    def _deeds(self, actor: Actor) -> Figures:
        table, seat = actor.table, actor.player.id
        chairs = [(party.id, party.controller) for party in table.state.parties.values()]
        key = table.deeds.cache, chairs, [corp.id for corp in actor.corporations]
        known = self._deed_rows.get(seat)
        if known is None or known[0] != key or not self._has_steady_rents:
            known = self._deed_rows[seat] = key, np.array(_deed_rows(actor), np.float32)
        return known[1]


def _seat_number(actor: Actor, seat: str) -> float:
    """Return how many places after the actor a seat is, as a fraction; 1 for an empty chair."""
    if not seat:
        return 1
    places = actor.table.state.seats[seat].place - actor.player.place
    return places % len(actor.players) / MAX_PLAYERS


def _turn(actor: Actor) -> tuple[float, ...]:
    table, me = actor.table, actor.player
    state, limit = table.state, table.options["round_limit"]
    turn, auction = state.turn, state.auction
    dice = [face if isinstance(face, int) else 0 for face in (*turn.dice, 0, 0)[:2]]
    return (
        turn.roll_due,
        turn.doubles,
        *dice,
        state.round,
        limit > 0,
        limit and limit - state.round,
        turn.actions.get(me.id, 0),
        turn.offers.count(me.id),
        shortfall(table, me),
        can_borrow(table, me) if table.options["loans"] else 0,
        table.party(POOL).cash,
        len(table.deeds.held_by("")) / (len(table.board.deeds) or 1),
        auction.high_bid if auction else 0,
        auction.high_bid / auction.tile.price if auction else 0,
    )


def _loans(table: Table) -> dict[str, tuple[float, ...]]:
    """Return each borrower's balance and next payment, and the terms of its loan due first."""
    found: dict[str, tuple[float, ...]] = {}
    for loan in loan_book(table).loans if table.options["loans"] else ():
        balance, payment, turns, autopay = found.get(loan.borrower, _NO_LOANS)
        if not 0 < turns <= loan.turns_left:
            turns, autopay = loan.turns_left, loan.autopay
        found[loan.borrower] = balance + loan.balance, payment + loan.next_payment(), turns, autopay
    return found


def _seats(actor: Actor, loans: dict[str, tuple[float, ...]]) -> list[float]:
    table = actor.table
    state, auction = table.state, table.state.auction
    rows: list[float] = []
    for player in actor.players:
        rows += (
            not player.out,
            state.turn.seat == player.id,
            player.cash,
            net_worth(table, player),
            owed_by(table, player) if state.claims else 0,
            player.at / len(table.board.tiles),
            player.in_jail,
            player.jail_rolls,
            auction is not None and auction.high_bidder == player.id,
            auction is not None and player.id in auction.passed,
        )
        rows += loans.get(player.id, _NO_LOANS)
        for item in table.rules.items:
            rows.append(player.items.get(item, 0))
    return rows


def _corporations(actor: Actor, loans: dict[str, tuple[float, ...]]) -> list[float]:
    table = actor.table
    book = charters(table)
    voted_on = [v.corp for v in book.votes if actor.step == "vote" and v.id == actor.request]
    rows: list[float] = []
    for corp in actor.corporations:
        charter, shares = book.of[corp.id], total_shares(table, corp) or 1
        rows += (
            1,
            corp.controller == actor.player.id,
            _seat_number(actor, corp.controller),
            corp.cash,
            net_worth(table, corp),
            charter.rent_policy == PAYOUT,
            charter.locked_turns,
            corp.id in voted_on,
            corp.shares.get(corp.id, 0) / shares,
        )
        rows += loans.get(corp.id, _NO_LOANS)
        rows += [player.shares.get(corp.id, 0) / shares for player in actor.players]
        rows += [0] * (MAX_PLAYERS - len(actor.players))
    return rows


def _held_of(actor: Actor, group: list[Tile]) -> tuple[int, int]:
    """Return the most deeds of a group that one owner has: on the seat's side, and on any other."""
    deeds, parties = actor.table.deeds, actor.table.state.parties
    own = rivals = 0
    for tile in group:
        if owner := deeds.owner[tile.index]:
            count = len(deeds.siblings(tile))
            if parties[owner].controller == actor.player.id:
                own = max(own, count)
            else:
                rivals = max(rivals, count)
    return own, rivals


def _deed_rows(actor: Actor) -> list[float]:
    table = actor.table
    board, deeds = table.board, table.deeds
    slots = {corp.id: n / CORPORATION_SLOTS for n, corp in enumerate(actor.corporations, 1)}
    owners: dict[str, tuple[float, ...]] = {"": (0, 0, 0, 0)}
    held = [(0, 0), *[_held_of(actor, group) for group in board.groups.values()]]
    rows: list[float] = []
    for tile in board.deeds:
        place = tile.index
        owner = deeds.owner[place]
        if owner not in owners:
            owners[owner] = _owner(actor, table.party(owner), slots)
        (own, rivals), size = held[board.group_number[place]], len(board.group[place])
        level = deeds.level[place]
        rows += owners[owner]
        rows += (
            level and level / len(board.ladder[place]),
            deeds.mortgaged[place],
            rent_of(table, tile) if owner else 0,
            own / size,
            rivals / size,
        )
    return rows


def _owner(actor: Actor, owner: Party, slots: dict[str, float]) -> tuple[float, ...]:
    is_own = owner.controller == actor.player.id
    slot = 0 if owner.id == owner.controller else slots.get(owner.id, -1)
    return is_own, not is_own, _seat_number(actor, owner.controller), slot


def _goods(table: Table, goods: Bundle) -> tuple[float, ...]:
    stakes = [n / (total_shares(table, table.party(t)) or 1) for t, n in goods.shares.items()]
    return (
        goods.cash,
        book_value(table, goods) - goods.cash,
        min(1, max(stakes, default=0)),
        goods.new_shares_worth,
        sum(goods.items.values()),
    )


def _at_stake(actor: Actor, taken: Sequence[int]) -> tuple[Sequence[Tile], Sequence[Tile]]:
    """Return the deeds that the decision may bring to the seat, and those that it may take away."""
    table = actor.table
    state, tiles = table.state, table.board.tiles
    if actor.step == "offer":
        offer = actor.offer
        return offer.give.properties, offer.get.properties
    coming: list[Tile] = []
    going: list[Tile] = []
    for action in taken:
        if 0 <= action - FIRST_TILE < len(tiles) and (tile := tiles[action - FIRST_TILE]).price:
            owner = table.deeds.owner[tile.index]
            is_own = owner and table.party(owner).controller == actor.player.id
            (going if is_own else coming).append(tile)
    for_sale = state.auction.tile if state.auction else state.turn.for_sale
    return coming or ([for_sale] if for_sale and not going else []), going


def _summary(actor: Actor, tiles: Sequence[Tile], is_coming: bool) -> tuple[float, ...]:
    """Sum up some deeds. Of several groups, the one nearest to whole for their taker is shown."""
    board = actor.table.board
    value, nearest = 0, (0.0, False, 0.0, 0.0)
    for tile in tiles:
        value += actor.table.deeds.book_value(tile)
        group = board.group[tile.index]
        own, rivals = _held_of(actor, group)
        after = (own if is_coming else rivals) + len([t for t in tiles if t in group])
        size, has_ladder = len(group), bool(board.ladder[tile.index])
        nearest = max(nearest, (min(1, after / size), has_ladder, own / size, rivals / size))
    after_part, has_ladder, own_part, rivals_part = nearest
    return len(tiles), value, own_part, rivals_part, after_part == 1, has_ladder
