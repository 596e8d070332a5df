"""Advice on raising money as JSON, which is the same for agents and people but for its words."""

from collections.abc import Callable

from arena.engine.advice.raising import Advice, Way
from arena.engine.errors import Message
from arena.engine.model.definition import Json
from arena.engine.model.messages import told_to_agents
from arena.engine.model.money import dollars

Teller = Callable[[Message], str]


def _way(way: Way) -> Json:
    amounts = {"raises": dollars(way.raises), "most": dollars(way.most)}
    consent = {"if_accepted": True} if way.if_accepted else {}
    return {"type": way.type, "payload": way.payload} | amounts | consent


def closed_json(closed: dict[str, Message], tell: Teller = told_to_agents) -> list[Json]:
    """Return moves that are closed, each with the reason."""
    return [{"type": type, "why": tell(why)} for type, why in closed.items()]


def advice_json(advice: Advice, tell: Teller = told_to_agents, brief: bool = False) -> Json:
    """Return advice with its reasons in one reader's words. A `brief` one gives no reasons."""
    shown = {
        "party": advice.party,
        "short": dollars(advice.short),
        "for": advice.needed_for,
        "ways": list(map(_way, advice.ways)),
    }
    return shown if brief else shown | {"closed": closed_json(advice.closed, tell)}
