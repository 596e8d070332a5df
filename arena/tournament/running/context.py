"""What a tournament is run with: workers, rooms, and whether anyone watches."""

from dataclasses import dataclass

from arena.rooms.registry import Rooms
from arena.tournament.running.workers import Workers


@dataclass(frozen=True, slots=True)
class RunContext:
    """Where and how a tournament's games are played, which is no part of its plan."""

    workers: Workers
    rooms: Rooms
    tables: int  # how many games at once in this process
    id: str = "table"  # a game's room is "ID-GAME"
    host: str | None = None  # the account with the host's controls
    watched: bool = False
    compress: bool = False  # gzip the records
    transcripts: bool = True  # if not, none is kept, whatever the plan says
