"""Reads the tournament that a host asks a server for: only offered players, and within bounds."""

import secrets
from copy import copy
from functools import partial

from arena.engine.errors import (
    ActionError,
    OptionError,
    SetupError,
    bad_field,
    bad_payload,
    did_you_mean,
    quoted,
)
from arena.engine.model.definition import Definition, Json
from arena.files.value_tables import PlainTable
from arena.loader.loading import load_offered
from arena.players.revision import BotRevision
from arena.players.roster import Roster
from arena.rooms.state.options import split_options
from arena.tournament.config.entrant_values import read_entrants
from arena.tournament.config.mistakes import PlanError, raise_mistakes
from arena.tournament.config.plan_values import check_options, read_plan
from arena.tournament.formats.registry import find_format
from arena.tournament.plan import REMOTE, Plan, Setup

LIMITS = {"entrants": 16, "games": 400, "round_limit": 200}
FIELDS = (
    "name",
    "game",
    "format",
    "table_size",
    "deals",
    "entrants",
    "options",
    "pace",
    "luck",
    "transcripts",
)
DEFAULT_DEALS = 10
LEAST_PACE = 0.25  # paced games run in the server's own process


def read_request(body: Json, roster: Roster, username: str | None) -> Setup:
    """Check the body of POST /api/tournaments and return its setup, or raise ArenaError."""
    values = {key: value for key, value in body.items() if value is not None}
    for key in values.keys() - FIELDS:
        raise bad_payload(f"There is no field {quoted(key)}. {did_you_mean(key, FIELDS)}")
    _check_entrants(values.get("entrants"))
    options = values.get("options", {})
    if "pace" in values and isinstance(options, dict):
        values["options"] = options | {"pace": values["pace"]}
    values.pop("pace", None)
    table = PlainTable({"deals": DEFAULT_DEALS, "seed": secrets.token_hex(16)} | values)
    llms = {offer.name for offer in roster.offered(username) if offer.is_llm}
    entrants = [
        entrant.model_copy(update={"offered_llm": entrant.player in llms})
        for entrant, _ in read_entrants(table)
    ]
    plan = read_plan(table, entrants)
    definition = load_offered(plan.game)
    check_options(table, definition)
    try:
        raise_mistakes(table)
    except PlanError as error:
        raise _refusal(str(error), table, definition) from None
    if not find_format(plan.format).in_browser:
        raise bad_payload(f"A {plan.format} grows by edits to its file. Use `arena tournament`.")
    for name in {".", ".."}.intersection(plan.names_of("remote")):  # its routes' paths hold it
        raise bad_payload(f"A remote entrant cannot be named {quoted(name)}. Add a letter.")
    setup = server_setup(plan, roster, username)
    _check_size(setup)
    return setup


def server_setup(plan: Plan, roster: Roster, username: str | None) -> Setup:
    """Return a plan's setup, with the players and the spending cap that the server offers now.

    This is done again on resuming, when the account may have lost a seat or the cap may have
    changed.
    """
    offered = {offer.name: offer for offer in roster.offered(username)}
    run_here = [entrant for entrant in plan.entrants if entrant.kind != "remote"]
    for entrant in run_here:
        if entrant.player not in offered:
            hint = did_you_mean(entrant.player, [*offered, REMOTE])
            raise bad_payload(f"There is no bot called {quoted(entrant.player)}. {hint}")
    factories = {entrant.name: partial(copy, roster.player(entrant.player)) for entrant in run_here}
    revisions = {
        entrant.name: BotRevision(entrant.player, number)
        for entrant in run_here
        if (number := offered[entrant.player].revision)
    }
    cap = roster.room_cap_usd if plan.names_of("llm") else None
    plan = plan.model_copy(update={"budget_usd": cap})
    return Setup(plan, load_offered(plan.game), plan.game, factories, revisions=revisions)


def _refusal(message: str, table: PlainTable, definition: Definition) -> ActionError:
    """Return the refusal that lists every mistake, and has the first as data for a form."""
    first = table.mistakes[0]
    if first.path == ("deals",):
        wanted = f"Enter a whole number, 1 or more, that makes at most {LIMITS['games']} games."
        return bad_field(("deals",), message, wanted, min=1)
    if first.path[0] == "options" and len(first.path) > 1:
        name = str(first.path[1])
        if name == "round_limit":
            return _bad_round_limit(message)
        try:
            split_options(definition, {name: table.values["options"][name]})
        except OptionError as error:
            return ActionError("bad_payload", message, error.refusal.details, error.refusal.field)
        except SetupError:
            pass  # an unknown option, which no form sends
    return bad_payload(message)


def _bad_round_limit(message: str) -> ActionError:
    most = LIMITS["round_limit"]
    wanted = f"Enter a whole number from 1 to {most}."
    return bad_field(("round_limit",), message, wanted, min=1, max=most)


def _check_entrants(entrants: object) -> None:
    most = LIMITS["entrants"]
    if not isinstance(entrants, list) or not 2 <= len(entrants) <= most:
        message = f"entrants must be a list of 2 to {most} bots or remote agents."
        raise bad_field(("entrants",), message, f"Choose 2 to {most} in all.", min=2, max=most)
    for entrant in entrants:
        if isinstance(entrant, dict) and entrant.keys() - {"player", "name"}:
            raise bad_payload(
                'An entrant is a bot\'s name, "remote", or {"player": either, "name": a name}.'
            )


def _check_size(setup: Setup) -> None:
    plan, options = setup.plan, setup.game_options
    games = find_format(plan.format).games_planned(plan)
    if games > LIMITS["games"]:
        most = LIMITS["games"] * plan.deals // games
        cause = f"That is {games:,} games, and a server plays {LIMITS['games']} at most."
        fix = f"Choose {most} deals or fewer"
        message = f"{cause} {fix}, or use `arena tournament`."
        raise bad_field(("deals",), message, f"{cause} {fix}.", min=1, max=most)
    if not 0 < options["round_limit"] <= LIMITS["round_limit"]:
        raise _bad_round_limit(f"round_limit must be from 1 to {LIMITS['round_limit']} here.")
    if 0 < setup.room_options["pace"] < LEAST_PACE:
        raise bad_payload(f"pace must be 0, or {LEAST_PACE} seconds or more.")
