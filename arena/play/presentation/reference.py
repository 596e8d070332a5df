"""Everything fixed about a game, as JSON for pages and programs."""

from arena.engine.model.definition import DEFINITION_FORMAT, Definition, Json
from arena.engine.model.money import dollars
from arena.engine.model.state import copy_json
from arena.engine.registry.actions import ActionKind
from arena.engine.registry.rules import Rules
from arena.loader.limits import check_limits
from arena.loader.plugins import find_plugin


def definition_from_json(data: Json) -> Definition:
    """Rebuild a stored definition, finding its `rules.py` again if it is installed."""
    if data["format"] <= DEFINITION_FORMAT:  # a newer one is refused as such
        check_limits(data)
    return Definition.from_json(data, find_plugin)


def fields_of(rules: Rules, kind: ActionKind) -> list[Json]:
    """Describe an action's payload fields, less those of options that are off."""
    return [
        {"name": name, "kind": field.kind, "required": field.required}
        | ({"choices": list(field.choices)} if field.choices else {})
        for name, field in kind.fields.items()
        if not field.only_with or rules.values[field.only_with]
    ]


def _action(rules: Rules, kind: ActionKind) -> Json:
    fields = fields_of(rules, kind)
    any_time = kind.when in ("any_time", "always")
    return {
        "type": kind.type,
        "description": kind.description,
        "any_time": any_time,
        "fields": fields,
    }


def reference_of(rules: Rules) -> Json:
    """Return a game's definition with its options, actions, items and kinds of tile."""
    board = rules.board
    reference: Json = copy_json(rules.definition.to_json() | {"options": rules.settings})
    return reference | {
        "levels": {
            tile.id: [rung.name for rung in board.ladder[tile.index]]
            for tile in board.deeds
            if board.ladder[tile.index]
        },
        "items": {
            item.name: {"value": dollars(item.value), "description": item.description}
            for item in rules.items.values()
        },
        "actions": [_action(rules, kind) for kind in rules.actions.values() if kind.when != "host"],
        "tile_types": {tile.kind: rules.tile_types[tile.kind].description for tile in board.tiles},
    }
