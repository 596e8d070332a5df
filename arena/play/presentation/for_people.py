"""Words refusals, warnings and previews for a person: with names, and no tool or id."""

from arena.engine.advice.closed_moves import closed_moves
from arena.engine.advice.raising import Advice, for_debts, for_purchases, summary
from arena.engine.advice.warnings import warnings
from arena.engine.errors import ActionError, Message, Wording
from arena.engine.model.definition import Json
from arena.engine.model.messages import way_text
from arena.engine.table import Table
from arena.play.presentation.advice import advice_json, closed_json
from arena.play.presentation.log import EventFormatter


class PersonFormatter(EventFormatter):
    """Fills a message's facts for the person in one seat."""

    def __init__(self, table: Table, seat: str) -> None:
        super().__init__(table)
        self.seat = seat

    def sentence(self, message: Message) -> str:
        """Return a message's cause and its fix as one line."""
        return " ".join(filter(None, self.parts(message)))

    def parts(self, message: Message) -> tuple[str, str]:
        """Return a message's cause and its fix."""
        cause, fix = _for_people(message.cause), _for_people(message.fix)
        if message.facts is None:
            return cause, fix
        return self.vformat(cause, (), message.facts), self.vformat(fix, (), message.facts)

    def advice(self, advice: Advice) -> Json:
        """Return advice as agents get it, with its reasons and a summary in a person's words."""
        return advice_json(advice, self.sentence) | {"text": f"{self.sentence(summary(advice))}."}

    def as_tile(self, id: str) -> str:
        return super().as_tile(id) if id in self.table.board.by_id else id  # or any other expense

    def as_has(self, party: str) -> str:
        return "you have" if party == self.seat else f"{self.as_party(party)} has"

    def as_Has(self, party: str) -> str:
        return "You have" if party == self.seat else self.as_has(party)

    def as_seats(self, ids: list[str]) -> str:
        return ", ".join(map(self.as_party, ids))

    def as_ways(self, ways: list[Json]) -> str:
        actions = self.table.rules.actions
        *others, last = [
            way_text(actions[way["type"]].gerund or self.as_words(way["type"]), way) for way in ways
        ]
        return f"{', '.join(others)} or {last}" if others else last


class PreviewFormatter(PersonFormatter):
    """Fills the log lines of a preview, in which the person is "you"."""

    def log(self, events: list[Json]) -> list[str]:
        """Return the events' lines in the future tense."""
        return [self._capital(line) for line in map(self.preview, events) if line]

    def consequence(self, message: Message) -> str:
        return self._capital(self.sentence(message))

    def _capital(self, line: str) -> str:
        """Begin a line with a capital, unless it begins with a player's name."""
        names = tuple(f"{player.name} " for player in self.table.state.players)
        return line if line.startswith(names) else _capital(line)

    def as_party(self, id: str) -> str:
        return "you" if id == self.seat else super().as_party(id)


def refusal_for_people(table: Table | None, seat: str, error: ActionError) -> Json:
    """Return a refusal as data: the field at fault, the facts, the cause and a suggestion."""
    cause, fix, facts = error.details
    cause, fix = _capital(_for_people(cause)), _for_people(fix)  # before any name goes in
    if table is not None:  # until the game starts, no refusal has facts
        cause, fix = PersonFormatter(table, seat).parts(Message(cause, fix, facts))
    told = {"field": list(error.field), "facts": facts or {}, "cause": cause, "suggestion": fix}
    if table is not None and error.advice is not None:
        told["advice"] = PersonFormatter(table, seat).advice(error.advice)
    return told


def state_for_people(table: Table, seat: str) -> Json:
    """Return the parts of the seat's full state that are words, as a person is told them."""
    player = table.state.seats[seat]
    if table.state.ending is not None or player.out:
        return {}
    words = PersonFormatter(table, seat)
    debts = for_debts(table, player)
    return {
        "closed_moves": closed_json(closed_moves(table, player), words.sentence),
        "warnings": list(map(words.sentence, warnings(table, player, debts))),
        "advice": list(map(words.advice, debts + for_purchases(table, player))),
    }


def _for_people(phrase: str | Wording) -> str:
    return phrase.for_people if isinstance(phrase, Wording) else phrase


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
