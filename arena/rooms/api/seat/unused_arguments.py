"""Decides what becomes of a call's arguments that have no effect: a warning, or a refusal."""

from collections.abc import Collection, Iterable

from arena.engine.errors import bad_payload, quoted
from arena.engine.model.definition import Json
from arena.engine.registry.fields import is_filler, snake_case
from arena.play.game import Game


def with_warnings(reply: Json, warnings: Iterable[str]) -> Json:
    """Return the reply with these sentences added to its `warning`."""
    text = " ".join(filter(None, [reply.get("warning"), *warnings]))
    return reply | {"warning": text} if text else reply


def rules_with_warnings(rules: str, warnings: Iterable[str]) -> str:
    """Return a page of the rules with these sentences after it, unless it is JSON for a program."""
    return rules if rules.startswith("{") else "\n\n".join([rules, *warnings])


def unknown_ignored(names: Collection[str]) -> list[str]:
    """Return the warning for arguments that the tool does not have, if there are any."""
    listed = ", ".join(map(quoted, list(names)[:5])) + ", ..." * (len(names) > 5)
    return [f"Ignored, as this tool has no such argument: {listed}."] if names else []


def check_beside_payload(
    game: Game, type: str, payload: object, extra: Json, within: str = "take_action"
) -> list[str]:
    """Refuse a field of the action that was put beside its payload, and warn of other arguments.

    The move would not be the one that was meant without that field, unless the payload has it too.
    """
    kind = game.table.rules.actions.get(snake_case(type[:80].strip().strip("\"'")))
    fields = kind.fields if kind else {}
    inside = _by_name(payload)
    for argument, given in extra.items():
        # An object may be the whole payload under another name, such as params.
        held = {argument: given} if argument in fields else _by_name(given)
        for name, value in held.items():
            repeats = name in inside and (inside[name] == value or is_filler(value))
            if name in fields and not repeats:
                raise bad_payload(
                    f"{within} has no argument {quoted(argument)}. "
                    f"An action's own fields, such as {name}, go inside payload."
                )
    return unknown_ignored([name for name in extra if name not in fields])


def _by_name(value: object) -> Json:
    return {snake_case(str(k)): v for k, v in value.items()} if isinstance(value, dict) else {}
