"""`arena games`: list the games, start a new one, and check one."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.output.terminal import PlainConsole, say
from arena.engine.text import clean_text, plural
from arena.loader.catalog import DEFAULT_GAME

if TYPE_CHECKING:
    from arena.engine.model.definition import Definition

games = typer.Typer(help="List the games, start a new one, or check one.", no_args_is_help=True)

_TRIAL_ROUNDS = 30
_TRIALS = ((2, False), (4, False), (8, False), (3, True))  # players, and whether to add finance


@games.command("list")
def list_games(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the shipped games, those of ARENA_GAMES and those installed."""
    from rich import box
    from rich.table import Table

    from arena.loader.catalog import offered_games
    from arena.loader.errors import GameError
    from arena.loader.loading import load_game

    rows = []
    for game_id, folder in offered_games().items():
        try:
            game = load_game(game_id)
            row = {"name": game.name, "tiles": len(game.tiles), "blurb": game.blurb}
        except GameError:
            row = {"broken": True, "blurb": f"Broken: run `arena games check {folder}`."}
        rows.append({"id": game_id} | row)
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    table = Table("Id", "Name", "Tiles", "What it is", box=box.SIMPLE_HEAD, show_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*(clean_text(str(row.get(k, ""))) for k in ("id", "name", "tiles", "blurb")))
    PlainConsole().print(table)


@games.command()
def new(
    path: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    original: Annotated[
        str, typer.Option("--from", metavar="ID", help="The game, or game folder, to copy.")
    ] = DEFAULT_GAME,
) -> None:
    """Write a working copy of a game to edit."""
    from arena.loader.new_game import copy_game

    game_id = copy_game(original, path)
    say(f"Wrote {game_id}, a copy of {original}: {', '.join(_names_in(path))}")
    say(f"Edit it, then run: arena games check {path.absolute()}")


def _names_in(folder: Path) -> list[str]:
    return sorted(file.name for file in folder.iterdir())


@games.command()
def check(path: Annotated[str, typer.Argument(help="A game folder, or a game's id.")]) -> None:
    """Report every problem of a game, then play a few checked games of it."""
    from arena.loader.catalog import find_folder
    from arena.loader.errors import GameError
    from arena.loader.loading import inspect_game
    from arena.loader.plugins import report_crash
    from arena.loader.remarks import reading_notes, warnings_for
    from arena.play.rules_clock import RulesHungError, rules_clock

    # Here the path is meant, even where the folder has the name of a shipped game.
    folder = Path(path) if Path(path, "game.toml").is_file() else find_folder(path)
    with rules_clock():
        draft, problems = inspect_game(folder)
    for note in reading_notes(draft.board) if draft else ():
        say(f"Note: {note}")
    actions, warnings = 0, []
    if draft and not problems:
        with rules_clock():
            warnings = warnings_for(draft)
        for warning in warnings:
            say(f"Warning: {warning}")
        for seed, (players, finance) in enumerate(_TRIALS):
            try:
                actions += _play_trial(draft.definition, players, seed, finance)
            except RulesHungError:
                raise  # each further trial would take as long to say the same
            except Exception as error:
                report_crash(error, draft.source.code_place())
    if draft is None or problems:
        say(*str(GameError(folder, problems)).split("\n"))
        raise typer.Exit(1)
    definition = draft.definition
    played = f"{len(_TRIALS)} games of random play ({actions:,} checked actions)"
    say(f"{definition.name}: {len(definition.tiles)} tiles, no problems in its files or {played}.")
    if warnings:
        say(f"It may not play as you mean it to: see the {plural(len(warnings), 'warning')} above.")


def _play_trial(definition: "Definition", players: int, seed: int, finance: bool) -> int:
    """Play a checked game at random, and return how many actions it took.

    It goes on from a stored copy now and then, as a server that restarts does.
    """
    from arena.play.game import Game
    from arena.play.rules_clock import rules_clock
    from arena.testing import play_randomly

    names = [f"Player {number + 1}" for number in range(players)]
    options = {"loans": True, "corporations": True} if finance else {}
    with rules_clock():
        game = Game(definition, names, seed, {"round_limit": _TRIAL_ROUNDS, **options})
    with rules_clock(lambda: game.version):
        for stretch in range(10):
            play_randomly(game, seed=stretch, most_actions=150)
            game = Game.restore(json.loads(json.dumps(game.snapshot())))
    return game.version


def register(app: typer.Typer) -> None:
    app.add_typer(games, name="games")
