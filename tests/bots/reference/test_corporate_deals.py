"""The bots value a deal in shares by the position that it leads to."""

from dataclasses import replace

import pytest

from arena.engine.finance.loans.book import loan_book
from arena.testing import scenario
from tests.bots.reference.positions import (
    ORANGE,
    RED,
    VALUERS,
    after_rolling,
    answer,
    decide,
    finish_turn,
    types,
)
from tests.engine.helpers import levels

TRADERS = ["hoarder", *VALUERS, "planner"]


def floated(deeds, owns=(), cash=3000, **position):
    """p1 has floated `deeds` as CO, and everyone has `cash`."""
    deeds = deeds if isinstance(deeds, dict) else dict.fromkeys(deeds, 0)
    owns = dict(owns)
    owns["p1"] = deeds | dict.fromkeys(owns.get("p1", []), 0)
    game = after_rolling("mortgage", owns=owns, cash={"p1": cash, "p2": cash}, **position)
    game.apply("p1", "create_ipo", {"ticker": "CO", "properties": list(deeds)})
    return game


def hand_over(game, count, to="p2"):
    game.apply("p1", "propose_trade", {"to": to, "give": {"shares": {"CO": count}}})
    game.apply(to, "accept_trade", {"offer": game.open_offers()[-1]})


def accepts(name, game, **offer):
    return answer(name, game, **offer).type == "accept_trade"


def least_cash(name, make, **offer):
    """The least that p1 must add for p2 to accept, to within $25."""
    low, high = 0, 3000
    while high - low > 25:
        cash = (low + high) // 2
        taken = accepts(name, make(), **offer | {"give": offer.get("give", {}) | {"cash": cash}})
        low, high = (low, cash) if taken else (cash, high)
    return high


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize("stated", [30, 20_000, 400_000])
def test_new_shares_in_a_shell_are_worth_the_shell_whatever_the_offer_says(name, stated):
    game = floated(["baltic-ave"], {"p2": [*ORANGE[:2], *RED[:2]]})
    get = {"properties": [ORANGE[0], RED[0]]}
    assert not accepts(name, game, corp="CO", give={"new_shares_worth": stated}, get=get)


@pytest.mark.parametrize("name", TRADERS)
def test_a_last_street_is_no_cheaper_by_way_of_a_corporation(name):
    def street_in_hand():
        return floated(["baltic-ave"], {"p1": ORANGE[:2], "p2": ORANGE[2:]})

    def street_in_its_corporation():
        game = floated(ORANGE[2:], {"p1": [*ORANGE[:2], "baltic-ave"]})
        hand_over(game, 12_000)
        return game

    def rest_in_buyers_corporation():
        return floated(ORANGE[:2], {"p1": ["baltic-ave"], "p2": ORANGE[2:]})

    street = {"properties": ORANGE[2:]}
    cheap = {"cash": int(0.9 * least_cash(name, street_in_hand, get=street))}
    assert cheap["cash"] > 400
    assert not accepts(name, rest_in_buyers_corporation(), give=cheap, get=street)
    for offer in (
        {"get": {"shares": {"CO": 12_000}}},
        {"to": "CO", "get": street},
        {"to": "CO", "get": {"new_shares_worth": 100_000}},
    ):
        assert not accepts(name, street_in_its_corporation(), give=cheap, **offer)
    half = {"shares": {"CO": 6001}}
    cheap["cash"] -= 100  # the book value of the half that it keeps
    assert not accepts(name, street_in_its_corporation(), give=cheap, get=half)
    assert accepts(name, street_in_its_corporation(), give={"cash": 3000}, get=half)


@pytest.mark.parametrize("name", VALUERS)
def test_cash_parked_in_a_treasury_does_not_make_a_buyer_look_poor(name):
    def make(parked):
        game = floated(["baltic-ave"], {"p1": ORANGE[:2], "p2": ORANGE[2:]})
        if parked:
            game.apply("p1", "send_money", {"to": "CO", "amount": parked})
        return game

    street = {"properties": ORANGE[2:]}
    price = least_cash(name, lambda: make(0), get=street) - 50
    assert not accepts(name, make(3000 - price), give={"cash": price}, get=street)


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize("policy", ["payout", "reinvest"])
def test_a_minority_stake_is_never_bought_above_its_nav(name, policy):
    game = floated(dict.fromkeys(RED, 5))  # a NAV of 2,930
    if policy == "payout":
        game.apply("p1", "propose_rent_policy", {"corp": "CO", "policy": policy})
    reply = answer(name, game, give={"shares": {"CO": 5880}}, get={"cash": 1440})
    assert reply.type == "decline_trade"  # nor countered: the chairman could dilute, then accept


@pytest.mark.parametrize(("name", "taken"), [("banker", True), ("landlord", False)])
def test_a_banker_puts_idle_cash_into_a_built_group_at_its_nav(name, taken):
    game = floated(dict.fromkeys(RED, 5))
    assert accepts(name, game, give={"shares": {"CO": 5880}}, get={"cash": 1400}) == taken


@pytest.mark.parametrize("name", TRADERS)
def test_a_corporations_loans_count_against_its_shares(name):
    def make(loan):
        game = floated(["boardwalk", "pacific-ave"])
        if loan:
            game.apply("p1", "take_loan", {"corp": "CO", "amount": loan, "term": 5})
            game.apply("p1", "pay_dividend", {"corp": "CO", "amount": loan})
        return game

    offer = {"give": {"shares": {"CO": 5000}}, "get": {"cash": 95}}
    assert accepts(name, make(0), **offer)
    assert not accepts(name, make(600), **offer)


@pytest.mark.parametrize("name", TRADERS)
def test_a_deed_sent_into_its_corporation_counts_for_its_own_part(name):
    def make(count):
        game = floated(["baltic-ave"], {"p1": ["boardwalk"]})
        hand_over(game, count)
        return game

    offer = {"give": {"properties": ["boardwalk"]}, "get": {"cash": 250}, "into": "CO"}
    assert accepts(name, make(12_000), **offer)
    assert not accepts(name, make(6001), **offer)


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize("loans", [True, False])
def test_a_group_split_with_its_corporation_is_reunited_and_built_on(name, loans):
    game = floated(ORANGE[:1], {"p1": ORANGE[1:]}, options={"loans": loans})
    assert "add_to_corporation" in types(finish_turn(name, game))
    assert min(levels(game, ORANGE)) >= 3


@pytest.mark.parametrize("name", TRADERS)
def test_its_streets_are_not_put_into_a_corporation_that_others_would_own(name):
    game = floated([ORANGE[0], "boardwalk", "pacific-ave"], {"p1": ORANGE[1:]})
    hand_over(game, 6000)
    hand_over(game, 5999, "p3")
    assert "add_to_corporation" not in types(finish_turn(name, game))


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize(("count", "approves"), [(3000, True), (9000, False)])
def test_it_votes_for_a_payout_unless_it_has_the_corporations_loan_to_pay(name, count, approves):
    game = floated(dict.fromkeys(RED, 3))
    game.apply("p1", "take_loan", {"corp": "CO", "amount": 500, "term": 5})
    hand_over(game, count)
    game.apply("p1", "propose_rent_policy", {"corp": "CO", "policy": "payout"})
    assert decide(name, game, "p2").payload == {"corp": "CO", "approve": approves}


def test_a_banker_with_idle_cash_buys_back_a_stake_in_its_own_group():
    game = floated(dict.fromkeys(RED, 5))
    hand_over(game, 3000)
    game.apply("p1", "end_turn")
    while game.turn_number < 5:  # a new turn of p1's, with all of its offers
        seat = game.to_act()[0]
        game.table.state.turn.roll_due = False
        game.apply(seat, "end_turn")
    game.table.state.turn.roll_due = False
    offer = decide("banker", game)
    game.apply("p1", offer.type, offer.payload)
    assert offer.payload["get"] == {"shares": {"CO": 3000}}
    assert decide("landlord", game, "p2").type == "accept_trade"


def test_a_banker_borrows_to_take_over_a_corporation_that_has_no_holders():
    game = floated(dict.fromkeys(RED, 3), {"p2": ["boardwalk", *ORANGE[:2]]}, cash=1500)
    game.apply("p1", "resign")
    game.table.state.turn.roll_due = False
    while game.to_act() == ["p2"]:
        action = decide("banker", game, "p2")
        game.apply("p2", action.type, action.payload)
    assert game.view("p2").me.shares == {"CO": 12_000}


def owing(loan):
    """p1 has floated its hotels on orange, borrowed and spent `loan`, and landed on p2's red."""
    owns = {"p1": dict.fromkeys(ORANGE, 5), "p2": dict.fromkeys(RED, 5)}
    cash = {"p1": 0, "p2": 0, "p3": 4000}
    game = scenario(
        "mortgage", players=4, owns=owns, cash=cash, at={"p1": "free-parking"}, dice=[(1, 3)]
    )
    game.apply("p1", "create_ipo", {"ticker": "CO", "properties": ORANGE})
    game.apply("p1", "take_loan", {"amount": 1850, "term": 5, "autopay": False})
    if loan:
        game.apply("p1", "take_loan", {"corp": "CO", "amount": loan, "term": 5, "autopay": False})
    game.table.party("CO").cash = game.table.party("p1").cash = 0
    game.apply("p1", "roll_dice")
    return game


def test_a_banker_with_no_credit_left_borrows_through_its_corporation():
    game = owing(0)
    finish_turn("banker", game, others="banker")
    view = game.view("p1")
    assert (view.me.bankrupt, view.me.shares) == (False, {"CO": 12_000})
    assert 1000 < view.debt_of("CO") < 1200


def test_with_both_lines_used_it_sells_the_corporation_at_a_groups_price():
    game = owing(1850)
    finish_turn("banker", game, others="banker")
    assert game.view("p3").me.shares == {"CO": 12_000}
    assert game.view("p3").cash < 4000 - 2000  # its NAV was 210, and the rent owed 1,100


@pytest.mark.parametrize("name", VALUERS)
def test_a_creditor_does_not_buy_what_it_is_about_to_inherit(name):
    game = owing(1850)
    game.table.party("p2").cash = 400_000
    offer = {"give": {"shares": {"CO": 12_000}}, "get": {"cash": 1100}}
    assert not accepts(name, game, **offer)
    game.apply("p1", "propose_trade", {"to": "p3", **offer})
    assert decide(name, game, "p3").type == "accept_trade"


@pytest.mark.parametrize("name", VALUERS)
def test_it_bids_to_keep_a_group_from_a_rival_who_holds_part_in_a_corporation(name):
    def ceiling(floats):
        owns, at = {"p1": RED[:2]}, {"p1": "free-parking"}
        game = scenario("mortgage", players=4, owns=owns, at=at, dice=[(1, 3)])
        if floats:
            game.apply("p1", "create_ipo", {"ticker": "CO", "properties": RED[:1]})
        game.apply("p1", "roll_dice")
        game.apply("p1", "start_auction")
        return decide(name, game, "p2").payload["up_to"]

    assert ceiling(True) == ceiling(False) > 400


@pytest.mark.parametrize("name", TRADERS)
def test_a_corporation_about_to_default_is_not_paid_for(name):
    def make(turns_left):
        game = floated(dict.fromkeys(RED, 5))
        game.apply("p1", "take_loan", {"corp": "CO", "amount": 500, "term": 5})
        game.apply("p1", "pay_dividend", {"corp": "CO", "amount": 500})
        book = loan_book(game.table)
        book.update(replace(book.loans[0], turns_left=turns_left))
        return game

    offer = {"give": {"shares": {"CO": 12_000}}, "get": {"cash": 500}}
    assert accepts(name, make(2), **offer)
    assert not accepts(name, make(1), **offer)
