"""Makes the exam's standard set: python -m benchmarks.exam.standard_set

It goes on from where it stopped. Run it again when a reference bot's revision, the win model or
the way of rolling out changes: a test fails until then.
"""

import asyncio
from pathlib import Path

import typer

from arena import load_game
from arena.exam.drawing import draw_positions
from arena.exam.grader import Grader
from arena.exam.positions import STANDARD_FILE, STANDARD_SIZE, PositionSet
from arena.files.durable import JsonLinesFile
from arena.tournament.plan import Plan, game_digest, game_options
from arena.tournament.running.workers import open_workers
from bots.exam_panel import EXAM_BOTS

SEED = "standard 1"


def standard_grader() -> Grader:
    """Return the grader of an exam that is given no game and no options."""
    plan = Plan(entrants=())
    definition = load_game(plan.game)
    return Grader(plan.game, game_digest(definition), game_options(plan, definition), EXAM_BOTS)


def main(
    work: Path = Path("results/exam"), out: Path = STANDARD_FILE, jobs: int | None = None
) -> None:
    grader = standard_grader()
    recipe = grader.recipe(SEED)
    drawn = JsonLinesFile(work / f"{recipe.name}.jsonl")

    def show(done: int) -> None:
        if done % 10 == 0:
            print(f"{done} of {STANDARD_SIZE} positions", flush=True)

    async def draw() -> None:
        async with open_workers(jobs, None, print) as workers:
            positions = await draw_positions(grader, SEED, STANDARD_SIZE, drawn, workers, show)
        PositionSet(recipe=recipe, positions=positions).write(out)

    asyncio.run(draw())
    print(f"Wrote {out}: {out.stat().st_size:,} bytes.")


if __name__ == "__main__":
    typer.run(main)
