"""Mortgage Arena's public Python API, with `arena.testing` and, for rules.py, `arena.engine`."""

# ruff: noqa: E402
from arena.builds import choose_build

choose_build()

from arena.engine.errors import ActionError, ArenaError, SetupError
from arena.engine.registry.actions import Action
from arena.loader.loading import load_game
from arena.play.bot import Bot
from arena.play.game import Game, View
from arena.play.view.remote import Board
from arena.records.errors import RecordError
from arena.records.loading import load_record
from arena.records.record import Record

__all__ = [
    "Action",
    "ActionError",
    "ArenaError",
    "Board",
    "Bot",
    "Game",
    "Record",
    "RecordError",
    "SetupError",
    "View",
    "load_game",
    "load_record",
]
