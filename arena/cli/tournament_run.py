"""Runs `arena tournament`, from its checked file to its files of results."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import anyio.to_thread

from arena.cli.contest import Contest, notices
from arena.cli.serving import open_in_browser
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.tournament.formats.leaderboard import deals_lacking
from arena.tournament.hosting.hosted import GameReplayer
from arena.tournament.hosting.manager import TournamentManager
from arena.tournament.plan import Setup
from arena.tournament.results.rewriting import rewriting_results
from arena.tournament.running.runner import TournamentRunner
from arena.tournament.storage.folder import HEADER_FILE, TournamentFolder
from arena.tournament.storage.plan_changes import helper_differences
from arena.tournament.storage.reading import FolderReader
from bots.tournament_records import record_of, why_no_record


def default_folder(file: Path | None, setup: Setup) -> Path:
    """Return the folder to use without --out: the same for the same command, so it resumes."""
    if file is not None:
        return file.with_name(f"{file.stem}-results")
    asked = setup.plan.model_dump_json(exclude_defaults=True) + "".join(setup.files.values())
    names = re.sub(r"[^a-z0-9]+", "-", " ".join(setup.plan.names).lower())[:40].strip("-")

    def folder_for(asked: str) -> Path:
        return Path("tournaments", f"{names}-{hashlib.sha256(asked.encode()).hexdigest()[:6]}")

    # The helpers count only once they differ, so that folders named without them are still found.
    first = folder_for(asked)
    if setup.helpers and (first / HEADER_FILE).exists():
        begun_with = TournamentFolder.read(first).header.helpers
        if helper_differences(begun_with, setup.helpers):
            return folder_for(asked + json.dumps(setup.helpers))
    return first


async def play_and_report(
    contest: Contest,
    print_results: Callable[[Json], None],
    *,
    new_keys: bool,
    browse: bool,
    stay: bool,
) -> Json:
    """Play, then write, print and return the results. With `stay`, serve pages until Ctrl-C."""
    runner, server = contest.runner, contest.server
    folder, total = runner.folder, runner.folder.games_planned
    with ExitStack() as stack:
        hosted = None
        if server is not None:
            manager: TournamentManager = server.app.state.manager
            hosted = stack.enter_context(manager.show_run(runner, _replayer(folder.path)))
            page = f"/tournaments/{runner.context.id}"
            link = await server.host_link(page)
            notices.print(f"Anyone may watch at {server.url}{page}")
            notices.print(f"The game in play is always at {server.url}{page}/live")
            notices.print(f"Your own link, which signs you in once: {link}")
            open_in_browser(link, no_browser=not browse)
        if not folder.is_complete:
            contest.invite(new_keys)
            if folder.plan.is_leaderboard:
                _announce_run(folder)
            elif folder.outcomes or folder.unfinished:
                notices.print(f"Resuming: {len(folder.outcomes)} of {total} games are played.")
        elif folder.plan.is_leaderboard:
            deals = plural(folder.plan.deals, "deal")
            notices.print(f"Nothing to play: everyone who has not retired has {deals} or more.")
        if names := ", ".join(folder.mixed_up_files):
            notices.print(
                f"Warning: entrants have different files of one name: {names}. "
                "Release 1, which began this folder, gave them all the same one, so the games "
                "that it played may be wrong. To play them again, choose a new folder with --out."
            )
        with contest.progress(total, lambda: runner.plan.name):
            async with rewriting_results(folder):
                await contest.play(runner.play_all)
        results = await anyio.to_thread.run_sync(_export, contest)
        if hosted is not None:
            manager.record_end(hosted, results["status"], results["reason"])
        print_results(results)
        if server is not None and folder.is_complete:
            await contest.dismiss_remotes()
            if stay:
                notices.print("The pages stay up until Ctrl-C.")
                await server.stopped()
    return results


def how_to_resume(runner: TournamentRunner) -> str:
    """Say what to do after a run that did not end."""
    set_aside = runner.set_aside
    if set_aside.out_of_budget:
        return (
            "To go on, raise budget_usd, which counts all that is spent so far, and run it again."
        )
    if set_aside.unable and runner.plan.is_leaderboard:
        return "Run the same command again to resume, or retire whoever cannot play."
    return "Run the same command again to resume."


def _announce_run(folder: TournamentFolder) -> None:
    """Say what a leaderboard is about to play, and for whom."""
    plan, left = folder.plan, folder.games_planned - len(folder.outcomes)
    if not plan.runs or not left:
        return
    lacking, labels = deals_lacking(plan), plan.labels
    if plan.runs[-1].ended and lacking:
        whose = ", ".join(labels[name] for name in lacking)
        at_least = "at least " * (len(lacking) > 1)
        notices.print(f"Run {len(plan.runs) + 1}: {at_least}{plural(left, 'game')}, for {whose}.")
    else:
        notices.print(f"Resuming run {len(plan.runs)}, with {plural(left, 'game')} to play.")
    has_played = {name for game in folder.outcomes.values() for name in game.match.players}
    if has_played and has_played.isdisjoint(entrant.name for entrant in plan.active):
        notices.print(
            "Warning: everyone who has played is retired, so the newcomers cannot be measured "
            "against them. Bring one back to tie the two together."
        )


def _replayer(folder: Path) -> GameReplayer:
    reader = FolderReader(folder)
    return GameReplayer(partial(record_of, reader), partial(why_no_record, reader))


def _export(contest: Contest) -> Json:
    # Loads scipy, which need not delay the games.
    from arena.tournament.results.exports import export

    return export(contest.runner.folder, contest.runner.set_aside.public_reason)
