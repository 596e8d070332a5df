"""Which offer to make: the greedier the more offers are left, and never one that was refused.

What a rival will accept is guessed by a network, from what the deal does for the rival by the
champion's own lights, and from what was refused and asked earlier in the turn.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from arena import Action, View
from arena.analysis.win_model.board_tables import Floats
from arena.engine.model.definition import Json
from arena.play.view.values import OfferInfo, Terms
from bots.reference.learned import notes
from bots.reference.learned.deals.exchanges import Exchange, likely_exchanges
from bots.reference.learned.deals.pricing import Prices, price
from bots.reference.learned.judge import Judge, chance_of

WORTH_ASKING: Final = 0.002  # the least gain in its chances that it must expect from an offer
PATIENCE: Final = 0.5  # what a later turn's deal is worth, beside this turn's best
WHIM: Final = 1.0  # log-odds of acceptance, added or taken at random so that turns differ
MOST_OFFERS: Final = 5  # in a turn, however many the rules allow
MOST_TRIED: Final = 4  # of the best offers, in case the rules refuse some


class Offer(NamedTuple):
    """An exchange at a price."""

    exchange: Exchange
    paid: int  # by the seat; negative if it is paid
    gain: float  # in its chance of winning
    cues: Floats  # what the acceptance network saw

    def action(self, view: View, counters: OfferInfo | None = None) -> Action:
        """Return the move that makes the offer, in answer to `counters` if that is given."""
        mine, theirs, given, got = self.exchange
        payload: Json = {
            "to": theirs,
            "give": _side(given, self.paid),
            "get": _side(got, -self.paid),
        }
        if mine != view.seat:
            payload["corp"] = mine
        if counters is not None:
            note = f"{notes.objection(view, counters)} Here is my price."
            return Action("propose_trade", payload | {"counters": counters.id}, note)
        note = f"{notes.purpose(view, given, got, 'would give')} {notes.stakes(self.gain)}"
        return Action("propose_trade", payload, note)


def offers_left(view: View) -> int:
    return min(view.offers_left, MOST_OFFERS - view.turn.my_offers)


def best_offers(judge: Judge, funds: float) -> Iterator[Offer]:
    """Yield the offers that are worth making now, the best first."""

    def search() -> Prices | None:
        return price(judge, likely_exchanges(judge.view), funds)

    prices = judge.recall(search, "offers", funds)
    return iter(()) if prices is None else ranked(judge, prices, WORTH_ASKING)


def ranked(
    judge: Judge, prices: Prices, least: float, answered: Sequence[Terms] = ()
) -> Iterator[Offer]:
    """Yield each exchange at its best price, if it can expect to gain more than `least` by it.

    `answered` is the offer that these would counter, if any.
    """
    view = judge.view
    earlier = [*(view.declined if view.turn.my_offers else ()), *answered]
    cues, unrefused = _after_haggling(judge, prices, earlier)
    odds = np.maximum.accumulate(judge.weights.acceptance.log_odds(cues), axis=1)
    whims = np.array([[2 * judge.whim(each) - 1] for each in prices.exchanges])
    likely = chance_of(odds + WHIM * whims) * unrefused
    likely[likely * prices.gain <= least] = 0
    # What the offers after this one can be expected to gain, each with the same choice as now.
    later = PATIENCE * float((likely * prices.gain).max())
    for _ in range(offers_left(view) - 1):
        later += float((likely * (prices.gain - later)).max()) / 2
    merit = likely * (prices.gain - later)
    for row in np.argsort(-merit.max(axis=1), kind="stable")[:MOST_TRIED].tolist():
        at = row, int(merit[row].argmax())
        if merit[at] > 0:
            yield Offer(
                prices.exchanges[row], int(prices.paid[at]), float(prices.gain[at]), cues[at]
            )


def plain_terms(mine: str, theirs: str, give: Json, get: Json) -> tuple[Exchange, float] | None:
    """Return terms as an exchange and the price paid, or None unless they are deeds and cash."""
    if not {*give, *get} <= {"cash", "properties"}:
        return None
    given, got = (tuple(sorted(side.get("properties", ()))) for side in (give, get))
    return Exchange(mine, theirs, given, got), give.get("cash", 0) - get.get("cash", 0)


def _after_haggling(judge: Judge, prices: Prices, earlier: list[Terms]) -> tuple[Floats, Floats]:
    """Return the cues with this turn's refused offers filled in, and 1 at the prices still open.

    Those are the prices above any that a rival has refused for the same deeds.
    """
    cues, unrefused, unit = prices.cues.copy(), np.ones_like(prices.paid), judge.board.unit
    rows = {exchange: row for row, exchange in enumerate(prices.exchanges)}
    for sender, to, give, get, _ in earlier:
        own = judge.view.chairman_of(sender) == judge.view.seat
        terms = plain_terms(sender, to, give, get) if own else plain_terms(to, sender, get, give)
        if own:
            cues[[row for each, row in rows.items() if each.theirs == to], :, 4] += 0.5
        if terms is None or (row := rows.get(terms[0])) is None:
            continue
        above, first = (prices.paid[row] - terms[1]) / unit, 0 if own else 2
        cues[row, :, first], cues[row, :, first + 1] = 1, np.arcsinh(2 * above)
        if own:
            unrefused[row] *= above > 0
    return cues, unrefused


def _side(deeds: tuple[str, ...], cash: int) -> Json:
    return ({"properties": list(deeds)} if deeds else {}) | ({"cash": cash} if cash > 0 else {})
