"""On offers made up at random, the bots foresee the position that the engine then reaches."""

from random import Random

import pytest

from arena import Action
from bots.reference.strategy.offers import terms_of
from bots.reference.valuation.ownership import before_and_after, can_be_valued
from tests.bots.reference.positions import ORANGE, RED, after_rolling, decide

OWNS = {
    "p1": ["baltic-ave", ORANGE[0], RED[0], "park-place"],
    "p2": ["mediterranean-ave", *ORANGE[1:], RED[1], "boardwalk"],
}


def two_corporations(rng):
    """p1 chairs A and p2 chairs B. Each has cash and a loan, and may have sold some shares."""
    game = after_rolling("mortgage", owns=OWNS, options={"offers_per_turn": 9})
    for seat, rival, ticker in (("p1", "p2", "A"), ("p2", "p1", "B")):
        deeds = rng.sample(OWNS[seat], 2)
        game.apply(seat, "create_ipo", {"ticker": ticker, "properties": deeds})
        game.apply(seat, "take_loan", {"corp": ticker, "amount": rng.randint(1, 99), "term": 5})
        game.apply(seat, "send_money", {"to": ticker, "amount": rng.randint(1, 500)})
        gift = {"shares": {ticker: rng.randint(1, 5000)}}
        game.apply(seat, "propose_trade", {"to": rival, "give": gift})
        game.apply(rival, "accept_trade", {"offer": game.open_offers()[-1]})
        if seat == "p1":
            game.apply("p1", "end_turn")
    return game


def any_goods(game, rng, party):
    view = game.view("p1")
    deeds = [deed.id for deed in view.deeds(party)]
    goods = {
        "cash": rng.randint(1, int(view.cash_of(party))),
        "properties": rng.sample(deeds, rng.randint(1, len(deeds))),
    }
    if party in game.seats:
        ticker, held = rng.choice(sorted(game.view(party).me.shares.items()))
        goods["shares"] = {ticker: rng.randint(1, held)}
    else:
        goods["new_shares_worth"] = rng.choice([20, 700, 20_000])
    return {part: what for part, what in goods.items() if rng.random() < 0.5}


def open_offers(count):
    """Yield games in which p1 has made p2 or its corporation a random offer."""
    rng = Random("ownership")
    while count:
        game = two_corporations(rng)
        sender, to = rng.choice(["p1", "A"]), rng.choice(["p2", "B"])
        offer = {"to": to, "give": any_goods(game, rng, sender), "get": any_goods(game, rng, to)}
        offer |= {"corp": "A"} if sender == "A" else {}
        offer |= {"into": "B"} if rng.random() < 0.3 else {}
        if game.view("p1").allows(Action("propose_trade", offer)):
            game.apply("p1", "propose_trade", offer)
            count -= 1
            yield game


def test_the_deeds_stakes_and_navs_are_those_that_accepting_gives():
    for game in open_offers(150):
        view = game.view("p2")
        offer = view.offers[0]
        assert can_be_valued(view, terms_of(offer))
        _, after = before_and_after(view, terms_of(offer))
        game.apply("p2", "accept_trade", {"offer": offer.id})
        assert after.owners == view.owners
        for corp in view.corporations:
            foreseen, held = after.corps[corp.ticker], view.me.shares.get(corp.ticker, 0)
            assert foreseen.nav == pytest.approx(corp.nav)
            assert foreseen.part("p2") == pytest.approx(held / corp.total_shares, abs=1e-3)
            assert foreseen.chairman != "p2" or corp.chairman == "p2"


@pytest.mark.parametrize("name", ["hoarder", "landlord", "banker"])
def test_no_accepted_offer_costs_net_worth_without_bringing_a_deed_under_its_control(name):
    def controlled(view):
        return {deed.id for party in (view.seat, *view.chaired) for deed in view.deeds(party)}

    taken = 0
    for game in open_offers(150):
        view = game.view("p2")
        worth, deeds, shares = view.net_worth(), controlled(view), view.me.shares
        reply = decide(name, game, "p2")
        game.apply("p2", reply.type, reply.payload)
        if reply.type == "accept_trade" and controlled(view) <= deeds:
            taken += 1
            assert view.net_worth() >= worth or view.me.shares["B"] > shares["B"]
    assert taken > 5
