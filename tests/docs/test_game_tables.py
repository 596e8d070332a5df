"""The generated tables of the manual's pages on games."""

import inspect
import runpy
from pathlib import Path

import arena
from arena.engine.setup import register_modules
from arena.loader.catalog import shipped_games
from arena.loader.loading import load_game
from arena.loader.look.themes import colour_names
from arena.testing import scenario
from tests.docs.generated import assert_current

PAGE = "docs/authoring.md"
EXTENSION_POINTS = (
    "tile_type",
    "card_effect",
    "roll_rule",
    "phase",
    "step",
    "turn_order",
    "win_condition",
    "movement",
    "action",
    "option",
    "switch",
    "item",
    "asset",
    "module_state",
    "event",
    "explain",
    "pool",
    "on",
)


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def test_the_games():
    games = map(load_game, shipped_games())
    rows = [(f"`{game.id}`", game.name, len(game.tiles), game.blurb) for game in games]
    assert_current("docs/games.md", "games", table(["Id", "Name", "Tiles", "What it is"], rows))


def test_tile_types():
    rules = register_modules(load_game("classic"), {})
    kinds = [kind for kind in rules.tile_types.values() if kind.name not in rules.definition.decks]
    rows = [(f"`{k.name}`", "yes" if k.rent else "", k.description) for k in kinds]
    assert_current(PAGE, "tile types", table(["Tile type", "Owned", "In Classic"], rows))


def test_card_effects():
    rows = []
    for effect in register_modules(load_game("classic"), {}).card_effects.values():
        fields = [
            f"`{name}`{'' if f.required else ' (optional)'}" for name, f in effect.fields.items()
        ]
        rows.append((f"`{effect.name}`", ", ".join(fields), effect.description))
    assert_current(PAGE, "card effects", table(["Effect", "Arguments", "Does"], rows))


def test_extension_points():
    # From the source, since the compiled build keeps no docstrings.
    written = runpy.run_path(str(Path(arena.__file__).parent / "engine/registry/rules.py"))["Rules"]
    rows = []
    for name in EXTENSION_POINTS:
        method = getattr(written, name)
        _, *parameters = inspect.signature(method).parameters.values()
        names = [
            "*" * (p.kind is p.VAR_POSITIONAL) + p.name + "?" * (p.default is not p.empty)
            for p in parameters
        ]
        meaning = " ".join(inspect.getdoc(method).split())
        rows.append((f"`rules.{name}({', '.join(names)})`", meaning))
    assert_current(PAGE, "extension points", table(["Call", "Registers"], rows))


def test_hooks():
    hooks = scenario().table.rules.hook_meanings
    rows = [(f"`{name}`", meaning) for name, meaning in hooks.items()]
    assert_current(PAGE, "hooks", table(["Hook", "Arguments and meaning"], rows))


def test_theme_colours():
    assert_current(PAGE, "theme colours", ", ".join(f"`{name}`" for name in colour_names()) + ".")
