"""Describes one game so fully that another process or machine can play it or score it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Definition, Json
from arena.loader.loading import load_game
from arena.rooms.room import Room
from arena.tournament.formats.scheduling import seed_of
from arena.tournament.outcomes import Match
from arena.tournament.plan import Plan, PlayerFactory, Setup, game_digest
from arena.tournament.running.context import RunContext
from arena.tournament.storage.folder import TournamentFolder


@dataclass(frozen=True, slots=True)
class GameJob:
    """One game's seats, seed and options, and what to keep of it. It must pickle."""

    match: Match
    title: str
    seed: str
    game_source: str
    game_digest: str
    options: Json
    decision_seconds: float
    factories: Mapping[str, PlayerFactory]
    luck: bool
    record: bool
    compress: bool
    bots: tuple[str, ...] = ()  # the reference bot in each seat, or ""
    position: Json | None = None  # the public state at which it begins, if not at the start
    prepare_room: Callable[[Room], None] | None = None  # called before any seat plays

    @property
    def definition(self) -> Definition:
        return checked_definition(self.game_source, self.game_digest)


@lru_cache(maxsize=16)
def checked_definition(source: str, digest: str) -> Definition:
    """Load a game once in each process, and raise ArenaError if it has changed."""
    definition = load_game(source)
    if game_digest(definition) != digest:
        raise ArenaError(f"The game {source} is not the one that this tournament began with.")
    return definition


def game_title(plan: Plan, match: Match) -> str:
    return f"{plan.name}: game {match.id}"


class GameJobs:
    """Makes the job for each game of one run."""

    def __init__(self, setup: Setup, folder: TournamentFolder, context: RunContext) -> None:
        self._setup, self._folder, self._context = setup, folder, context
        self._entrants = {entrant.name: entrant for entrant in folder.plan.entrants}
        self._options, self._room_options = setup.game_options, setup.room_options
        self._digest = game_digest(setup.definition)

    def make(self, match: Match) -> GameJob:
        plan, factories = self._folder.plan, self._setup.factories
        entrants = [self._entrants[name] for name in match.players]
        # Reference bots would play the same game again from its seed.
        needed = any(entrant.kind != "bot" or entrant.file for entrant in entrants)
        wanted = self._context.watched if plan.records is None else plan.records
        return GameJob(
            match=match,
            title=game_title(plan, match),
            seed=seed_of(match, plan, self._folder.header.salt_of(match.stage)),
            game_source=self._setup.game_source,
            game_digest=self._digest,
            options=self._options,
            decision_seconds=self._room_options["decision_seconds"],
            factories={name: factories[name] for name in match.players if name in factories},
            luck=plan.adjusts_for_luck,
            record=needed or wanted,
            compress=self._context.compress,
            bots=tuple(e.player.lower() * (e.kind == "bot" and not e.file) for e in entrants),
        )
