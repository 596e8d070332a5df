"""Reviews the games in a folder of results, and puts them in its report if it has one."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import typer

from arena.cli.output.terminal import say
from arena.cli.review.printing import print_folder
from arena.cli.review.running import GameToReview, ReviewRun, check_seats, seats_named
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.files.durable import replace_json
from arena.review.files import FOLDER_FILE, game_review_path, only_seats
from arena.review.summary import summarize_reviews
from arena.tournament.outcomes import Outcome, in_order
from arena.tournament.results.exports import refresh
from arena.tournament.storage.reading import FolderReader
from bots.tournament_records import record_of

_MOST_FAILURES = 3  # that are told one by one


def review_folder(
    path: Path, asked: list[str], most: int | None, run: ReviewRun, as_json: bool
) -> None:
    """Review the seats asked for, or all, in the first `most` games that have them."""
    folder = FolderReader(path)
    finished = in_order(folder.games())
    if not finished:
        raise ArenaError(f"{path} has no finished game yet.")
    check_seats(asked, [game.match.players for game in finished])
    chosen = [game for game in finished if seats_named(asked, game.match.players)][:most]
    try:
        run.review([_to_review(folder, game, asked) for game in chosen])
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the seats that are done.", err=True)
        raise
    finally:
        is_reported = _put_in_report(folder, finished, run)
    summary = summarize_reviews(_reviews(folder, chosen, asked, run))
    if summary and as_json:
        print(json.dumps(summary))
    elif summary:
        print_folder(summary, path, folder.plan.labels, is_reported)
    if withheld := sum(map(folder.is_withheld, chosen)):
        games = plural(withheld, "game")
        say(f"The report leaves out {games} until play has ended. Run this again then.", err=True)
    if run.failures:
        _tell_failures(run.failures)
        raise typer.Exit(1)


def _to_review(folder: FolderReader, game: Outcome, asked: list[str]) -> GameToReview:
    seats = seats_named(asked, game.match.players)
    path = game_review_path(folder.path, game.match.id)
    return GameToReview(partial(record_of, folder, game), seats, path)


def _reviews(
    folder: FolderReader, games: list[Outcome], asked: list[str], run: ReviewRun
) -> Iterator[tuple[str, Json]]:
    for game in games:
        if review := run.kept(game_review_path(folder.path, game.match.id)):
            yield game.match.id, only_seats(review, seats_named(asked, game.match.players))


def _put_in_report(folder: FolderReader, finished: list[Outcome], run: ReviewRun) -> bool:
    """Sum up every review that may be shared, whichever run made it. Return whether any may."""
    public = [game for game in finished if not folder.is_withheld(game)]
    summary = summarize_reviews(_reviews(folder, public, [], run))
    if summary is None:
        return False
    replace_json(folder.path / FOLDER_FILE, summary)
    if folder.has_report:
        refresh(folder.path)
    return folder.has_report


def _tell_failures(failures: dict[Path, ArenaError]) -> None:
    for path in sorted(failures)[:_MOST_FAILURES]:
        say(f"arena: {path.name.partition('.')[0]} is not reviewed. {failures[path]}", err=True)
    if (more := len(failures) - _MOST_FAILURES) > 0:
        say(f"arena: Nor could {plural(more, 'more game')} be reviewed.", err=True)
