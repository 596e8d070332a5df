"""The generated tables of the manual's pages on games."""

import inspect

from arena.engine.registry.hooks import HOOKS
from arena.engine.registry.rules import Rules
from arena.engine.setup import registered
from arena.loader.catalog import shipped_games
from arena.loader.loading import load_game
from arena.loader.look.themes import colour_names
from tests.docs.generated import assert_current

PAGE = "docs/authoring.md"
EXTENSION_POINTS = {
    "tile_type": "What landing on it and passing it do, and its rent.",
    "card_effect": "What a card does, with typed arguments.",
    "roll_rule": "Dice, and what a roll means.",
    "phase": "",
    "step": "Something to do later.",
    "turn_order": "Who is next.",
    "win_condition": "Another way to end.",
    "movement": "Which tile follows which.",
    "action": "A new move: see below.",
    "option": "A flag, count, money, percent or choice on the host's form.",
    "switch": "",
    "item": "",
    "module_state": "",
    "event": "A kind of log line.",
    "explain": "",
    "pool": "",
    "on": "Listen for a [hook](#hooks).",
}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def test_the_games():
    games = map(load_game, shipped_games())
    rows = [(f"`{game.id}`", game.name, len(game.tiles), game.blurb) for game in games]
    assert_current("docs/games.md", "games", table(["Id", "Name", "Tiles", "What it is"], rows))


def test_tile_types():
    rules = registered(load_game("classic"), {})
    kinds = [kind for kind in rules.tile_types.values() if kind.name not in rules.definition.decks]
    rows = [(f"`{k.name}`", "yes" if k.rent else "", k.description) for k in kinds]
    assert_current(PAGE, "tile types", table(["Tile type", "Owned", "In Classic"], rows))


def test_card_effects():
    rows = []
    for effect in registered(load_game("classic"), {}).card_effects.values():
        fields = [
            f"`{name}`{'' if f.required else ' (optional)'}" for name, f in effect.fields.items()
        ]
        rows.append((f"`{effect.name}`", ", ".join(fields), effect.description))
    assert_current(PAGE, "card effects", table(["Effect", "Arguments", "Does"], rows))


def test_extension_points():
    rows = []
    for name, introduction in EXTENSION_POINTS.items():
        method = getattr(Rules, name)
        _, *parameters = inspect.signature(method).parameters.values()
        names = [
            "*" * (p.kind is p.VAR_POSITIONAL) + p.name + "?" * (p.default is not p.empty)
            for p in parameters
        ]
        meaning = " ".join(f"{introduction} {inspect.getdoc(method) or ''}".split())
        rows.append((f"`rules.{name}({', '.join(names)})`", meaning))
    assert_current(PAGE, "extension points", table(["Call", "Registers"], rows))


def test_hooks():
    rows = [(f"`{name}`", meaning) for name, meaning in HOOKS.items()]
    assert_current(PAGE, "hooks", table(["Hook", "Arguments and meaning"], rows))


def test_theme_colours():
    assert_current(PAGE, "theme colours", ", ".join(f"`{name}`" for name in colour_names()) + ".")
