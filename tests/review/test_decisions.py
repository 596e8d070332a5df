"""How a seat's moves are cut into decisions, what the coach does there, and how both are worded."""

import pytest

from arena import Action, Bot
from arena.records.steps import Move
from arena.review.coaching import coach_lines, unwilling_seats
from arena.review.decisions import decisions_of
from arena.review.kinds import kind_of_move
from arena.review.wording import contrast, sentence
from arena.testing import scenario
from bots.reference import Banker, Champion

ORANGE = ["st-james-place", "tennessee-ave", "new-york-ave"]
END = ("p1", "end_turn")


def after_roll(**position):
    """Return a game in which p1 has rolled: onto the jail's tile, unless `dice` is given."""
    game = scenario(**{"players": ["Ada", "Bo", "Cy"], "dice": [(4, 6)]} | position)
    game.apply("p1", "roll_dice")
    return game


def decisions(game, *moves, seat="p1"):
    return list(decisions_of(game, [Move(*move) for move in moves], seat))


def words(decision, coach=Banker):
    return contrast(decision, next(coach_lines(decision, coach, set())))


def offer(seat, to, give, get):
    return seat, "propose_trade", {"to": to, "give": give, "get": get}


def script(*actions):
    """Return a coach that tries the first of these that it can for p1, and accepts for others."""

    class Scripted(Bot):
        def decide(self, view):
            wanted = actions if view.seat == "p1" else [Action("accept_trade", {"offer": "T1"})]
            return next(filter(view.allows, wanted), view.default_action())

    return Scripted


def test_borrowing_to_build_is_one_decision_and_talk_is_none():
    game = after_roll(owns={"p1": ORANGE}, cash={"p1": 0})
    (only,) = decisions(
        game,
        ("p1", "say", {"text": "Hello"}),
        ("p1", "take_loan", {"amount": 300, "term": 5}),
        ("p1", "build", {"properties": dict.fromkeys(ORANGE, 1)}),
        END,
    )
    assert words(only, script()) == (
        "building",
        "Built on the orange group for $300 (borrowing $300)",
        "Ending the turn",
    )


def test_ending_a_turn_without_the_houses_is_a_decision():
    (only,) = decisions(after_roll(owns={"p1": ORANGE}), END)
    kind, played, better = words(only, Champion)
    assert (kind, played) == ("building", "Ended the turn")
    assert better.startswith("Building on the orange group for $")


def test_a_purchase_is_apart_from_the_rest_of_the_turn_unless_the_turn_ends_instead():
    game = after_roll(dice=[(1, 2)])
    assert [d.scope for d in decisions(game, ("p1", "buy_property"), END)] == ["sale", "turn"]
    (left,) = decisions(game, END)
    assert words(left) == ("buying", "Left Baltic Ave unbought", "Buying Baltic Ave for $60")


def test_an_answer_is_worded_as_a_player_would():
    game = after_roll(owns={"p1": ORANGE[2:], "p2": ORANGE[:2]})
    sale = offer("p1", "p2", {"properties": ORANGE[2:]}, {"cash": 415})
    (answer,) = decisions(game, sale, ("p2", "decline_trade", {"offer": "T1"}), END, seat="p2")
    found = words(answer, script())
    assert (found.kind, answer.position.version) == ("answering", 2)
    assert sentence(found, 0.31, 0.19) == (
        "Declined Ada's offer of New York Ave for $415. "
        "Accepting (which gives Bo the orange group) wins 31% rather than 19%."
    )


def test_a_roll_in_jail_is_not_judged_by_how_it_fell():
    game = scenario(jailed=["p1"], dice=[(3, 3)])
    (only,) = decisions(game, ("p1", "roll_dice"))
    assert only.played.forced == ("p1", Action("roll_dice"))
    assert only.played.position.view("p1").me.in_jail
    assert words(only) == ("jail", "Rolled for doubles in jail", "Paying to leave jail")


def test_a_move_made_out_of_turn_is_set_beside_doing_nothing():
    (gift,) = decisions(after_roll(), ("p2", "send_money", {"to": "p3", "amount": 5}), seat="p2")
    assert words(gift) == ("offering", "Gave Cy $5", "Doing nothing more")


def test_a_gift_between_others_is_no_part_of_a_seats_decision():
    loan = ("p1", "take_loan", {"amount": 10, "term": 5})
    gift = ("p2", "send_money", {"to": "p3", "amount": 500})
    first, second = decisions(after_roll(owns={"p1": ORANGE}), loan, gift, END)
    assert first.played.position.view("p3").cash == 1500
    assert second.position.view("p3").cash == 2000


def test_going_bankrupt_is_a_matter_of_credit_and_chores_are_not_told_beside_a_gift():
    owing = after_roll(owns={"p1": ORANGE}, cash={"p1": 0}, dice=[(1, 3)])
    (ruin,) = decisions(owing, END)
    assert words(ruin)[:2] == ("credit", "Went bankrupt")
    game = after_roll(owns={"p1": ORANGE})
    game.apply("p1", "take_loan", {"amount": 100, "term": 5})
    (gift,) = decisions(game, ("p1", "send_money", {"to": "p2", "amount": 5}), END)
    coach = script(Action("repay_loan", {"loan": "L1"}))
    assert words(gift, coach) == ("offering", "Gave Bo $5", "Ending the turn")


def played_deals(owns, *deals):
    """Word a turn in which p1 makes each deal: a rival, the deeds given and the deeds got."""
    moves = []
    for number, (to, give, get) in enumerate(deals, 1):
        moves += [offer("p1", to, {"properties": give}, {"properties": get})]
        moves += [(to, "accept_trade", {"offer": f"T{number}"})]
    (only,) = decisions(after_roll(owns=owns), *moves, END)
    return words(only, script()).played


def test_a_group_is_told_once_with_the_deal_that_finishes_it():
    owns = {"p1": ORANGE[:1], "p2": ORANGE[1:2], "p3": ORANGE[2:]}
    assert played_deals(owns, ("p2", [], ORANGE[1:2]), ("p3", [], ORANGE[2:])) == (
        "Traded nothing to Bo for Tennessee Ave and "
        "traded nothing to Cy for New York Ave (which gives Ada the orange group)"
    )


def test_a_group_that_a_later_deal_takes_away_is_not_told():
    owns = {"p1": ORANGE[:1], "p2": ORANGE[1:]}
    told = played_deals(owns, ("p2", ORANGE[:1], []), ("p2", [], ORANGE))
    assert told.endswith("(which gives Ada the orange group)")


def test_a_deed_is_got_before_it_is_passed_on():
    owns = {"p2": ["baltic-ave", *ORANGE[1:]], "p3": ORANGE[:1]}
    deals = ("p2", [], ["baltic-ave"]), ("p3", [], ORANGE[:1]), ("p2", ORANGE[:1], [])
    assert played_deals(owns, *deals) == (
        "Traded nothing to Cy for St. James Place and "
        "traded St. James Place to Bo for Baltic Ave (which gives Bo the orange group)"
    )


def test_deals_and_loans_are_told_by_their_net_result():
    deed = {"properties": ORANGE[:1]}
    (only,) = decisions(
        after_roll(owns={"p1": ORANGE}),
        ("p1", "take_loan", {"amount": 400, "term": 5}),
        offer("p1", "p2", deed, {"cash": 100}),
        ("p2", "accept_trade", {"offer": "T1"}),
        offer("p1", "p2", {"cash": 150}, deed),
        ("p2", "accept_trade", {"offer": "T2"}),
        ("p1", "repay_loan", {"loan": "L1"}),
        END,
    )
    assert words(only, script()).played == "Traded $50 to Bo for nothing"


def test_the_coachs_deal_is_worded_as_an_offer_beside_what_both_did():
    game = after_roll(owns={"p1": ORANGE[1:], "p2": ORANGE[:1]})
    buy = Action(*offer("p1", "p2", {"cash": 300}, {"properties": ORANGE[:1]})[1:])
    (only,) = decisions(
        game, ("p1", "create_ipo", ipo := {"ticker": "AB", "properties": ORANGE[1:]}), END
    )
    assert words(only, script(Action("create_ipo", ipo), buy))[1:] == (
        "Floated a corporation with Tennessee Ave, New York Ave and no more",
        "Also offering Bo $300 for St. James Place (likely to be taken)",
    )


def test_refusing_to_haggle_is_keeping_the_deed():
    deed = {"properties": ORANGE[:1]}
    counter = (
        "p1",
        "propose_trade",
        {"to": "p2", "give": deed, "get": {"cash": 90}, "counters": "T1"},
    )
    moves = offer("p2", "p1", {"cash": 50}, deed), counter, ("p2", "accept_trade", {"offer": "T2"})
    (only,) = decisions(after_roll(owns={"p1": ORANGE}), *moves)
    found = words(only, script())
    assert found[1:] == ("Traded St. James Place to Bo for $90", "Keeping St. James Place")
    for unproven in (sentence(found, 0.5, 0.51, 9), sentence(found, 0.51, 0.5, 9, is_clear=False)):
        assert "was not shown to be better" in unproven
        assert "missed" not in unproven


def test_a_move_by_the_clock_is_said_to_be():
    (left,) = decisions(after_roll(dice=[(1, 2)]), (*END, None, "clock"))
    assert words(left).played == "Left Baltic Ave unbought (played by the clock)"


def test_lines_that_differ_only_in_refused_offers_come_to_the_same():
    refused = offer("p1", "p2", {"cash": 1}, {"cash": 9}), ("p2", "decline_trade", {"offer": "T1"})
    (only,) = decisions(after_roll(), *refused, END)
    assert next(coach_lines(only, script(), set())).comes_to_the_same(only.played)


def test_rivals_bid_against_the_coach_as_they_did_in_the_game():
    own = ("p1", "start_auction"), ("p1", "pass_auction")
    bids = ("p2", "place_bid", {"up_to": 333}), ("p3", "pass_auction")
    (lost,) = decisions(after_roll(dice=[(1, 2)]), *own, *bids)
    coach = script(Action("start_auction"), Action("place_bid", {"up_to": 400}))
    assert words(lost, coach).better == "Winning Baltic Ave at auction for $334"


@pytest.mark.parametrize(("cash", "is_made"), [(200, False), (300, False), (301, True)])
def test_the_coach_gets_no_deal_at_a_price_that_the_rival_refused(cash, is_made):
    game, wanted = after_roll(owns={"p2": ORANGE[:1]}), {"properties": ORANGE[:1]}
    refused = offer("p1", "p2", {"cash": 300}, wanted), ("p2", "decline_trade", {"offer": "T1"})
    (only,) = decisions(game, *refused, END)
    coach = script(Action(*offer("p1", "p2", {"cash": cash}, wanted)[1:]))
    assert bool(next(coach_lines(only, coach, set())).events("traded")) == is_made
    assert not next(coach_lines(only, coach, {"p2"})).events("traded")


def test_a_seat_that_refuses_fair_offers_and_never_trades_is_unwilling():
    moves = []
    for number in (1, 2):
        gift = offer("p1", "p2", {"cash": 100 + number}, {})
        moves += [Move(*gift), Move("p2", "decline_trade", {"offer": f"T{number}"})]
    assert unwilling_seats(after_roll(), moves, Champion) == {"p2"}
    assert unwilling_seats(after_roll(), moves[:2], Champion) == set()
    deal = Move(*offer("p1", "p2", {"cash": 7}, {})), Move("p2", "accept_trade", {"offer": "T3"})
    assert unwilling_seats(after_roll(), [*moves, *deal], Champion) == set()


def test_a_coachs_refused_move_becomes_the_default():
    class Confused(Bot):
        def decide(self, view):
            return Action("buy_property")

    (only,) = decisions(after_roll(), END)
    assert [move.type for move in next(coach_lines(only, Confused, set())).moves] == ["end_turn"]


def test_a_moves_kind_depends_on_its_position():
    game = after_roll()
    assert kind_of_move(game, "p1", "end_turn") == "other"
    assert kind_of_move(after_roll(dice=[(1, 2)]), "p1", "end_turn") == "buying"
    game.apply(*offer("p1", "p2", {"cash": 1}, {}))
    assert kind_of_move(game, "p1", "decline_trade", {"offer": "T1"}) == "offering"
    assert kind_of_move(game, "p2", "decline_trade", {"offer": "T1"}) == "answering"
    assert kind_of_move(game, "p2", "propose_trade", {"counters": "T1"}) == "answering"
