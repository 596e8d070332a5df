"""Tries an action on a copy of the game that knows no secret."""

from arena.engine import referee
from arena.engine.base.trades.terms import deal_of
from arena.engine.table import Table


def try_out(table: Table, seat: str, type: str, payload: object) -> Table:
    """Return a copy on which the action has been played, with its events in `events`.

    Raises ActionError if it is refused, and NeedsChanceError if it would roll or draw.
    """
    trial = table.public_copy()
    referee.apply(trial, seat, type, payload)
    return trial


def accept_new_offer(table: Table, trial: Table) -> bool:
    """Carry out on the trial any offer that was made there, and return whether there was one."""
    offers = trial.state.offers
    if not offers or offers[-1] in table.state.offers:
        return False
    deal_of(trial, offers.pop()).carry_out(trial)
    return True
