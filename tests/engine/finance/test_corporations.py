import pytest

from tests.engine.helpers import (
    BLUE,
    ORANGE,
    cash,
    claims,
    corp,
    do,
    floated,
    idle,
    owner,
    player,
    refused,
    roll_to,
    scenario,
    trade,
)


def shares(game, ticker="MBS"):
    return [p["shares"].get(ticker, 0) for p in game.public()["players"]]


def test_an_ipo_gives_12000_shares_and_the_chair_and_moves_no_cash():
    game = scenario(owns={"p1": ORANGE})
    do(game, "p1", "create_ipo", ticker="mbs", properties=ORANGE)
    assert (shares(game), cash(game), owner(game, "new-york-ave")) == (
        [12000, 0],
        [1500] * 2,
        "MBS",
    )
    assert (corp(game)["chairman"], corp(game)["nav"], corp(game)["rent_policy"]) == (
        "p1",
        560,
        "reinvest",
    )
    assert player(game, "p1")["net_worth"] == 2060


@pytest.mark.parametrize(
    ("ticker", "code"),
    [(t, "bad_payload") for t in ("1UP", "TOOLONGXX", "A-B", "\u00c9A")]
    + [(t, "not_allowed") for t in ("p2", "Bank", "mbs")],
)
def test_bad_tickers(ticker, code):
    refused(floated(owns={"p1": BLUE}), "p1", "create_ipo", code, ticker=ticker, properties=BLUE)


def test_a_built_group_goes_in_whole():
    game = scenario(owns={"p1": {"park-place": 0, "boardwalk": 2}})
    assert "boardwalk" in refused(game, "p1", "create_ipo", ticker="MBS", properties=["park-place"])
    do(game, "p1", "create_ipo", ticker="MBS", properties=BLUE)
    assert corp(game)["nav"] == 1150


def test_the_chairman_adds_deeds_or_cash_for_new_shares_rounded_down_or_as_a_gift():
    game = floated({"p2": 3000}, owns={"p1": BLUE})
    do(game, "p1", "add_to_corporation", corp="MBS", properties=["boardwalk"])
    assert shares(game)[0] == 9000 + 8571  # 400 x 12,000 / 560
    do(game, "p1", "send_money", to="MBS", amount=100)
    assert shares(game)[0] == 17571 + 2142  # 100 x 20,571 / 960
    do(game, "p1", "add_to_corporation", corp="MBS", properties=["park-place"], issue_shares=False)
    do(game, "p1", "send_money", to="MBS", amount=40, issue_shares=False)
    do(game, "p2", "send_money", to="MBS", amount=50)
    assert (shares(game), corp(game)["nav"]) == ([19713, 3000, 0], 1500)
    assert player(game, "p2")["net_worth"] == 1648.12  # 1,450 + 1,500 x 3,000 / 22,713


def test_only_the_chairman_acts_for_a_corporation():
    game = floated({"p2": 6001}, owns={"p1": BLUE})
    for type, payload in [
        ("add_to_corporation", {"properties": BLUE}),
        ("take_loan", {"amount": 1, "term": 5}),
        ("build", {"properties": {"new-york-ave": 1}}),
        ("pay_dividend", {"amount": 1}),
        ("set_rent_policy", {"policy": "payout"}),
        ("propose_trade", {"to": "p3", "get": {"cash": 1}}),
    ]:
        assert "which is p2" in refused(game, "p1", type, corp="MBS", **payload)


def test_the_treasury_buys_and_builds():
    game = floated()
    do(game, "p1", "send_money", to="MBS", amount=600)
    do(game, "p1", "build", properties={"new-york-ave": 2}, corp="MBS")
    roll_to(game, "boardwalk")
    do(game, "p1", "buy_property", corp="MBS")
    assert (corp(game)["cash"], corp(game)["nav"], cash(game)[0]) == (0, 1160, 900)


def test_a_player_and_their_corporation_are_different_owners():
    game = floated(
        deeds=["reading-railroad"], owns={"p1": ["b-and-o-railroad"]}, options={"salary": 0}
    )
    roll_to(game, "reading-railroad")
    assert (cash(game)[0], corp(game)["cash"]) == (1475, 25)


@pytest.mark.parametrize(
    ("terms", "new_shares", "paid"),
    [({}, 8571, 0), ({"price": 560}, 12000, 0), ({"pay_with": "cash", "price": 90}, 0, 90)],
)
def test_property_offers(terms, new_shares, paid):
    game = floated(owns={"p2": ["boardwalk"], "p1": ["park-place"]})
    if paid:
        do(game, "p3", "send_money", to="MBS", amount=paid)
    refused(game, "p1", "offer_property", corp="MBS", properties=["park-place"])
    do(game, "p2", "offer_property", corp="MBS", properties=["boardwalk"], **terms)
    do(game, "p1", "accept_trade", offer="T1")
    assert (owner(game, "boardwalk"), shares(game)[1], cash(game)[1]) == (
        "MBS",
        new_shares,
        1500 + paid,
    )


def test_a_counter_s_new_shares_are_priced_on_acceptance():
    game = floated(owns={"p2": ["boardwalk"]})
    do(game, "p2", "offer_property", corp="MBS", properties=["boardwalk"])
    terms = {"give": {"new_shares_worth": 300}, "get": {"properties": ["boardwalk"]}}
    do(game, "p1", "propose_trade", corp="MBS", to="p2", counters="T1", **terms)
    do(game, "p3", "send_money", to="MBS", amount=40)
    do(game, "p2", "accept_trade", offer="T2")
    assert shares(game) == [12000, 6000, 0]


def test_deeds_go_into_a_corporation_for_its_chairman_s_own_shares():
    game = floated(owns={"p2": ["boardwalk"]})
    terms = {"into": "MBS", "give": {"properties": ["boardwalk"]}}
    refused(game, "p2", "propose_trade", to="p3", **terms)
    trade(game, "p2", "p1", **terms, get={"shares": {"MBS": 5000}})
    assert (owner(game, "boardwalk"), shares(game)) == ("MBS", [7000, 5000, 0])


def test_two_different_people_must_decide_a_trade():
    game = floated(owns={"p1": BLUE})
    do(game, "p1", "create_ipo", ticker="TWO", properties=BLUE)
    refused(game, "p1", "propose_trade", to="MBS", get={"properties": ORANGE})
    refused(game, "p1", "propose_trade", to="p1", corp="MBS", give={"properties": ORANGE})
    refused(game, "p1", "propose_trade", to="MBS", corp="TWO", get={"properties": ORANGE})


def test_a_corporation_buys_back_its_own_shares_and_holds_no_others_nor_items():
    game = floated({"p2": 2000}, owns={"p1": BLUE}, items={"p2": {"jail_card": 1}})
    do(game, "p1", "create_ipo", ticker="TWO", properties=BLUE)
    refused(game, "p2", "propose_trade", to="TWO", give={"shares": {"MBS": 1}})
    refused(game, "p2", "propose_trade", to="MBS", give={"items": {"jail_card": 1}})
    trade(game, "p2", "MBS", give={"shares": {"MBS": 2000}})
    assert (corp(game)["treasury_shares"], corp(game)["total_shares"]) == (2000, 12000)


def with_treasury_shares():
    """p1 holds 7,000, p2 3,000 and the treasury 2,000."""
    game = floated({"p2": 5000})
    trade(game, "p2", "MBS", give={"shares": {"MBS": 2000}})
    return game


def test_treasury_shares_sell_at_the_value_per_share_rounded_up():
    game = with_treasury_shares()
    refused(game, "p1", "buy_shares", corp="MBS", shares=2001)
    do(game, "p1", "buy_shares", corp="MBS", shares=2)
    assert (cash(game)[0], corp(game)["cash"], shares(game)[0]) == (1499.9, 0.1, 7002)


def test_a_dividend_goes_by_shares_odd_cents_by_largest_remainder():
    game = with_treasury_shares()
    do(game, "p3", "send_money", to="MBS", amount=100)
    refused(game, "p1", "pay_dividend", "insufficient_funds", corp="MBS", amount=100.01)
    do(game, "p1", "pay_dividend", corp="MBS", amount=100)
    assert (cash(game), corp(game)["cash"]) == ([1558.33, 1525, 1400], 16.67)


@pytest.mark.parametrize(
    ("policy", "lander", "after", "treasury"),
    [
        ("reinvest", 0, [1468, 1500, 1500], 32),
        ("payout", 2, [1518.67, 1508, 1468], 5.33),
        ("payout", 1, [1518.67, 1476, 1500], 5.33),
    ],
)
def test_rent_policies(policy, lander, after, treasury):
    game = with_treasury_shares()
    if policy == "payout":
        do(game, "p1", "set_rent_policy", corp="MBS", policy=policy)
    idle(game, lander)
    roll_to(game, "new-york-ave")
    assert (cash(game), corp(game)["cash"]) == (after, treasury)


def test_a_holder_s_claim_for_paid_out_rent_is_split_among_the_rest():
    game = floated({"p2": 3000, "p3": 3000}, cash={"p1": 6})
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    roll_to(game, "new-york-ave")
    assert (cash(game), claims(game)) == ([0, 1503, 1503], [("p1", "p2", 5), ("p1", "p3", 5)])


def test_below_zero_nav_all_rent_stays_and_no_shares_can_be_priced():
    game = floated(owns={"p1": BLUE}, options={"loan_rates": {5: 25}})
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    do(game, "p1", "take_loan", amount=504, term=5, autopay=False, corp="MBS")
    do(game, "p1", "pay_dividend", corp="MBS", amount=504)
    idle(game)
    assert (corp(game)["nav"], corp(game)["value_per_share"]) == (-70, 0)
    roll_to(game, "new-york-ave")
    assert corp(game)["cash"] == 32
    refused(game, "p1", "send_money", to="MBS", amount=100)
    do(game, "p1", "send_money", to="MBS", amount=1, issue_shares=False)


def test_the_policy_is_set_before_rolling_and_locked_for_the_chair_s_next_five_turns():
    game = floated()
    late = game.copy()
    roll_to(late, "jail")
    refused(late, "p1", "set_rent_policy", corp="MBS", policy="payout")
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    for _ in range(6):
        assert "locked" in refused(game, "p1", "set_rent_policy", corp="MBS", policy="reinvest")
        idle(game, 3)
    do(game, "p1", "set_rent_policy", corp="MBS", policy="reinvest")


def test_the_lock_goes_with_the_chair():
    game = floated()
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    trade(game, "p1", "p2", give={"shares": {"MBS": 7000}})
    idle(game)
    assert "5 more turns" in refused(game, "p2", "set_rent_policy", corp="MBS", policy="reinvest")


def test_a_unanimous_vote_changes_a_locked_policy_and_locks_it_afresh():
    game = floated({"p2": 1, "p3": 1})
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    idle(game, 4)
    do(game, "p3", "propose_rent_policy", corp="MBS", policy="reinvest")
    assert (game.to_act(), game.status("p1")) == (["p1", "p2"], "vote_for_you")
    do(game, "p1", "vote", corp="MBS", approve=True)
    assert corp(game)["rent_policy"] == "payout"
    do(game, "p2", "vote", corp="MBS", approve=True)
    assert (corp(game)["rent_policy"], corp(game)["locked_turns"]) == ("reinvest", 5)


def test_a_vote_ends_on_one_refusal_expires_like_an_offer_and_counts_as_one():
    game = floated({"p2": 1}, options={"offers_per_turn": 1})
    refused(game, "p3", "propose_rent_policy", corp="MBS", policy="payout")
    do(game, "p2", "propose_rent_policy", corp="MBS", policy="payout")
    refused(game, "p2", "propose_trade", to="p3", give={"cash": 1})
    waited, cancelled = game.copy(), game.copy()
    idle(waited, 6)
    do(cancelled, "host", "cancel_offer", offer=game.open_offers()[0])
    assert game.default_action("p1").payload == {"corp": "MBS", "approve": False}
    do(game, "p1", "vote", corp="MBS", approve=False)
    for ended in (game, waited, cancelled):
        assert (ended.open_offers(), corp(ended)["rent_policy"]) == ([], "reinvest")


def test_a_majority_takes_the_chair_and_the_corporation_s_offers_close():
    game = floated({"p2": 6000})
    assert corp(game)["chairman"] == "p1"
    do(game, "p3", "propose_trade", to="MBS", give={"cash": 1})
    trade(game, "p1", "p2", give={"shares": {"MBS": 1}})
    assert (corp(game)["chairman"], game.open_offers()) == ("p2", [])


def test_standing_votes_choose_the_chairman_while_nobody_has_a_majority():
    game = floated({"p2": 3000, "p3": 3000})
    do(game, "p2", "vote_chairman", corp="MBS", candidate="p3")
    do(game, "p3", "vote_chairman", corp="MBS", candidate="p3")
    assert corp(game)["chairman"] == "p1"
    trade(game, "p1", "p2", give={"shares": {"MBS": 1}})
    assert corp(game)["chairman"] == "p3"


def test_a_bankrupt_chairman_is_followed_by_the_largest_holder_the_earlier_on_a_tie():
    game = floated({"p2": 1000, "p3": 2000, "p4": 2000}, players=4)
    do(game, "p1", "resign")
    assert (corp(game)["chairman"], corp(game)["treasury_shares"]) == ("p3", 7000)


def test_with_an_empty_chair_it_still_collects_rent_and_sells_its_shares():
    game = floated()
    do(game, "p1", "resign")
    roll_to(game, "new-york-ave")
    assert (corp(game)["chairman"], corp(game)["cash"]) == (None, 32)
    refused(game, "p2", "propose_trade", to="MBS", give={"cash": 1})
    do(game, "p2", "buy_shares", corp="MBS", shares=12000)
    assert (corp(game)["chairman"], cash(game)[1], corp(game)["nav"]) == ("p2", 876, 1184)


def test_a_player_inherits_shares_and_with_them_the_chair():
    game = floated(cash={"p1": 0}, owns={"p2": ["boardwalk"]})
    roll_to(game, "boardwalk")
    do(game, "p1", "end_turn")
    assert (shares(game), corp(game)["chairman"]) == ([0, 12000, 0], "p2")


def test_a_corporation_inherits_deeds_while_shares_and_cards_go_home():
    game = floated({"p2": 100}, cash={"p2": 0}, owns={"p2": BLUE}, items={"p2": {"jail_card": 1}})
    idle(game)
    do(game, "p2", "create_ipo", ticker="TWO", properties=["park-place"])
    roll_to(game, "new-york-ave")
    do(game, "p2", "end_turn")
    assert (owner(game, "boardwalk"), owner(game, "park-place")) == ("MBS", "TWO")
    assert (corp(game)["treasury_shares"], corp(game, "TWO")["treasury_shares"]) == (100, 12000)
    assert game.public()["kept"] == []


def test_a_debtor_s_property_offer_stays_listed_after_one_price_is_declined():
    game = floated(cash={"p2": 0}, owns={"p2": ["park-place"]})
    do(game, "p1", "send_money", to="MBS", amount=200)
    idle(game)
    roll_to(game, "luxury-tax")
    do(
        game,
        "p2",
        "offer_property",
        corp="MBS",
        properties=["park-place"],
        price=200,
        pay_with="cash",
    )
    do(game, "p1", "decline_trade", offer="T1")
    assert "offer_property" in game.legal_types("p2")


def test_the_end_of_the_game_closes_votes():
    game = floated({"p2": 1})
    do(game, "p2", "propose_rent_policy", corp="MBS", policy="payout")
    do(game, "host", "end_game")
    assert game.open_offers() == []
