"""Which games are still to be played, where that depends on who wins."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from arena.players.usage import SeatUsage
from arena.tournament.formats.interface import Outcomes
from arena.tournament.formats.ladder import (
    LADDER,
    RIVALS,
    deal_results,
    passes_protocol,
    protocol_match,
    rung_matches,
    rung_test,
)
from arena.tournament.formats.registry import find_format
from arena.tournament.formats.scheduling import shuffled
from arena.tournament.outcomes import Match, Outcome, SeatResult
from arena.tournament.plan import Entrant, Plan

TYPICAL_BOT = "banker"  # plays for whoever cannot play in an estimate, or would take too long
SLOW_BOTS = ("planner", "champion")
DEALS_SIMULATED = 12  # of a rung, at most. Later ones are taken to go as these did.
GAMES_SIMULATED = 48  # of a stage that decides who goes on, at most

# Plays a match among the bots that `bot_for` names, and returns each entrant's part of the win.
Simulate = Callable[[Match], Mapping[str, float]]
# How well entrants do in a stage's games. One left out counts as 0, and ties go by the ladder.
_Strengths = Callable[[list[Match]], Mapping[str, float]]


@dataclass(frozen=True, slots=True)
class Forecast:
    """The games left to play, in the cheapest, the likely and the dearest course of events."""

    low: list[Match]
    likely: list[Match]
    high: list[Match]
    assumption: str = ""


Forecaster = Callable[[Plan, Outcomes, Simulate], Forecast]


def bot_for(entrant: Entrant) -> str:
    """Return the reference bot that plays for an entrant in an estimate."""
    is_reference = entrant.kind == "bot" and ".py" not in entrant.player
    name = entrant.player.lower()
    return name if is_reference and name not in SLOW_BOTS else TYPICAL_BOT


def tournament_forecast(plan: Plan, outcomes: Outcomes, simulate: Simulate) -> Forecast:
    """Forecast a tournament of any format, by making up the results that its stages wait for."""
    models = set(plan.names_of("llm"))
    rung = {entrant.name: _rung_of(entrant) for entrant in plan.entrants}

    def simulated(matches: list[Match]) -> Mapping[str, float]:
        seated = [match for match in matches if models.intersection(match.players)]
        wins: dict[str, list[float]] = defaultdict(list)
        for match in seated[:GAMES_SIMULATED]:
            for name, win in simulate(match).items():
                wins[name].append(win)
        return {name: fmean(each) for name, each in wins.items()}

    def games_left(strengths: _Strengths) -> list[Match]:
        return _games_left(plan, outcomes, strengths, rung)

    low = games_left(lambda _: dict.fromkeys(models, -1))
    likely = games_left(simulated)
    high = games_left(lambda _: dict.fromkeys(models, 1))
    is_open = set(low) != set(high)
    assumption = (
        f"A model goes on to a later stage where a {TYPICAL_BOT} would in its seat. The range runs "
        "from models that lose to every other entrant, to models that beat them all."
    )
    return Forecast(low, likely, high, assumption * is_open)


def gauntlet_forecast(
    bots: Iterable[str], plan: Plan, outcomes: Outcomes, simulate: Simulate
) -> Forecast:
    """Forecast a gauntlet by running its own test on simulated deals."""
    player, check = plan.entrants[0], protocol_match(plan)
    if check.id in outcomes and not passes_protocol(outcomes[check.id].of(player.name)):
        return Forecast([], [], [])
    rivals = {entrant.name: bot_for(entrant) for entrant in plan.entrants}
    rungs = [rung_matches(plan, bot) for bot in bots]

    def simulated(deal: list[Match], earlier: list[float]) -> float:
        if not player.is_llm and len({rivals[name] for name in deal[0].players}) == 1:
            return 1 / len(deal)
        if len(earlier) >= DEALS_SIMULATED:
            return fmean(earlier)
        return fmean(simulate(match)[player.name] for match in deal)

    def climb(share_of: Callable[[list[Match], list[float]], float | None]) -> list[Match]:
        matches = [check, *_climb(plan, rungs, outcomes, share_of)]
        return [match for match in matches if match.id not in outcomes]

    assumption = (
        f"It climbs as a {rivals[player.name]} would in its seat. The range runs from a "
        "player that fails at once, to one that takes --max-deals on every rung."
    )
    low = climb(lambda *_: 0.0) if check.id in outcomes else [check]
    likely = climb(simulated)
    return Forecast(min(low, likely, key=len), likely, climb(lambda *_: None), assumption)


def _climb(
    plan: Plan,
    rungs: list[list[Match]],
    outcomes: Outcomes,
    share_of: Callable[[list[Match], list[float]], float | None],
) -> list[Match]:
    """Return the games of a climb. A share of None stands for a rung passed at its last deal."""
    played: list[Match] = []
    for matches in rungs:
        test, shares, is_open = rung_test(plan), list[float](), False
        for start in range(0, len(matches), RIVALS + 1):
            deal = matches[start : start + RIVALS + 1]
            played += deal
            if all(match.id in outcomes for match in deal):
                results = deal_results(test, [outcomes[m.id].of(plan.names[0]) for m in deal])
            elif (share := share_of(deal, shares)) is None:
                is_open = True
            else:  # a deal's share varies about as much as one adjusted game does
                results = [share] * (len(deal) if test.adjusted else 1)
            if not is_open:
                shares.append(fmean(results))
                if test.add(*results):
                    break
        if test.verdict != "passed" and not is_open:
            break
    return played


def _rung_of(entrant: Entrant) -> int:
    bot = entrant.player.lower() if entrant.player.lower() in LADDER else bot_for(entrant)
    return LADDER.index(bot) if bot in LADDER else 0


def _games_left(
    plan: Plan, outcomes: Outcomes, strengths: _Strengths, rung: Mapping[str, int]
) -> list[Match]:
    """Return the unplayed games of every stage, if the stronger entrant always does better."""
    ladder = sorted(shuffled(plan.names, plan.seed, "ties"), key=lambda name: -rung[name])
    results, left = dict(outcomes), list[Match]()
    for stage in find_format(plan.format).stages(plan, results):
        unplayed = [match for match in stage.matches if match.id not in results]
        left += unplayed
        if len(results) + len(unplayed) < find_format(plan.format).games_planned(plan):
            strength = strengths(stage.matches) if unplayed else {}
            best_first = sorted(ladder, key=lambda name: -strength.get(name, 0))
            places = {name: place for place, name in enumerate(best_first)}
            results |= {match.id: _made_up(match, places) for match in unplayed}
    return left


def _made_up(match: Match, places: Mapping[str, int]) -> Outcome:
    placed, usage = sorted(match.players, key=places.__getitem__), SeatUsage()
    finishes = [
        SeatResult(
            name=name,
            seat=f"p{seat}",
            rank=placed.index(name) + 1,
            net_worth=0,
            win=name == placed[0],
            tally=usage,
        )
        for seat, name in enumerate(match.players, 1)
    ]
    return Outcome(match=match, seed="", rounds=0, ending="", finishes=finishes)
