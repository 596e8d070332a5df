"""Reads a tournament file, flags or a request into a Setup, naming the line of every mistake."""

import hashlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from arena.engine.text import clean_text
from arena.files.problems import FileLine, Problem
from arena.files.toml_tables import TomlTable, read_toml
from arena.loader.loading import load_game
from arena.players.names import NAME_LENGTH
from arena.players.prices import Price
from arena.players.protocol import SeatPlayer
from arena.players.spec import PlayerSpec, explain_mistake
from arena.rooms.state.options import split_options
from arena.tournament.formats.registry import FORMATS
from arena.tournament.plan import REMOTE, Entrant, Plan, PlayerFactory, Setup

MAX_ENTRANTS = 500
MAX_DEALS = 100_000
TITLE_LENGTH = 80
KEYS = Plan.model_fields.keys() - {"extended_from"}
ENTRANT_KEYS = ("name", *PlayerSpec.model_fields)


class PlanError(ArenaError):
    """A tournament that cannot be played as asked. The message has every mistake, one a line."""


@dataclass(frozen=True, slots=True)
class PlayerLoader:
    """The functions that turn a PLAYER into a player, and ask a model's provider about it."""

    make: Callable[[PlayerSpec], SeatPlayer]
    check: Callable[[PlayerSpec], Awaitable[None]]


def as_written(path: Path | None, flags: Json, options: Json | None = None) -> TomlTable:
    """Return the file's values with the flags and options laid over them. Those have no line."""
    nowhere = FileLine(path or Path(), 0, [])
    file = read_toml(nowhere) if path else TomlTable({}, nowhere, {})
    raise_problems(nowhere.problems)
    assert file is not None
    values = file.values | flags
    if options and isinstance(values.setdefault("options", {}), dict):
        values["options"] |= options
    lines = {key: line for key, line in file.lines.items() if key[0] not in flags}
    return TomlTable(values, nowhere, lines)


def read_setup(table: TomlTable, players: PlayerLoader) -> Setup:
    """Check all that can be checked without a network. Paths start from the file's folder."""
    folder = table.place.file.parent
    entrants = read_entrants(table)
    plan = read_plan(table, [entrant for entrant, _ in entrants])
    factories: dict[str, PlayerFactory] = {}
    files: dict[str, str] = {}
    for entrant, written in entrants:
        if entrant.kind == "remote":
            continue
        with _reporting(written.at("player")):
            found = _with_full_path(entrant, folder)
            players.make(found)
            factories[entrant.name] = partial(players.make, found)
            if entrant.file and found.file:
                files[entrant.file] = hashlib.sha256(Path(found.file).read_bytes()).hexdigest()
        if plan.budget_usd is not None and entrant.is_llm and entrant.price is None:
            written.at("player").report(
                f"budget_usd needs a price for {entrant.name}.",
                "Add its dollars a million tokens: price = { input = 3.0, output = 15.0 }.",
            )
    source = _full_path(plan.game, folder, marker="game.toml")
    with _reporting(table.at("game")):
        definition = load_game(source)
        check_options(table, definition)
    raise_problems(table.place.problems)
    return Setup(plan, definition, source, factories, files)


async def check_providers(table: TomlTable, plan: Plan, players: PlayerLoader) -> None:
    """Ask each LLM seat's provider about its key and model, which costs nothing."""
    for index, entrant in enumerate(plan.entrants):
        if entrant.is_llm:
            with _reporting(table.at("entrants", index, "player")):
                await players.check(entrant)
    raise_problems(table.place.problems)


def read_plan(table: TomlTable, entrants: list[Entrant]) -> Plan:
    """Return the plan, reporting each bad value and taking the default in its place."""
    table.allow(sorted(KEYS))
    default = Plan(entrants=())
    seed = table.values.get("seed", default.seed)
    if type(seed) not in (int, str):
        table.refuse("seed", "a whole number, or text in quotes")
        seed = default.seed
    options = table.table("options")
    return Plan.model_validate(
        {
            "name": clean_text(table.text("name"))[:TITLE_LENGTH] or default.name,
            "game": table.text("game", default.game),
            "format": table.choice("format", FORMATS, default.format),
            "table_size": table.whole_number(
                "table_size", default.table_size, MIN_PLAYERS, MAX_PLAYERS
            ),
            "deals": table.whole_number("deals", default.deals, 1, MAX_DEALS),
            "seed": seed,
            "options": {key: options.values[key] for key in options if options.is_storable(key)},
            "entrants": entrants,
        }
        | {key: table.number(key, 0, 0, 1_000_000) for key in ("budget_usd",) if key in table}
        | {key: table.flag(key) for key in ("luck", "records", "duplicates") if key in table}
    )


def read_entrants(table: TomlTable) -> list[tuple[Entrant, TomlTable]]:
    """Return each valid entrant, with a name of its own, and the table that it came from."""
    given = table.values.get("entrants", [])
    if not isinstance(given, list) or not 2 <= len(given) <= MAX_ENTRANTS:
        # A mistyped [[entrants]] is reported as an unknown key, which says more.
        if table.values.keys() <= KEYS:
            table.at("entrants").report(
                f"A tournament needs 2 to {MAX_ENTRANTS} entrants.",
                'Give each an [[entrants]] table with player = "...", or use --entrants a,b.',
            )
        return []
    written = [
        TomlTable(
            each if isinstance(each, dict) else {"player": each},
            table.at("entrants", index),
            table.lines,
            ("entrants", index),
        )
        for index, each in enumerate(given)
    ]
    taken: set[str] = set()
    chosen = [_chosen_name(each, taken) for each in written]
    entrants = []
    for each, name in zip(written, chosen, strict=True):
        if spec := _read_spec(each):
            name = name or unused_name(spec.short_name, taken)
            entrants.append((Entrant(name=name, **dict(spec)), each))
    return entrants


def check_options(table: TomlTable, definition: Definition) -> None:
    """Report each option that the game and its room do not accept."""
    options = table.table("options")
    for key, value in options.values.items():
        with _reporting(options.at(key)):
            if key in KEYS:
                raise ArenaError(f"{key} is not an option. Move it above the [options] line.")
            split_options(definition, {key: value})


def raise_problems(problems: list[Problem]) -> None:
    lines = [
        f"{_where(problem)}{problem.cause} {problem.fix}".strip()
        for problem in sorted(set(problems))
    ]
    if lines:
        raise PlanError("\n".join(lines))


def unused_name(wanted: str, taken: set[str]) -> str:
    """Return the wanted name, numbered if it is taken, and add it to `taken`."""
    name, number = wanted[:NAME_LENGTH], 1
    while name.casefold() in taken:
        number += 1
        name = f"{wanted[: NAME_LENGTH - 4]} {number}"
    taken.add(name.casefold())
    return name


def _where(problem: Problem) -> str:
    if problem.line:
        return f"{problem.file}, line {problem.line}: "
    return f"{problem.file}: " if problem.cause.startswith("The file") else ""


def _chosen_name(entrant: TomlTable, taken: set[str]) -> str:
    name = clean_text(entrant.text("name"))
    if len(name) > NAME_LENGTH:
        entrant.at("name").report(f"A name has {NAME_LENGTH} characters at most.", "Shorten it.")
    elif name.casefold() in taken:
        entrant.at("name").report(f"Two entrants are named {quoted(name)}.", "Rename one.")
    elif name:
        taken.add(name.casefold())
    return name


def _read_spec(entrant: TomlTable) -> PlayerSpec | None:
    problems = entrant.place.problems
    before = len(problems)
    for key in entrant.values.keys() & KEYS - {"name"}:
        entrant.at(key).report(f"{key} is not an entrant's.", "Move it above the first table.")
    entrant.allow([*ENTRANT_KEYS, *(entrant.values.keys() & KEYS)])
    entrant.table("price").allow(Price.model_fields)
    if len(problems) > before:
        return None
    values = {key: value for key, value in entrant.values.items() if key != "name"}
    if entrant.text("player").lower() == REMOTE:
        values["player"] = REMOTE
    try:
        return PlayerSpec.model_validate(values)
    except ValidationError as error:
        entrant.at(*error.errors()[0]["loc"]).report(explain_mistake(error), "")
        return None


def _with_full_path(entrant: Entrant, folder: Path) -> Entrant:
    if entrant.file is None:
        return entrant
    player = _full_path(entrant.file, folder) + entrant.player.removeprefix(entrant.file)
    return entrant.model_copy(update={"player": player})


def _full_path(path: str, folder: Path, marker: str = "") -> str:
    """Return the full path of a file beside the tournament file or in the working folder."""
    for start in (folder, Path()):
        full = start / Path(path.replace("\\", "/")).expanduser()
        if (full / marker).is_file():
            return str(full.resolve())
    return path


@contextmanager
def _reporting(place: FileLine) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        place.report(str(error), "")
