"""What results.json holds, which is also what `--json` prints and the live page shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import fsum

from arena.engine.model.definition import Json
from arena.players.pricing import GivenPricing
from arena.players.usage import SeatUsage
from arena.tournament.outcomes import Outcome, Transfer
from arena.tournament.plan import Entrant
from arena.tournament.results.history import history_of
from arena.tournament.results.revisions import revisions_played
from arena.tournament.results.standings import POWER, Standings
from arena.tournament.storage.folder import TournamentFolder

RESULTS_FORMAT = 1
GAMES_NAMED = 20


def standings_of(folder: TournamentFolder) -> Standings:
    """Return the standings of the games finished so far, even while another thread adds more."""
    outcomes = dict(folder.outcomes)  # first, as a game's table is in the plan before it is played
    return Standings(folder.plan, outcomes)


def summarize(
    folder: TournamentFolder, status: str, reason: str = "", standings: Standings | None = None
) -> Json:
    """Return the results so far.

    They hold no time and no path, so the same games always give the same bytes.
    """
    standings = standings or standings_of(folder)
    plan, games, labels = standings.plan, standings.games, standings.plan.labels
    entrants = {entrant.name: entrant for entrant in plan.entrants}
    usages = folder.usage_by_entrant(standings.outcomes)
    rows: list[Json] = [
        {"name": name, "label": labels[name], "player": entrants[name].player}
        | {"kind": entrants[name].kind, "retired": entrants[name].retired}
        | revisions_played(folder, name, games)
        | standings.row(name)
        | usage_totals(entrants[name], usages[name])
        for name in standings.order
    ]
    paid = [row["cost_usd"] for row in rows if row["kind"] != "remote"]
    return {
        "results_format": RESULTS_FORMAT,
        "name": plan.name,
        "game": plan.game,
        "game_name": folder.header.game_name,
        "format": plan.format,
        "table_size": min(plan.table_size, len(plan.entrants)),
        "deals": plan.deals,
        "seed": plan.seed if status == "ended" else None,
        "options": plan.options,
        "status": status,
        "reason": reason,
        "games": len(games),
        "games_planned": folder.games_planned,
        "duplicates": plan.shares_dice,
        "luck_adjusted": plan.adjusts_for_luck,
        "games_without_luck": sum(all(s.luck is None for s in game.finishes) for game in games),
        "cost_usd": total_cost(paid),
        "budget_usd": plan.budget_usd,
        "entrants": rows,
        "anchor": standings.anchor,
        "history": history_of(folder.path, standings),
        "verdicts": standings.verdicts(),
        "more_deals_power": POWER,
        "head_to_head": standings.head_to_head(),
        "stages": standings.bracket(),
        "lopsided_transfers": _lopsided(games),
    }


def usage_totals(entrant: Entrant, usages: list[SeatUsage]) -> Json:
    """Add up an entrant's faults, tokens and cost over its games."""
    faults: Counter[str] = Counter()
    tokens: Counter[str] = Counter()
    for usage in usages:
        faults.update(dict(usage.faults))
        tokens.update(dict(usage.tokens))
    is_remote = entrant.kind == "remote"
    return {
        "faults": faults.total(),
        "faults_by_kind": dict(sorted(faults.items())),
        "last_fault": next((t.last_error for t in reversed(usages) if t.last_error), None),
        "process_failure": next(filter(None, (t.process_failure for t in usages)), None),
        "tokens": tokens.total(),
        "tokens_by_kind": dict(sorted(tokens.items())),
        "unmetered_calls": sum(usage.unmetered_calls for usage in usages),
        "cost_usd": None if is_remote else total_cost([usage.cost_usd for usage in usages]),
    } | (_model_facts(entrant, usages) if entrant.kind == "llm" else {})


def _model_facts(entrant: Entrant, usages: list[SeatUsage]) -> Json:
    """Return the price and settings that a model played with. Release 1 kept only the plan's."""
    given = entrant.price and GivenPricing(entrant.price)
    sources = {source for usage in usages for source in usage.price_sources}
    if given and any(usage.cost_usd and not usage.price_sources for usage in usages):
        sources.add(given.source)
    latest = usages[::-1]
    price = next((usage.price for usage in latest if usage.price), given and given.rates())
    paid = {str(usage.price): usage.price for usage in usages if usage.price and usage.cost_usd}
    return {
        "price": price,
        "earlier_prices": [each for each in paid.values() if each != price],
        "price_sources": sorted(sources),
        "settings": next((u.settings for u in latest if u.settings), entrant.shown_settings),
    }


def total_cost(costs: list[float | None]) -> float | None:
    """Add up costs. If any is unknown, so is the sum."""
    known = [cost for cost in costs if cost is not None]
    return round(fsum(known), 6) if len(known) == len(costs) else None


def _lopsided(games: Iterable[Outcome]) -> list[Json]:
    pairs: dict[tuple[str, str], dict[str, Transfer]] = defaultdict(dict)
    for game in games:
        for transfer in game.transfers:
            pairs[transfer.giver, transfer.taker][game.match.id] = transfer
    flags: list[Json] = [
        {
            "from": giver,
            "to": taker,
            "count": sum(transfer.count for transfer in found.values()),
            "value": round(fsum(transfer.value for transfer in found.values()), 2),
            "games": sorted(found, key=lambda game: -found[game].value)[:GAMES_NAMED],
        }
        for (giver, taker), found in pairs.items()
    ]
    return sorted(flags, key=lambda flag: -flag["value"])
