"""The estimate as `--estimate --json` prints it: each figure, its range, and what they assume."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import astuple
from math import fsum

from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.players.prices import BYTES_PER_TOKEN, TABLE, rates_text, sources_text
from arena.players.pricing import Pricing, find_pricing
from arena.players.usage import SeatUsage
from arena.tournament.estimate.forecast import TYPICAL_BOT, Forecaster, bot_for
from arena.tournament.estimate.model_use import (
    HIGH,
    LIKELY,
    LOW,
    PROSE_TOKENS,
    model_usage,
    thinking_tokens,
)
from arena.tournament.estimate.sample import MOST_ROUNDS, AdaptJob, GameSample, SampleBots, SeatSize
from arena.tournament.outcomes import Match
from arena.tournament.plan import Entrant, Plan, Setup
from arena.tournament.running.budget import spent_usd
from arena.tournament.storage.folder import TournamentFolder

ESTIMATE_FORMAT = 1
LEAST_LEFT = 0.2  # of a half-played game, however long it has been

_Figures = dict[str, float | None]  # by name, in one course of events


async def estimate(
    setup: Setup,
    folder: TournamentFolder | None,
    forecaster: Forecaster,
    bots: SampleBots,
    adapt: AdaptJob | None = None,
) -> Json:
    """Estimate what is left to play. `folder` is that of an earlier run, if there was one."""
    plan, sample = setup.plan, GameSample(setup, bots, adapt)
    forecast = forecaster(plan, folder.outcomes if folder else {}, sample.simulate)
    courses = [(forecast.low, LOW), (forecast.likely, LIKELY), (forecast.high, HIGH)]
    await sample.measure(forecast.likely)
    if not sample.games:  # the models are expected to be out, but may not be
        await sample.measure(forecast.high)
    sizes = sample.sizes(match for matches, _ in courses for match in matches)
    pricings = {model.name: find_pricing(model) for model in plan.active if model.is_llm}
    by_model: dict[str, list[_Figures]] = defaultdict(list)
    for matches, habits in courses:
        seats = Counter(name for match in matches for name in match.players)
        left = _games_by_size(matches, sizes, folder)
        for model in filter(lambda entrant: entrant.is_llm, plan.active):
            games = _as_one_game(left[model.name]) if plan.exam else left[model.name]
            usage = model_usage(model, games, habits)
            by_model[model.name].append(_figures(seats[model.name], usage, pricings[model.name]))
    totals = [
        _sum([each[index] for each in by_model.values()]) | {"games": len(matches)}
        for index, (matches, _) in enumerate(courses)
    ]
    assumptions = [forecast.assumption, *_assumptions(plan, pricings, sample)]
    if folder is not None:
        done = plural(len(folder.outcomes), _unit(plan))
        assumptions.insert(0, f"Only what is left counts: {folder.path} has {done} finished.")
    return {
        "estimate_format": ESTIMATE_FORMAT,
        "unit": _unit(plan),
        **_with_ranges(totals),
        "games_played": len(folder.outcomes) if folder else 0,
        "spent_usd": round(spent_usd(folder), 6) if folder else 0.0,
        "budget_usd": plan.budget_usd,
        "entrants": [
            {"name": name, **_with_ranges(by_model[name])}
            | {
                "price": pricing and pricing.rates(),
                "price_sources": [pricing.source] if pricing else [],
            }
            for name, pricing in pricings.items()
        ],
        "assumptions": list(filter(None, assumptions)),
    }


def _games_by_size(
    matches: list[Match], sizes: dict[Match, SeatSize], folder: TournamentFolder | None
) -> dict[str, dict[SeatSize, float]]:
    """Count each entrant's games. A half-played one counts by the calls still to come."""
    games: dict[str, dict[SeatSize, float]] = defaultdict(lambda: defaultdict(float))
    for match in matches:
        begun, size = folder.unfinished.get(match.id) if folder else None, sizes[match]
        for name in match.players:
            made = begun.usages[name].calls if begun and name in begun.usages else 0
            games[name][size] += max(LEAST_LEFT, 1 - made / max(size.calls, 1))
    return games


def _as_one_game(games: dict[SeatSize, float]) -> dict[SeatSize, float]:
    """Add up an exam's positions, since they follow each other closely enough to share a cache."""
    parts = [[count * part for part in astuple(size)] for size, count in games.items()]
    return {SeatSize(*map(fsum, zip(*parts, strict=True))): 1} if games else {}


def _unit(plan: Plan) -> str:
    return "position" if plan.exam else "game"


def _figures(games: int, usage: SeatUsage, pricing: Pricing | None) -> _Figures:
    tokens, output = sum(usage.tokens.values()), usage.tokens["output"]
    return {
        "games": games,
        "calls": usage.calls,
        "tokens": tokens,
        "input_tokens": tokens - output,
        "output_tokens": output,
        "cost_usd": round(pricing.cost_of_calls(usage), 6) if pricing else None if tokens else 0.0,
    }


def _sum(models: list[_Figures]) -> _Figures:
    costs = [each["cost_usd"] for each in models]
    counts = "games", "calls", "tokens", "input_tokens", "output_tokens"
    total: _Figures = {name: sum(each[name] or 0 for each in models) for name in counts}
    return total | {"cost_usd": None if None in costs else round(fsum(filter(None, costs)), 6)}


def _with_ranges(courses: list[_Figures]) -> Json:
    """Return the likely figures, each followed by its range over all the courses of events."""
    figures: Json = {}
    for name, likely in courses[1].items():
        values = [value for each in courses if (value := each[name]) is not None]
        is_known = len(values) == len(courses)
        figures[name] = likely if is_known else None
        figures[f"{name}_range"] = [min(values), max(values)] if is_known else None
    return figures


def _assumptions(
    plan: Plan, pricings: dict[str, Pricing | None], sample: GameSample
) -> Iterator[str]:
    if remotes := plan.names_of("remote"):
        yield f"Remote entrants make their own calls, which are left out: {', '.join(remotes)}."
    if not pricings:
        yield "The arena runs no model here, so it makes no calls."
    if not sample.games:
        return
    yield (
        f"A model makes the calls that a {TYPICAL_BOT} made in its seat in "
        f"{plural(sample.games, f'sample {_unit(plan)}')}, with the real prompt and states. "
        f"The range runs from {LOW.calls:g} to {HIGH.calls:g} times as many."
    )
    if sample.cuts_games_short:
        yield f"No game lasts more than {MOST_ROUNDS} rounds, although the options allow it."
    if replaced := sorted({each.player for each in plan.active if _is_replaced(each)}):
        yield f"In the sample a {TYPICAL_BOT} also plays for {', '.join(replaced)}."
    yield (
        f"A token is {BYTES_PER_TOKEN} bytes, and a model keeps {LIKELY.note_bytes} bytes of notes "
        f"({LOW.note_bytes} to {HIGH.note_bytes:,})."
    )
    first_call = "the exam's first call" if plan.exam else "a game's first call"
    yield f"The prefix is cached after {first_call}, except at the top of the range."
    for model in filter(lambda entrant: entrant.is_llm, plan.active):
        low, likely, high = (thinking_tokens(model, habits) for habits in (LOW, LIKELY, HIGH))
        thinks = f", and thinks for {likely:,.0f} ({low:,.0f} to {high:,.0f})" * bool(high)
        limit = f", within {model.max_output_tokens:,} in all" if model.max_output_tokens else ""
        yield f"In a call {model.name} writes its move and {PROSE_TOKENS} tokens{thinks}{limit}."
        if pricing := pricings[model.name]:
            rates = rates_text(pricing.rates())
            yield f"{model.name} is costed {sources_text([pricing.source])}: {rates}."
        else:
            yield f"{model.name} has no price, given or in {TABLE}, so its cost is unknown."


def _is_replaced(entrant: Entrant) -> bool:
    return not entrant.is_llm and bot_for(entrant) != entrant.player.lower()
