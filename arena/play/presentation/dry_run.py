"""A dry run: what an action would change, worked out on a copy that knows no secret."""

from arena.engine.advice.consequences import consequences
from arena.engine.advice.raising import for_debts, with_advice
from arena.engine.advice.trial import accept_new_offer, try_out
from arena.engine.advice.warnings import warnings
from arena.engine.errors import ActionError, Message, Wording
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.messages import told_to_agents
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party, Player
from arena.engine.table import Table
from arena.play.presentation.for_people import PersonFormatter, PreviewFormatter
from arena.play.presentation.log import EventFormatter, lines_for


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


def _warnings(trial: Table, player: Player) -> list[Message]:
    if player.out or player.id in trial.state.resigning:
        return [Message(Wording("this bankrupts you", "this will bankrupt you"))]
    return [] if trial.state.ending else warnings(trial, player, for_debts(trial, player))


def dry_run(table: Table, seat: str, type: str, payload: object, for_people: bool = False) -> Json:
    """Return what an action would change for each party, its log, consequences and warnings.

    With `for_people`, those are also given in a person's words, under that key.
    """
    try:
        trial = try_out(table, seat, type, payload)
    except ActionError as error:
        raise with_advice(table, seat, type, error) from None
    except NeedsChanceError:
        return {"changes": {}, "depends_on_chance": True}
    report: Json = {"log": lines_for(trial, seat, trial.events)}
    played, trial.events = trial.events, []
    report["if_accepted"] = accept_new_offer(table, trial)
    report["secret_ceilings_ignored"] = table.state.auction is not None and type != "pass_auction"
    player = trial.state.seats[seat]
    warned = [*trial.warnings, *_warnings(trial, player)]
    to_come = consequences(table, trial, player)
    # What accepting an offer would log is a consequence of making it.
    on_acceptance = filter(None, map(EventFormatter(trial, seat).preview, trial.events))
    report["consequences"] = [*on_acceptance, *map(told_to_agents, to_come)]
    report["warnings"] = list(map(told_to_agents, warned))
    if for_people:
        words = PreviewFormatter(trial, seat)
        report["for_people"] = {
            "log": words.log(played),
            "consequences": [*words.log(trial.events), *map(words.consequence, to_come)],
            "warnings": list(map(PersonFormatter(trial, seat).sentence, warned)),
        }
    parties = [party for party in trial.state.parties.values() if party.id not in (BANK, POOL)]
    changes = {party.id: change for party in parties if (change := _change(table, trial, party))}
    return {"changes": changes} | {name: part for name, part in report.items() if part}
