"""Runs `arena gauntlet`, from its checked players to its results and its exit status."""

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
from arena.cli.output.gauntlet import print_gauntlet, rung_line
from arena.cli.output.standings import print_json
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.tournament.config.tournament_file import PlanSource
from arena.tournament.gauntlet import Gauntlet
from arena.tournament.plan import Setup
from spectator.runtime.process import run


def run_gauntlet(
    source: PlanSource,
    setup: Setup,
    out: Path,
    server_flags: ServerFlags,
    *,
    rungs: tuple[str, ...],
    required: str | None,
    review: bool,
    jobs: int | None,
    new_keys: bool,
    as_json: bool,
) -> None:
    """Play what is left of the gauntlet, print its results, and exit as they call for."""

    async def main() -> Json:
        async with open_contest(
            source, setup, out, server_flags, jobs=jobs, compress=True
        ) as contest:
            ladder = Gauntlet(contest.runner, rungs, required)
            notices.print(f"Running the gauntlet for {ladder.player.player} in {out}")
            contest.announce_earlier_games()
            contest.invite(new_keys)
            with contest.progress(
                None,
                lambda: f"Against {ladder.rungs[-1].bot}" if ladder.rungs else "Protocol check",
            ):
                await contest.play(lambda: ladder.run(lambda rung: notices.print(rung_line(rung))))
            results = ladder.export()  # before the review, so that even a kill keeps the verdict
            if review and ladder.complete and (losses := ladder.worst_losses()):
                from arena.cli.worst_decisions import find_worst_decisions  # loads the coach

                decisions = await find_worst_decisions(contest, ladder.player.name, losses)
                results = ladder.export(decisions)
            (print_json if as_json else print_gauntlet)(results)
            if ladder.complete:
                await contest.dismiss_remotes()
        return results

    results = run(main)
    exit_unless_ended(results["status"], results["reason"], resume_with_out(out, setup.plan))
    if any(rung["verdict"] == "broken" for rung in results["rungs"]):
        raise ArenaError(f"{results['reason']} Mend that, and play again in a new folder.")
    if required is None and not results["protocol"]["passed"]:
        raise ArenaError("The protocol check failed, so the ladder was not played.")
    if any(rung["verdict"] == "undecided" for rung in results["rungs"]):
        notices.print(go_on_with_out(out))
    if required not in (None, results["reached"]):
        notices.print(f"The required rung, {required}, is not passed: {_why_not_passed(results)}")
        raise typer.Exit(NOT_PASSED)


def _why_not_passed(results: Json) -> str:
    if not results["protocol"]["passed"]:
        return "the protocol check failed."
    last = results["rungs"][-1]
    if last["verdict"] == "undecided":
        return f"the deals against {last['bot']} ran out."
    return f"the player failed against {last['bot']}."
