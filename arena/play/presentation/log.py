"""Events as text: with ids for an agent, with names for people."""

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

KEPT_STEPS = 60  # the fewest whose events a game keeps at hand


class EventFormatter(Formatter):
    """Fills an event's wording. With a reader, nothing that a player typed gets in."""

    def __init__(self, table: Table, reader: str | None = None) -> None:
        self.table = table
        self.reader = reader

    def line(self, event: Json) -> str:
        return self._filled(self.table.rules.events.get(event["type"], ""), event)

    def brief(self, event: Json) -> str:
        """Return an event's line for an agent whom it does not touch."""
        return self._filled(self.table.rules.briefs.get(event["type"], ""), event)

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
        built = {id: self._standing(id, n) for id, n in sorted(levels.items())}
        if self.reader and len(built) > 1 and len(alike := set(built.values())) == 1:
            return f"{self.as_tiles(list(built))} (each {when} {alike.pop()})"
        return ", ".join(f"{self.as_tile(id)} ({when} {there})" for id, there in built.items())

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
        if side.cash:
            parts.append(usd(side.cash))
        # Last, since what they are really worth may follow.
        parts += [f"{usd(amount)} {extras[name].label}" for name, amount in side.extras.items()]
        return " + ".join(parts) or "nothing"
