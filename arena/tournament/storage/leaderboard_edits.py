"""Takes a host's edits of a leaderboard's file into its folder, or refuses them by name."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.files.problems import ProblemList, one_line
from arena.tournament.formats.interface import Outcomes
from arena.tournament.formats.leaderboard import deals_lacking, league_as_run, without_retired
from arena.tournament.formats.league import League
from arena.tournament.plan import LEADERBOARD, Entrant, Plan, Setup
from arena.tournament.storage.header import FolderHeader
from arena.tournament.storage.plan_changes import (
    changed,
    helper_differences,
    is_another_game,
    rules_changes,
)

FIXED_SETTINGS = {"game", "table_size", "seed", "duplicates", "options"}
NEW_BOARD = "Undo that, or begin another leaderboard with --out."
NEW_NAME = "Undo that, or keep it with retired = true and enter the new one under a new name."


def convert_league(path: Path, header: FolderHeader, outcomes: Outcomes, extend: bool) -> None:
    """Make a finished league the first run of a leaderboard, or raise ArenaError."""
    league = header.plan
    if (left := League().games_planned(league) - len(outcomes)) > 0:
        raise ArenaError(
            f"{path} holds a league with {left:,} of its games still to play. Finish it as it "
            'was, with format = "league", and then make it a leaderboard with --extend.'
        )
    if not extend:
        raise ArenaError(f"{path} holds a league. To make it a leaderboard, pass --extend.")
    update = {"format": LEADERBOARD, "runs": (league_as_run(league),)}
    header.plan = league.model_copy(update=update)
    header.code = code_by_entrant(league, header.files, header.helpers)


def take_edits(
    path: Path, header: FolderHeader, outcomes: Outcomes, has_played: set[str], setup: Setup
) -> None:
    """Bring a leaderboard's header up to date with the setup, or raise every edit that it cannot.

    An entrant that is not in `has_played` may still be changed or removed.
    """
    old, wanted = header.plan, setup.plan
    code = code_by_entrant(wanted, setup.files, setup.helpers)
    stored = {entrant.name: entrant for entrant in old.entrants if entrant.name in has_played}
    plan = without_retired(_merged(old, wanted, stored), outcomes)
    refusals = list(_setting_refusals(header, setup, bool(deals_lacking(plan))))
    for was in stored.values():
        refusals += _entrant_refusals(was, wanted, stored)
        if was.name in code and was.name in header.code:
            refusals += _code_refusals(was, header.code[was.name], code[was.name])
    if refusals:
        first = f"{path} is left as it was, since its leaderboard cannot take this:"
        raise ProblemList("\n".join(map(one_line, [first, *refusals])))
    header.plan = plan
    header.code = {name: each for name, each in header.code.items() if name in stored} | code
    header.revisions = {name: each for name, each in header.revisions.items() if name in stored}
    header.files = dict(setup.files)


def code_by_entrant(
    plan: Plan, files: Mapping[str, str], helpers: Mapping[str, dict[str, str]]
) -> dict[str, Json]:
    """Return the digests of each bot's own files. A new entrant may reuse a retired one's path."""
    return {
        entrant.name: {"file": files[entrant.file], "helpers": helpers.get(entrant.file)}
        for entrant in plan.active
        if entrant.file and entrant.file in files
    }


def _merged(old: Plan, wanted: Plan, stored: Mapping[str, Entrant]) -> Plan:
    """Return the wanted plan with the stored runs, and the entrants in the order of joining."""
    joined = {name: place for place, name in enumerate(old.names)}
    entrants = [
        stored[each.name].model_copy(update={"retired": True})
        if each.retired and each.name in stored
        else each
        for each in sorted(wanted.entrants, key=lambda each: joined.get(each.name, len(joined)))
    ]
    kept = {key: getattr(old, key) for key in ("runs", "extended_from", "duplicates_at_any_table")}
    return wanted.model_copy(update=kept | {"entrants": tuple(entrants)})


def _setting_refusals(header: FolderHeader, setup: Setup, has_games: bool) -> Iterator[str]:
    old, wanted = header.plan, setup.plan
    was, now = (
        plan.model_dump(include=FIXED_SETTINGS) | {"luck": plan.adjusts_for_luck}
        for plan in (old, wanted)
    )
    changes = list(changed(was, now))
    has_games = has_games or not all(run.ended for run in old.runs)
    if old.game == wanted.game and is_another_game(header, setup, has_games):
        changes.append(f"the game {old.game} has been edited")
    changes += rules_changes(header, has_games)
    yield from (f"{change}. {NEW_BOARD}" for change in changes)
    # A raise can be taken back until its run ends.
    least = max((run.deals for run in old.runs if run.ended), default=old.deals)
    if old.runs and wanted.deals < least:
        yield f"deals was {least} and is now {wanted.deals}. Set it to {least} or more."


def _entrant_refusals(was: Entrant, wanted: Plan, stored: Mapping[str, Entrant]) -> list[str]:
    name, play = was.name, _play(was)
    now = next((each for each in wanted.entrants if each.name == name), None)
    given = {} if now is None else _play(now)
    if now is not None and now.retired:  # it need not repeat its settings
        given = play | {key: value for key, value in given.items() if value is not None}
    changes = list(changed(play, given, f"{name}'s "))
    if now is not None and not changes:
        return []
    for other in wanted.entrants:
        is_itself = other.name in stored and not any(
            changed(_play(stored[other.name]), _play(other))
        )
        if not is_itself and not any(changed(play, _play(other))):
            return [f"{name} would now be called {other.name}. Give it name = {_toml(name)}."]
    if now is None:
        entry = f"name = {_toml(name)}, player = {_toml(was.player)} and retired = true"
        return [f"The entrant {name} is gone. To seat it no more, list it with {entry}."]
    return [f"{'; '.join(changes)}. {NEW_NAME}"]


def _code_refusals(entrant: Entrant, was: Json, now: Json) -> list[str]:
    file = entrant.file or ""
    changes = [f"{file} has been edited"] * (was["file"] != now["file"])
    if was["helpers"] is not None:  # release 1 stored none
        changes += helper_differences({file: was["helpers"]}, {file: now["helpers"]})
    return [f"{entrant.name}'s code has changed: {'; '.join(changes)}. {NEW_NAME}"] * bool(changes)


def _play(entrant: Entrant) -> Json:
    """Return what decides how an entrant plays. Over months a model's price may change."""
    return entrant.model_dump(exclude={"name", "retired", "price"})


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
