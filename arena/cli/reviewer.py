"""The bots that review games, which only the command line may hand to a review or a server."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.engine.model.definition import Json
    from arena.records.record import Record
    from arena.review.bots import ReviewBots


def review_bots() -> "ReviewBots":
    """Return the bots of every review."""
    from arena.review.bots import ReviewBots
    from bots.reference import Banker, Champion

    return ReviewBots(coach=Champion, rollout=Banker)


def review_game(record: "Record", *, on_progress: Callable[[int, int], None]) -> "Json":
    """Review every seat of a record. A server calls this in a worker process."""
    from arena.review.reviewing import review_record

    return review_record(record, review_bots(), on_progress=on_progress)
