"""Ending a turn, and whose is next."""

from math import inf

from arena.engine.base.buying import need_sale_settled
from arena.engine.base.game_end import end_game
from arena.engine.base.turns.standing_orders import note_open_groups
from arena.engine.errors import Wording, not_allowed
from arena.engine.ledger.claims import owed_by
from arena.engine.model.parties import Player
from arena.engine.model.pending import Task
from arena.engine.model.state import Turn
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _stages_of(rules: Rules, seat: str) -> dict[str, list[Task]]:
    phases = rules.phases
    return {stage: [(name, seat, ()) for name in phases[stage][::-1]] for stage in phases}


def begin_stage(table: Table, stage: str, player: Player) -> None:
    """Put the phases of one stage (start, roll or end) on the agenda."""
    stages = table.rules.stages.get(player.id)
    if stages is None:
        stages = table.rules.stages[player.id] = _stages_of(table.rules, player.id)
    table.state.agenda += stages[stage]


def begin_turn(table: Table, player: Player) -> None:
    state = table.state
    state.turn = Turn(player.id, state.turn.number + 1)
    player.turns += 1
    if table.logs_routine:
        table.events.append({"type": "turn_started", "seat": player.id, "round": state.round})
    if table.rules.phases["start"]:
        begin_stage(table, "start", player)


def _clockwise(table: Table) -> tuple[Player, bool]:
    state = table.state
    players = state.players
    place = state.seats[state.turn.seat].place
    size = len(players)
    while True:
        place += 1
        player = players[place % size]
        if not player.out:
            return player, place >= size


def pass_turn(table: Table) -> None:
    """Begin the next player's turn, or end the game if the last round is over."""
    state, next_player = table.state, table.rules.next_player
    player, new_round = _clockwise(table) if next_player is None else next_player(table)
    if new_round:
        table.fire("round_ended")
        if state.ending is not None:
            return
        if state.round == table.options["round_limit"]:
            end_game(table, "round_limit")
            return
        state.round += 1
    begin_turn(table, player)


def turns_before_limit(table: Table, player: Player) -> float:
    """Return how many turns a player has yet to end before the round limit; infinity with none."""
    state, limit = table.state, table.options["round_limit"]
    has_moved = player.place < state.seats[state.turn.seat].place
    return float(limit - state.round + (0 if has_moved else 1)) if limit else inf


def _end_turn(table: Table, player: Player) -> Effect:
    turn = table.state.turn
    if turn.for_sale is not None:
        need_sale_settled(table)
    if turn.roll_due and not (turn.rolls and owed_by(table, player)):
        why = "Doubles oblige another roll" if turn.rolls else "You have not rolled this turn"
        raise not_allowed(f"{why}.", Wording("Send roll_dice first.", "Roll first."))

    def end() -> None:
        if table.secrets.orders:
            note_open_groups(table, player)
        turn.for_sale = None
        turn.over = True
        begin_stage(table, "end", player)

    return end


def register(rules: Rules) -> None:
    rules.switch("strict_order", "Only the first seat that owes a decision may act")
    rules.action(
        ActionKind("end_turn", "Settle your debts and pass the dice.", _end_turn, role="advance")
    )
    rules.event("turn_started", "")
