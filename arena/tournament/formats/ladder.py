"""The games of a gauntlet, whose player is its plan's first entrant."""

from collections.abc import Sequence
from statistics import fmean

from arena.analysis.sequential import SequentialTest
from arena.engine.model.definition import Json
from arena.tournament.formats.scheduling import deal_matches
from arena.tournament.outcomes import Match, SeatResult
from arena.tournament.plan import Plan

LADDER = ("random", "hoarder", "landlord", "banker", "planner", "champion")
# Between them these bring offers, auctions and share deals to the protocol check.
PROTOCOL_RIVALS = ("lowballer", "landlord", "banker")
OFF_LADDER_STAGE = 6  # a pest's. Seeds hang on stages, so it stays as the ladder grows
RIVALS = 3
FAULTS_TOLERATED = 0.1  # of its moves; with more, the ladder would only measure the defaults


def rival_name(bot: str, number: int = 1) -> str:
    """Return the entrant's name of one of a rung's copies of its bot."""
    return f"{bot} {number}"


def rival_entrants(rungs: tuple[str, ...]) -> list[Json]:
    """Return everyone that the player will meet, as a tournament file would list them."""
    seats = [(bot, number) for bot in rungs for number in range(1, RIVALS + 1)]
    seats += [(bot, 1) for bot in PROTOCOL_RIVALS if bot not in rungs]
    return [{"player": bot, "name": rival_name(bot, number)} for bot, number in seats]


def is_gauntlet(plan: Plan) -> bool:
    """Return whether a stored plan is a gauntlet's."""
    return plan.name == "Gauntlet" and set(map(rival_name, PROTOCOL_RIVALS)) <= set(plan.names)


def ladder_of(plan: Plan) -> tuple[str, ...]:
    """Return the ladder that a gauntlet began with, or today's if the plan climbs none."""
    rungs = tuple(bot for bot in LADDER if rival_name(bot, RIVALS) in plan.names[1:])
    return rungs if len(rungs) > 1 else LADDER


def protocol_match(plan: Plan) -> Match:
    """Return the game of the protocol check."""
    rivals = map(rival_name, PROTOCOL_RIVALS)
    return Match(stage=0, deal=1, rotation=1, players=(plan.names[0], *rivals))


def passes_protocol(finish: SeatResult) -> bool:
    """Return whether the player's result in that game lets it on to the ladder."""
    moves = sum(finish.actions.values())
    return moves > 0 and sum(finish.tally.faults.values()) <= FAULTS_TOLERATED * moves


def rung_matches(plan: Plan, bot: str) -> list[Match]:
    """Return all the games that a rung may take, in order."""
    table = [plan.names[0], *(rival_name(bot, n) for n in range(1, RIVALS + 1))]
    # Numbered by the whole ladder, so that --against deals what the ladder would.
    stage = LADDER.index(bot) + 1 if bot in LADDER else OFF_LADDER_STAGE
    return deal_matches(plan.seed, stage, [table] * plan.deals)


def rung_test(plan: Plan) -> SequentialTest:
    """Return a new test for a rung. Only games with dice of their own can each take a bet."""
    return SequentialTest(adjusted=plan.adjusts_for_luck and not plan.shares_dice)


def deal_results(test: SequentialTest, finishes: Sequence[SeatResult]) -> list[float]:
    """Return what the test is given of the player's games in one deal."""
    if not test.adjusted:
        return [fmean(finish.win for finish in finishes)]
    return [each.win - (each.luck_terms.limited if each.luck_terms else 0.0) for each in finishes]
