"""Finds a player's worst decisions in a gauntlet's worst losses, by a short review of each."""

from dataclasses import replace
from functools import partial

from arena.cli.contest import Contest, notices
from arena.cli.review.running import GameToReview, ReviewRun
from arena.cli.reviewer import review_bots
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.records.reading import read_record
from arena.review.summary import worst_first
from arena.tournament.outcomes import Outcome

EFFORT = 0.25  # of the rollouts of `arena review`
DECISIONS_NAMED = 3  # in each game
REVIEWS = "reviews"  # apart from the records, where `arena review` would take them for its own


async def find_worst_decisions(
    contest: Contest, player: str, losses: list[Outcome]
) -> dict[str, list[Json]]:
    """Return the decisions by game id. A game is left out if Ctrl-C or an error cut its review."""
    runner, folder = contest.runner, contest.runner.folder.path
    run = ReviewRun(replace(review_bots(), effort=EFFORT), jobs=None, cluster=None)
    games = {
        game.match.id: GameToReview(
            partial(read_record, (folder / str(game.record)).resolve()),
            [game.of(player).seat],
            folder / REVIEWS / f"{game.match.id}.review.json",
        )
        for game in losses
    }
    if left := [game for game in games.values() if not run.kept(game.path)]:
        notices.print("Reviewing the worst losses. Ctrl-C or --no-review skips this.")
        try:
            await contest.play(partial(run.review_on, runner.context.workers, left))
        except ArenaError as error:  # the verdict stands all the same
            notices.print(f"The review broke off. {error}")
    for why in dict.fromkeys(map(str, run.failures.values())):
        notices.print(f"A loss could not be reviewed. {why}")
    reviews = {game_id: run.kept(game.path) for game_id, game in games.items()}
    return {game_id: _worst(review["decisions"]) for game_id, review in reviews.items() if review}


def _worst(decisions: list[Json]) -> list[Json]:
    """Return the costliest mistakes, or if none is clear, the decision that seems to cost most."""
    losing = sorted((each for each in decisions if each["loss"] > 0), key=lambda e: -e["loss"])
    return worst_first(decisions)[:DECISIONS_NAMED] or losing[:1]
