"""What a host asks for: the game, the format and the entrants."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict

from arena.engine.model.definition import Definition, Json
from arena.play.options import unattended_options
from arena.players.protocol import SeatPlayer
from arena.players.spec import PlayerSpec
from arena.rooms.state.options import room_option_specs, split_options

REMOTE = "remote"
DECISION_SECONDS = 120

Kind = Literal["bot", "llm", "remote"]
Format = Literal["league", "knockout"]
# Makes an entrant's Player. A bot's is sent to worker processes, so it must pickle.
PlayerFactory = Callable[[], SeatPlayer]


class Entrant(PlayerSpec):
    name: str
    offered_llm: bool = False  # `player` is the name of an LLM seat that a server offers

    @property
    def kind(self) -> Kind:
        if self.is_llm or self.offered_llm:
            return "llm"
        return "remote" if self.player == REMOTE else "bot"

    @property
    def file(self) -> str | None:
        """The path in path/to/file.py:Class."""
        path = self.player.rpartition(":")[0]
        return path if self.kind == "bot" and path.endswith(".py") else None


class Plan(BaseModel):
    """None leaves a choice to the kinds of entrant at each table."""

    model_config = ConfigDict(frozen=True)

    name: str = "Tournament"
    game: str = "mortgage"
    format: Format = "league"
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

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def named(self, kind: Kind) -> list[str]:
        return [entrant.name for entrant in self.entrants if entrant.kind == kind]

    @property
    def shares_dice(self) -> bool:
        """Whether the games of a deal have one seed. A remote agent could remember the dice."""
        return not self.named("remote") if self.duplicates is None else self.duplicates

    @property
    def adjusts_for_luck(self) -> bool:
        dear = len(self.named("bot")) < len(self.entrants)
        return dear if self.luck is None else self.luck


@dataclass(frozen=True, slots=True)
class Setup:
    """A plan that has been checked, with all that is needed to play it."""

    plan: Plan
    definition: Definition
    game_source: str  # what load_game takes, wherever the working folder is
    makers: Mapping[str, PlayerFactory]  # by entrant; a remote one has none
    files: Mapping[str, str] = field(default_factory=dict)  # each bot file's digest

    @property
    def game_options(self) -> Json:
        given = {name: value for name, value in self.plan.options.items() if value is not None}
        return split_options(self.definition, unattended_options(self.definition, given))[1]

    @property
    def room_options(self) -> Json:
        given = {"decision_seconds": DECISION_SECONDS, "pace": 0} | self.plan.options
        chosen, _ = split_options(self.definition, given)
        names = [spec["name"] for spec in room_option_specs()]
        return {name: getattr(chosen, name) for name in names if name in given}


def digest_of(definition: Definition) -> str:
    """Equal for games that play alike: how they look is left out."""
    played = {key: value for key, value in definition.to_json().items() if key != "look"}
    return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()[:16]
