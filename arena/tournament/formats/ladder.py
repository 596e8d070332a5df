"""The games of a gauntlet, whose player is its plan's first entrant."""

from arena.engine.model.definition import Json
from arena.tournament.formats.scheduling import deal_matches
from arena.tournament.outcomes import Match, SeatResult
from arena.tournament.plan import Plan

LADDER = ("random", "hoarder", "landlord", "banker", "planner")
# Between them these bring offers, auctions and share deals to the protocol check.
PROTOCOL_RIVALS = ("lowballer", "landlord", "banker")
RIVALS = 3
FAULTS_TOLERATED = 0.1  # of its moves; with more, the ladder would only measure the defaults


def rival_entrants(rungs: tuple[str, ...]) -> list[Json]:
    """Return everyone that the player will meet, as a tournament file would list them."""
    seats = [(bot, number) for bot in rungs for number in range(1, RIVALS + 1)]
    seats += [(bot, 1) for bot in PROTOCOL_RIVALS if bot not in rungs]
    return [{"player": bot, "name": f"{bot} {number}"} for bot, number in seats]


def protocol_match(plan: Plan) -> Match:
    """Return the game of the protocol check."""
    rivals = (f"{bot} 1" for bot in PROTOCOL_RIVALS)
    return Match(stage=0, deal=1, rotation=1, players=(plan.names[0], *rivals))


def passes_protocol(finish: SeatResult) -> bool:
    """Return whether the player's result in that game lets it on to the ladder."""
    moves = sum(finish.actions.values())
    return moves > 0 and sum(finish.tally.faults.values()) <= FAULTS_TOLERATED * moves


def rung_matches(plan: Plan, bot: str) -> list[Match]:
    """Return all the games that a rung may take, in order."""
    table = [plan.names[0], *(f"{bot} {n}" for n in range(1, RIVALS + 1))]
    # Numbered by the whole ladder, so that --against deals what the ladder would.
    stage = (*LADDER, bot).index(bot) + 1
    return deal_matches(plan.seed, stage, [table] * plan.deals)
