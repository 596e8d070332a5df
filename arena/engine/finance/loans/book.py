"""The loans outstanding, and their arithmetic."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from arena.engine.model.definition import Json
from arena.engine.model.money import cents, dollars, half_up, percent_of
from arena.engine.model.parties import Party
from arena.engine.model.state import Section
from arena.engine.table import Table

TERMS: Final = (5, 10, 15)
MAX_LOANS: Final = 20
_WHOLE: Final = 10_000  # rates are worked in hundredths of a percent


@lru_cache(maxsize=256)
def _level_share(rate: int, turns: int) -> tuple[int, int]:
    """Return the fraction of a balance that, paid on each of these turns, just repays it."""
    grown, flat = (_WHOLE + rate) ** turns, _WHOLE**turns
    return rate * grown, _WHOLE * (grown - flat)


@dataclass(slots=True, init=False, eq=False)
class Loan:
    """One loan, with its amounts in cents. Copies of a game share it, so it is never changed."""

    id: str
    borrower: str
    balance: int
    lent: int
    rate: int | float  # percent a turn
    term: int
    turns_left: int
    autopay: bool
    served: int  # the last round in which it was

    # Written out, since mypyc cannot compile the one that a dataclass is given.
    def __init__(
        self,
        id: str,
        borrower: str,
        balance: int,
        lent: int,
        rate: int | float,
        term: int,
        turns_left: int,
        autopay: bool,
        served: int = 0,
    ) -> None:
        self.id = id
        self.borrower = borrower
        self.balance = balance
        self.lent = lent
        self.rate = rate
        self.term = term
        self.turns_left = turns_left
        self.autopay = autopay
        self.served = served

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle by way of `__init__`, which the compiled class cannot be made without."""
        terms = self.rate, self.term, self.turns_left, self.autopay, self.served
        return Loan, (self.id, self.borrower, self.balance, self.lent, *terms)

    def interest(self) -> int:
        return percent_of(self.balance, self.rate)

    def next_payment(self) -> int:
        """Return what the end of the turn takes: a level payment, all of it, or nothing."""
        if self.turns_left == 1:
            return self.balance + self.interest()
        if not self.autopay:
            return 0
        rate = round(self.rate * 100)
        if not rate:
            return half_up(self.balance, self.turns_left)
        numerator, denominator = _level_share(rate, self.turns_left)
        return half_up(self.balance * numerator, denominator)

    def changed(self, balance: int, turns_left: int, served: int) -> "Loan":
        """Return the same loan further on."""
        id, borrower, term, autopay = self.id, self.borrower, self.term, self.autopay
        return Loan(id, borrower, balance, self.lent, self.rate, term, turns_left, autopay, served)

    def final_sum(self) -> int:
        """Return what falls due on its last turn, if nothing is paid before."""
        balance = self.balance
        for _ in range(self.turns_left):
            balance += percent_of(balance, self.rate)
        return balance

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "borrower": self.borrower,
            "balance": dollars(self.balance),
            "lent": dollars(self.lent),
            "rate": self.rate,
            "term": self.term,
            "turns_left": self.turns_left,
            "autopay": self.autopay,
            "served": self.served,
            "next_payment": dollars(self.next_payment()),
        }

    @staticmethod
    def from_json(saved: Json) -> "Loan":
        balance, lent = cents(saved["balance"]), cents(saved["lent"])
        terms = [saved[name] for name in ("rate", "term", "turns_left", "autopay", "served")]
        return Loan(saved["id"], saved["borrower"], balance, lent, *terms)


class LoanBook(Section):
    """Every loan outstanding."""

    def __init__(self) -> None:
        self.loans: list[Loan] = []  # oldest first
        self.made = 0

    def of(self, party: Party) -> list[Loan]:
        return [loan for loan in self.loans if loan.borrower == party.id]

    def borrowers(self) -> list[str]:
        """Return each borrower once, in the order of their oldest loans."""
        found: list[str] = []
        for loan in self.loans:
            if loan.borrower not in found:
                found.append(loan.borrower)
        return found

    def owed(self, party: Party) -> int:
        owed = 0
        for loan in self.loans:
            if loan.borrower == party.id:
                owed += loan.balance
        return owed

    def update(self, loan: Loan) -> None:
        """Replace the loan with the same id. One with nothing left to pay is struck out."""
        loans = []
        for other in self.loans:
            if other.id != loan.id:
                loans.append(other)
            elif loan.balance:
                loans.append(loan)
        self.loans = loans

    def copy(self) -> "LoanBook":
        twin = LoanBook()
        twin.loans, twin.made = self.loans[:], self.made
        return twin

    def save(self, table: Table, public: Json) -> None:
        public["loans"] = [loan.to_json() for loan in self.loans]
        public["loans_made"] = self.made

    def load(self, table: Table, public: Json) -> None:
        self.loans = [Loan.from_json(saved) for saved in public["loans"]]
        self.made = public["loans_made"]


def cheapest_term(table: Table) -> int:
    """Return the term with the lowest rate: the longest, if several share it."""
    rates = table.options["loan_rates"]
    return min(reversed(TERMS), key=lambda term: rates[str(term)])


def loan_book(table: Table) -> LoanBook:
    book: LoanBook = table.state.sections["loans"]
    return book
