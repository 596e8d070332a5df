"""Refusals and warnings that name seats, tiles and amounts, and how they are filled in."""

from collections.abc import Callable
from string import Formatter
from typing import Any, Final

from arena.engine.errors import ActionError, Message, Wording, for_agents
from arena.engine.model.money import cents, usd

WAIT_FOR_TURN: Final = Wording("Call wait_for_turn.", "Wait for your turn.")
SEE_LEGAL_ACTIONS: Final = Wording("See legal_actions.", "")

_FILL: Final = Formatter()


def _money(amount: float) -> str:
    return usd(cents(amount))


def way_text(how: str, way: dict[str, Any]) -> str:
    """Name one way to raise money, with the most that it raises or what a sale may fetch."""
    if way["if_accepted"]:
        return f"{how} (about {_money(way['most'])} at book value; a rival may pay more, or refuse)"
    return f"{how} (up to {_money(way['most'])})"


# The types that a fact can have, as in {tile:tile}, and how an agent is told each.
_AS_AGENTS_READ: Final[dict[str, Callable[[Any], str]]] = {
    "money": _money,
    "party": str,
    "has": "{} has".format,
    "Has": "{} has".format,  # at the start of a sentence
    "seats": ", ".join,
    "tile": str,
    "tiles": ", ".join,
    "ways": lambda ways: " or ".join([way_text(way["type"], way) for way in ways]),
    "words": str,
}


def send(what: str) -> Wording:
    """Ask for a value: an agent sends it, a person types it and an author writes it."""
    return Wording(f"Send {what}", f"Type {what}", f"Write {what}")


def joined(phrase: str | Wording, more: str) -> Wording:
    """Return a phrase, which may be empty, with more words after it for every reader."""
    own = phrase[:2] if isinstance(phrase, Wording) else (phrase, phrase)
    return Wording(*[f"{words} {more}".lstrip() for words in own])


def told_to_agents(message: Message) -> str:
    """Return a message as an agent reads it: with ids, and the names of tools and actions."""
    cause, fix, facts = for_agents(message.cause), for_agents(message.fix), message.facts
    text = f"{cause} {fix}" if fix else cause
    if facts is None:
        return text
    pieces = []
    for literal, name, spec, _ in _FILL.parse(text):
        pieces.append(literal)
        if name:
            show = _AS_AGENTS_READ.get(spec or "")
            pieces.append(format(facts[name], spec or "") if show is None else show(facts[name]))
    return "".join(pieces)


def told_to_authors(error: ActionError) -> tuple[str, str]:
    """Return the cause and the fix of a value that a field refuses in a game's files."""
    cause, fix, facts = error.details
    cause, fix = [told_to_agents(Message(_for_authors(part), "", facts)) for part in (cause, fix)]
    return ": ".join([*error.field, cause]), fix


def _for_authors(phrase: str | Wording) -> str:
    return (phrase.for_authors or phrase.for_agents) if isinstance(phrase, Wording) else phrase


def refusal_for(code: str, message: Message) -> ActionError:
    return ActionError(code, told_to_agents(message), message)


def refusal(
    cause: str | Wording, fix: str | Wording = "", code: str = "not_allowed", **facts: Any
) -> ActionError:
    """Make a refusal from format strings and their facts, which are JSON: dollars and ids.

    A fact's type follows its name: {seat:party}, {tile:tile}, {tiles:tiles}, {amount:money}.
    """
    return refusal_for(code, Message(cause, fix, facts))


def lacking(error: ActionError, party: str, short: int) -> ActionError:
    """Mark a refusal as one for lack of cents, so that advice is added when it is shown."""
    error.short = (party, short)
    return error
