"""What a host asks for: the game, the format and the entrants."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from arena.engine.model.definition import Definition, Json
from arena.play.options import unattended_options
from arena.players.protocol import SeatPlayer
from arena.players.revision import BotRevision
from arena.players.spec import PlayerSpec
from arena.rooms.state.options import room_option_specs, split_options

REMOTE = "remote"
LEADERBOARD = "leaderboard"
DECISION_SECONDS = 120

EntrantKind = Literal["bot", "llm", "remote"]
# Makes an entrant's SeatPlayer. A bot's is sent to worker processes, so it must pickle.
PlayerFactory = Callable[[], SeatPlayer]


class Entrant(PlayerSpec):
    """A player in a tournament, under a name of its own."""

    name: str
    offered_llm: bool = False  # `player` is the name of an LLM seat that a server offers
    # Its values may be secret, so what is stored is a digest, which shows if they change.
    extra_body: Json | None = Field(default=None, repr=False, exclude=True)
    extra_body_digest: str | None = None
    retired: bool = False  # on a leaderboard: its results stay, and it is seated no more

    @property
    def kind(self) -> EntrantKind:
        if self.is_llm or self.offered_llm:
            return "llm"
        return "remote" if self.player == REMOTE else "bot"

    @property
    def file(self) -> str | None:
        """The path in path/to/file.py:Class, or None for any other player."""
        path = self.player.rpartition(":")[0]
        return path if self.kind == "bot" and path.endswith(".py") else None


class Run(BaseModel, frozen=True):
    """The games that a leaderboard plays for one change to its field. Run N is stage N."""

    tables: tuple[tuple[str, ...], ...] = ()  # one for each deal drawn so far
    dropped: tuple[str, ...] = ()  # the ids of games left unplayed as an entrant retired
    ended: bool = False
    deals: int = 0  # the plan's, when it ended
    was_league: bool = False


class ComparisonGoal(BaseModel, frozen=True):
    """What `arena compare` asks of its first entrant."""

    margin_points: float = Field(gt=0, lt=100)
    no_worse: bool  # that it has not lost the margin, rather than that it is better


class Plan(BaseModel):
    """A tournament's settings, as tournament.json stores them.

    None in `luck`, `records` or `duplicates` leaves the choice to the kinds of entrant.
    """

    model_config = ConfigDict(frozen=True)

    name: str = "Tournament"
    game: str = "mortgage"
    format: str = "league"  # a key of formats.registry.FORMATS
    table_size: int = 4
    deals: int = 25
    seed: int | str = 1
    budget_usd: float | None = None
    luck: bool | None = None
    records: bool | None = None
    duplicates: bool | None = None
    options: Json = {}
    entrants: tuple[Entrant, ...]
    extended_from: tuple[int, ...] = ()  # what `deals` was before each --extend
    transcripts: bool = True
    duplicates_at_any_table: bool = False  # release 1's default, which its folders keep
    exam: str | None = None  # names the positions, if the folder is an exam's
    comparison: ComparisonGoal | None = None  # if the folder is a comparison's
    runs: tuple[Run, ...] = ()  # a leaderboard's, which cannot be worked out from the rest

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def names_of(self, kind: EntrantKind) -> list[str]:
        """Return the names of the entrants of one kind that have not retired."""
        return [entrant.name for entrant in self.active if entrant.kind == kind]

    @property
    def active(self) -> list[Entrant]:
        """The entrants that have not retired."""
        return [entrant for entrant in self.entrants if not entrant.retired]

    @property
    def is_leaderboard(self) -> bool:
        return self.format == LEADERBOARD

    def has_ended(self, run: int) -> bool:
        """Return whether a leaderboard's run of that number has ended."""
        return run <= len(self.runs) and self.runs[run - 1].ended

    def withholds(self, stage: int, has_ended: bool) -> bool:
        """Return whether a stage's seeds, records and notes must still be kept from the public.

        `has_ended` is of all the games. A leaderboard never ends, and goes by its runs.
        """
        return not (self.has_ended(stage) if self.is_leaderboard else has_ended)

    @property
    def labels(self) -> dict[str, str]:
        """What to call each entrant, by name: with its file, where only that tells it apart."""
        namesakes: dict[str, list[Entrant]] = defaultdict(list)
        for entrant in self.entrants:
            numbered = rf"{re.escape(entrant.short_name)}( \d+)?"
            if entrant.file and re.fullmatch(numbered, entrant.name):
                namesakes[entrant.short_name].append(entrant)
        labels = {name: name for name in self.names}
        for short_name, group in namesakes.items():
            files = _short_paths({entrant.file or "" for entrant in group})
            shown = {entrant.name: files[entrant.file or ""] for entrant in group}
            copies = Counter(shown.values())
            for name, file in shown.items() if len(copies) > 1 else ():
                labels[name] = f"{short_name if copies[file] == 1 else name} ({file})"
        return labels

    def shares_dice_at(self, players: Iterable[str]) -> bool:
        """Return whether one table's games of a deal have one seed.

        On a leaderboard that hangs on the table alone, so that no newcomer changes a deal's seeds.
        """
        if self.is_leaderboard and self.duplicates is None:
            return set(self.names_of("remote")).isdisjoint(players)
        return self.shares_dice

    @property
    def shares_dice(self) -> bool:
        """Whether the games of a deal have one seed.

        By default they do unless a remote agent plays, which could remember the dice, or one
        entrant meets several copies of another, where shared dice often widen its interval.
        """
        if self.duplicates is not None:
            return self.duplicates
        at_any_table = self.duplicates_at_any_table or self.is_leaderboard
        helps = at_any_table or not self._is_one_against_copies
        return helps and not self.names_of("remote")

    @property
    def _is_one_against_copies(self) -> bool:
        copies = Counter(each.model_dump_json(exclude={"name"}) for each in self.entrants)
        return (
            self.table_size > 2 and len(copies) == 2 and 1 in copies.values() and copies.total() > 2
        )

    @property
    def adjusts_for_luck(self) -> bool:
        """Whether luck is taken off: by default on a leaderboard, or if a model or remote plays."""
        has_costly_seats = len(self.names_of("bot")) < len(self.entrants)
        return (has_costly_seats or self.is_leaderboard) if self.luck is None else self.luck


def _short_paths(files: set[str]) -> dict[str, str]:
    """Return each file's name, after the nearest folder that differs if the names are the same."""
    parts = {file: PureWindowsPath(file).parts[::-1] for file in files}  # takes either slash
    short = {}
    for file, own in parts.items():
        twins = [other for other in parts.values() if other[0] == own[0] and other != own]
        differing = (
            part
            for depth, part in enumerate(own[1:], 1)
            if any(other[depth : depth + 1] != (part,) for other in twins)
        )
        folder = next(differing, "")
        short[file] = f"{folder}/{own[0]}" if folder else own[0]
    return short


@dataclass(frozen=True, slots=True)
class Setup:
    """A plan that has been checked, with all that is needed to play it."""

    plan: Plan
    definition: Definition
    game_source: str  # what load_game takes, wherever the working folder is
    factories: Mapping[str, PlayerFactory]  # by entrant; a remote one has none
    files: Mapping[str, str] = field(default_factory=dict)  # each bot file's digest
    # For each of those, the digests of the other files of its own, by their paths from its folder.
    helpers: Mapping[str, dict[str, str]] = field(default_factory=dict)
    # By entrant, for those that are reference bots or subclass one.
    revisions: Mapping[str, BotRevision] = field(default_factory=dict)

    @property
    def revision_numbers(self) -> dict[str, int]:
        return {name: revision.number for name, revision in self.revisions.items()}

    @property
    def game_options(self) -> Json:
        return game_options(self.plan, self.definition)

    @property
    def room_options(self) -> Json:
        """The options for each game's room, such as its clock and its pace."""
        given = {"decision_seconds": DECISION_SECONDS, "pace": 0} | self.plan.options
        chosen, _ = split_options(self.definition, given)
        names = [spec["name"] for spec in room_option_specs()]
        return {name: getattr(chosen, name) for name in names if name in given}


def game_options(plan: Plan, definition: Definition) -> Json:
    """Return the options for the engine, with the defaults of a game that nobody attends."""
    given = {name: value for name, value in plan.options.items() if value is not None}
    return split_options(definition, unattended_options(definition, given))[1]


def game_digest(definition: Definition) -> str:
    """Return a hash that is equal for games that play alike: how they look is left out."""
    played = {key: value for key, value in definition.to_json().items() if key != "look"}
    return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()[:16]
