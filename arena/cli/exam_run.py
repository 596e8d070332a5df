"""Runs `arena exam`: finds or draws the positions, has them answered and graded, and reports."""

from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from arena.cli.contest import (
    Contest,
    ServerFlags,
    exit_unless_ended,
    load_setup,
    notices,
    open_contest,
    resume_with_out,
)
from arena.cli.output.exam import print_exam
from arena.cli.output.simulation import progress_bar
from arena.cli.output.standings import print_json
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.exam.drawing import draw_position, draw_positions
from arena.exam.grader import Grader
from arena.exam.positions import STANDARD_SIZE, Position, PositionSet
from arena.exam.results import results_of
from arena.exam.resuming import prepare_to_resume
from arena.exam.sitting import Sitting, job_at, matches_of
from arena.files.durable import JsonLinesFile, replace_json
from arena.tools.invites import exam_invite
from arena.tournament.config.tournament_file import PlanSource
from arena.tournament.formats.interface import Outcomes
from arena.tournament.plan import Plan, game_digest
from bots.exam_panel import EXAM_BOTS
from spectator.runtime.process import run

ESTIMATE_POSITIONS = 6  # drawn to estimate a fresh set


class ExamRun:
    """One run of the command, with its players checked and its set of positions decided."""

    def __init__(
        self, source: PlanSource, out: Path, size: int | None, is_fresh: bool, to_estimate: bool
    ) -> None:
        setup = load_setup(source, to_estimate)
        if not setup.game_options["strict_order"]:
            raise ArenaError("An exam is always played in strict order. Leave out strict_order.")
        digest = game_digest(setup.definition)
        self._grader = Grader(setup.game_source, digest, setup.game_options, EXAM_BOTS)
        self._source, self._out, self._size = source, out, size or STANDARD_SIZE
        self._recipe = self._grader.recipe(str(setup.plan.seed))
        self._standard = None if is_fresh else self._standard_set()
        if self._standard:
            self._recipe = self._standard.recipe
        self._setup = replace(setup, plan=setup.plan.model_copy(update={"exam": self._recipe.name}))
        prepare_to_resume(out, self._setup, may_write=not to_estimate)

    def _standard_set(self) -> PositionSet | None:
        """Return the standard set if it is of this game, played this way."""
        standard = PositionSet.read()
        if standard.recipe != self._grader.recipe(standard.recipe.seed):
            notices.print(
                f"The standard set is of {standard.recipe.game} with its usual options, so this "
                f"exam has the set that --seed {self._recipe.seed} draws."
            )
            return None
        if self._size > len(standard.positions):
            raise ArenaError(
                f"The standard set has {len(standard.positions)} positions. "
                "For more, draw a fresh set with --seed."
            )
        return standard

    def estimate(self, as_json: bool) -> None:
        """Print what the exam would take. It calls no model and writes no file."""
        from arena.cli.estimating import show_estimate
        from arena.tournament.estimate.forecast import Forecast

        if self._standard:
            positions = self._standard.positions[: self._size]
        else:
            quick = replace(self._grader, rollouts=1)
            numbers = range(1, min(self._size, ESTIMATE_POSITIONS) + 1)
            drawn = [draw_position(quick, self._recipe.seed, number) for number in numbers]
            positions = [
                drawn[index % len(drawn)].model_copy(update={"number": index + 1})
                for index in range(self._size)
            ]

        def forecast(plan: Plan, outcomes: Outcomes, _simulate: object) -> Forecast:
            left = [match for match in matches_of(plan, positions) if match.id not in outcomes]
            return Forecast(left, left, left)

        show_estimate(self._setup, self._out, forecast, as_json, adapt=partial(job_at, positions))

    def sit(
        self,
        server_flags: ServerFlags,
        jobs: int | None,
        cluster: str | None,
        new_keys: bool,
        as_json: bool,
    ) -> None:
        """Run the exam, or what is left of it, and print the results."""

        async def main() -> None:
            async with open_contest(
                self._source,
                self._setup,
                self._out,
                server_flags,
                jobs=jobs,
                cluster=cluster,
                compress=True,
            ) as contest:
                results = await self._results(contest, new_keys)
            if results is not None:
                (print_json if as_json else print_exam)(results)
            status = results["status"] if results else "stopped"
            resume = resume_with_out(self._out, self._setup.plan)
            exit_unless_ended(status, contest.runner.set_aside.reason, resume)
            for player in results["players"] if results else ():
                if player["only_defaults"]:
                    raise ArenaError(
                        f"{player['name']} made no move of its own, so its score is that of the "
                        f"default moves. The last fault: {player['last_fault'] or 'a time-out.'}"
                    )

        run(main)

    async def _results(self, contest: Contest, new_keys: bool) -> Json | None:
        """Return the results, or None if the run was stopped before it had its positions."""
        positions = await self._positions(contest)
        if not positions:
            return None
        sitting = Sitting(contest.runner, self._grader, positions)
        if left := len(sitting.unanswered()):
            contest.invite(new_keys, lambda key, url, _title: exam_invite(key, url, self._size))
            answered = len(contest.runner.folder.outcomes)
            if answered:
                notices.print(f"Resuming, with {plural(left, 'position')} left to answer.")
            with contest.progress(answered + left, lambda: "Answered", "positions"):
                await contest.play(sitting.ask)
            if not sitting.unanswered():
                await contest.dismiss_remotes()
        if ungraded := len(list(sitting.ungraded())):
            with progress_bar(ungraded, "positions graded") as progress:
                done = count(1)
                await contest.play(partial(sitting.grade, lambda: progress(next(done))))
        results = results_of(sitting, self._recipe, self._standard is not None)
        left_open = sitting.unanswered()
        if left_open and (whole := left_open[0].deal - 1) > results["positions"]:
            notices.print(f"To score only what is answered, resume with --positions {whole}.")
        replace_json(self._out / "exam.json", results)
        return results

    async def _positions(self, contest: Contest) -> list[Position]:
        if self._standard:
            return self._standard.positions[: self._size]
        positions: list[Position] = []
        file, workers = JsonLinesFile(self._out / "positions.jsonl"), contest.runner.context.workers

        async def draw() -> None:
            with progress_bar(self._size, "positions drawn") as progress:
                seed = self._recipe.seed
                positions.extend(
                    await draw_positions(self._grader, seed, self._size, file, workers, progress)
                )

        await contest.play(draw)
        return positions
