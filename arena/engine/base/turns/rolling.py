"""Throwing the dice and moving by them."""

from arena.engine.base.buying import need_sale_settled
from arena.engine.base.jail import roll_in_jail, send_to_jail
from arena.engine.base.movement import advance
from arena.engine.base.turns.standing_orders import note_open_groups
from arena.engine.base.turns.turn_order import begin_stage
from arena.engine.errors import Wording, not_allowed
from arena.engine.ledger.permissions import need_no_claim
from arena.engine.model.chance import TWO_DICE, Faces
from arena.engine.model.definition import Json
from arena.engine.model.parties import Player
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _roll_dice(table: Table, player: Player) -> Effect:
    turn = table.state.turn
    if not turn.roll_due:
        raise not_allowed(
            "No roll is due: you have moved this turn.",
            Wording("Finish with end_turn.", "End your turn."),
        )
    if turn.rolls:
        need_sale_settled(table)
        need_no_claim(table, player, "roll again")

    def roll() -> None:
        if table.secrets.orders:
            note_open_groups(table, player)
        turn.for_sale = None
        turn.rolls += 1
        turn.direction = 1
        turn.roll_due = False
        begin_stage(table, "roll", player)

    return roll


def _throw(table: Table, player: Player) -> None:
    turn = table.state.turn
    for rule in table.rules.roll_rules:
        if rule.applies is None or rule.applies(table, player):
            break
    turn.dice = faces = table.chance.throw(player.id, rule.dice)
    roll = turn.distance = 0
    for face in faces:
        if isinstance(face, int):
            roll += face
    turn.roll = roll
    double = rule.is_double(faces)
    rolls_again = double and not player.in_jail
    if table.logs_routine:
        rolled: Json = {"type": "rolled", "seat": player.id, "dice": list(faces)}
        if rolls_again:
            rolled["doubles"] = turn.doubles + 1
        table.events.append(rolled)
    if rolls_again:
        turn.doubles += 1
        turn.roll_due = True
        if turn.doubles == table.options["doubles_to_jail"]:
            send_to_jail(table, player)
            return
    elif player.in_jail and not roll_in_jail(table, player, double):
        return
    rule.means(table, player, faces)


def move_by_total(table: Table, player: Player, faces: Faces) -> None:
    turn = table.state.turn
    turn.distance = turn.roll


def _move(table: Table, player: Player) -> None:
    turn = table.state.turn
    if turn.distance:
        advance(table, player, turn.distance * turn.direction)


def _rolled_wording(event: Json) -> Wording:
    line, doubles = "{seat:party} rolled {dice:dice}", event.get("doubles", 0)
    aside = " (doubles, {doubles} in a row)" if doubles > 1 else " (doubles)" if doubles else ""
    return Wording(line, line + aside)


def register(rules: Rules) -> None:
    limit = rules.option(
        "doubles_to_jail", "count", 3, "This many doubles in a turn send you to jail", 1, 10
    )
    rules.action(ActionKind("roll_dice", "Roll and move.", _roll_dice, role="advance"))
    rules.roll_rule("two_dice", TWO_DICE, move_by_total)
    rules.phase("throw", _throw, stage="roll")
    rules.phase("move", _move, stage="roll")
    rules.event("rolled", _rolled_wording, importance="routine")
    rules.explain(
        "brief",
        "Your turn: roll_dice, deal with the tile, do any business, end_turn. Rent, tax and cards "
        f"apply by themselves. Doubles oblige another roll; {limit} in a turn send you to jail.",
    )
