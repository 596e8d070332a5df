"""Reviews one record."""

import json
from functools import partial
from pathlib import Path

from arena.cli.output.terminal import say
from arena.cli.review.printing import print_game
from arena.cli.review.running import GameToReview, ReviewRun, check_seats, seats_named
from arena.records.errors import RecordError
from arena.records.reading import read_record
from arena.records.record import Record
from arena.review.files import only_seats, review_path
from arena.review.reviewing import last_position


def review_file(path: Path, asked: list[str], run: ReviewRun, as_json: bool) -> None:
    """Review the seats asked for, or all, and print the review."""
    record = read_record(path)
    try:
        last_position(record)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None
    check_seats(asked, [record.players])
    seats = seats_named(asked, record.players)
    load = partial(Record, record.header, record.steps, record.result)  # a cluster has no such file
    game = GameToReview(load, seats, review_path(path), record.digest())
    try:
        run.review([game])
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the seats that are done.", err=True)
        raise
    if run.failures:
        raise run.failures[game.path]
    review = run.kept(game.path, game.digest)
    assert review is not None
    if as_json:
        print(json.dumps(only_seats(review, seats)))
    else:
        print_game(only_seats(review, seats), path, game.path)
