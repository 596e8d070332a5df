"""Reads the game and the options that an environment is given, and lets them be pickled."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.engine.errors import SetupError, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import build_rules
from arena.loader.loading import load_game
from bots.isolated.messages import RulesCopy

GameName = str | os.PathLike[str] | Definition


def definition_of(game: object) -> Definition:
    """Return the game that an id or a folder names, or one that is already loaded."""
    if isinstance(game, str | os.PathLike):
        return load_game(game)
    if not isinstance(game, Definition):
        raise SetupError(f'game is an id such as "mortgage" or a folder, not {quoted(game)}.')
    return game


def plain_options(options: object) -> Json:
    """Return a game's options with Python's numbers in place of numpy's."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        example = '{"round_limit": 50}'
        raise SetupError(f"options is a dict such as {example}, not {quoted(options)}.")
    return {name: v.item() if isinstance(v, np.generic) else v for name, v in options.items()}


def picklable(game: GameName) -> object:
    """Return what pickles as the game. A Definition does not, since its rules hold functions."""
    return _PickledGame(game) if isinstance(game, Definition) else game


class _PickledGame:
    """Stands for a Definition in a pickle, and comes out of it as one."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_game, (RulesCopy.of(build_rules(self._definition, {})),)


def _unpickled_game(rules: RulesCopy) -> Definition:
    return rules.build().definition
