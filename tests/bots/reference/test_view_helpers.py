"""What a View tells bots so that they need work out no rule."""

from arena import Action
from arena.testing import scenario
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
