"""Loads the game and the players that a plan from the command line names, and checks them."""

import os
from collections.abc import Awaitable, Callable, Container, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.files.value_tables import PlainTable
from arena.loader.loading import load_game
from arena.players.pricing import why_no_cap
from arena.players.protocol import SeatPlayer
from arena.players.revision import BotRevision
from arena.players.spec import PlayerSpec
from arena.players.spending_cap import MemorySpendingCap, SpendingCap
from arena.players.usage import SeatUsage
from arena.tournament.config.entrant_values import read_entrants
from arena.tournament.config.mistakes import reporting
from arena.tournament.config.plan_values import check_options, read_plan
from arena.tournament.config.tournament_file import PlanSource
from arena.tournament.plan import Entrant, Plan, PlayerFactory, Setup


@dataclass(frozen=True, slots=True)
class PlayerLoader:
    """The functions that turn a PLAYER into a player, and ask a model's provider about it."""

    make: Callable[[PlayerSpec], SeatPlayer]
    check: Callable[[PlayerSpec, SpendingCap | None], Awaitable[SeatUsage]]
    own_code: Callable[[SeatPlayer], Mapping[Path, str]]  # the digest of each of a bot's files
    revision: Callable[[SeatPlayer], BotRevision | None]


def read_setup(source: PlanSource, players: PlayerLoader) -> Setup:
    """Check all that can be checked without a network. Paths start from the file's folder."""
    table, folder = PlainTable(source.values), source.folder
    entrants = read_entrants(table)
    plan = read_plan(table, [entrant for entrant, _ in entrants])
    if source.values.get("format", plan.format) == plan.format:  # else it is mistyped
        _check_retired(plan, [written for entrant, written in entrants if entrant.retired])
    factories: dict[str, PlayerFactory] = {}
    files: dict[str, str] = {}
    helpers: dict[str, dict[str, str]] = {}
    revisions: dict[str, BotRevision] = {}
    for entrant, written in entrants:
        if entrant.kind == "remote" or entrant.retired:
            continue
        with reporting(written, "player"):
            found = _with_full_path(entrant, folder)
            player = players.make(found)
            factories[entrant.name] = partial(players.make, found)
            if entrant.kind == "bot" and (revision := players.revision(player)):
                revisions[entrant.name] = revision
            if entrant.file and found.file:
                factories[entrant.name] = partial(_itself, player)  # its processes go with it
                file, code = Path(found.file), dict(players.own_code(player))
                files[entrant.file] = code.pop(file)
                helpers[entrant.file] = {
                    Path(os.path.relpath(helper, file.parent)).as_posix(): digest
                    for helper, digest in code.items()
                }
        is_capped = plan.budget_usd is not None and entrant.is_llm
        if is_capped and (why := why_no_cap(entrant, entrant.name)):
            written.report(("player",), f"budget_usd {why}", "")
    game = _full_path(plan.game, folder, marker="game.toml")
    with reporting(table, "game"):
        definition = load_game(game)
        check_options(table, definition)
    source.raise_mistakes(table.mistakes)
    return Setup(plan, definition, game, factories, files, helpers, revisions)


async def check_providers(
    source: PlanSource,
    plan: Plan,
    players: PlayerLoader,
    known: Container[str] = (),
    spent_usd: float = 0.0,
) -> dict[str, SeatUsage]:
    """Check each LLM seat with its provider, and return the usage of those that took a call.

    Nothing is spent on the entrants `known` from an earlier run, whose settings have been tried.
    """
    table = PlainTable(source.values)
    budget = None if plan.budget_usd is None else MemorySpendingCap(plan.budget_usd, spent_usd)
    usages: dict[str, SeatUsage] = {}
    for index, entrant in enumerate(plan.entrants):
        if entrant.is_llm and not entrant.retired:
            spending_cap = MemorySpendingCap(0.0) if entrant.name in known else budget
            with reporting(table, "entrants", index, "player"):
                usages[entrant.name] = await players.check(entrant, spending_cap)
    source.raise_mistakes(table.mistakes)
    return {name: usage for name, usage in usages.items() if usage.calls}


def _check_retired(plan: Plan, retired: list[PlainTable]) -> None:
    if not plan.is_leaderboard:
        for written in retired:
            cause = f"Nobody retires from a {plan.format}."
            written.report(("retired",), cause, 'Remove this line, or set format = "leaderboard".')
    elif retired and len(plan.active) < 2:
        cause = "A leaderboard needs two entrants that have not retired."
        retired[-1].report(("retired",), cause, "Bring one back, or add another.")


def _itself(player: SeatPlayer) -> SeatPlayer:
    return player


def _with_full_path(entrant: Entrant, folder: Path) -> Entrant:
    if entrant.file is None:
        return entrant
    player = _full_path(entrant.file, folder) + entrant.player.removeprefix(entrant.file)
    return entrant.model_copy(update={"player": player})


def _full_path(path: str, folder: Path, marker: str = "") -> str:
    """Return the full path of a file beside the tournament file or in the working folder."""
    for start in (folder, Path()):
        full = start / Path(path.replace("\\", "/")).expanduser()
        if (full / marker).is_file():
            return str(full.resolve())
    return path
