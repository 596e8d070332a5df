"""Runs `arena compare`, from its checked players to its verdict and its exit status."""

from pathlib import Path

import typer

from arena.cli.contest import (
    NOT_PASSED,
    ServerFlags,
    exit_unless_ended,
    go_on_with_out,
    notices,
    open_contest,
    resume_with_out,
)
from arena.cli.output.comparison import points, print_comparison
from arena.cli.output.standings import print_json
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.tournament.comparison import Comparison
from arena.tournament.config.tournament_file import PlanSource
from arena.tournament.plan import Setup
from spectator.runtime.process import run

UNDECIDED = 4  # the exit status


def run_comparison(
    source: PlanSource,
    setup: Setup,
    out: Path,
    server_flags: ServerFlags,
    jobs: int | None,
    cluster: str | None,
    new_keys: bool,
    as_json: bool,
) -> None:
    """Play what is left of the comparison, print its results, and exit as its verdict says."""

    async def main() -> Json:
        async with open_contest(
            source, setup, out, server_flags, jobs=jobs, cluster=cluster, compress=True
        ) as contest:
            comparison = Comparison(contest.runner)
            _announce(comparison)
            contest.announce_earlier_games(comparison.pairing.settled)
            if not comparison.pairing.settled:
                contest.invite(new_keys)
                with contest.progress(None, lambda: _standing(comparison)):
                    await contest.play(comparison.run)
            results = comparison.export()
            (print_json if as_json else print_comparison)(results)
            if comparison.pairing.settled:
                await contest.dismiss_remotes()
        return results

    results = run(main)
    exit_unless_ended(results["status"], results["reason"], resume_with_out(out, setup.plan))
    if results["verdict"] == "broken":
        raise ArenaError(f"{results['reason']} Mend that, and compare again in a new folder.")
    if results["verdict"] == "undecided":
        notices.print(go_on_with_out(out))
        raise typer.Exit(UNDECIDED)
    if results["verdict"] in ("not_better", "worse"):
        raise typer.Exit(NOT_PASSED)


def _announce(comparison: Comparison) -> None:
    folder, pairing = comparison.runner.folder, comparison.pairing
    new, old = (entrant.player for entrant in folder.plan.entrants[:2])
    most = plural(len(pairing.matches), "game")
    notices.print(f"Comparing NEW ({new}) with OLD ({old}) in {folder.path}")
    notices.print(f"It stops as soon as it can tell, or gives up after {most}.")


def _standing(comparison: Comparison) -> str:
    pairing = comparison.pairing
    return f"NEW less OLD so far, {points(pairing.test.gap)} points" if pairing.games else "Playing"
