"""Reviews the benchmark's games, and checks the grades against plain rollouts."""

import time
from collections.abc import Sequence
from dataclasses import replace

from arena import Action, View
from arena.analysis.rollouts.values import Comparison
from arena.cli.reviewer import review_bots
from arena.engine.model.definition import Json
from arena.records.record import Record
from arena.records.steps import Move
from arena.review.bots import ReviewBots
from arena.review.disagreements import disagreements_of
from arena.review.reviewing import review_record
from arena.review.summary import worst_first
from benchmarks.review.games import moves_to_the_end, new_game, record_of
from bots.reference import REFERENCE, Champion

TIMED_ROUNDS = 60
PLAIN_PAIRS = 300


class OtherChampion(Champion):
    """A champion with other seeds than a review gives it, and so with other offers.

    The coach of `arena review` repeats a champion's every move, which would be no test.
    """

    def decide(self, view: View) -> Action:
        return Champion(self.seed + 1).decide(view)


OTHER_WHIMS = replace(review_bots(), coach=OtherChampion)


def review_planted(plant: Json) -> Json:
    """Review the seat that blundered, and say whether the blunder is its worst graded decision."""
    record = record_of(new_game(plant["seed"]), [Move(*move) for move in plant["planted"]])
    graded = worst_first(review_record(record, OTHER_WHIMS, [plant["seat"]])["decisions"])
    # The blunder may come part way through a decision, but no roll can come between.
    before = record.steps[graded[0]["version"] : plant["version"]] if graded else []
    is_found = bool(graded) and graded[0]["version"] <= plant["version"]
    is_found = is_found and all(step["type"] not in ("roll_dice", "end_turn") for step in before)
    return {"found": is_found, "graded": graded}


def review_clean(bots: ReviewBots, game: Json) -> Json:
    """Review every seat of a game with no planted blunder."""
    return _timed(_clean_record(game), bots)


def _clean_record(game: Json) -> Record:
    return record_of(new_game(game["seed"]), [Move(*move) for move in game["clean"]])


def table_record(seed: str, bots: Sequence[str], game: str) -> Record:
    start = new_game(seed, game, TIMED_ROUNDS)
    return record_of(start, moves_to_the_end(start, [REFERENCE[bot] for bot in bots]))


def review_table(seed: str, bots: Sequence[str], game: str) -> Json:
    return _timed(table_record(seed, bots, game), review_bots())


def _timed(record: Record, bots: ReviewBots) -> Json:
    began = time.process_time()
    review = review_record(record, bots)
    return review | {"seconds": time.process_time() - began}


def check_grade(seed: str, bots: Sequence[str], game: str, decision: Json) -> Json:
    return _check_plainly(table_record(seed, bots, game), review_bots(), decision)


def check_alarm(game: Json, decision: Json) -> Json:
    return _check_plainly(_clean_record(game), OTHER_WHIMS, decision)


def _check_plainly(record: Record, made: ReviewBots, decision: Json) -> Json:
    """Return a graded decision's loss by rollouts to the end, on dice that the review never saw."""
    found, _ = disagreements_of(record, decision["seat"], made)
    same = next(each for each in found if each.decision.position.version == decision["version"])
    plain = Comparison.of(*same.roll_out(made.rollout, "plain", range(PLAIN_PAIRS), None))
    return {"loss": plain.difference, "error": plain.error}
