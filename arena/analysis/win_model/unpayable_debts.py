"""Plays out a debt that cannot be paid, so that the model is shown the bankruptcy instead."""

from arena.engine import referee
from arena.engine.ledger.claims import owed_by
from arena.engine.model.chance import NeedsChanceError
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
