"""The typed, read-only values that a View hands out. Amounts are dollars."""

from ast import literal_eval
from functools import lru_cache
from typing import NamedTuple

from arena.engine.base.trades.terms import book_value
from arena.engine.finance.corporations.charters import (
    charters,
    total_shares,
    yet_to_vote,
)
from arena.engine.finance.loans.book import loan_book
from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model import parties, pending
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import DOLLAR, dollars
from arena.engine.model.state import copy_json
from arena.engine.table import Table


class PlayerInfo(NamedTuple):
    id: str
    name: str
    cash: float
    at: str
    in_jail: bool
    bankrupt: bool
    owes: float
    items: dict[str, int]
    shares: dict[str, int]


class TurnInfo(NamedTuple):
    seat: str
    number: int
    roll_due: bool
    rolls: int
    my_actions: int
    my_offers: int


class DeedInfo(NamedTuple):
    id: str
    kind: str
    group: str
    price: float
    owner: str | None
    level: int
    mortgaged: bool
    next_building_cost: float | None  # None at the top of its ladder


class AuctionInfo(NamedTuple):
    tile: str
    high_bid: float
    high_bidder: str | None
    min_bid: float
    passed: tuple[str, ...]


class ChoiceInfo(NamedTuple):
    seat: str
    question: str
    options: dict[str, str]  # id to label
    default: str


class OfferInfo(NamedTuple):
    id: str
    sender: str  # a seat or a ticker
    to: str
    answerer: str  # the seat that decides
    give: Json  # what the sender hands over, as in a payload
    get: Json
    give_value: float  # at book value, but new shares at whatever the offer says they are worth
    get_value: float
    into: str | None


class Terms(NamedTuple):
    """What an offer would move, and between whom."""

    sender: str  # a seat or a ticker
    to: str
    give: Json  # what the sender hands over, as in a payload
    get: Json
    into: str | None = None


class LoanInfo(NamedTuple):
    id: str
    borrower: str
    balance: float
    lent: float
    rate: float
    turns_left: int
    autopay: bool
    next_payment: float


class CorporationInfo(NamedTuple):
    ticker: str
    chairman: str | None
    cash: float
    nav: float
    total_shares: int
    treasury_shares: int
    rent_policy: str
    locked_turns: int


class VoteInfo(NamedTuple):
    corp: str
    policy: str
    waiting_for: list[str]


def player(table: Table, p: parties.Player) -> PlayerInfo:
    cash, owes, at = dollars(p.cash), dollars(owed_by(table, p)), table.tile_of(p).id
    return PlayerInfo(p.id, p.name, cash, at, p.in_jail, p.out, owes, dict(p.items), dict(p.shares))


def turn(table: Table, seat: str) -> TurnInfo:
    t = table.state.turn
    return TurnInfo(
        t.seat, t.number, t.roll_due, t.rolls, t.actions.get(seat, 0), t.offers.count(seat)
    )


def deed(table: Table, tile: Tile) -> DeedInfo:
    deeds, board = table.deeds, table.board
    level = deeds.level[tile.index]
    topped = level >= len(board.ladder[tile.index])
    return DeedInfo(
        tile.id,
        tile.kind,
        tile.group or tile.id,
        dollars(tile.price),
        deeds.owner[tile.index] or None,
        level,
        deeds.mortgaged[tile.index],
        None if topped else dollars(board.step_cost(tile, level)),
    )


def auction(table: Table) -> AuctionInfo | None:
    a = table.state.auction
    if a is None:
        return None
    least = dollars(a.high_bid + DOLLAR)
    return AuctionInfo(a.tile.id, dollars(a.high_bid), a.high_bidder or None, least, a.passed)


def choice(table: Table) -> ChoiceInfo | None:
    for c in table.state.choices:
        return ChoiceInfo(c.seat, c.question, dict(c.options), c.default)
    return None


def offer(table: Table, o: pending.Offer) -> OfferInfo:
    return OfferInfo(
        o.id,
        o.giver,
        o.to,
        table.party(o.to).controller,
        o.give.to_json(),
        o.get.to_json(),
        dollars(book_value(table, o.give)),
        dollars(book_value(table, o.get)),
        o.into or None,
    )


def declined(table: Table) -> list[Terms]:
    """Read back what `Offer.terms` wrote of each offer that was refused in this turn."""
    found = []
    for text in table.state.turn.refused:
        parties, _, sides = text.partition(" ")
        if ">" in parties:  # the others are votes
            sender, to, into = parties.split(">")
            give, get = copy_json(_read_sides(sides))
            found.append(Terms(sender, to, give, get, into or None))
    return found


@lru_cache(maxsize=64)  # each is read many times in its turn, and reading is slow
def _read_sides(sides: str) -> object:
    return literal_eval(sides.replace("} {", "}, {"))


def loans(table: Table, borrower: str = "") -> list[LoanInfo]:
    if not table.options["loans"]:
        return []
    return [
        LoanInfo(
            loan.id,
            loan.borrower,
            dollars(loan.balance),
            dollars(loan.lent),
            loan.rate,
            loan.turns_left,
            loan.autopay,
            dollars(loan.next_payment()),
        )
        for loan in loan_book(table).loans
        if not borrower or loan.borrower == borrower
    ]


def tickers(table: Table) -> list[str]:
    if "corporations" not in table.state.sections:
        return []
    return [ticker for ticker in charters(table).of if not table.party(ticker).out]


def corporation(table: Table, ticker: str) -> CorporationInfo:
    corp, charter = table.party(ticker), charters(table).of[ticker]
    return CorporationInfo(
        ticker,
        corp.controller or None,
        dollars(corp.cash),
        dollars(net_worth(table, corp)),
        total_shares(table, corp),
        corp.shares.get(ticker, 0),
        charter.rent_policy,
        charter.locked_turns,
    )


def votes(table: Table) -> list[VoteInfo]:
    if not table.options["corporations"]:
        return []
    return [VoteInfo(v.corp, v.policy, yet_to_vote(table, v)) for v in charters(table).votes]
