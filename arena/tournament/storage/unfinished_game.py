"""The journal of a half-played game: its moves, its seats' usage and its transcript."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from arena.engine.model.definition import Json
from arena.files.durable import JsonLinesFile
from arena.players.revision import FIRST_REVISION
from arena.players.usage import SeatUsage
from arena.records.steps import Move

USAGES = TypeAdapter(dict[str, SeatUsage])
_MOVE = TypeAdapter(Move)
_REVISIONS = TypeAdapter(dict[str, int])


@dataclass(slots=True)
class UnfinishedGame:
    """A game with a paid or remote seat, written down as it goes so that no move is repeated."""

    journal: JsonLinesFile
    moves: list[Move] = field(default_factory=list)
    usages: dict[str, SeatUsage] = field(default_factory=dict)  # by entrant
    # The bots' revisions by entrant, for each stretch of moves. None is release 1's stretch.
    _revisions: list[dict[str, int] | None] = field(default_factory=list)

    def __post_init__(self) -> None:
        for entry, revisions in self.journal.read(_journal_entry):
            if isinstance(entry, Move):
                if revisions is not None or not self.moves:
                    self._revisions.append(revisions)
                self.moves.append(entry)
            else:
                self.usages |= entry

    def add_move(self, move: Move, revisions: dict[str, int]) -> None:
        """Write a move, with the bots' revisions if they are not those of the move before."""
        entry: Json = {"move": list(move)}
        if self._revisions[-1:] != [revisions]:
            entry["revisions"] = revisions
        self.journal.add(entry)
        if "revisions" in entry:
            self._revisions.append(revisions)

    def revisions_of(self, name: str) -> set[int]:
        """Return the revisions under which a reference bot's entrant has sat in this game."""
        stretches = [{name: FIRST_REVISION} if each is None else each for each in self._revisions]
        return {each[name] for each in stretches if name in each}

    def save_usage(self, name: str) -> None:
        self.journal.add({"tallies": {name: self.usages[name]}})

    def add_transcript_line(self, line: Json, name: str | None) -> None:
        """Write a line together with its entrant's usage, if it has one: both or neither last."""
        tallies = {} if name is None else {name: self.usages[name]}
        self.journal.add({"tallies": tallies, "transcript": line})

    def transcript_lines(self) -> Iterator[Json]:
        return filter(None, self.journal.read(_transcript_line))


def _transcript_line(entry: Json) -> Json | None:
    line: Json | None = entry.get("transcript")
    return line


def _journal_entry(entry: Json) -> tuple[Move | dict[str, SeatUsage], dict[str, int] | None]:
    if "move" not in entry:
        return USAGES.validate_python(entry["tallies"]), None
    revisions = _REVISIONS.validate_python(entry["revisions"]) if "revisions" in entry else None
    return _MOVE.validate_python(entry["move"]), revisions
