"""A game's options, for hosts' forms and the command line."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.engine.errors import SetupError, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.model.state import copy_json
from arena.engine.setup import build_rules

UNATTENDED_ROUNDS = 100


def option_specs(definition: Definition) -> list[Json]:
    """Describe each option of a game, with its default, for a form."""
    rules = build_rules(definition, {})
    return [
        option.to_json() | {"default": copy_json(rules.settings[name])}
        for name, option in rules.options.items()
    ]


def resolve_options(definition: Definition, options: Mapping[str, Any] | None = None) -> Json:
    """Return every option's value. Raises SetupError for an unknown one or a bad value."""
    settings: Json = copy_json(build_rules(definition, dict(options or {})).settings)
    return settings


def unattended_options(
    definition: Definition, options: Mapping[str, Any] | None = None, strict: bool = True
) -> Json:
    """Add a round limit, and strict order, to the options of a game that nobody is there to end."""
    limit = build_rules(definition, {}).settings["round_limit"] or UNATTENDED_ROUNDS
    return {"round_limit": limit, **({"strict_order": True} if strict else {}), **(options or {})}


def parse_settings(settings: Iterable[str]) -> Json:
    """Read OPTION=VALUE pairs. Each option reads its own value from text."""
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise SetupError(f"{quoted(setting)} is not OPTION=VALUE, as in round_limit=60.")
        options[name.strip()] = value.strip()
    return options
