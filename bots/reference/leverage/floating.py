"""The champion's corporations: floated for their credit, and bought when their shares are free.

A debtor may not float, so it must be done before the roll that could make one.
"""

from math import floor

from arena import Action, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.leverage.two_credit_lines import can_raise, own_corporations, raise_cash
from bots.reference.strategy import common_moves
from bots.reference.valuation.groups import board_values_of
from bots.reference.valuation.holdings import holdings_of

_TICKERS = ("TRUST", "ESTATE", "REALTY", "HOMES", "LAND", "TOWERS", "PLAZA", "MANOR")


def worst_rent(view: View, next_roll: bool) -> float:
    """Return the highest rent of rivals' buildings: anywhere, or within the seat's next roll."""
    board, levels, owners = board_values_of(view), view.levels, view.owners
    near = board.after_roll[view.place]
    rents = [
        deed.rents_by_level[levels[deed.place]]
        for deed in board.buildable_deeds
        if levels[deed.place]
        and (near[deed.place] or not next_roll)
        and view.chairman_of(owners[deed.place]) != view.seat
    ]
    return max(rents, default=0.0)


def shelter(view: View, danger: float) -> Action | None:
    """Return the next move that floats its built groups, or all if `danger` could ruin it."""
    if view.chaired:
        for corp in own_corporations(view):
            if corp.rent_policy != "payout" and (move := _pay_rent_out(view, corp.ticker)):
                return move
    holdings, levels = holdings_of(view, view.seat), view.levels
    built = [group for group in holdings.groups if any(levels[place] for place in group.places)]
    deeds = [deed for group in built for deed in group.deeds if deed in holdings.deeds]
    why = "it pays no repairs, and can borrow when I no longer can"
    move = _put_in(view, deeds, why)
    danger = max(danger, holdings.board.average_price)
    if move is not None or not holdings.deeds or danger <= view.cash or danger <= can_raise(view):
        return move
    why = "one bad roll could ruin me, and it can borrow on them too"
    return _put_in(view, _unmortgaged(view), why)


def unfloated_credit(view: View) -> float:
    """Return what a corporation could borrow on the deeds that the seat still holds itself."""
    limit: float = view.options["loan_limit"] / 100
    return limit * sum([view.book_value(deed.id) for deed in _unmortgaged(view)])


def float_for_credit(view: View, why: str) -> Action | None:
    """Return a move that floats its groups, or else its other deeds, which it may yet trade."""
    loose, deeds = holdings_of(view, view.seat).unbuildable, _unmortgaged(view)
    why = f"my credit is used up, but it can borrow on them {why}"
    return _put_in(view, [deed for deed in deeds if deed not in loose] or deeds, why)


def _unmortgaged(view: View) -> list[DeedTerms]:
    mortgaged = view.mortgaged
    return [deed for deed in holdings_of(view, view.seat).deeds if not mortgaged[deed.place]]


def reunite(view: View) -> Action | None:
    """Return a move that adds its deeds to its own corporation, if that has the group's rest."""
    for corp in own_corporations(view):
        mine, theirs = holdings_of(view, view.seat), holdings_of(view, corp.ticker)
        for group, count in theirs.counts.items():
            if group in mine.counts and count + mine.counts[group] >= min(group.needs, group.size):
                deeds = [deed.id for deed in group.deeds if deed in mine.deeds]
                note = f"Bringing the {group.name} group together in {corp.ticker}."
                if move := _add(view, corp.ticker, deeds, note):
                    return move
    return None


def buy_treasury_shares(view: View) -> Action | None:
    """Return the next move towards buying treasury shares that leave it in the chair.

    The price goes into a treasury that it then controls.
    """
    for corp in view.corporations:
        if not corp.treasury_shares or corp.nav <= 0:
            continue
        each = corp.nav / corp.total_shares
        count = min(corp.treasury_shares, floor((view.cash + view.can_borrow() - 1) / each))
        majority = 2 * (view.me.shares.get(corp.ticker, 0) + count) > corp.total_shares
        if 10 * count < corp.treasury_shares or not (
            majority or corp.chairman in (None, view.seat)
        ):
            continue
        if count * each + 0.01 > view.cash:
            why = f"to buy into {corp.ticker}"
            return raise_cash(view, view.seat, count * each + 0.01 - view.cash, why)
        note = f"What I pay for these shares goes into {corp.ticker}, which I will run."
        move = Action("buy_shares", {"corp": corp.ticker, "shares": count}, note)
        if view.allows(move):
            return move
    return None


def _pay_rent_out(view: View, ticker: str) -> Action | None:
    """Return a move that has rent paid out, if no rival would share it."""
    if any(ticker in rival.shares for rival in view.rivals):
        return None
    payload, note = (
        {"corp": ticker, "policy": "payout"},
        f"I hold all of {ticker}, so its rents may as well come to me.",
    )
    for type in ("set_rent_policy", "propose_rent_policy"):
        if view.allows(move := Action(type, payload, note)):
            return move
    return None


def _put_in(view: View, deeds: list[DeedTerms], why: str) -> Action | None:
    """Return a move that puts deeds into a corporation that is all its own, old or new."""
    if not deeds:
        return None
    ids, note = [deed.id for deed in deeds], f"These go into a corporation of my own: {why}."
    for corp in own_corporations(view):
        if view.me.shares[corp.ticker] == corp.total_shares and (
            move := _add(view, corp.ticker, ids, note)
        ):
            return move
    # A rival could use up the usual names, but not foresee the last.
    for ticker in (*[name + view.seat[1:] for name in _TICKERS], f"CO{view.version % 10**6}"):
        move = Action("create_ipo", {"ticker": ticker, "properties": ids}, note)
        if view.allows(move):
            return move
    return None


def _add(view: View, ticker: str, deeds: list[str], note: str) -> Action | None:
    shared = any(ticker in rival.shares for rival in view.rivals)
    payload = {"corp": ticker, "properties": deeds, "issue_shares": shared}
    return common_moves.if_allowed(view, Action("add_to_corporation", payload, note))
