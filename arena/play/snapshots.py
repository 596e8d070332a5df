"""A whole game as JSON, and what identifies its rules and its seed."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, Final

from arena.engine.errors import SetupError
from arena.engine.model.definition import Definition, Json
from arena.engine.model.state import copy_json
from arena.engine.registry.rules import Rules
from arena.engine.saving import load_table, save_public, save_secrets
from arena.engine.setup import build_rules
from arena.engine.table import Table
from arena.files.bounded import MAX_DEPTH, SHAPE_ERRORS, is_too_deep
from arena.play.presentation.reference import definition_from_json
from arena.play.step_log import StepLog

RULES_VERSION: Final = 1  # goes up when the same seed and actions would give another game
SNAPSHOT_FORMAT: Final = 1


def seed_hash(seed: int | str) -> str:
    """Return the hash of a seed, which is published before the game."""
    return sha256(str(seed).encode()).hexdigest()


def playable_rules(definition: Definition, options: Mapping[str, Any] | None) -> Rules:
    """Build a game's rules, or raise SetupError if its `rules.py` is not installed."""
    rules = build_rules(definition, dict(options or {}))
    if not rules.installed:
        raise SetupError(
            f"The rules.py of the game {definition.id} is not installed here. "
            "Name its folder in ARENA_GAMES, or load it with load_game first."
        )
    return rules


def save(table: Table, log: StepLog) -> Json:
    """Return a game's snapshot, secrets included."""
    return {
        "format": SNAPSHOT_FORMAT,
        "rules_version": RULES_VERSION,
        "definition": copy_json(table.rules.definition.to_json()),
        "options": copy_json(table.rules.settings),
        "public": save_public(table),
        "secrets": save_secrets(table),
        "log": copy_json(list(log.steps)),
        "acted": dict(log.acted),
    }


def load(snapshot: Json) -> tuple[Table, StepLog]:
    """Read what `save` wrote. Raises SetupError if it is damaged or too new."""
    try:
        if snapshot["format"] > SNAPSHOT_FORMAT:
            raise SetupError("This snapshot is from a newer Mortgage Arena. Upgrade to open it.")
        if is_too_deep(snapshot):
            raise SetupError(f"This snapshot is nested more than {MAX_DEPTH} deep.")
        rules = playable_rules(definition_from_json(snapshot["definition"]), snapshot["options"])
        log = StepLog(snapshot["log"])
        log.acted.update(snapshot["acted"])
        return load_table(rules, snapshot["public"], snapshot["secrets"]), log
    except SetupError:
        raise
    except SHAPE_ERRORS as fault:
        raise SetupError(
            f"This is not a whole snapshot ({fault!r}). Pass what Game.snapshot() returned."
        ) from fault
