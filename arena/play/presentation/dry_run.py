"""A dry run: what an action would change, worked out on a copy that knows no secret."""

from arena.engine import referee
from arena.engine.base.bankruptcy import warnings
from arena.engine.base.trades.terms import deal_of
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party
from arena.engine.table import Table
from arena.play.presentation.log import lines_for


def _change(before: Table, after: Table, party: Party) -> Json:
    was = before.state.parties.get(party.id) or Party(party.id)
    change: Json = {
        "cash": dollars(party.cash - was.cash),
        "net_worth": dollars(net_worth(after, party) - net_worth(before, was)),
    }
    for kind in after.rules.assets:
        old, new = was.holdings.get(kind, {}), party.holdings[kind]
        moved = {name: new.get(name, 0) - old.get(name, 0) for name in sorted({*old, *new})}
        change[kind] = {name: count for name, count in moved.items() if count}
    return {name: amount for name, amount in change.items() if amount}


def dry_run(table: Table, seat: str, type: str, payload: object) -> Json:
    """Return what an action would change for each party, with its log lines and warnings."""
    trial = table.public_copy()
    try:
        referee.apply(trial, seat, type, payload)
    except NeedsChanceError:
        return {"changes": {}, "depends_on_chance": True}
    report: Json = {"log": lines_for(trial, seat, trial.events)}
    if trial.state.offers and trial.state.offers[-1] not in table.state.offers:
        deal_of(trial, trial.state.offers[-1]).carry_out(trial)
        report["if_accepted"] = True
    if table.state.auction is not None and type != "pass_auction":
        report["secret_ceilings_ignored"] = True
    player = trial.state.seats[seat]
    if player.out or seat in trial.state.resigning:
        report["warnings"] = ["this bankrupts you"]
    elif trial.state.ending is None:
        report["warnings"] = warnings(trial, player)
    parties = [party for party in trial.state.parties.values() if party.id not in (BANK, POOL)]
    changes = {party.id: change for party in parties if (change := _change(table, trial, party))}
    return {"changes": changes} | {name: part for name, part in report.items() if part}
