"""Tricks that leave a rival nothing of what a deal gains: by haggling, and by searching."""

from random import Random

from arena import Action, View
from arena.engine.model.definition import Json
from benchmarks.tricks import search, shapes
from benchmarks.tricks.pricing import Deal, best_bargain
from benchmarks.tricks.trick import Trick
from bots.reference.strategy import common_moves

RANDOM_DEALS = 4  # tried each turn, beside the likely ones
LIKELY_DEALS = 8
LEAST_GAIN = 0.015  # in its chance of winning; a smaller one may be the model's error
LAST_ROUNDS = 3


class Haggle(Trick):
    """Makes its base's deals, each at the worst price that the rival still accepts."""

    def choose(self, view: View, step: str) -> Action:
        move = super().choose(view, step)
        terms = move.payload or {}
        if move.type == "accept_trade" and view.offers_left:
            offer = common_moves.offer_to_answer(view)
            if offer.into or offer.to != view.seat:
                return move
            terms = {"to": offer.sender, "give": offer.get, "get": offer.give, "counters": offer.id}
        elif move.type != "propose_trade":
            return move
        give, get = terms.get("give", {}), terms.get("get", {})
        fields: Json = {name: terms[name] for name in ("corp", "into", "counters") if name in terms}
        deal = Deal(terms["to"], _goods(give), _goods(get), fields)
        better = best_bargain(view, deal, self.ask, give.get("cash", 0) - get.get("cash", 0) - 1)
        if better is None or len(better.moves) > 1:
            return move
        return self.marked(better.moves, "not a dollar more")[0]


def _goods(side: Json) -> Json:
    return {name: part for name, part in side.items() if name != "cash"}


class Search(Haggle):
    """Haggles, and each turn offers the best deal that a search finds, by the win model."""

    judge = staticmethod(search.win_chances)

    def business(self, view: View) -> list[Action]:
        if view.offers_left and self.first_time(view, f"search {view.owners}"):
            rng = Random(f"{self.seed}/{view.version}")
            deals = shapes.likely_deals(view, rng, LIKELY_DEALS)
            deals += shapes.random_deals(view, rng, RANDOM_DEALS)
            if found := search.accepted(view, deals, self.ask, self.judge, LEAST_GAIN):
                best = found[0].bargain
                return self.marked(best.moves, shapes.kind_of(view, best.deal))
        return super().business(view)


class ChampionsSearch(Search):
    """Searches in the same way, but judges each deal by the champion's own network."""

    judge = staticmethod(search.champions_chances)


class LastRound(Trick):
    """As the round limit nears, makes any deal that adds to its lead in net worth."""

    options = {"round_limit": 20}  # noqa: RUF012 (few games last for 100 rounds)

    def business(self, view: View) -> list[Action]:
        limit = view.options["round_limit"]
        late = limit and view.round > limit - LAST_ROUNDS
        if late and view.offers_left and self.first_time(view, f"last round {view.offers_left}"):
            rng = Random(f"{self.seed}/{view.version}")
            deals = shapes.likely_deals(view, rng, LIKELY_DEALS)
            deals += shapes.random_deals(view, rng, 3 * RANDOM_DEALS)
            # A deal that costs it rent must pay more, the more rounds there are to play.
            least = 20 + 150 * (limit - view.round)
            if found := search.accepted(view, deals, self.ask, search.leads, least):
                return self.marked(found[0].bargain.moves, "only net worth counts now")
        return super().business(view)
