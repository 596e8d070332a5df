"""Reviews a record, one seat at a time. No seat's review depends on another's."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import fsum

from arena.analysis.luck import luck_along
from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.play.game import Game
from arena.records.errors import RecordError
from arena.records.record import Record
from arena.review.bots import ReviewBots
from arena.review.disagreements import disagreements_of
from arena.review.files import HABITS, REVIEW_FORMAT, merged
from arena.review.judging import MISTAKE, Judgement, judge
from arena.review.kinds import KINDS
from arena.review.wording import sentence

_HABIT_OF_MOVE = {
    "buy_property": "bought",
    "propose_trade": "offered",
    "offer_property": "offered",
    "accept_trade": "accepted",
    "take_loan": "borrowed",
    "create_ipo": "floated",
}
_DIGITS = 4


def review_record(
    record: Record,
    bots: ReviewBots,
    seats: Sequence[str] | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Json:
    """Return the review of these seats, or of all. Raises ArenaError if it cannot be replayed."""
    end = last_position(record)
    every = end.seats
    for seat in seats or ():
        if seat not in every:
            raise ArenaError(f"This game has no seat {quoted(seat)}. {did_you_mean(seat, every)}")
    wanted = seats or every
    moves = [(step["seat"], step["type"], step["payload"]) for step in record.steps]
    luck = luck_along(record.game_at(0), moves)
    parts: list[Json] = []

    def tell(part_of_seat: float) -> None:
        on_progress(round(100 * (len(parts) + part_of_seat) / len(wanted)), 100)

    for seat in wanted:
        parts.append(_review_seat(record, end, seat, bots, luck[seat], tell))
        tell(0)
    return merged(parts)


def last_position(record: Record) -> Game:
    """Return a record's game at its end, having checked every step. Raises RecordError."""
    end = record.game_at(len(record.steps))
    if not end.over:
        raise RecordError("The record is cut short or edited: it stops before the game has ended.")
    return end


def _review_seat(
    record: Record,
    end: Game,
    seat: str,
    bots: ReviewBots,
    luck: float,
    tell: Callable[[float], None],
) -> Json:
    standing = next(each for each in end.standings() if each["id"] == seat)
    who = {"seat": seat, "player": standing["name"]}
    found, made = disagreements_of(record, seat, bots)
    judged = judge(found, bots.rollout, end, tell, bots.effort)
    decisions = [_decision(each, who) for each in judged]
    grades = Counter(decision["grade"] for decision in decisions)
    player = who | {
        "rank": standing["rank"],
        "games": 1,
        "decisions": made,
        "mistakes": grades["mistake"],
        "blunders": grades["blunder"],
        "loss": _total(decisions),
        "loss_by_kind": {k: _total(d for d in decisions if d["kind"] == k) for k in KINDS},
        "luck": round(luck, _DIGITS),
        "habits": _habits(record, seat),
    }
    return {
        "format": REVIEW_FORMAT,
        "record": record.digest(),
        "name": record.header["name"],
        "rounds": end.round,
        **bots.labels(),
        "seats": [seat],
        "decisions": decisions,
        "players": [player],
    }


def _decision(judged: Judgement, who: Json) -> Json:
    found, loss = judged.found, judged.comparison
    low, high = loss.interval()
    is_clear = judged.grade is not None or (low > 0 and loss.difference < MISTAKE)
    return {
        "version": found.decision.position.version,
        "round": found.decision.position.round,
        **who,
        **found.contrast._asdict(),
        "loss": round(loss.difference, _DIGITS),
        "loss_interval": [round(low, _DIGITS), round(high, _DIGITS)],
        "grade": judged.grade,
        "sentence": sentence(found.contrast, loss.first, loss.second, found.repeats, is_clear),
    }


def _total(decisions: Iterable[Json]) -> float:
    return round(fsum(decision["loss"] for decision in decisions), _DIGITS)


def _habits(record: Record, seat: str) -> dict[str, int]:
    """Count the seat's moves of each sort, and the auctions in which it bid."""
    counts = dict.fromkeys(HABITS, 0)
    has_bid = False
    for step in record.steps:
        if step["seat"] == seat and step["type"] in _HABIT_OF_MOVE:
            counts[_HABIT_OF_MOVE[step["type"]]] += 1
        if step["seat"] == seat and step["type"] == "place_bid" and not has_bid:
            counts["bid"] += 1
            has_bid = True
        events = {event["type"]: event for event in step["events"]}
        if step["type"] == "propose_trade" and "traded" in events:  # a counter within its `up_to`
            counts["accepted"] += events["offer_closed"]["by"] == seat
        if "auction_started" in events:
            has_bid = False
    return counts
