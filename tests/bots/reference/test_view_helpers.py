"""What a View tells bots so that they need work out no rule."""

from random import Random

from arena import Action, Game, load_game
from arena.engine import referee
from arena.testing import random_action, scenario
from bots.reference import Banker
from bots.reference.valuation.holdings import holdings_of
from tests.bots.reference.positions import ORANGE, after_rolling


def test_plots_hold_the_rents_that_the_rules_charge():
    plots = scenario("classic").view("p1").plots
    new_york = plots["new-york-ave"]
    assert new_york.rents_by_count == (16, 16, 32)
    assert new_york.rents_by_level == (32, 80, 220, 600, 800, 1000)
    assert (new_york.mortgage, new_york.redemption, new_york.needs) == (100, 110, 3)
    assert plots["reading-railroad"].rents_by_count == (25, 50, 100, 200)
    assert plots["water-works"].rents_by_count == (28, 70)


def test_plots_know_majorities_and_depots():
    view = scenario("ultimate").view("p1")
    railroad = view.plots["reading-railroad"]
    assert (railroad.needs, railroad.building_costs) == (1, (100,))
    assert railroad.rents_by_level[1] == 2 * railroad.rents_by_level[0]
    assert view.plots["new-york-ave"].needs == 2
    assert set(view.own_actions) == {"leave_property", "use_voucher"}


def test_step_follows_the_turn():
    game = scenario("classic", dice=[(1, 2), (1, 3)], cash={"p2": 10})
    one, two = game.view("p1"), game.view("p2")
    steps = [(one.step, two.step)]
    for seat, type, payload in [
        ("p1", "roll_dice", None),
        ("p1", "buy_property", None),
        ("p1", "propose_trade", {"to": "p2", "get": {"cash": 1}}),
        ("p2", "decline_trade", {"offer": "T1"}),
        ("p1", "end_turn", None),
        ("p2", "roll_dice", None),
    ]:
        game.apply(seat, type, payload)
        steps.append((one.step, two.step))
    assert [mine for mine, _ in steps] == ["roll", "sale", "end", "end", "end", "", ""]
    assert [theirs for _, theirs in steps] == ["", "", "", "offer", "", "roll", "debt"]


def test_fitted_buildings_keep_to_the_budget_the_order_and_the_stock():
    view = after_rolling(owns={"p1": ORANGE}, options={"house_stock": 4}).view("p1")
    first, second, third = (view.plots[tile].place for tile in ORANGE)
    assert view.fit_buildings([first, first, second], 1000) == (dict.fromkeys(ORANGE[:2], 1), 200)
    assert view.fit_buildings([first, second, third], 299)[1] == 200
    built, cost = view.fit_buildings([first, second, third] * 3, 1000)
    assert cost == 400
    assert view.allows(Action("build", {"properties": built}))


def test_the_memo_lasts_until_a_deed_changes_hands():
    game = scenario("classic", owns={"p1": ORANGE}, dice=[(1, 2)])
    view = game.view("p1")
    view.memo["kept"] = True
    game.apply("p1", "build", {"properties": {ORANGE[0]: 1}})
    game.apply("p1", "roll_dice")
    assert view.memo == {"kept": True}
    game.apply("p1", "buy_property")
    assert view.memo == {}


def test_a_chairman_who_has_sold_every_share_still_chairs():
    game = after_rolling("mortgage", owns={"p1": ORANGE})
    game.apply("p1", "create_ipo", {"ticker": "SUN", "properties": ORANGE})
    for number, buyer in enumerate(["p2", "p3"], 1):
        game.apply("p1", "propose_trade", {"to": buyer, "give": {"shares": {"SUN": 6000}}})
        game.apply(buyer, "accept_trade", {"offer": f"T{number}"})
    assert [game.view(seat).chaired for seat in game.seats] == [["SUN"], [], [], []]


def test_the_offers_declined_or_countered_in_a_turn_are_shown_until_it_ends():
    game = after_rolling("mortgage", owns={"p1": ORANGE[:1], "p2": ORANGE[1:]})
    game.apply("p1", "create_ipo", {"ticker": "A", "properties": ORANGE[:1]})
    give, get = {"cash": 9.5, "shares": {"A": 7}}, {"properties": ORANGE[1:]}
    game.apply("p1", "propose_trade", {"to": "p2", "give": give, "get": get})
    game.apply("p2", "propose_trade", {"to": "p1", "give": get, "into": "A", "counters": "T1"})
    game.apply("p1", "decline_trade", {"offer": "T2"})
    game.apply("p1", "propose_trade", {"to": "p2", "give": {"shares": {"A": 1}}})
    game.apply("p2", "accept_trade", {"offer": "T3"})
    game.apply("p1", "propose_rent_policy", {"corp": "A", "policy": "payout"})
    game.apply("p2", "vote", {"corp": "A", "approve": False})
    assert game.view("p3").declined == [("p1", "p2", give, get, None), ("p2", "p1", get, {}, "A")]
    game.apply("p1", "end_turn")
    assert game.view("p3").declined == []


def quick_and_full_answers(view):
    """Yield the name of each shortcut, what it says, and what the full values say."""
    yield "tickers", view.tickers, [corp["ticker"] for corp in solvent_corporations(view)]
    yield "mover", view.mover, view.turn.seat
    yield "plot_for_sale", view.plot_for_sale, view.for_sale and view.plots[view.for_sale.id]
    yield "mortgaged", view.mortgaged_places, {n for n, is_so in enumerate(view.mortgaged) if is_so}
    turns = [loan.turns_left for loan in view.loans if loan.borrower == view.seat]
    yield "turns_to_repay", view.turns_to_repay(view.seat), min(turns, default=0)
    claims = [claim for claim in view.public()["claims"] if claim["debtor"] == view.seat]
    yield "creditors_of", view.creditors_of(view.seat), [claim["creditor"] for claim in claims]
    for corp in solvent_corporations(view):
        ticker = corp["ticker"]
        yield "shares_of", view.shares_of(view.seat, ticker), view.me.shares.get(ticker, 0)
        yield "treasury", view.shares_of(ticker, ticker), corp["treasury_shares"]
        yield "total_shares", view.total_shares(ticker), corp["total_shares"]
        yield "rent_policy", view.rent_policy(ticker), corp["rent_policy"]
        yield "corporation", view.corporation(ticker).nav, corp["nav"]


def solvent_corporations(view):
    return [corp for corp in view.public()["corporations"] if not corp["insolvent"]]


def test_every_shortcut_says_what_the_full_state_does():
    options = {"mortgages": True, "starting_cash": 400}
    game, rng, met = Game(load_game("mortgage"), list("ABCD"), 1, options), Random(1), set()
    while not game.over and game.version < 600:
        assert referee.first_to_act(game.table) == game.to_act()[0]
        seat = rng.choice(game.to_act())
        view = game.view(seat)
        for name, quick, full in quick_and_full_answers(view):
            assert quick == full, name
            met |= {name} if quick else set()
        action = random_action(view, rng) if rng.random() < 0.5 else Banker().decide(view)
        game.apply(seat, action.type, action.payload)
    assert met >= {"plot_for_sale", "mortgaged", "turns_to_repay", "creditors_of", "shares_of"}


def test_a_copy_shares_an_owners_holdings_until_their_deeds_change():
    game = after_rolling("classic", owns={"p1": ORANGE[:2], "p2": ORANGE[2:], "p3": ["boardwalk"]})
    view = game.view("p1")
    before = {seat: holdings_of(view, seat) for seat in ("p1", "p3")}
    copy = view.playable()
    copy.apply("p1", "propose_trade", {"to": "p2", "get": {"properties": ORANGE[2:]}})
    copy.apply("p2", "accept_trade", {"offer": "T1"})
    assert holdings_of(copy.view("p2"), "p3") is before["p3"]
    assert holdings_of(copy.view("p2"), "p1").groups
    assert holdings_of(view, "p1") is before["p1"] and not before["p1"].groups
