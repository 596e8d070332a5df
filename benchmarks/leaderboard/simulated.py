"""Grows made-up fields to 30, and checks their order and their intervals against the truth."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations
from statistics import fmean, median, stdev

from arena.tournament.outcomes import Outcome, in_order, luck_by_game, shares_by_deal, whole_deals
from arena.tournament.plan import Plan
from arena.tournament.results.strengths import EntrantStrengths
from benchmarks.leaderboard.made_up import FOUNDERS, Field, World

ENTRANTS = 30
FIRST_SEED = 5000  # the fit and its constants were chosen on seeds below 2000
# Each case's world, its deals, and how many fields are grown.
CASES = {
    "Not the model": (World(follows_model=False), 25, 70),
    "The model": (World(), 25, 30),
    "The model, far apart": (World(spread=450), 10, 30),
    "Not the model, few deals, no luck taken off": (World(follows_model=False, luck=False), 5, 50),
}


def measure(world: World, deals: int, seed: int) -> dict[str, float]:
    """Grow one field, and play it as a league of the same deals and as one of as many games."""
    field = Field(world, ENTRANTS, seed)
    plan, outcomes, counts = field.grow(deals)
    truth = dict(zip(field.names, field.truth(), strict=True))
    best_first = sorted(truth, key=lambda name: -truth[name])
    pairs = list(combinations(best_first, 2))
    fit = _fit(plan, outcomes)
    intervals = {name: fit.row(name)["strength_interval"] for name in field.names[1:]}
    holds = [low <= truth[name] <= high for name, (low, high) in intervals.items()]
    right, wrong = (sum(fit.gap(*pair[::way]).is_clear for pair in pairs) for way in (1, -1))
    figures = {
        "coverage": fmean(holds),
        "coverage of the last 10": fmean(holds[-10:]),
        "half width": median((high - low) / 2 for low, high in intervals.values()),
        "pairs in order": fmean(fit.of(ahead) > fit.of(behind) for ahead, behind in pairs),
        "pairs called": (right + wrong) / len(pairs),
        "calls wrong": wrong / max(1, right + wrong),
        "games for the 6th": counts[6 - FOUNDERS],
        "games for the 30th": counts[-1],
    }
    for title, each in {"same deals": deals, "as many games": len(outcomes) // ENTRANTS}.items():
        games: dict[str, Outcome] = {}
        field.play(field.plan("league", ENTRANTS, each), games)
        shares = {
            n: fmean(s.values()) for n, s in shares_by_deal(whole_deals(games.values())).items()
        }
        figures[f"pairs in order, league of {title}"] = fmean(
            shares[a] > shares[b] for a, b in pairs
        )
    return figures


def _fit(plan: Plan, outcomes: dict[str, Outcome]) -> EntrantStrengths:
    games = in_order(outcomes.values())
    return EntrantStrengths(plan, games, luck_by_game(whole_deals(games)))


def main() -> None:
    seed = FIRST_SEED
    with ProcessPoolExecutor(2) as pool:
        for title, (world, deals, count) in CASES.items():
            fields = list(pool.map(partial(measure, world, deals), range(seed, seed + count)))
            seed += count
            print(f"{title}: {count} fields, {deals} deals")
            for name in fields[0]:
                values = [each[name] for each in fields]
                margin = 2 * stdev(values) / count**0.5
                print(f"  {name}: {fmean(values):.4f} ±{margin:.4f}", flush=True)


if __name__ == "__main__":
    main()
