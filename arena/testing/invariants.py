"""What must be true of a game after every action."""

from collections import Counter

from arena.engine import referee
from arena.engine.base.building import stock_left
from arena.engine.finance.corporations.charters import holders, live_corporations, total_shares
from arena.engine.finance.corporations.ipo import FIRST_SHARES
from arena.engine.finance.loans.book import MAX_LOANS, loan_book
from arena.engine.registry.fields import MAX_COUNT
from arena.engine.table import Table
from arena.play.game import Game


class InvariantError(AssertionError):
    """A rule has left the game in a position that no play should reach."""


def must(holds: object, what: str) -> None:
    """Raise InvariantError unless something holds."""
    if not holds:
        raise InvariantError(f"It is no longer true that {what}.")


def _money(table: Table) -> None:
    parties = table.state.parties.values()
    must(sum(party.cash for party in parties) == 0, "all cash came from the bank")
    for party in parties:
        must(type(party.cash) is int, "cash is whole cents")
        must(party.cash >= 0 or party is table.bank, "nobody's cash is below zero")
        counts = [n for held in (party.items, *party.holdings.values()) for n in held.values()]
        must(min(counts, default=1) > 0, "holdings are positive")
        if party.out:
            held = party.cash or counts or table.deeds.held_by(party.id)
            must(not held, "those who are out hold nothing")
    for claim in table.state.claims:
        debtor, creditor = table.party(claim.debtor), table.party(claim.creditor)
        must(claim.amount > 0 and not debtor.cash, "a debtor's cash goes to their claims")
        must(not debtor.out and not creditor.out, "claims lapse with their parties")


def _buildings(table: Table) -> None:
    deeds = table.deeds
    must(min((*stock_left(table).values(), 0)) >= 0, "no more is built than the bank had")
    standing = dict.fromkeys(deeds.pieces_out, 0)
    for tile in table.board.deeds:
        level = deeds.level[tile.index]
        deeds.count_pieces(standing, tile, level, 1)
        if level or deeds.mortgaged[tile.index]:
            must(deeds.owner[tile.index], "an unowned deed is bare and unmortgaged")
            must(not (level and deeds.mortgaged[tile.index]), "a mortgaged deed is bare")
        if level:
            ladder = table.board.ladder[tile.index]
            must(0 < level <= len(ladder), "levels stay on the ladder")
            must(deeds.holds(tile, ladder[level - 1].needs), "buildings have the deeds they need")
    must(standing == deeds.pieces_out, "every building is on the board or in the bank's stock")


def _cards(table: Table) -> None:
    state = table.state
    for deck, cards in table.rules.definition.decks.items():
        out = [*state.drawn.get(deck, ()), *(k.card for k in state.kept if k.deck == deck)]
        must(all(out.count(card.id) <= card.copies for card in cards), "no card is copied")
    for (holder, item), count in Counter((k.holder, k.item) for k in state.kept).items():
        must(table.party(holder).items.get(item, 0) >= count, "somebody holds each kept card")


def _finance(table: Table) -> None:
    if table.options["loans"]:
        loans = loan_book(table).loans
        for loan in loans:
            must(loan.balance > 0 and loan.turns_left > 0, "loans are repaid when due")
            must(not table.party(loan.borrower).out, "loans end with their borrower")
        must(
            max(Counter(x.borrower for x in loans).values(), default=0) <= MAX_LOANS,
            "loans are few",
        )
    if table.options["corporations"]:
        for corp in live_corporations(table):
            total, owners = total_shares(table, corp), holders(table, corp)
            must(FIRST_SHARES <= total <= MAX_COUNT, "no share is lost")
            must(set(corp.shares) <= {corp.id}, "a corporation holds only its own shares")
            must(corp.chairman or not owners, "a corporation with holders has a chairman")
            must(not (corp.chairman and table.party(corp.chairman).out), "chairmen are solvent")
            majority = [p.id for p in owners if p.shares[corp.id] * 2 > total]
            must(majority in ([], [corp.chairman]), "a majority holds the chair")


def _progress(table: Table) -> None:
    state = table.state
    seats = referee.to_act(table)
    if state.ending is not None:
        must(not seats and set(state.ending.ranks) == set(state.seats), "the end ranks everyone")
        return
    must(seats and len(table.solvent()) > 1, "a live game has two players and a seat to act")
    must(not any(state.seats[seat].out for seat in seats), "the bankrupt never act")
    default = referee.default_action(table, state.seats[seats[0]])
    works = default and referee.allows(table, seats[0], default.type, default.payload)
    must(works, "the seat to act has a move that works")


def check_invariants(game: Game) -> None:
    """Check a game's money, buildings, cards and finance. Raises InvariantError on a fault."""
    table = game.table
    for check in (_money, _buildings, _cards, _finance, _progress):
        check(table)
    for event in table.events:
        must(event["type"] in table.rules.events, f"events such as {event['type']} are declared")
        game.describe(event)  # raises if it lacks a field that its wording names
