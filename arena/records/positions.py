"""The positions of a recorded game, and new games that begin at a position."""

from collections.abc import Iterator, Sequence
from itertools import islice
from numbers import Integral

from arena.engine.errors import ArenaError, SetupError, quoted
from arena.engine.model.chance import Chance
from arena.engine.model.definition import Definition, Json
from arena.engine.saving import load_table
from arena.files.bounded import SHAPE_ERRORS
from arena.play.game import RULES_VERSION, Game, Seed, definition_from_json, playable_rules
from arena.records.changes import apply_changes
from arena.records.comparing import Comparer
from arena.records.errors import OtherRulesError, RecordError


def with_fresh_dice(game: Game, seed: Seed) -> Game:
    """Return a copy of a game with dice from that seed, and no ceilings or standing orders."""
    return Game.at(game.table.public_copy(Chance(str(seed))))


def rollout_dice(seed: Seed, number: int) -> str:
    """Return the seed of the numbered game that is played on from a position."""
    return f"rollout {seed}/{number}"


def new_game_at(
    definition: Definition, options: Json, position: Json, players: Sequence[str], seed: Seed
) -> Game:
    """Begin a game at a public state, with those names in its seats. Raises SetupError.

    It has no secrets but its seed. Its version counts its own actions, so it begins at 0.
    """
    if len(players) != len(position["players"]):
        raise SetupError(f"This position seats {len(position['players'])}, not {len(players)}.")
    seats = [seat | {"name": name} for seat, name in zip(position["players"], players, strict=True)]
    public = position | {"version": 0, "players": seats}
    table = load_table(playable_rules(definition, options), public, secrets=None)
    return with_fresh_dice(Game.at(table), seed)


def first_game(header: Json) -> Game:
    """Return a record's game before its first step. Raises RecordError."""
    if header["rules_version"] != RULES_VERSION:
        raise _other_rules(f"version {quoted(header['rules_version'])}, not {RULES_VERSION}.")
    players, seed, options = header["players"], header["seed"], header["options"]
    try:
        definition = definition_from_json(header["definition"])
        missing = [plugin.name for plugin in definition.plugins if plugin.register is None]
        if not missing and "from" in header:
            return new_game_at(definition, options, header["start"], players, seed)
        if not missing:
            return Game(definition, players, seed, options)
    except (ArenaError, *SHAPE_ERRORS) as error:
        raise RecordError(f"The record's header does not describe a game: {error!r}") from None
    raise _other_rules(f"{missing[0]!r} is not installed here. Name its folder in ARENA_GAMES.")


def _other_rules(why: str) -> OtherRulesError:
    return OtherRulesError(f"This game was played under other rules: {why}")


def walk(header: Json, steps: Sequence[Json]) -> Iterator[tuple[Game, Json | None]]:
    """Play the steps on one game, and yield it before each, with that step, and after the last.

    Each step's events are checked as it is played, and the whole state before the last yield.
    """
    game, comparer = first_game(header), Comparer()
    for number, step in enumerate(steps, 1):
        if step["version"] != number:
            raise _damaged(f"step {number} is missing or out of order")
        yield game, step
        if game.version != number - 1:
            raise SetupError("A move was played on the game that positions() gave. Copy it first.")
        try:
            events = game.apply(step["seat"], step["type"], step["payload"])
            follows = comparer.same_events(step, events)
        except (ArenaError, *SHAPE_ERRORS):
            follows = False
        if not follows:
            raise _damaged(f"step {number} does not follow from those before it")
    try:
        state = apply_changes(header["start"], (c for step in steps for c in step["changes"]))
    except SHAPE_ERRORS:
        state = {}
    if not comparer.same(state, game.public()):
        raise _damaged(f"its position at move {len(steps)} is not the one that its moves lead to")
    yield game, None


def _damaged(how: str) -> RecordError:
    return RecordError(f"The record is damaged: {how}. Use a copy that has not been edited.")


def game_at(header: Json, steps: Sequence[Json], version: object) -> Game:
    """Return the game after that many of the steps, with its secrets. Raises RecordError."""
    last = len(steps)
    if isinstance(version, bool) or not isinstance(version, Integral):
        raise RecordError(f"A version is a whole number from 0 to {last}, not {quoted(version)}.")
    count = int(version)
    if not 0 <= count <= last:
        raise RecordError(f"This game has no move {quoted(count)}. Choose from 0 to {last}.")
    game, _ = next(islice(walk(header, steps[:count]), count, None))
    return game
