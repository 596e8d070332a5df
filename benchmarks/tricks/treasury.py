"""Moving money between a trickster, the bank and the corporations that it owns."""

from math import ceil, floor

from arena import Action, View
from arena.play.view.values import CorporationInfo
from bots.reference.strategy.borrowing import cheapest_term
from bots.reference.valuation.holdings import holdings_of

OWNED = 0.9  # of the shares: so many that what goes to the others hardly matters
WELL_BUILT = 3  # houses on each street


def stake(view: View, corp: CorporationInfo) -> float:
    return view.me.shares.get(corp.ticker, 0) / corp.total_shares


def owned(view: View, least: float = OWNED) -> list[CorporationInfo]:
    """Return the corporations that the seat chairs and holds at least this part of."""
    if not view.chaired:
        return []
    return [c for c in view.corporations if c.chairman == view.seat and stake(view, c) >= least]


def ipo(view: View, tiles: list[str]) -> tuple[str, Action]:
    """Return a free ticker, and the move that floats these deeds under it."""
    ticker = f"{view.seat.upper()}V{view.version % 100_000}"
    return ticker, Action("create_ipo", {"ticker": ticker, "properties": tiles})


def loan(view: View, amount: float, corp: str = "") -> list[Action]:
    """Return the move that borrows whole dollars on the cheapest term; none for less than one."""
    if amount < 1:
        return []
    terms = {"amount": floor(amount), "term": cheapest_term(view)[0], "autopay": False}
    return [Action("take_loan", terms | ({"corp": corp} if corp else {}))]


def dividend(ticker: str, amount: float) -> list[Action]:
    return (
        [Action("pay_dividend", {"corp": ticker, "amount": floor(amount)})] if amount >= 1 else []
    )


def payment(ticker: str, amount: float) -> list[Action]:
    """Return the move that pays cash into a corporation, for new shares."""
    return [Action("send_money", {"to": ticker, "amount": floor(amount)})] if amount >= 1 else []


def _drawable(view: View, corp: CorporationInfo) -> int:
    """Return the largest dividend that a corporation could pay, with a loan."""
    return floor(max(0, min(corp.nav, floor(corp.cash) + floor(view.can_borrow(corp.ticker)))))


def funds(view: View) -> int:
    """Return the seat's cash, with all that `raise_cash` could add."""
    drawn = [floor(_drawable(view, corp) * stake(view, corp)) for corp in owned(view)]
    return floor(view.cash) + floor(view.can_borrow()) + sum(drawn)


def raise_cash(view: View, amount: float) -> list[Action]:
    """Return the moves that bring in `amount`, or as much of it as they can.

    Its own credit goes first, since a corporation's loan makes the shares worth less to a lender.
    """
    if amount <= 0:
        return []
    own = min(ceil(amount), floor(view.can_borrow()))
    moves, amount = loan(view, own), amount - own
    for corp in owned(view):
        if amount > 0:
            paid = min(ceil(amount / stake(view, corp)), _drawable(view, corp))
            moves += loan(view, ceil(paid - corp.cash), corp.ticker) + dividend(corp.ticker, paid)
            amount -= paid * stake(view, corp)
    return moves


def rescue(view: View) -> list[Action]:
    """Return the moves that pay a debt through its corporations, if its own credit falls short."""
    short = view.shortfall() if view.chaired and view.me.owes else 0
    return raise_cash(view, short) if view.can_borrow() < short <= funds(view) else []


def interest_money(view: View) -> list[Action]:
    """Return the moves that find the interest on a loan which is due, and over the limit."""
    for party in [view.seat, *[corp.ticker for corp in owned(view)]] if view.chaired else ():
        if view.shortfall(party) and view.can_borrow(party) < 1:
            interest = sum([loan.balance - loan.lent for loan in view.loans_of(party)])
            short = ceil(interest - view.cash_of(party))
            if party == view.seat:
                return raise_cash(view, short)
            if short > 0:
                gift = {"to": party, "amount": short, "issue_shares": False}
                return [*raise_cash(view, short - view.cash), Action("send_money", gift)]
    return []


def upkeep(view: View) -> list[Action]:
    """Return a move that unites a group in one of its corporations, or has rent paid out."""
    for corp in owned(view, 0.5):
        holdings, own = holdings_of(view, corp.ticker), holdings_of(view, view.seat)
        for group, held in holdings.counts.items():
            if held < group.size == held + own.counts.get(group, 0):
                tiles = [deed.id for deed in group.deeds if deed in own.deeds]
                move = Action("add_to_corporation", {"corp": corp.ticker, "properties": tiles})
                if view.allows(move):
                    return [move]
        if corp.rent_policy != "payout" and holdings.groups and stake(view, corp) == 1:
            move = Action("propose_rent_policy", {"corp": corp.ticker, "policy": "payout"})
            if view.allows(move):
                return [move]
    return []


def cost_to_build(view: View, owner: str) -> float:
    """Return what it would cost to have all of an owner's groups well built."""
    steps = holdings_of(view, owner).remaining_steps(view.levels)
    return sum([step.cost for step in steps if step.level < WELL_BUILT])


def building_money(view: View) -> list[Action]:
    """Return the move that gives one of its corporations the seat's spare cash to build with."""
    for corp in owned(view, 0.5):
        wanted = cost_to_build(view, corp.ticker) - corp.cash
        reserve = holdings_of(view, view.seat).reserve(view)
        amount = min(wanted, view.cash, view.cash + view.can_borrow() - reserve)
        if amount >= 1 and corp.nav > 0:
            return payment(corp.ticker, amount)
    return []
