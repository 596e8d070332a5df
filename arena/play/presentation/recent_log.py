"""The log as an agent reads it: short lines, of which a long gap keeps those that matter."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from arena.engine.model.definition import Json
from arena.engine.registry.kinds import Importance
from arena.engine.table import Table
from arena.engine.text import plural
from arena.play.presentation.log import EventFormatter

USUAL_LINES: Final = 24  # beyond this, only major lines and the seat's own are kept
MOST_LINES: Final = 120  # and beyond this, not all of those
MOST_TALK: Final = 8

# In the order in which lines are cut, each with what the log calls them.
_CUT_AS: Final[dict[Importance, str]] = {
    "churn": "loan line",
    "routine": "routine line",
    "normal": "other line",
    "major": "major line",
}
_ORDER: Final = list(_CUT_AS)

LoggedStep = tuple[int, list[Json]]  # a version, and the events that led to it


class _Line(NamedTuple):
    text: str
    importance: Importance
    stays: bool  # it is major, or touches the reader


def _interests(table: Table, seat: str) -> list[str]:
    """Return the seat's id, and those of the parties that it runs or holds a stake in."""
    player = table.state.seats[seat]
    stakes = [name for counts in player.holdings.values() for name in counts]
    return [seat, *[party.id for party in table.run_by(player)], *stakes]


def _touches(event: Json, ids: list[str]) -> bool:
    values = [value if isinstance(value, list) else [value] for value in event.values()]
    return any(one in ids for value in values for one in value)


def _lines(table: Table, seat: str, events: Iterable[Json]) -> list[_Line]:
    """Word events as briefly as will do, since a model pays for each line."""
    words, ids = EventFormatter(table, seat), _interests(table, seat)
    lines: list[_Line] = []
    last: Json = {"type": ""}
    for event in events:
        kind, mine = event["type"], _touches(event, ids)
        if (ending := _ending(words, last, event, mine)) is not None:
            lines[-1] = lines[-1]._replace(text=lines[-1].text + ending)
        elif kind != "said" and (text := words.line(event) if mine else words.brief(event)):
            if kind == "traded" and not mine and _answers(event, last):
                lines.pop()  # the trade's line has the same terms
            elif kind == "traded" and mine:
                text += f" ({event['offer']} accepted)"
            for whole in event.get("completes", ()):
                text += words.vformat("; {party:party} completed {group}", (), whole)
            importance = "major" if "completes" in event else table.rules.importance[kind]
            lines.append(_Line(text, importance, mine or importance == "major"))
        last = event
    return lines


def _answers(event: Json, last: Json) -> bool:
    return bool(last["type"] == "offered" and last["offer"] == event["offer"])


def _ending(words: EventFormatter, last: Json, event: Json, mine: bool) -> str | None:
    """Return what an event adds to the line of the one before, or None if it needs its own."""
    match last["type"], event["type"]:
        case "rolled", "moved" if last["seat"] == event["seat"]:
            return f" to {event['to']}"
        case "moved", "for_sale":
            is_told = last["seat"] == words.reader
            return f", for sale at {words.as_money(event['price'])}" if is_told else ""
        case "moved", "drew" if last["seat"] == event["seat"]:
            return f" and drew {event['card']}"
        case "offered", "offer_closed" if not mine and _answers(event, last):
            return f": {event['how']}"
    return None


def lines_for(table: Table, seat: str, events: Iterable[Json]) -> list[str]:
    """Return all the lines that an agent is told of some events."""
    return [line.text for line in _lines(table, seat, events)]


def talk_for(seat: str, events: Iterable[Json]) -> list[Json]:
    """Return what the other seats said in some events."""
    said = [event for event in events if event["type"] == "said" and event["seat"] != seat]
    return [{"from": event["seat"], "text": event["text"]} for event in said]


class RecentLog:
    """One seat's log from a version on. It is cut as it grows, so any gap fits in it."""

    def __init__(self, seat: str, since: int, remedy: str = "") -> None:
        self.seat = seat
        self.since = since
        self.through = since  # the version of the last step taken in
        self._remedy = remedy  # how to get what is left out
        self._lines: list[_Line] = []
        self._talk: list[Json] = []
        self._cut = Counter[Importance]()
        self._talk_cut = 0
        self._steps_missed = 0

    def add(self, table: Table, steps: Iterable[LoggedStep]) -> None:
        """Take in those of some steps, oldest first, that it lacks."""
        events: list[Json] = []
        for version, step in steps:
            if version > self.through:
                self._steps_missed += version - self.through - 1
                self.through = version
                events += step
        if not events:
            return
        self._lines = self._shortened(self._lines + _lines(table, self.seat, events))
        self._talk += talk_for(self.seat, events)
        self._talk_cut += len(self._talk[:-MOST_TALK])
        del self._talk[:-MOST_TALK]

    def _shortened(self, lines: list[_Line]) -> list[_Line]:
        """Drop the least important lines, and of equals the oldest."""
        staying = sum(line.stays for line in lines)
        excess = len(lines) - min(max(USUAL_LINES, staying), MOST_LINES)
        if excess <= 0:
            return lines
        ranks = [(line.stays, _ORDER.index(line.importance), n) for n, line in enumerate(lines)]
        dropped = {n for _, _, n in sorted(ranks)[:excess]}
        self._cut.update(lines[n].importance for n in dropped)
        return [line for n, line in enumerate(lines) if n not in dropped]

    def lines(self) -> list[str]:
        """Return the lines, after one that says what is left out if anything is."""
        texts = [line.text for line in self._lines]
        if left_out := ", ".join(self._left_out()):
            return [f"(left out: {left_out}{self._remedy and '. '}{self._remedy})", *texts]
        return texts

    def _left_out(self) -> Iterator[str]:
        if self._steps_missed:
            yield plural(self._steps_missed, "earlier action")
        yield from (plural(self._cut[of], noun) for of, noun in _CUT_AS.items() if self._cut[of])
        if self._talk_cut:
            yield plural(self._talk_cut, "remark")

    def talk(self) -> list[Json]:
        """Return the latest of what the others said."""
        return list(self._talk)
