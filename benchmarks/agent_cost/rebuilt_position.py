"""Rebuilds a position from a `standard` state, so that a reference bot can judge it.

That state is far smaller than a `full` one. What it lacks, such as the sum lent, is estimated.
"""

from arena.engine.finance.corporations.charters import Charter, Vote, charters
from arena.engine.finance.corporations.party import CORPORATION
from arena.engine.finance.loans.book import Loan, loan_book
from arena.engine.model.chance import SealedChance
from arena.engine.model.definition import Json
from arena.engine.model.money import cents
from arena.engine.model.parties import Party
from arena.engine.model.pending import Auction, Bundle, Claim, Offer
from arena.engine.model.state import Turn
from arena.engine.registry.rules import Rules
from arena.engine.setup import empty_table
from arena.engine.table import Table


def rebuilt(rules: Rules, state: Json) -> Table:
    """Return the table that a state of `mortgage` describes."""
    players = sorted([state["you"], *state["rivals"]], key=lambda player: player["id"])
    table = empty_table(rules, [player["name"] for player in players], SealedChance())
    table.state.round = state["round"]
    for shown in state.get("corporations", ()):
        _add_corporation(table, shown)
    for player, shown in zip(table.state.players, players, strict=True):
        player.out, player.in_jail = "bankrupt" in shown, "in_jail" in shown
        player.at = table.board.by_id[shown["at"]].index if "at" in shown else 0
        player.items = dict(shown.get("items", {}))
        shares = shown.get("shares", {})
        player.shares = {name: n for name, n in shares.items() if name in table.state.parties}
        _add_holdings(table, player, shown)
    _add_business(table, state)
    return table


def _add_corporation(table: Table, shown: Json) -> None:
    corp = Party(shown["ticker"], shown.get("chairman", ""), CORPORATION)
    table.add_party(corp)
    corp.out = "insolvent" in shown
    corp.shares = {corp.id: shown["treasury_shares"]} if "treasury_shares" in shown else {}
    policy = shown.get("rent_policy", "reinvest")
    charters(table).of[corp.id] = Charter(corp.chairman, policy, shown.get("locked_turns", 0))
    _add_holdings(table, corp, shown)


def _add_holdings(table: Table, party: Party, shown: Json) -> None:
    party.cash = cents(shown.get("cash", 0))
    for tile, level in shown.get("owns", {}).items():
        table.deeds.set(table.board.by_id[tile], party.id, level, False)
    for debt in shown.get("owes", ()):
        table.state.claims.append(Claim(party.id, debt["to"], cents(debt["amount"]), "rent"))
    terms = {rate: int(term) for term, rate in table.options["loan_rates"].items()}
    book = loan_book(table)
    for loan in shown.get("loans", ()):
        balance, rate, left = cents(loan["balance"]), loan["rate"], loan["turns_left"]
        term, autopay = terms[rate], "autopay" in loan
        lent = balance if autopay else int(balance / (1 + rate / 100) ** (term - left)) - 2
        book.loans.append(Loan(loan["id"], party.id, balance, lent, rate, term, left, autopay))
        book.made = max(book.made, int(loan["id"][1:]))


def _add_business(table: Table, state: Json) -> None:
    position, seat = table.state, state["you"]["id"]
    legal = {action["type"] for action in state.get("legal_actions", ())}
    turn = position.turn = Turn(state["turn"], 0)
    turn.roll_due = "roll_dice" in legal
    turn.rolls = int("end_turn" in legal or "start_auction" in legal)
    if "start_auction" in legal:
        turn.for_sale = table.tile_of(position.seats[seat])
    if auction := state.get("auction"):
        tile, bid = table.board.by_id[auction["tile"]], cents(auction["high_bid"])
        passed = tuple(auction.get("passed", ()))
        position.auction = Auction(tile, seat, bid, auction.get("high_bidder", ""), passed)
    for offer in state.get("offers", ()):
        give, get = (Bundle.from_json(table.board, offer[side]) for side in ("give", "get"))
        parties = table.party(offer["from"]).controller, offer["from"], offer["to"]
        position.offers.append(
            Offer(offer["id"], *parties, give, get, offer.get("into", ""), "", 0)
        )
        position.serial = int(offer["id"][1:])
    for vote in state.get("votes", ()):
        agreed = tuple(other for other in position.seats if other not in vote["waiting_for"])
        charters(table).votes.append(
            Vote("V0", vote["corp"], vote["policy"], vote["by"], agreed, 0)
        )
