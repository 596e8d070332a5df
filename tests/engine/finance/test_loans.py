import pytest

from arena import SetupError
from tests.engine.helpers import (
    BLUE,
    ORANGE,
    cash,
    corp,
    do,
    floated,
    idle,
    loans,
    player,
    refused,
    scenario,
    trade,
)

RICH = {"p1": BLUE + ORANGE}  # $1,310 of deeds, so $1,179 of credit


def borrowed(amount=1000, term=5, autopay=True, **position):
    game = scenario(**{"players": 3, "owns": RICH} | position)
    do(game, "p1", "take_loan", amount=amount, term=term, autopay=autopay)
    return game


def test_the_limit_is_90_percent_of_deeds_and_cash_does_not_count():
    game = borrowed(900, cash={"p1": 1_000_000})
    assert (player(game, "p1")["can_borrow"], player(game, "p1")["net_worth"]) == (279, 1_001_310)
    message = refused(game, "p1", "take_loan", amount=279.01, term=5)
    assert message == "You can borrow at most $279: 90% of $1,310 book value, less $900 owed."
    refused(game, "p1", "take_loan", "bad_payload", amount=1, term=7)


@pytest.mark.parametrize(
    ("term", "rates", "payment", "balance"),
    [
        (5, {}, 224.63, 815.37),
        (10, {}, 129.5, 920.5),
        (15, {}, 102.96, 957.04),
        (5, {5: 0}, 200, 800),
        (5, {"5": 25}, 371.85, 878.15),
    ],
)
def test_autopay_takes_the_level_payment_from_the_first_turn(term, rates, payment, balance):
    game = borrowed(term=term, options={"loan_rates": rates})
    idle(game)
    assert (cash(game)[0], loans(game)) == (round(2500 - payment, 2), {"L1": balance})


def test_autopay_clears_the_loan_in_its_term():
    game = borrowed()
    idle(game, 13)
    # 224.63, 224.63, 224.62, 224.62 and 224.63, as the roundings fall.
    assert (loans(game), cash(game)[0]) == ({}, 1376.87)


def test_without_autopay_it_compounds_and_all_falls_due():
    game = borrowed(autopay=False)
    idle(game, 12)
    assert (loans(game), cash(game)[0]) == ({"L1": 1169.85}, 2500)
    idle(game)
    assert (loans(game), cash(game)[0]) == ({}, 1283.36)


def test_autopay_takes_what_cash_allows_and_the_rest_compounds():
    game = borrowed(cash={"p1": 0})
    do(game, "p1", "send_money", to="p2", amount=900)
    idle(game)
    assert (loans(game), cash(game)[0]) == ({"L1": 940}, 0)


def test_a_loan_that_cannot_be_repaid_when_due_is_bankruptcy_to_the_bank():
    game = borrowed(autopay=False, cash={"p1": 216.63})
    idle(game, 12)
    assert "bankrupts you: raise $0.01" in game.state("p1")["warnings"][0]
    idle(game)
    assert (player(game, "p1")["bankrupt"], game.public()["deeds"], loans(game)) == (True, {}, {})


def test_loans_falling_due_are_served_before_the_others():
    game = borrowed(100, 15, False, cash={"p1": 0}, options={"loan_rates": {5: 0, 15: 0}})
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    do(game, "p1", "send_money", to="p2", amount=100)
    idle(game, 10)
    do(game, "p1", "set_autopay", loan="L1", autopay=True)  # off their turn
    idle(game, 3)
    assert (loans(game), cash(game)[0]) == ({"L1": 100}, 0)


def test_early_repayment_never_takes_more_than_is_owed():
    game = borrowed()
    do(game, "p1", "repay_loan", loan="L1", amount=400.25)
    assert loans(game) == {"L1": 599.75}
    refused(game, "p2", "set_autopay", loan="L1", autopay=False)
    twin = game.copy()
    do(game, "p1", "repay_loan", loan="L1", amount=2000)
    do(twin, "p1", "repay_loan", loan="L1")
    assert cash(game) == cash(twin) == [1500] * 3


@pytest.mark.parametrize(("amount", "money"), [(1179, 2679), (500, 2000)])
def test_refinancing_pays_the_difference_out_or_in(amount, money):
    game = borrowed(600)
    do(game, "p1", "take_loan", amount=300, term=5)
    refused(game, "p1", "refinance", loans=["L1", "L2"], amount=1179.01, term=10)
    do(game, "p1", "refinance", loans=["L1", "L2"], amount=amount, term=10)
    loan = game.public()["loans"][0]
    assert (loans(game), loan["rate"], loan["turns_left"], cash(game)[0]) == (
        {"L3": amount},
        5,
        10,
        money,
    )


def test_the_limit_is_waived_only_up_to_the_balance_and_what_was_first_lent():
    game = borrowed(autopay=False)
    trade(game, "p1", "p2", give={"properties": BLUE}, get={"cash": 750})
    idle(game, 3)
    assert "Up to $1,000" in refused(game, "p1", "refinance", loans=["L1"], amount=1040, term=5)
    do(game, "p1", "refinance", loans=["L1"], amount=1000, term=5)
    do(game, "p1", "repay_loan", loan="L2", amount=100)
    refused(game, "p1", "refinance", loans=["L2"], amount=900.01, term=5)


def test_a_borrower_has_at_most_twenty_loans():
    game = scenario(owns=RICH)
    for _ in range(20):
        do(game, "p1", "take_loan", amount=1, term=5)
    assert "refinance" in refused(game, "p1", "take_loan", amount=1, term=5)


@pytest.mark.parametrize("rates", [{5: 25.01}, {5: -1}, {7: 3}, 4])
def test_rates_are_0_to_25_for_the_three_terms(rates):
    with pytest.raises(SetupError, match="loan_rates"):
        scenario(options={"loan_rates": rates})


def test_shares_count_by_deeds_less_loans_and_not_by_treasury_cash():
    game = floated({"p2": 3000})
    do(game, "p1", "send_money", to="MBS", amount=1000, issue_shares=False)
    assert player(game, "p2")["can_borrow"] == 126  # 90% of a quarter of $560
    do(game, "p1", "take_loan", amount=160, term=5, corp="MBS")
    assert (player(game, "p2")["can_borrow"], corp(game)["can_borrow"]) == (90, 344)


def test_a_corporation_s_loans_are_served_at_its_chairman_s_end_of_turn():
    game = floated()
    do(game, "p1", "take_loan", amount=500, term=5, corp="MBS")
    refused(game, "p1", "refinance", "bad_payload", loans=["L1", "L1"], amount=1, term=5)
    idle(game)
    assert (corp(game)["cash"], loans(game)) == (387.69, {"L1": 407.69})
    idle(game, 2)
    assert loans(game) == {"L1": 407.69}


def test_a_corporation_that_cannot_repay_is_insolvent():
    game = floated({"p2": 2000}, deeds=dict.fromkeys(ORANGE, 1))
    do(game, "p1", "take_loan", amount=500, term=5, autopay=False, corp="MBS")
    idle(game, 12)
    do(game, "p2", "propose_trade", to="p3", give={"shares": {"MBS": 1}})
    do(game, "p2", "propose_rent_policy", corp="MBS", policy="payout")
    assert "makes MBS insolvent" in game.state("p1")["warnings"][0]
    idle(game)
    assert (corp(game)["insolvent"], game.public()["deeds"], loans(game)) == (True, {}, {})
    assert (player(game, "p2")["shares"], game.open_offers(), cash(game)) == ({}, [], [1500] * 3)
    refused(game, "p2", "send_money", to="MBS", amount=1)
