"""The lines that an agent reads, and which of them outlast a long gap."""

import pytest

from arena import Game, SetupError
from arena.play.presentation.recent_log import MOST_LINES, USUAL_LINES, RecentLog
from tests.engine.helpers import BLUE, BROWN, do, floated, idle, roll_to, scenario


def log_of(game, seat):
    return game.state(seat, "brief", since=0)["recent_log"]


def churn(game, seat, loan):
    for n in range(44):
        do(game, seat, "set_autopay", loan=loan, autopay=bool(n % 2))


def trade(game, seat, to, **sides):
    (offered,) = do(game, seat, "propose_trade", to=to, **sides)
    do(game, to, "accept_trade", offer=offered["offer"])


def test_a_long_gap_keeps_what_is_major_or_touches_the_seat_and_loses_loans_first():
    owns = {"p1": ["boardwalk", BROWN[0]], "p2": ["park-place"]}
    game = scenario(players=4, owns=owns)
    do(game, "p1", "take_loan", amount=50, term=5)
    roll_to(game, "jail")
    do(game, "p1", "end_turn")
    do(game, "p2", "take_loan", amount=50, term=5)
    idle(game, 3)
    roll_to(game, BROWN[1])
    do(game, "p1", "buy_property")
    trade(game, "p1", "p2", give={"properties": ["boardwalk"]}, get={"cash": 9})
    do(game, "p1", "send_money", to="p3", amount=7)
    do(game, "p1", "send_money", to="p2", amount=8)
    do(game, "p4", "resign")
    churn(game, "p1", "L1")
    game = Game.restore(game.snapshot())
    churn(game, "p2", "L2")

    note, *lines = game.state("p3")["recent_log"]
    assert (note, len(lines)) == ("(left out: 71 loan lines)", USUAL_LINES)
    assert lines[:7] == [
        "p4 rolled 1+2 to jail",
        "p1 rolled 1+2 to baltic-ave",
        "p1 bought baltic-ave for $60; p1 completed brown",
        "p1 gave p2 boardwalk for $9; p2 completed dark_blue",
        "p1 sent you $7",
        "p1 sent p2 $8",
        "p4 resigned; the estate went to the bank",
    ]


def test_lines_that_touch_the_seat_push_out_all_but_the_major():
    game = scenario(players=3)
    trade(game, "p1", "p2", give={"cash": 3})
    do(game, "p1", "send_money", to="p2", amount=2)
    for _ in range(30):
        do(game, "p1", "send_money", to="p3", amount=1)
    kept = ["p1 gave p2 $3 for nothing", *["p1 sent you $1"] * 30]
    assert log_of(game, "p3") == ["(left out: 1 other line)", *kept]


def test_even_the_seats_own_lines_have_a_limit():
    table, log = scenario().table, RecentLog("p2", 0, "Ask.")
    sent = {"type": "sent", "seat": "p1", "to": "p2", "amount": 1, "shares": 0}
    said = {"type": "said", "seat": "p1", "text": "hello"}
    log.add(table, [(4, [{"type": "insolvent", "corp": "ABC"}])])
    for version in range(5, 205):
        log.add(table, [(version, [sent, said])])
    note, first, *rest = log.lines()
    assert note == "(left out: 3 earlier actions, 81 other lines, 192 remarks. Ask.)"
    assert first.startswith("ABC is insolvent")
    assert (len(rest), len(log.talk())) == (MOST_LINES - 1, 8)


def test_a_corporations_business_touches_its_holders():
    game = floated({"p2": 3000}, players=3)
    since = game.version
    do(game, "p1", "take_loan", corp="MBS", amount=50, term=5)
    holder, other = [game.state(seat, since=since)["recent_log"] for seat in ("p2", "p3")]
    assert holder[0].startswith("MBS borrowed $50 for 5 turns at 4%")
    assert other == ["MBS borrowed $50 (L1)"]


def test_an_heir_can_complete_a_group():
    owns = {"p1": ["park-place"], "p2": ["boardwalk"]}
    game = scenario(players=3, owns=owns, cash={"p1": 1})
    roll_to(game, "boardwalk")
    do(game, "p1", "resign")
    assert log_of(game, "p3")[-1].endswith("the estate went to p2; p2 completed dark_blue")


def test_a_seat_reads_its_own_offers_whole_and_rivals_in_one_line():
    game = scenario(players=3)
    trade(game, "p1", "p2", give={"cash": 1})
    do(game, "p1", "propose_trade", to="p2", give={"cash": 2})
    do(game, "p2", "decline_trade", offer="T2")
    assert log_of(game, "p1") == [
        "you offered p2 $1 for nothing (T1)",
        "you gave p2 $1 for nothing (T1 accepted)",
        "you offered p2 $2 for nothing (T2)",
        "Offer T2 from you to p2: declined",
    ]
    assert log_of(game, "p3") == [
        "p1 gave p2 $1 for nothing",
        "p1 offered p2 $2 for nothing (T2): declined",
    ]


def test_equal_buildings_are_told_once():
    game = scenario(owns={"p1": BLUE})
    do(game, "p1", "build", properties=dict.fromkeys(BLUE, 1))
    assert log_of(game, "p2") == ["p1 built on boardwalk, park-place (each now 1 house) for $400"]


def test_a_game_forgets_the_steps_that_every_seat_has_acted_since():
    game = scenario()
    for _ in range(100):
        do(game, "p1", "say", text="a")
        do(game, "p2", "say", text="b")
        if not game.version % 6:
            idle(game)
    assert 60 <= len(game.snapshot()["log"]) <= 80


def test_an_unknown_importance_is_refused():
    with pytest.raises(SetupError, match="one of churn, routine, normal, major"):
        scenario().table.rules.event("rang", "A bell rang", importance="high")


@pytest.mark.parametrize(
    ("rates", "term"),
    [
        ({"5": 4, "10": 5, "15": 6}, 5),
        ({"5": 9, "10": 2, "15": 3}, 10),
        ({"5": 3, "10": 3, "15": 3}, 15),
    ],
)
def test_an_agents_example_of_a_loan_has_the_lowest_rate(rates, term):
    game = scenario(owns={"p1": BLUE}, options={"loan_rates": rates})
    listed = {action["type"]: action for action in game.state("p1", "full")["legal_actions"]}
    assert listed["take_loan"]["examples"] == [{"amount": 100, "term": term}]
    view = game.view("p1")  # a bot that plays examples must play the same games
    assert view.example("take_loan").payload["term"] == 15
    assert view.example("take_loan") in view.legal_actions()
