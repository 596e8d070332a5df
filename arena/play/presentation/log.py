"""Events as text: with ids for an agent, with names for people."""

from collections import deque
from collections.abc import Iterable
from string import Formatter
from typing import Any

from arena.engine.errors import Wording
from arena.engine.model.definition import Json
from arena.engine.model.money import cents, usd
from arena.engine.model.parties import BANK, POOL
from arena.engine.model.pending import Bundle
from arena.engine.registry.kinds import EventWording
from arena.engine.table import Table
from arena.engine.text import plural

KEPT_STEPS = 60
MAX_LINES = 24
MAX_TALK = 8

Log = deque[tuple[int, list[Json]]]  # the latest steps: version and events


class EventFormatter(Formatter):
    """Fills an event's wording. With a reader, nothing that a player typed gets in."""

    def __init__(self, table: Table, reader: str | None = None) -> None:
        self.table = table
        self.reader = reader

    def line(self, event: Json) -> str:
        return self._filled(self.table.rules.events.get(event["type"], ""), event)

    def preview(self, event: Json) -> str:
        """Return an event's line in the future tense, or quote its line if it has no such form."""
        wording = self.table.rules.previews.get(event["type"])
        if wording is not None:
            return self._filled(wording, event)
        line = self.line(event)
        return line and f"the log will say \u201c{line}\u201d"

    def _filled(self, wording: EventWording, event: Json) -> str:
        phrase = wording if isinstance(wording, str | Wording) else wording(event)
        if isinstance(phrase, Wording):
            phrase = phrase.for_people if self.reader is None else phrase.for_agents
        return self.vformat(phrase, (), event)

    def format_field(self, value: Any, format_spec: str) -> Any:
        show = getattr(self, f"as_{format_spec}", None)
        return format(value, format_spec) if show is None else show(value)

    def as_party(self, id: str) -> str:
        if id in (BANK, POOL):
            return f"the {id}"
        if self.reader is None and id in self.table.state.seats:
            return self.table.state.seats[id].name
        return "you" if id == self.reader else id

    def as_parties(self, ids: list[str]) -> str:
        return " and ".join(map(self.as_party, ids))

    def as_tile(self, id: str) -> str:
        return self.table.board.by_id[id].name if self.reader is None else id

    def as_tiles(self, ids: list[str]) -> str:
        return ", ".join(map(self.as_tile, ids))

    def as_money(self, amount: float) -> str:
        return usd(cents(amount))

    def as_words(self, name: str) -> str:
        return name.replace("_", " ")

    def as_dice(self, faces: list[Any]) -> str:
        return "+".join(map(str, faces))

    def as_card(self, text: str) -> str:
        # An agent is told the card's id, and by the lines that follow what it did.
        return f"\u201c{text}\u201d" if self.reader is None else "a card"

    def as_levels(self, levels: dict[str, int], when: str = "now") -> str:
        tiles = sorted(levels.items())
        return ", ".join(f"{self.as_tile(id)} ({when} {self._standing(id, n)})" for id, n in tiles)

    def as_planned(self, levels: dict[str, int]) -> str:
        return self.as_levels(levels, "then")

    def _standing(self, id: str, level: int) -> str:
        if not level:
            return "bare"
        rung, count = self.table.board.pieces(self.table.board.by_id[id], level)
        return plural(count, self.as_words(rung.name))

    def as_bundle(self, bundle: Json) -> str:
        side, extras = Bundle.from_json(self.table.board, bundle), self.table.rules.trade_extras
        parts = [self.as_tile(tile.id) for tile in side.properties]
        for kind, counts in side.assets.items():
            parts += [f"{count:,} {name} {self.as_words(kind)}" for name, count in counts.items()]
        parts += [f"{count} {self.as_words(item)}" for item, count in side.items.items()]
        parts += [f"{usd(amount)} {extras[name].label}" for name, amount in side.extras.items()]
        if side.cash:
            parts.append(usd(side.cash))
        return " + ".join(parts) or "nothing"


def lines_for(table: Table, seat: str, events: Iterable[Json]) -> list[str]:
    """Word events for an agent, as briefly as will do: a model pays for each on every call."""
    wording = EventFormatter(table, seat)
    lines: list[str] = []
    last: Json = {"type": ""}
    for event in events:
        kind = event["type"]
        if kind == "moved" and last["type"] == "rolled":
            lines[-1] += f" to {event['to']}"
        elif kind == "for_sale" and last["type"] == "moved":
            if last["seat"] == seat:
                lines[-1] += f", for sale at {wording.as_money(event['price'])}"
        elif kind == "drew" and last["type"] == "moved":
            lines[-1] += f" and drew {event['card']}"
        elif kind != "said" and (line := wording.line(event)):
            lines.append(line)
        last = event
    return lines


def recent(table: Table, log: Log, seat: str, since: int) -> tuple[list[str], list[Json]]:
    """Return the log lines after a version, and apart from them what the others said."""
    events: list[Json] = []
    for version, step in reversed(log):
        if version <= since:
            break
        events[:0] = step
    lines = lines_for(table, seat, events)
    forgotten = bool(log) and log[0][0] > since + 1
    if len(lines) > MAX_LINES or forgotten:
        cut = max(0, len(lines) - MAX_LINES)
        gap = f"{log[0][0] - since - 1} earlier actions and " if forgotten else ""
        lines = [f"({gap}{cut} lines left out)", *lines[cut:]]
    said = [event for event in events if event["type"] == "said" and event["seat"] != seat]
    return lines, [{"from": event["seat"], "text": event["text"]} for event in said[-MAX_TALK:]]
