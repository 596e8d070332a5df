"""Checks a plan's settings and options, whether a file, flags or a request gave them."""

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Definition
from arena.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from arena.engine.text import clean_text
from arena.files.value_tables import PlainTable
from arena.players.prices import MAX_BUDGET_USD
from arena.rooms.state.options import split_options
from arena.tournament.config.mistakes import reporting
from arena.tournament.formats.registry import FORMATS
from arena.tournament.plan import Entrant, Plan

MAX_DEALS = 100_000
TITLE_LENGTH = 80
_NOT_FOR_HOSTS = {"extended_from", "duplicates_at_any_table", "exam", "comparison", "runs"}
PLAN_KEYS = Plan.model_fields.keys() - _NOT_FOR_HOSTS
_FLAGS = ("luck", "records", "duplicates", "transcripts")


def read_plan(table: PlainTable, entrants: list[Entrant]) -> Plan:
    """Return the plan, reporting each bad value and taking the default in its place."""
    table.allow(sorted(PLAN_KEYS))
    default = Plan(entrants=())
    seed = table.values.get("seed", default.seed)
    if type(seed) not in (int, str):
        table.refuse("seed", "a whole number, or text in quotes")
        seed = default.seed
    options = table.table("options")
    return Plan.model_validate(
        {
            "name": clean_text(table.text("name"))[:TITLE_LENGTH] or default.name,
            "game": table.text("game", default.game),
            "format": table.choice("format", FORMATS, default.format),
            "table_size": table.whole_number(
                "table_size", default.table_size, MIN_PLAYERS, MAX_PLAYERS
            ),
            "deals": table.whole_number("deals", default.deals, 1, MAX_DEALS),
            "seed": seed,
            "options": {key: options.values[key] for key in options if options.is_storable(key)},
            "entrants": entrants,
        }
        | {key: table.number(key, 0, 0, MAX_BUDGET_USD) for key in ("budget_usd",) if key in table}
        | {key: table.flag(key) for key in _FLAGS if key in table}
    )


def check_options(table: PlainTable, definition: Definition) -> None:
    """Report each option that the game and its room do not accept."""
    options = table.table("options")
    for key, value in options.values.items():
        with reporting(options, key):
            if key in PLAN_KEYS:
                raise ArenaError(f"{key} is not an option. Move it above the [options] line.")
            split_options(definition, {key: value})
