"""Loads a game from its id or its folder."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from arena.engine.errors import SetupError, did_you_mean, quoted
from arena.engine.model.definition import Definition
from arena.files.problems import Problem, TooManyProblems
from arena.loader import catalog
from arena.loader.errors import GameError

if TYPE_CHECKING:
    from arena.loader.draft import DraftGame


def load_game(id_or_path: str | os.PathLike[str]) -> Definition:
    """Load a game by its id or its folder. A folder's rules.py is run.

    Raises GameError, with every problem, if the game is broken.
    """
    folder = catalog.find_folder(id_or_path)
    return _load_shipped(folder) if folder.parent == catalog.SHIPPED else _load(folder)


def load_offered(game_id: str) -> Definition:
    """Load a game by its id alone: a name from a request must never be taken for a path."""
    if catalog.offered_folder(game_id) is None:
        hint = did_you_mean(game_id, catalog.offered_games())
        raise SetupError(f"There is no game {quoted(game_id)}. {hint}")
    return load_game(game_id)


def inspect_game(folder: Path) -> tuple["DraftGame | None", list[Problem]]:
    """Read and check a folder. Return as much as could be made of it, and its problems."""
    # Imported here to keep `import arena` quick.
    from arena.loader.checks import check_draft
    from arena.loader.draft import make_draft
    from arena.loader.extends import read_source
    from arena.loader.look.appearance import make_look

    problems: list[Problem] = []
    try:
        draft = make_draft(read_source(folder, problems))
        draft.definition.look = make_look(draft)
        check_draft(draft)
    except TooManyProblems as error:
        return None, [replace(problems[0], fix=f"{problems[0].fix} {error.NOTE}")]
    if not problems:
        layers = draft.source.layers
        catalog.loaded_folders.update({layer.id: layer.folder.resolve() for layer in layers})
    return draft, problems


def _load(folder: Path) -> Definition:
    draft, problems = inspect_game(folder)
    if draft is None or problems:
        raise GameError(folder, problems)
    return draft.definition


_load_shipped = cache(_load)
