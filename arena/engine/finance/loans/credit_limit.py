"""How much a party may borrow."""

from arena.engine.finance.loans.book import MAX_LOANS, loan_book
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars, percent_of
from arena.engine.model.parties import Party, Player
from arena.engine.table import Table


def collateral(table: Table, party: Party) -> int:
    """Return the value that a party may borrow against."""
    value: int = table.deeds.book_total(party.id) + sum(table.fire("collateral", party))
    return value


def credit_limit(table: Table, party: Party) -> int:
    return percent_of(collateral(table, party), table.options["loan_limit"])


def can_borrow(table: Table, party: Party) -> int:
    """Return how much more a party may borrow now."""
    book = loan_book(table)
    if len(book.loans) >= MAX_LOANS and len(book.of(party)) >= MAX_LOANS:
        return 0
    return max(0, credit_limit(table, party) - book.owed(party))


def show_credit(table: Table, party: Party, saved: Json) -> None:
    """Add a party's debt and what it can borrow to its entry in the public state."""
    if isinstance(party, Player):
        saved["worth"]["loans"] = dollars(loan_book(table).owed(party))
    saved["can_borrow"] = dollars(can_borrow(table, party))
