"""Gives the record of any game in a tournament's folder, playing it again if none was kept."""

from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Definition
from arena.loader.catalog import find_folder
from arena.loader.loading import load_game
from arena.play.game import RULES_VERSION
from arena.records.reading import parse_record, read_record
from arena.records.record import Record
from arena.tournament.outcomes import Outcome
from arena.tournament.plan import game_digest, game_options
from arena.tournament.running.game_job import GameJob, game_title
from arena.tournament.running.one_game import play_in_worker
from arena.tournament.storage.reading import FolderReader
from bots.loading import make_player
from bots.reference import REFERENCE


def record_of(folder: FolderReader, game: Outcome) -> Record:
    """Return a finished game's record, or raise ArenaError with the reason why there is none.

    It may run an event loop of its own, so call it outside of any other.
    """
    if file := _record_file(folder, game):
        return read_record(file)
    if why := why_no_record(folder, game):
        raise ArenaError(why)
    again, record = play_in_worker(_job(folder, game))
    if _result(again) != _result(game):
        raise ArenaError(_cannot(game, "played from its seed, it comes to another result"))
    assert record is not None
    played = parse_record(record)
    for step in played.steps:
        step["time"] = None  # today's would be false
    return played


def why_no_record(folder: FolderReader, game: Outcome) -> str:
    """Return why `record_of` must fail, or nothing. This plays no game."""
    if _record_file(folder, game):
        return ""
    players = {entrant.name: entrant for entrant in folder.plan.entrants}
    for finish in game.finishes:
        entrant = players[finish.name]
        bot = REFERENCE.get(entrant.player.lower()) if entrant.kind == "bot" else None
        if bot is None:
            return _cannot(game, f"{finish.name} is not a reference bot")
        for revision in (finish.revision, *finish.earlier_revisions):
            if revision != bot.revision:
                played = f"revision {revision} of {entrant.player.lower()} played it"
                return _cannot(game, f"{played}, and this arena has revision {bot.revision}")
    if (version := folder.header.rules_version) != RULES_VERSION:
        return _cannot(game, f"the rules were version {version} and are {RULES_VERSION}")
    if find_game(folder) is None:
        return _cannot(game, f"the game {folder.header.game_name} has been edited or moved")
    return ""


def _record_file(folder: FolderReader, game: Outcome) -> Path | None:
    file = folder.path / "records" / Path(game.record or "").name
    return file if file.is_file() else None


def _cannot(game: Outcome, why: str) -> str:
    lost = f"has lost its record, {game.record}" if game.record else "kept no record"
    return f"Game {game.match.id} {lost}, and cannot be played again: {why}."


def find_game(folder: FolderReader) -> tuple[str, Definition] | None:
    """Return the game as it was played, from where it last was or from beside the folder."""
    header = folder.header
    for name in filter(None, (header.game_source, folder.plan.game)):
        for beside in (folder.path.resolve().parent, Path.cwd()):
            if found := _load(name, beside, header.game_digest):
                return found
    return None


@lru_cache(maxsize=16)
def _load(name: str, beside: Path, digest: str) -> tuple[str, Definition] | None:
    with suppress(ArenaError):
        source = str(find_folder(name, beside))
        if game_digest(definition := load_game(source)) == digest:
            return source, definition
    return None


def _job(folder: FolderReader, game: Outcome) -> GameJob:
    plan, found = folder.plan, find_game(folder)
    assert found is not None
    source, definition = found
    return GameJob(
        match=game.match,
        title=game_title(plan, game.match),
        seed=game.seed,
        game_source=source,
        game_digest=folder.header.game_digest,
        options=game_options(plan, definition),
        decision_seconds=0,
        factories={
            entrant.name: partial(make_player, entrant.player)
            for entrant in plan.entrants
            if entrant.name in game.match.players
        },
        luck=False,
        record=True,
        compress=False,
    )


def _result(game: Outcome) -> list[object]:
    return [game.rounds, *((seat.rank, seat.net_worth, seat.actions) for seat in game.finishes)]
