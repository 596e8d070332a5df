"""The games of a gauntlet, whose player is its plan's first entrant."""

from collections.abc import Sequence
from statistics import fmean

from arena.analysis.sequential import SequentialTest
from arena.engine.model.definition import Json
from arena.tournament.formats.scheduling import deal_matches
from arena.tournament.formats.series import counted_luck, too_many_faults
from arena.tournament.outcomes import Match, SeatResult
from arena.tournament.plan import REMOTE, Plan

LADDER = ("random", "hoarder", "landlord", "banker", "planner", "champion")
# Between them these bring offers, auctions and share deals to the protocol check.
PROTOCOL_RIVALS = ("lowballer", "landlord", "banker")
OFF_LADDER_STAGE = 6  # a pest's. Seeds hang on stages, so it stays as the ladder grows
RIVALS = 3
RIVAL = "Rival"  # names any rival that is no reference bot, as it may be the player's namesake


def rival_name(bot: str, number: int = 1) -> str:
    """Return the entrant's name of one of a rung's copies of its bot."""
    return f"{bot if bot.isidentifier() and bot != REMOTE else RIVAL} {number}"


def rival_names(bot: str) -> list[str]:
    return [rival_name(bot, number) for number in range(1, RIVALS + 1)]


def rival_entrants(rungs: Sequence[Json]) -> list[Json]:
    """Return everyone that the player will meet, given each rung's PLAYER and its settings."""
    entrants = [rung | {"name": name} for rung in rungs for name in rival_names(rung["player"])]
    others = [bot for bot in PROTOCOL_RIVALS if all(bot != rung["player"] for rung in rungs)]
    return entrants + [{"player": bot, "name": rival_name(bot)} for bot in others]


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
    return sum(finish.actions.values()) > 0 and not too_many_faults([finish])


def rung_matches(plan: Plan, bot: str) -> list[Match]:
    """Return all the games that a rung may take, in order."""
    table = [plan.names[0], *rival_names(bot)]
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
    return [each.win - counted_luck(each) for each in finishes]
