"""How many games a comparison has left, by running its own test on made-up results."""

from collections.abc import Iterable
from itertools import cycle, islice

from arena.analysis.sequential import Lead
from arena.tournament.estimate.forecast import Forecast, Simulate
from arena.tournament.formats.interface import Outcomes
from arena.tournament.formats.pairing import Pairing
from arena.tournament.outcomes import Match
from arena.tournament.plan import Plan

# Leads that vary as much as a banker's over a landlord do, when they come for NEW and OLD in turn.
LEAD_ON_SHARED_DICE = Lead(0.6, 0.2)
LEAD_IN_ONE_GAME = Lead(1.0, 0.45)


def comparison_forecast(plan: Plan, outcomes: Outcomes, _simulate: Simulate) -> Forecast:
    """Forecast a comparison of two players that are equally strong, but do not play alike."""
    is_paired = plan.shares_dice or len(plan.entrants) > 2
    wins, luck = LEAD_ON_SHARED_DICE if is_paired else LEAD_IN_ONE_GAME
    luck *= plan.adjusts_for_luck
    likely = _games_left(plan, outcomes, [Lead(wins, luck), Lead(-wins, -luck)])
    low = min((_games_left(plan, outcomes, [Lead(sweep)]) for sweep in (1, -1)), key=len)
    assumption = (
        "NEW and OLD are equally strong, and their results vary as those of two reference bots do. "
        "The range runs from one of them winning every game, to --max-deals."
    )
    return Forecast(min(low, likely, key=len), likely, _games_left(plan, outcomes, []), assumption)


def _games_left(plan: Plan, outcomes: Outcomes, leads: Iterable[Lead]) -> list[Match]:
    """Return the unplayed games if these leads come in turn. With none, the test never decides."""
    pairing, coming = Pairing(plan), cycle(leads)
    pairing.catch_up(outcomes)
    end = len(pairing.games)
    while end < len(pairing.matches) and not pairing.test.verdict:
        pairing.test.add(*islice(coming, pairing.bets_a_deal))
        end += pairing.games_a_deal
    return [match for match in pairing.matches[:end] if match.id not in outcomes]
