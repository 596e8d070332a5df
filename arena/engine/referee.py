"""Says who owes a decision and what is legal, and applies actions. Nothing else changes a game."""

from collections.abc import Iterator
from typing import Any, Final

from arena.engine.base.auctions import bidders
from arena.engine.errors import ActionError, Message, Wording, did_you_mean, not_allowed, quoted
from arena.engine.flow import play_on
from arena.engine.model.definition import Json
from arena.engine.model.messages import SEE_LEGAL_ACTIONS, WAIT_FOR_TURN, refusal, refusal_for
from arena.engine.model.parties import Player
from arena.engine.model.pending import Decision
from arena.engine.payloads import read_object, warn_of_zeros
from arena.engine.registry.actions import HOST, Action, ActionKind, Effect
from arena.engine.registry.fields import snake_case
from arena.engine.table import Table

ACTIONS_PER_TURN: Final = 50
_BY_DEFAULT: Final = {
    "auction": [Action("pass_auction")],
    "turn": [Action("roll_dice"), Action("end_turn"), Action("start_auction")],
}

_NO_VALUES: Final[Json] = {}

_OUT: Final = Message("You are out of the game and cannot act again.")
_NOT_YOUR_TURN: Final = "It is {seat:party}'s turn."
_OUT_OF_ORDER: Final = Wording(
    "Under strict_order {seat:party} acts next.", "{seat:party} acts next."
)
_COMES_FIRST: Final[dict[str, str | Wording]] = {
    "choice": "The open choice comes first: {seats:seats} must choose.",
    "auction": Wording(
        "The open auction comes first: {seats:seats} must place_bid or pass_auction.",
        "The open auction comes first: {seats:seats} must bid or pass.",
    ),
}
_NONE_OPEN: Final = {
    each: Message(f"No {each} is open.", SEE_LEGAL_ACTIONS) for each in _COMES_FIRST
}
_ALLOWANCE_USED: Final = Message(
    f"You have used your {ACTIONS_PER_TURN} actions of this turn.",
    "Only answers and the moves that advance the turn are open until the next.",
)


def requests(table: Table) -> list[Decision]:
    """Return the answers that offers and votes are waiting for, oldest first."""
    state = table.state
    owed: list[Decision] = []
    for offer in state.offers:
        owed.append(Decision(state.parties[offer.to].controller, "offer", offer.id, offer.by))
    for more in table.rules.requesters:
        owed += more(table)
    return sorted(owed, key=_age) if len(owed) > 1 else owed


def _age(decision: Decision) -> int:
    return int(decision.ref[1:])


def decisions(table: Table) -> list[Decision]:
    """Return every decision owed, the most pressing first."""
    state = table.state
    if state.ending is not None:
        return []
    if state.choices:
        return [Decision(state.choices[0].seat, "choice")]
    if state.auction is not None:
        return [Decision(seat, "auction") for seat in bidders(table, state.auction)]
    return [*requests(table), Decision(state.turn.seat, "turn")]


def to_act(table: Table) -> list[str]:
    """Return the seats that owe a decision, the most pressing first."""
    state = table.state
    if state.ending is not None:
        return []
    if state.choices:
        return [state.choices[0].seat]
    if state.auction is not None:
        return bidders(table, state.auction)
    seats = [decision.seat for decision in requests(table)]
    return list(dict.fromkeys([*seats, state.turn.seat])) if seats else [state.turn.seat]


def first_to_act(table: Table) -> str:
    """Return the first seat of `to_act`, or "" once the game is over."""
    state = table.state
    if state.ending is not None:
        return ""
    if state.choices:
        return state.choices[0].seat
    if state.auction is not None:
        return bidders(table, state.auction)[0]
    for more in table.rules.requesters:
        if more(table):
            return requests(table)[0].seat
    if state.offers:  # they are kept oldest first
        return state.parties[state.offers[0].to].controller
    return state.turn.seat


def open_decisions(table: Table) -> list[Decision]:
    """Return the decisions that may be answered now: under strict order, only the first."""
    owed = decisions(table)
    return owed[:1] if table.options["strict_order"] else owed


def decision_of(table: Table, seat: str) -> Decision | None:
    """Return the seat's most pressing open decision, if it has one."""
    for decision in open_decisions(table):
        if decision.seat == seat:
            return decision
    return None


def kind_of(table: Table, seat: str, type: object) -> ActionKind:
    """Find the action that a type means, however it is spelt, or refuse it."""
    rules = table.rules
    name = type if isinstance(type, str) else ""
    if name not in rules.actions:
        name = snake_case(name[:80].strip().strip("\"'"))
    kind = rules.actions.get(name)
    if kind is not None and (kind.when == "host") == (seat == HOST):
        return kind
    if name in rules.switched_off:
        option = rules.switched_off[name]
        raise refusal(
            "{action:words} is not in this game: its option {option:words} is off.",
            action=name,
            option=option,
        )
    known = [k.type for k in rules.actions.values() if (k.when == "host") == (seat == HOST)]
    raise ActionError(
        "unknown_action", f"There is no action {quoted(type)}. {did_you_mean(name, known)}"
    )


def why_closed(table: Table, player: Player, kind: ActionKind) -> tuple[str, Message] | None:
    """Return the code and message that refuse this kind of action now, whatever its payload."""
    state = table.state
    if player.out or (state.resigning and player.id in state.resigning):
        return "not_allowed", _OUT
    turn = state.turn
    when = kind.when
    is_mover = turn.seat == player.id
    if not is_mover and when == "turn":
        return "not_your_turn", Message(_NOT_YOUR_TURN, WAIT_FOR_TURN, {"seat": turn.seat})
    if state.choices or state.auction is not None:
        pending = "choice" if state.choices else "auction"
        if when != pending and when != "always":
            return "not_allowed", Message(_COMES_FIRST[pending], "", {"seats": to_act(table)})
        is_first = False
    elif when != "turn" and when in _NONE_OPEN:
        return "not_allowed", _NONE_OPEN[when]
    else:
        is_first = is_mover and not state.offers and not table.rules.requesters
    if not is_first and table.options["strict_order"] and not kind.out_of_order:
        first = first_to_act(table)
        if first != player.id:
            return "not_your_turn", Message(_OUT_OF_ORDER, WAIT_FOR_TURN, {"seat": first})
    if kind.role == "move" and turn.actions.get(player.id, 0) >= ACTIONS_PER_TURN:
        return "not_allowed", _ALLOWANCE_USED
    return None


def plan(table: Table, seat: str, type: object, payload: Any) -> tuple[ActionKind, Json, Effect]:
    """Run every check of an action and change nothing. Raises ActionError if it is refused.

    Returns its kind, its payload as read, and the function that carries it out.
    """
    state = table.state
    if state.ending is not None:
        raise refusal(
            "The game has ended.", Wording("The state holds the standings.", ""), "game_over"
        )
    kind = table.rules.actions.get(type) if isinstance(type, str) else None
    player = state.seats.get(seat)
    if kind is None or player is None or kind.when == "host":
        kind = kind_of(table, seat, type)
    if player is not None:
        closed = why_closed(table, player, kind)
        if closed is not None:
            raise refusal_for(*closed)
    elif seat != HOST:
        raise not_allowed(f"There is no seat {quoted(seat)}. {did_you_mean(seat, state.seats)}")
    if payload is None and not kind.fields:
        return kind, _NO_VALUES, kind.plan(table, player)
    if kind.sift is not None:
        payload = kind.sift(table, payload)
    values = read_object(table, kind.fields, payload, forgiving=True)
    check = kind.plan
    return kind, values, check(table, player, **values)


def apply(table: Table, seat: str, type: object, payload: Any) -> tuple[ActionKind, Json]:
    """Carry out an action and all that follows from it. Its events are left in `table.events`."""
    kind, values, effect = plan(table, seat, type, payload)
    state = table.state
    if table.events or table.logs_routine:  # a log may be keeping even an empty list
        table.events = []
    table.warnings = ()
    if payload and not (isinstance(payload, dict) and len(payload) == len(values)):
        warn_of_zeros(table, kind.fields, payload, values)
    state.version += 1
    if kind.role != "answer":
        used = state.turn.actions
        used[seat] = used.get(seat, 0) + 1
    effect()
    play_on(table)
    return kind, values


def allows(table: Table, seat: str, type: str, payload: Any = None) -> bool:
    """Return whether the action would be accepted now."""
    try:
        plan(table, seat, type, payload)
    except ActionError:
        return False
    return True


def examples(table: Table, player: Player, kind: ActionKind) -> Iterator[Json]:
    """Yield payloads with which an action succeeds now: none exactly when it is not legal."""
    if table.state.ending is not None or kind.when == "host" or why_closed(table, player, kind):
        return
    for payload in [{}] if kind.examples is None else kind.examples(table, player):
        try:
            kind.plan(table, player, **read_object(table, kind.fields, payload))
        except ActionError:
            continue
        yield payload


def legal(table: Table, player: Player) -> Iterator[tuple[ActionKind, Json, Iterator[Json]]]:
    """Yield each listed action that is legal, with its first example and the rest."""
    for kind in table.rules.actions.values():
        if kind.listed:
            found = examples(table, player, kind)
            first = next(found, None)
            if first is not None:
                yield kind, first, found


def legal_types(table: Table, player: Player) -> list[str]:
    return [kind.type for kind, _, _ in legal(table, player)]


def default_action(table: Table, player: Player) -> Action | None:
    """Return what is played for a seat that does not decide, or None if it owes nothing."""
    decision = decision_of(table, player.id)
    if decision is None:
        return None
    if decision.kind == "choice":
        return Action("choose", {"option": table.state.choices[0].default})
    if decision.kind == "offer":
        return Action("decline_trade", {"offer": decision.ref})
    candidates: list[Action] = []
    for proposed in table.fire("default", player, decision):
        candidates += proposed
    for action in candidates + _BY_DEFAULT.get(decision.kind, []):
        if allows(table, player.id, action.type, action.payload):
            return action
    raise RuntimeError(f"These rules leave {player.id} with no default for their {decision.kind}.")
