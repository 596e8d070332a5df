"""The bots that review games, which only the command line may hand to a review or a server."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.engine.model.definition import Json
    from arena.play.game import View
    from arena.records.record import Record
    from arena.review.bots import ReviewBots


def review_bots() -> "ReviewBots":
    """Return the bots of every review."""
    from arena.review.bots import ReviewBots
    from bots.reference import Banker, Champion

    return ReviewBots(coach=Champion, rollout=Banker, opinion=_champions_opinion)


def _champions_opinion(view: "View") -> float:
    """Return the log-odds that the champion's own network gives the seat."""
    from bots.reference import Champion
    from bots.reference.learned.judge import Judge
    from bots.reference.learned.positions import joined

    judge = Judge(view, Champion.weights, view.options["corporations"] and view.options["loans"])
    return float(judge.log_odds(*joined([judge.position]))[judge.me, 0])


def review_game(
    record: "Record", *, earlier: "Json | None", on_progress: Callable[[int, int], None]
) -> "Json":
    """Review the seats that an earlier review lacks, or all. A server calls this in a worker."""
    from arena.review.files import merged
    from arena.review.reviewing import review_record

    bots = review_bots()
    must_match = bots.labels() | {"record": record.digest()}
    if earlier is None or not must_match.items() <= earlier.items():
        return review_record(record, bots, on_progress=on_progress)
    players = record.header["start"]["players"]
    left = [p["id"] for p in players if not p["bankrupt"] and p["id"] not in earlier["seats"]]
    return merged([earlier, review_record(record, bots, left, on_progress)]) if left else earlier
