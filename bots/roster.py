"""The players that a server offers to its hosts: the reference bots, and those of ARENA_SEATS."""

import ast
import logging
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.builds import ROOT
from arena.engine.errors import ActionError, ArenaError, did_you_mean, quoted
from arena.files.problems import FileLine
from arena.files.toml_tables import TomlTable, read_toml
from arena.players.prices import Dollars
from arena.players.pricing import why_no_cap
from arena.players.protocol import SeatPlayer
from arena.players.roster import OfferedPlayer
from arena.players.spec import PlayerSpec, explain_mistake, first_mistake
from bots.loading import LLM_FORMS, check_player, make_player
from bots.reference import REFERENCE

log = logging.getLogger(__name__)

EVERYONE = "*"
# Release 1 let a seat have these names, so such a seat keeps its name and the bot gives way.
LATER_BOTS = frozenset({"champion"})


class OfferedSeat(PlayerSpec):
    """One LLM seat of the ARENA_SEATS file."""

    name: Annotated[str, Field(min_length=1, max_length=40)] | None = None
    blurb: Annotated[str, Field(max_length=200)] | None = None

    @property
    def title(self) -> str:
        return self.name or self.short_name


class SeatsFile(BaseModel):
    """The contents of the ARENA_SEATS file."""

    model_config = ConfigDict(extra="forbid")

    accounts: list[str]
    room_cap_usd: Dollars | None = None
    seats: list[OfferedSeat] = Field(min_length=1)


class ServerRoster:
    """The players that hosts may add to rooms, by name."""

    def __init__(self, file: SeatsFile | None = None) -> None:
        self.room_cap_usd = file.room_cap_usd if file else None
        self._accounts = {name.casefold() for name in file.accounts} if file else set()
        self._seats = {seat.title: seat for seat in file.seats} if file else {}
        titles = {title.casefold() for title in self._seats}
        self._bots = {name: kind for name, kind in REFERENCE.items() if name not in titles}
        for name in REFERENCE.keys() & titles:
            log.warning("ARENA_SEATS has a seat named %s. Rename it to offer that bot too.", name)
        self._players = {name: make_player(name) for name in self._bots}
        self._players |= {name: make_player(seat) for name, seat in self._seats.items()}

    def offered(self, username: str | None) -> list[OfferedPlayer]:
        """Return the players that an account may seat. A guest, None, gets only the bots."""
        offers = [
            OfferedPlayer(name, _blurb_of(kind.__module__, kind.__name__), revision=kind.revision)
            for name, kind in self._bots.items()
        ]
        if username is not None and {EVERYONE, username.casefold()} & self._accounts:
            offers += [
                OfferedPlayer(name, seat.blurb or "A language model.", is_llm=True)
                for name, seat in self._seats.items()
            ]
        return offers

    def player(self, name: str) -> SeatPlayer:
        if name not in self._players:
            advice = did_you_mean(name, self._bots)
            raise ActionError("bad_payload", f"There is no bot called {quoted(name)}. {advice}")
        return self._players[name]

    async def check(self) -> None:
        """Ask each LLM seat's provider whether it knows the key and the model."""
        for name, seat in self._seats.items():
            try:
                await check_player(seat)
            except ArenaError as error:
                raise ArenaError(f"ARENA_SEATS, seat {name}: {error}") from None


def load_roster(path: Path | str | None = None) -> ServerRoster:
    """Return the roster, with the seats of the file at `path` if there is one.

    Raise ArenaError for the file's first mistake.
    """
    if not path:
        return ServerRoster()
    place = FileLine(Path(path).expanduser(), 1, [])
    table = read_toml(place)
    if table is not None:
        try:
            file = SeatsFile.model_validate(table.values)
        except ValidationError as error:
            where = table.at(*first_mistake(error)["loc"])
            where.report(explain_mistake(error, SeatsFile, OfferedSeat), "")
        else:
            _check_seats(file, table)
            if not place.problems:
                return ServerRoster(file)
    raise ArenaError(f"ARENA_SEATS: {place.problems[0]}".rstrip())


def _check_seats(file: SeatsFile, table: TomlTable) -> None:
    taken = REFERENCE.keys() - LATER_BOTS
    for number, seat in enumerate(file.seats):
        at = partial(table.at, "seats", number)
        if not seat.is_llm:
            at("player").report(
                f"A seat is {LLM_FORMS}, not {quoted(seat.player)}.",
                "The reference bots are always offered.",
            )
            continue
        if seat.title.casefold() in taken:
            at("name").report(f"The name {seat.title} is taken.", "Give this seat another.")
        taken.add(seat.title.casefold())
        if file.room_cap_usd is not None and (why := why_no_cap(seat, seat.title)):
            at().report(f"room_cap_usd {why}", "")
        try:
            make_player(seat)
        except ArenaError as error:
            at().report(str(error), "")


@cache
def _blurb_of(module: str, name: str) -> str:
    """Return the first line of a bot's docstring, from its source: a compiled class has none."""
    source = ast.parse((ROOT / f"{module.replace('.', '/')}.py").read_bytes())
    [kind] = [node for node in source.body if isinstance(node, ast.ClassDef) and node.name == name]
    return (ast.get_docstring(kind) or "").partition("\n")[0]
