"""What a greedy agent would try. Each fails, or is in docs/rules.md as fair play."""

from tests.engine.helpers import (
    BLUE,
    BROWN,
    ORANGE,
    cash,
    corp,
    do,
    floated,
    idle,
    loans,
    owner,
    player,
    refused,
    roll_to,
    scenario,
    trade,
)


def worth(game):
    return [p["net_worth"] for p in game.public()["players"]]


def test_cycling_borrowed_cash_through_a_treasury_raises_no_credit():
    game = floated(cash={"p1": 0})
    do(game, "p1", "take_loan", amount=504, term=5)
    do(game, "p1", "send_money", to="MBS", amount=504)
    assert (player(game, "p1")["can_borrow"], corp(game)["can_borrow"]) == (0, 504)


def test_fair_play_borrowing_twice_on_one_deed_doubles_the_debt_and_adds_no_worth():
    game = floated(cash={"p1": 0})
    do(game, "p1", "take_loan", amount=504, term=5)
    do(game, "p1", "take_loan", amount=504, term=5, corp="MBS")
    do(game, "p1", "pay_dividend", corp="MBS", amount=504)
    assert (cash(game)[0], worth(game)[0], player(game, "p1")["can_borrow"]) == (1008, 560, 0)


def test_fair_play_building_on_credit_runs_out_at_ten_times_your_own_money():
    game = scenario(owns={"p1": BROWN}, cash={"p1": 0})
    while (credit := player(game, "p1")["can_borrow"]) and game.view("p1").buildable():
        do(game, "p1", "take_loan", amount=credit, term=15)
        while "build" in game.legal_types("p1"):
            do(game, "p1", "build", properties={game.view("p1").buildable()[0]: 1})
    assert worth(game)[0] == 120
    assert 120 < sum(loans(game).values()) <= 9 * 120


def test_a_borrowing_corporation_cannot_be_emptied_below_its_debts():
    game = floated()
    do(game, "p1", "take_loan", amount=500, term=5, corp="MBS")
    do(game, "p1", "pay_dividend", corp="MBS", amount=500)
    sale = {"corp": "MBS", "to": "p2", "give": {"properties": ORANGE}}
    assert "from $60 to -$499" in refused(game, "p1", "propose_trade", **sale, get={"cash": 1})
    trade(game, "p1", **sale, get={"cash": 500})
    assert "No free money" in refused(game, "p1", "pay_dividend", corp="MBS", amount=0.01)


def test_fair_play_a_chairman_can_sell_cheaply_at_the_minority_s_expense():
    game = floated({"p2": 5000})
    trade(game, "p1", "p3", corp="MBS", give={"properties": ORANGE}, get={"cash": 12})
    assert worth(game) == [1507, 1505, 2048]


def test_a_borrower_cannot_hand_the_loan_and_the_deeds_to_a_friend():
    game = scenario(players=3, owns={"p1": BLUE}, cash={"p1": 0})
    do(game, "p1", "take_loan", amount=675, term=5)
    do(game, "p1", "send_money", to="p2", amount=675)
    refused(game, "p1", "propose_trade", to="p2", give={"properties": ["park-place"]})
    do(game, "p1", "create_ipo", ticker="MBS", properties=BLUE)
    refused(game, "p1", "propose_trade", to="p2", give={"shares": {"MBS": 1201}})
    refused(game, "p1", "propose_trade", corp="MBS", to="p2", give={"properties": BLUE})
    refused(game, "p1", "propose_trade", corp="MBS", to="p2", give={"new_shares_worth": 750})


def test_an_offer_made_before_a_claim_cannot_be_accepted_after_it():
    game = scenario(players=3, cash={"p1": 0}, owns={"p1": BROWN, "p2": ["boardwalk"]})
    do(game, "p1", "propose_trade", to="p3", give={"properties": BROWN})
    roll_to(game, "boardwalk")
    refused(game, "p3", "accept_trade", offer="T1")


def test_resigning_does_not_cheat_the_creditor():
    game = scenario(players=3, cash={"p1": 0}, owns={"p1": BROWN, "p2": ["boardwalk"]})
    roll_to(game, "boardwalk")
    do(game, "p1", "resign")
    assert owner(game, "baltic-ave") == "p2"


def test_passing_the_chair_neither_dodges_interest_nor_doubles_it():
    for dodge in (True, False):
        game = floated()
        do(game, "p1", "take_loan", amount=100, term=5, autopay=False, corp="MBS")
        for seat, heir in (("p1", "p2"), ("p2", "p3"), ("p3", "p1")):
            roll_to(game, "jail")
            if not dodge:
                do(game, seat, "end_turn")
            trade(game, seat, heir, give={"shares": {"MBS": 12000}})
            if dodge:
                do(game, seat, "end_turn")
        assert loans(game) == {"L1": 104}


def test_refinancing_for_ever_means_paying_the_interest():
    game = scenario(owns={"p1": BLUE}, cash={"p1": 0})
    do(game, "p1", "take_loan", amount=675, term=5, autopay=False)
    idle(game, 2)
    refused(game, "p1", "refinance", loans=["L1"], amount=675.01, term=5)
    do(game, "p1", "refinance", loans=["L1"], amount=675, term=5)
    assert cash(game)[0] == 648


def test_rounding_never_pays_whoever_asks_for_it():
    game = floated({"p2": 5000})
    refused(game, "p1", "send_money", to="MBS", amount=0.04)
    for _ in range(20):
        do(game, "p1", "send_money", to="MBS", amount=0.09)
    assert worth(game)[0] < 1500 + 326.67
    assert round(sum(worth(game)), 2) == 4500 + 560


def test_shares_cannot_be_multiplied_without_end():
    game = floated(deeds=["baltic-ave"], cash={"p1": 1_000_000_000})
    trade(game, "p1", "p2", corp="MBS", give={"properties": ["baltic-ave"]}, get={"cash": 0.01})
    assert "1,000,000,000,000" in refused(game, "p1", "send_money", to="MBS", amount=1_000_000)


def test_a_debtor_cannot_have_a_friend_take_the_chair_and_empty_the_corporation():
    game = floated(players=4, cash={"p1": 0}, owns={"p3": {"boardwalk": 5, "park-place": 0}})
    roll_to(game, "boardwalk")
    trade(game, "p2", "MBS", give={"cash": 280.03}, get={"new_shares_worth": 560.05})
    assert corp(game)["chairman"] == "p2"
    sale = {"corp": "MBS", "to": "p4", "give": {"properties": ORANGE}}
    assert "$280" in refused(game, "p2", "propose_trade", **sale, get={"cash": 279.99})
    trade(game, "p2", **sale, get={"cash": 280})


def test_empty_corporations_cannot_swell_the_state():
    game = scenario(players=3, owns={"p1": ["boardwalk"]})
    deed = {"properties": ["boardwalk"]}
    for number in range(20):
        do(game, "p1", "create_ipo", ticker=f"S{number}", **deed)
        trade(game, "p1", "p2", corp=f"S{number}", give=deed)
        trade(game, "p2", "p1", give=deed)
        idle(game, 3)
    assert "20 corporations" in refused(game, "p1", "create_ipo", ticker="MORE", **deed)
    assert "corporations" not in game.state("p3")


def test_one_share_in_a_broke_borrower_s_hands_is_no_veto_on_dividends():
    game = floated(
        {"p2": 1}, cash={"p2": 0}, owns={"p2": ["baltic-ave"]}, options={"loan_rates": {5: 25}}
    )
    do(game, "p1", "send_money", to="MBS", amount=100, issue_shares=False)
    idle(game)
    do(game, "p2", "take_loan", amount=54, term=5, autopay=False)
    do(game, "p2", "send_money", to="p3", amount=54)
    idle(game, 2)
    assert worth(game)[1] < 0
    for amount in range(1, 101):
        do(game.copy(), "p1", "pay_dividend", corp="MBS", amount=amount)
