"""How much a party may borrow."""

from arena.engine.finance.loans.book import MAX_LOANS, Loan, loan_book
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars, percent_of
from arena.engine.model.parties import Party, Player
from arena.engine.table import Table


def collateral(table: Table, party: Party) -> int:
    """Return the value that a party may borrow against."""
    value = table.deeds.book_total(party.id)
    for pledge in table.rules.hooks["collateral"]:
        more: int | None = pledge(table, party)
        value += more or 0
    return value


def credit_limit(table: Table, party: Party) -> int:
    return percent_of(collateral(table, party), table.options["loan_limit"])


def can_borrow(table: Table, party: Party) -> int:
    """Return how much more a party may borrow now."""
    book = loan_book(table)
    if len(book.loans) >= MAX_LOANS and len(book.of(party)) >= MAX_LOANS:
        return 0
    return max(0, credit_limit(table, party) - book.owed(party))


def most_in_place_of(table: Table, party: Party, loans: list[Loan]) -> tuple[int, int]:
    """Return the most that the limit lends in place of these loans, and the most waived."""
    others = loan_book(table).owed(party) - sum(loan.balance for loan in loans)
    return max(0, credit_limit(table, party) - others), _waived(loans)


def _waived(loans: list[Loan]) -> int:
    balance = lent = 0
    for loan in loans:
        balance += loan.balance
        lent += loan.lent
    return min(balance, lent)


def need_credit(table: Table, party: Party, amount: int, replaced: list[Loan]) -> None:
    """Refuse a loan of this amount, in place of those, if it is over the limit."""
    if replaced and amount <= _waived(replaced):
        return
    within, waived = most_in_place_of(table, party, replaced)
    if amount > max(within, waived):
        who = "You" if isinstance(party, Player) else party.id
        owed = loan_book(table).owed(party) - sum([loan.balance for loan in replaced])
        rolled = (
            "Up to {waived:money}, the lesser of their balance and what they first lent, "
            "is allowed whatever the limit, if the rest is paid in cash."
        )
        raise refusal(
            "{who} can borrow at most {most:money}: {limit}% of {collateral:money} book value, "
            "less {owed:money} owed.",
            rolled if waived > within else "",
            who=who,
            most=dollars(within),
            limit=table.options["loan_limit"],
            collateral=dollars(collateral(table, party)),
            owed=dollars(owed),
            waived=dollars(waived),
        )


def show_credit(table: Table, party: Party, saved: Json) -> None:
    """Add a party's debt and what it can borrow to its entry in the public state."""
    if isinstance(party, Player):
        saved["worth"]["loans"] = dollars(loan_book(table).owed(party))
    saved["can_borrow"] = dollars(can_borrow(table, party))
