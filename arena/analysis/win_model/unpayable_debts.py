"""Plays out a debt that cannot be paid, so that the model is shown the bankruptcy instead."""

from arena.engine import referee
from arena.engine.finance.corporations.charters import total_shares
from arena.engine.finance.loans.book import cheapest_term
from arena.engine.finance.loans.credit_limit import can_borrow
from arena.engine.ledger.claims import owed_by, shortfall
from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.permissions import acting_field
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party
from arena.engine.table import Table


def after_unpayable_debts(table: Table) -> Table:
    """Return a copy in which the mover is out, if its defaults would ruin it; else `table`."""
    state = table.state
    seat = state.turn.seat
    if state.ending is not None or not (state.claims and owed_by(table, state.seats[seat])):
        return table
    trial = table.public_copy()
    debtor = trial.state.seats[seat]
    try:
        while owed_by(trial, debtor) and (action := referee.default_action(trial, debtor)):
            referee.apply(trial, seat, action.type, action.payload)
    except NeedsChanceError:
        return table
    return trial if debtor.out else table


def after_rescue_or_ruin(table: Table) -> Table:
    """Do as `after_unpayable_debts`, but first let the mover draw on the corporations it chairs.

    It takes its own credit, then has each corporation borrow and pay a dividend. If that saves it,
    the copy shows those moves made.
    """
    ruined, seat = after_unpayable_debts(table), table.state.turn.seat
    if ruined is table or len(table.run_by(table.state.seats[seat])) == 1:
        return ruined
    trial = table.public_copy()
    debtor = trial.state.seats[seat]
    _borrow(trial, debtor, shortfall(trial, debtor))
    for corp in trial.run_by(debtor)[1:]:
        if held := debtor.shares.get(corp.id, 0):
            wanted = -(-shortfall(trial, debtor) * total_shares(trial, corp) // held)
            _borrow(trial, corp, wanted - corp.cash)
            paid = min(wanted, corp.cash, net_worth(trial, corp))
            _if_allowed(trial, "pay_dividend", paid, {"corp": corp.id})
    return trial if after_unpayable_debts(trial) is trial else ruined


def _borrow(table: Table, party: Party, wanted: int) -> None:
    if table.options["loans"]:
        terms = {"term": cheapest_term(table), **acting_field(party)}
        _if_allowed(table, "take_loan", min(wanted, can_borrow(table, party)), terms)


def _if_allowed(table: Table, type: str, cents: int, terms: Json) -> None:
    move = table.state.turn.seat, type, {"amount": dollars(cents), **terms}
    if cents > 0 and referee.allows(table, *move):
        referee.apply(table, *move)
