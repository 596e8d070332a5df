"""Describes what programs can rely on: Python names, commands, tools, actions and options."""

import importlib
import inspect
import re
from hashlib import sha256
from pathlib import Path
from unittest.mock import ANY

import typer

from arena import Game, load_game, load_record
from arena.analysis import compare, rollout
from arena.builds import is_compiled
from arena.cli.main import app
from arena.engine import Deal
from arena.testing import scenario
from bots import reference
from bots.reference import Hoarder
from tests.docs.generated import ROOT

GAMES = ("mortgage", "classic", "speed", "pocket", "roundabout", "orbits", "ultimate")
EVERYTHING_ON = dict.fromkeys(
    ("loans", "corporations", "mortgages", "sell_buildings", "speed_die"), True
)
PACKAGES = ("arena", "arena.engine", "arena.testing", "arena.analysis")
SHOWN_IN_THE_MANUAL = {
    "arena.analysis.landing": ("landing_odds", "LandingOdds"),
    "arena.analysis.luck": ("luck_of",),
    "arena.analysis.winning": ("win_probabilities", "chances_in"),
    "arena.transcripts.files": ("read_transcript",),
    "arena.transcripts.lines": ("sent_requests",),
}
BOT_METHODS = ("decide", "buy", "bid", "answer_offer", "settle_debt", "end_turn")


def _default(value):
    if callable(value):
        return "a function"
    return "made anew" if repr(value) == "<factory>" else repr(value)


def _parameters(function):
    """Each parameter's position, if it has one, and its default."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        assert is_compiled()
        return ANY  # a compiled function has none if a default is not a literal
    found = {}
    for place, each in enumerate(signature.parameters.values()):
        if not each.name.startswith("_") and each.name != "self":
            found[each.name] = {"place": None if each.kind == each.KEYWORD_ONLY else place}
            if each.default is not each.empty:
                found[each.name]["default"] = _default(each.default)
    return found


def _members(thing):
    """The public attributes of a class or an object, each method with its parameters."""
    found = {}
    for name in dir(thing):
        if not name.startswith("_") and not hasattr(tuple, name):
            member = inspect.getattr_static(thing, name)
            is_method = inspect.isroutine(member) and callable(getattr(thing, name))
            found[name] = _parameters(getattr(thing, name)) if is_method else {}
    if hasattr(thing, "_fields"):  # a named tuple can be unpacked, so its order is public too
        found["(order)"] = " ".join(thing._fields)
    return found


def _described(thing):
    if inspect.isclass(thing) and issubclass(thing, BaseException):
        return {"caught as": [base.__name__ for base in thing.__mro__]}
    if inspect.isclass(thing):
        return {"()": _parameters(thing), **_members(thing)}
    if inspect.isroutine(thing):
        return {"()": _parameters(thing)}
    return {"value": repr(thing)} if isinstance(thing, int | str | tuple) else {}


def python_names():
    """Every exported name, with its signature or its members."""
    names = {name: importlib.import_module(name).__all__ for name in PACKAGES} | SHOWN_IN_THE_MANUAL
    return {
        module: {name: _described(getattr(importlib.import_module(module), name)) for name in found}
        for module, found in names.items()
    }


def reference_bots():
    """Each public bot's constructor, and the methods that a subclass may override."""
    found = {"names": list(reference.REFERENCE)}
    for name in reference.__all__:
        bot = getattr(reference, name)
        found[name] = {"()": _parameters(bot), "revision": type(bot.revision).__name__}
        found[name] |= {m: _parameters(getattr(bot, m)) for m in BOT_METHODS if hasattr(bot, m)}
    return found


def training():
    """The names in `arena.rl`, and by version the order of each game's actions and slots."""
    from arena import rl

    def attributes(thing, names):
        return {name: {} for name in names.split() if hasattr(thing, name)}

    def digest(names):
        return f"{len(names)}, {sha256(' '.join(names).encode()).hexdigest()[:12]}"

    shared = "action_names observation_names game reset step render close"
    every_seat, one_seat = rl.env(), rl.SingleSeatEnv()
    every_seat.reset(seed=1)
    one_seat.reset(seed=1)
    found = {
        name: {"()": _parameters(getattr(rl, name))} for name in rl.__all__ if name[1].islower()
    }
    found["env"] |= attributes(every_seat, f"{shared} observe last agent_iter")
    found["SingleSeatEnv"] |= attributes(one_seat, f"{shared} seat action_masks")
    found["PolicyBot"] |= attributes(rl.PolicyBot, "policy encoding_version decide")
    made = {name: rl.env(game=name) for name in GAMES}
    found[f"encoding {rl.ENCODING_VERSION}"] = {
        name: {"actions": digest(env.action_names), "slots": digest(env.observation_names)}
        for name, env in made.items()
    }
    return found | {"observation": list(one_seat.observation_space)}


def busy_game():
    """A game with a loan, a corporation, a vote, an offer and an auction."""
    owns = {"p1": ["baltic-ave", "boardwalk"]}
    game = scenario(options=EVERYTHING_ON, owns=owns, dice=[(2, 4)])
    game.apply("p1", "take_loan", {"amount": 50, "term": 5})
    game.apply("p1", "create_ipo", {"ticker": "ABC", "properties": ["baltic-ave"]})
    game.apply("p1", "propose_trade", {"to": "p2", "give": {"shares": {"ABC": 100}}})
    game.apply("p2", "accept_trade", {"offer": "T1"})
    game.apply("p1", "propose_rent_policy", {"corp": "ABC", "policy": "payout"})
    game.apply("p1", "propose_trade", {"to": "p2", "give": {"cash": 1}})
    game.apply("p1", "roll_dice")
    game.apply("p1", "start_auction")
    return game


def handed_objects():
    """The attributes of what a bot or a game's `rules.py` is handed and never imports."""
    game = busy_game()
    value, gain = (
        rollout(game, Hoarder, 2, rounds=1),
        compare(game, game, "p1", Hoarder, 2, rounds=1),
    )
    view, table = game.view("p1"), game.table
    table.ask(table.state.players[0], "Which?", {"one": "One"}, "one", "move")
    objects = {
        "game": game,
        "record": load_record(ROOT / "tests/fixtures/release-1/record.jsonl"),
        "rollout()": value,
        "compare()": gain,
        "view": view,
        "view.me": view.me,
        "view.turn": view.turn,
        "view.deed()": view.deed("boardwalk"),
        "view.auction": view.auction,
        "view.choice": view.choice,
        "view.offers[]": view.offers[0],
        "view.loans[]": view.loans[0],
        "view.corporations[]": view.corporations[0],
        "view.votes[]": view.votes[0],
        "view.plots[]": view.plots["boardwalk"],
        "definition": game.definition,
        "definition.ladder[]": game.definition.ladder[0],
        "definition.decks[][]": game.definition.decks["chance"][0],
        "rules": table.rules,
        "table": table,
        "table.board": table.board,
        "table.deeds": table.deeds,
        "table.chance": table.chance,
        "table.state": table.state,
        "table.state.turn": table.state.turn,
        "offer": table.state.offers[0],
        "offer.give": table.state.offers[0].give,
        "deal": Deal("A deal"),
    }
    found = {name: _members(thing) for name, thing in objects.items()}
    for cache in ("memo", "facts"):  # the engine's own, and in no page of the manual
        found["table.deeds"].pop(cache, None)
    found["offer.give"].pop("from_json", None)
    hooks = {"hooks": list(table.rules.hooks), "steps": list(table.rules.steps)}
    return found | hooks | {"phases": table.rules.phases}


def commands(command=None):
    """Each command's arguments and flags, by how they are typed."""
    command = command or typer.main.get_command(app)
    found = {name: commands(inner) for name, inner in getattr(command, "commands", {}).items()}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        is_argument = each in arguments
        names = [f"argument {arguments.index(each)}"] if is_argument else each.opts
        for name in [*names, *each.secondary_opts]:
            found[name] = {
                "required": each.required,
                "default": repr(each.default),
                "takes a value": not getattr(each, "is_flag", False),
                "repeats": each.multiple,
                "variable": each.envvar,
            }
    return found


def actions_and_options():
    """Each game's options with their values, and its actions with their payloads."""
    found = {}
    for name in GAMES:
        definition = load_game(name)
        actions = Game(definition, ["A", "B"], 0, EVERYTHING_ON).reference()["actions"]
        found[name] = {
            "options": Game(definition, ["A", "B"], 0).options,
            "actions": {
                action["type"]: {field["name"]: field for field in action["fields"]}
                for action in actions
            },
        }
    return found


def tools(visitor):
    """Each MCP tool's arguments, as a client is told them."""
    listed = visitor.post("/api/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    found = {}
    for tool in listed["result"]["tools"]:
        schema = tool["inputSchema"]
        found[tool["name"]] = {
            name: {key: value for key, value in argument.items() if key != "description"}
            | {"required": name in schema.get("required", ())}
            for name, argument in schema["properties"].items()
        }
    return found


def settings():
    """The environment variables that set up a server."""
    from spectator.settings import Settings

    return {
        name.upper(): None if field.default_factory else repr(field.default)
        for name, field in Settings.model_fields.items()
    }


def variables():
    """Every environment variable with a name of the arena's own that the source mentions."""
    packages = [Path(importlib.import_module(name).__file__).parent for name in ("arena", "bots")]
    files = [file for package in packages for file in package.rglob("*.py")]
    source = "".join(file.read_text("utf-8") for file in files)
    return {"names": sorted(set(re.findall(r'"(ARENA_[A-Z_]+)"', source)))}


def statuses():
    """The commands' exit statuses, and the HTTP status of each error code that has its own."""
    from arena.cli.comparison_run import UNDECIDED
    from arena.cli.contest import NOT_PASSED
    from arena.cli.flags.common import INTERRUPTED
    from spectator.http.responses import STATUSES

    exits = {"not passed": NOT_PASSED, "undecided": UNDECIDED, "interrupted": INTERRUPTED}
    return {"exit": exits, "http": STATUSES}


def exported_columns():
    """The type of each column that `arena export` writes."""
    from arena.export.columns import TABLES

    return {name: {c.name: c.type for c in columns} for name, columns in TABLES.items()}
