"""Which games a leaderboard has still to play, where its newcomers' rivals are not yet drawn."""

from collections.abc import Collection, Mapping, Sequence

from arena.engine.model.definition import Json
from arena.players.pricing import find_pricing
from arena.players.usage import SeatUsage
from arena.tournament.estimate.forecast import Forecast, Simulate
from arena.tournament.formats.interface import Outcomes
from arena.tournament.formats.leaderboard import Leaderboard, deals_lacking
from arena.tournament.outcomes import Match, Outcome, SeatResult
from arena.tournament.plan import Entrant, Plan

ASSUMPTION = (
    "An entrant that lacks deals meets those nearest to it, and is taken to do as well as they do. "
    "The range runs from the cheapest rivals to the dearest."
)
_TYPICAL_CALL = SeatUsage(calls=1, tokens={"input": 4000, "output": 500})


def leaderboard_forecast(plan: Plan, outcomes: Outcomes, simulate: Simulate) -> Forecast:
    """Forecast a leaderboard by drawing its tables as if every game to come were a tie."""
    results, drawn, undrawn = dict(outcomes), list[Match](), list[Match]()
    revisions = {seat.name: seat.revision for game in results.values() for seat in game.finishes}
    for stage in Leaderboard().stages(plan, results):
        is_settled = not plan.runs or (stage.plan is not None and stage.plan.runs == plan.runs)
        (drawn if is_settled else undrawn).extend(stage.matches)
        results |= {match.id: _tie(match, revisions) for match in stage.matches}
    lacking = deals_lacking(plan)
    rivals = [each.name for each in sorted(plan.active, key=_dearness) if each.name not in lacking]
    low, high = ([_against(by, m, lacking) for m in undrawn] for by in (rivals, rivals[::-1]))
    is_open = bool(undrawn and plan.names_of("llm"))
    return Forecast(drawn + low, drawn + undrawn, drawn + high, ASSUMPTION * is_open)


def _tie(match: Match, revisions: Mapping[str, int | None]) -> Outcome:
    tied: Json = {"rank": 1, "net_worth": 0, "win": 1 / len(match.players), "tally": SeatUsage()}
    finishes = [
        SeatResult(name=name, seat=f"p{seat}", revision=revisions.get(name), **tied)
        for seat, name in enumerate(match.players, 1)
    ]
    return Outcome(match=match, seed="", rounds=0, ending="", finishes=finishes)


def _against(rivals: Sequence[str], match: Match, lacking: Collection[str]) -> Match:
    """Return the match with the first of these rivals in the seats of those who lack no deals."""
    waiting = iter(rivals)
    players = tuple(name if name in lacking else next(waiting) for name in match.players)
    return match.model_copy(update={"players": players})


def _dearness(entrant: Entrant) -> tuple[bool, float]:
    pricing = find_pricing(entrant) if entrant.is_llm else None
    return entrant.is_llm, pricing.cost_of_calls(_TYPICAL_CALL) if pricing else 0.0
