"""How a party that is short can raise money. Every move that is named has been tried on a copy."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Final, NamedTuple

from arena.engine import referee
from arena.engine.advice.trial import accept_new_offer, try_out
from arena.engine.errors import ActionError, Message
from arena.engine.ledger.claims import cash_after_claims, cash_after_turn, shortfall
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.messages import joined, refusal_for
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party, Player
from arena.engine.model.state import Turn
from arena.engine.registry.actions import ActionKind
from arena.engine.table import Table

END_TURN: Final = "end_turn"
_MAX_EXAMPLES: Final = 20  # tried, for an action that suggests no payloads of its own
_RAISES_NOTHING: Final = Message("It would raise nothing.")
_BY_CHANCE: Final = Message("What it raises depends on chance.")

Measure = Callable[[Table, Party], int]


class Way(NamedTuple):
    """A move that raises money now. Amounts are cents."""

    type: str
    payload: Json  # the least that is enough, or else the most
    raises: int  # by that payload
    most: int  # by the best payload
    if_accepted: bool  # it is an offer, which somebody must accept


class Advice(NamedTuple):
    """What a party lacks for an action, the moves that raise money, and why the others do not."""

    party: str
    short: int  # cents
    needed_for: str  # a type of action
    ways: list[Way]  # those that need nobody's consent first, then by the most that they raise
    closed: dict[str, Message]  # by type


def advise(table: Table, player: Player, party: Party, short: int, needed_for: str) -> Advice:
    """Work out how a player can find `short` cents for a party that they decide for."""
    measure = cash_after_turn if needed_for == END_TURN else cash_after_claims
    ways, closed = [], {}
    for kind in table.rules.actions.values():
        if kind.raises_cash:
            found = _way(table, player, party, kind, short, measure)
            if isinstance(found, Way):
                ways.append(found)
            elif found is not None:
                closed[kind.type] = found
    ways.sort(key=lambda way: (way.if_accepted, -way.most))
    return Advice(party.id, short, needed_for, ways, closed)


def _way(
    table: Table, player: Player, party: Party, kind: ActionKind, short: int, measure: Measure
) -> Way | Message | None:
    """Return the way by one kind of action, or why it is closed, or None if it does not apply."""
    blocked = referee.why_closed(table, player, kind)
    if blocked is None:
        return _best(table, player, party, kind, short, measure)
    later = _on_own_turn(table, player)
    found = _best(later, later.state.seats[player.id], later.party(party.id), kind, short, measure)
    if not isinstance(found, Way):
        return found
    cause, _, facts = blocked[1]
    then = "As things stand it will then raise up to {most:money}."
    if facts is None:
        return blocked[1]
    return Message(cause, then, facts | {"most": dollars(found.most)})


def ways_on_own_turn(table: Table, player: Player, advice: Advice) -> list[Way]:
    """Return the ways that are closed only until the player's turn comes, the best first."""
    if table.state.turn.seat == player.id:
        return []
    later = _on_own_turn(table, player)
    player, party = later.state.seats[player.id], later.party(advice.party)
    kinds = [later.rules.actions[type] for type in advice.closed]
    found = [
        _best(later, player, party, kind, advice.short, cash_after_turn)
        for kind in kinds
        if referee.why_closed(table, table.state.seats[player.id], kind)
    ]
    return sorted([way for way in found if isinstance(way, Way)], key=lambda way: -way.most)


def _on_own_turn(table: Table, player: Player) -> Table:
    """Return a copy in which the player's turn has come and nothing else is open."""
    later = table.public_copy()
    state = later.state
    if state.turn.seat != player.id:
        state.turn = Turn(player.id, state.turn.number + 1)
    state.auction, state.choices, state.to_auction, state.agenda = None, [], [], []
    return later


def _best(
    table: Table, player: Player, party: Party, kind: ActionKind, short: int, measure: Measure
) -> Way | Message | None:
    tried: list[Way] = []
    why: Message | None = None
    try:
        for payload in _payloads(table, player, party, kind, short):
            outcome = _try(table, player, party, kind, payload, measure)
            if isinstance(outcome, Way):
                tried.append(outcome)
            elif why is None:
                why = outcome
    except ActionError as error:
        why = error.details
    if not tried:
        return why
    most = max(tried, key=lambda way: way.raises)
    enough = [way for way in tried if way.raises >= short]
    return min(enough, key=lambda way: way.raises, default=most)._replace(most=most.raises)


def _payloads(
    table: Table, player: Player, party: Party, kind: ActionKind, short: int
) -> Iterable[Json]:
    if kind.raising is not None:
        return kind.raising(table, player, party, short)
    return [{}] if kind.examples is None else islice(kind.examples(table, player), _MAX_EXAMPLES)


def _try(
    table: Table, player: Player, party: Party, kind: ActionKind, payload: Json, measure: Measure
) -> Way | Message:
    try:
        trial = try_out(table, player.id, kind.type, payload)
    except ActionError as error:
        return error.details
    except NeedsChanceError:
        return _BY_CHANCE
    if_accepted = accept_new_offer(table, trial)
    raises = measure(trial, trial.party(party.id)) - measure(table, party)
    return Way(kind.type, payload, raises, raises, if_accepted) if raises > 0 else _RAISES_NOTHING


def for_debts(table: Table, player: Player) -> list[Advice]:
    """Advise on what the player, or a party that they decide for, lacks to end the turn."""
    lacking = [(party, shortfall(table, party)) for party in table.run_by(player)]
    return [advise(table, player, party, short, END_TURN) for party, short in lacking if short]


def for_purchases(table: Table, player: Player) -> list[Advice]:
    """Advise on each offer of the turn, such as a deed or a way out of jail, that is too dear."""
    found = []
    for kind in table.rules.actions.values():
        if kind.role == "advance" and not any(field.required for field in kind.fields.values()):
            try:
                referee.plan(table, player.id, kind.type, None)
            except ActionError as error:
                if error.short is not None and error.code == "insufficient_funds":
                    party, short = error.short
                    found.append(advise(table, player, table.party(party), short, kind.type))
    return found


def as_fact(ways: list[Way]) -> list[Json]:
    """Return ways as the fact that a message's `{name:ways}` words."""
    return [
        {"type": way.type, "most": dollars(way.most), "if_accepted": way.if_accepted}
        for way in ways
    ]


def summary(advice: Advice) -> Message:
    """Return advice as one sentence, without its full stop."""
    facts = {"short": dollars(advice.short), "ways": as_fact(advice.ways)}
    if not advice.ways:
        return Message("No move raises the missing {short:money} now", "", facts)
    if all(way.most < advice.short for way in advice.ways):
        part = "No one move raises the missing {short:money}; part can be had by {ways:ways}"
        return Message(part, "", facts)
    return Message("Raise {short:money} first by {ways:ways}", "", facts)


def with_advice(table: Table, seat: str, type: object, error: ActionError) -> ActionError:
    """Return a refusal with advice added, if it was for lack of money that the seat controls."""
    if error.short is None or table.party(error.short[0]).controller != seat:
        return error
    party, short = table.party(error.short[0]), error.short[1]
    needed_for = referee.kind_of(table, seat, type).type
    advice = advise(table, table.state.seats[seat], party, short, needed_for)
    (cause, fix, facts), told = error.details, summary(advice)
    both = Message(cause, joined(fix, f"{told.cause}."), (facts or {}) | (told.facts or {}))
    advised = refusal_for(error.code, both)
    advised.short, advised.advice = error.short, advice
    return advised
