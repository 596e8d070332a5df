"""A dry run: what an action would change, worked out on a copy that knows no secret."""

from collections.abc import Sequence

from arena.engine.advice.consequences import consequences
from arena.engine.advice.raising import for_debts, with_advice
from arena.engine.advice.trial import accept_new_offer, try_out
from arena.engine.advice.warnings import warnings
from arena.engine.errors import ActionError, Message, Wording
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Json
from arena.engine.model.messages import told_to_agents
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party, Player
from arena.engine.registry.actions import Action
from arena.engine.table import Table
from arena.play.move_lists import Entry, Progress, play_in_order
from arena.play.presentation.for_people import PersonFormatter, PreviewFormatter
from arena.play.presentation.log import EventFormatter
from arena.play.presentation.recent_log import lines_for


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


def dry_run(
    table: Table, seat: str, moves: Sequence[Entry], for_people: bool = False
) -> tuple[Json, Progress]:
    """Return what moves would change for each party, their log, consequences and warnings.

    With `for_people`, those are also given in a person's words, under that key. The second result
    is how far the moves would get.
    """
    trials, may_meet_ceilings = [table.public_copy()], False

    def try_next(move: Action) -> Table:
        nonlocal may_meet_ceilings
        before = trials[-1]
        try:
            trial = try_out(before, seat, move.type, move.payload)
        except ActionError as error:
            raise with_advice(before, seat, move.type, error) from None
        may_meet_ceilings |= before.state.auction is not None and move.type != "pass_auction"
        if trials[1:]:
            trial.events = before.events + trial.events
            trial.warnings = before.warnings + trial.warnings
        trials.append(trial)
        return trial

    progress = play_in_order(trials[0], seat, moves, try_next)
    if progress.refusal is not None:
        raise progress.refusal
    report = _report(table, trials[-1], seat, for_people) if trials[1:] else {"changes": {}}
    doubts = {
        "secret_ceilings_ignored": may_meet_ceilings,
        "depends_on_chance": len(trials) == progress.done,  # the last move could not be tried
    }
    return report | {name: True for name, holds in doubts.items() if holds}, progress


def _report(table: Table, trial: Table, seat: str, for_people: bool) -> Json:
    report: Json = {"log": lines_for(trial, seat, trial.events)}
    played, trial.events = trial.events, []
    report["if_accepted"] = accept_new_offer(table, trial)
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
