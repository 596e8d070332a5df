"""Which offer to make: the greedier the more offers are left, and never one that was refused."""

from collections.abc import Iterator
from typing import Final, NamedTuple
from zlib import crc32

import numpy as np

from arena import Action, View
from arena.analysis.win_model.board_tables import Floats
from arena.engine.model.definition import Json
from bots.reference.learned.exchanges import Exchange, likely_exchanges
from bots.reference.learned.judge import Judge, chance_of, chances_note
from bots.reference.learned.pricing import Prices, price
from bots.reference.valuation.groups import board_values_of

WORTH_ASKING: Final = 0.0005  # the least gain in its chances that it must expect from an offer
PATIENCE: Final = 0.5  # what a later turn's deal is worth, beside this turn's best
WHIM: Final = 1.5  # log-odds of acceptance, added or taken at random so that turns differ
MOST_OFFERS: Final = 5  # in a turn, however many the rules allow
MOST_TRIED: Final = 4  # of the best offers, in case the rules refuse some


class Offer(NamedTuple):
    """An exchange at a price."""

    exchange: Exchange
    paid: int  # by the seat; negative if it is paid
    before: float  # its log-odds of winning
    after: float
    cues: Floats  # what the acceptance network saw

    def action(self, view: View, counters: str = "") -> Action:
        """Return the move that makes the offer, in answer to the offer `counters` if given."""
        mine, theirs, given, got = self.exchange
        payload: Json = {
            "to": theirs,
            "give": _side(given, self.paid),
            "get": _side(got, -self.paid),
        }
        if mine != view.seat:
            payload["corp"] = mine
        if counters:
            payload["counters"] = counters
        why = "Not at that price, but at this one." if counters else purpose(view, given, got)
        return Action("propose_trade", payload, f"{why} {chances_note(self.before, self.after)}")


def offers_left(view: View) -> int:
    return min(view.offers_left, MOST_OFFERS - view.turn.my_offers)


def best_offers(judge: Judge, funds: float, seed: int) -> Iterator[Offer]:
    """Yield the offers that are worth making now, the best first."""

    def search() -> Prices | None:
        return price(judge, likely_exchanges(judge.view), funds)

    prices = judge.recall(search, "offers", funds)
    return iter(()) if prices is None else ranked(judge.view, prices, seed, WORTH_ASKING)


def ranked(view: View, prices: Prices, seed: int, least: float) -> Iterator[Offer]:
    """Yield each exchange at its best price, if it can expect to gain more than `least` by it."""
    whims = [crc32(f"{seed} {view.round} {each}".encode()) / 2**31 - 1 for each in prices.exchanges]
    likely = chance_of(prices.acceptance + WHIM * np.array(whims)[:, None])
    for exchange, paid in _refused(view):
        if exchange in prices.exchanges:
            row = prices.exchanges.index(exchange)
            lower = prices.paid[row] <= paid
            floor = likely[row][lower].max(initial=0)
            likely[row] = np.where(lower, 0, (likely[row] - floor) / (1.001 - floor))
    likely[likely * prices.gain <= least] = 0
    # What the offers after this one can be expected to gain, each with the same choice as now.
    later = PATIENCE * float((likely * prices.gain).max())
    for _ in range(offers_left(view) - 1):
        later += float((likely * (prices.gain - later)).max()) / 2
    merit = likely * (prices.gain - later)
    for row in np.argsort(-merit.max(axis=1), kind="stable")[:MOST_TRIED].tolist():
        at = row, int(merit[row].argmax())
        if merit[at] > 0:
            odds = prices.before, float(prices.after[at])
            yield Offer(prices.exchanges[row], int(prices.paid[at]), *odds, prices.cues[at])


def plain_terms(mine: str, theirs: str, give: Json, get: Json) -> tuple[Exchange, float] | None:
    """Return terms as an exchange and the price paid, or None unless they are deeds and cash."""
    if not {*give, *get} <= {"cash", "properties"}:
        return None
    given, got = (tuple(sorted(side.get("properties", ()))) for side in (give, get))
    return Exchange(mine, theirs, given, got), give.get("cash", 0) - get.get("cash", 0)


def _refused(view: View) -> list[tuple[Exchange, float]]:
    """Return the seat's offers that were declined or countered in this turn."""
    if not view.turn.my_offers:
        return []
    found = [plain_terms(*terms[:4]) for terms in view.declined]
    return [each for each in found if each is not None]


def _side(deeds: tuple[str, ...], cash: int) -> Json:
    return ({"properties": list(deeds)} if deeds else {}) | ({"cash": cash} if cash > 0 else {})


def purpose(view: View, given: tuple[str, ...], got: tuple[str, ...]) -> str:
    """Return a sentence on what the seat wants from an exchange."""
    if not got:
        return "The money is more use to me than that." if given else "That is a fair price."
    group = board_values_of(view).group_at[view.plots[got[0]].place]
    owners, own = view.owners, (view.seat, *view.chaired)
    kept = [d for d in group.deeds if d.id in got or (owners[d.place] in own and d.id not in given)]
    if len(kept) == group.size:
        return f"This gives me the whole {group.name} group."
    return f"This gives me {len(kept)} of the {group.size} in the {group.name} group."
