"""An observation shows the public state from a seat's side, and its encoding stays as it is."""

from hashlib import sha256

import pytest

from arena import Game
from arena.rl import ENCODING_VERSION, PolicyBot, env
from arena.rl.slots import Slots
from tests.docs.generated import assert_current
from tests.docs.test_manual import table
from tests.engine.helpers import BLUE, ORANGE, do, game_called, scenario
from tests.rl.playing import EVERYTHING_ON, Seat, by_hash


def money(dollars):
    unit = 5 * 5690 / 28  # five deeds of the classic board, at their average price
    return pytest.approx(dollars / (abs(dollars) + unit))


def test_no_secret_changes_it():
    def seen(seed, ceiling):
        game = scenario(players=3, seed=seed, dice=[(1, 2)], owns={"p2": BLUE})
        do(game, "p1", "roll_dice")
        do(game, "p3", "set_orders", bid_percent=ceiling, buy_keeping=ceiling)
        goods = {"give": {"cash": 100}, "get": {"properties": ["boardwalk"]}}
        do(game, "p1", "propose_trade", to="p2", up_to=ceiling, **goods)
        offer = Seat(game)
        at_offer = offer.sees, offer.open, Seat(game, "counter").open
        do(game, "p1", "start_auction")
        do(game, "p2", "place_bid", up_to=ceiling)
        return game.secrets(), (at_offer, Seat(game).sees, Seat(game, "place_bid").open)

    (secrets, one), (other_secrets, other) = seen(1, 150), seen(2, 900)
    assert all(
        secrets[n] != other_secrets[n] for n in ("seed", "ceiling", "orders", "offer_ceilings")
    )
    assert one == other


def test_each_seat_sees_itself_first():
    owns = {"p1": ORANGE[:2], "p2": ORANGE[2:]}
    game = scenario(players=3, cash={"p1": 700, "p2": 900}, owns=owns, dice=[(4, 6)])
    do(game, "p1", "roll_dice")
    do(game, "p1", "take_loan", amount=100, term=5)
    sees = Seat(game, "trade", "buy_deed").sees
    assert (sees["seat:0.cash"], sees["seat:1.cash"]) == (money(800), money(900))
    assert (sees["seat:0.loans"], sees["seat:0.net_worth"]) == (money(100), money(1060))
    assert (sees["tile:jail.own_token"], sees["seat:3.playing"]) == (1, 0)
    assert (sees["decision.end"], sees["taken.buy_deed"], sees["taken.end_turn"]) == (1, 1, 0)
    assert sees["stake:in.completes_group"] == sees["stake:new-york-ave.direction"] == 1

    goods = {"give": {"cash": 300}, "get": {"properties": ["new-york-ave"]}}
    do(game, "p1", "propose_trade", to="p2", **goods)
    sees = Seat(game).sees
    assert (sees["seat:0.cash"], sees["seat:2.cash"]) == (money(900), money(800))
    assert (sees["offer:in.cash"], sees["offer:out.value"]) == (money(300), money(200))
    assert (sees["deed:new-york-ave.own"], sees["deed:new-york-ave.rent"]) == (1, money(16))
    assert sees["deed:tennessee-ave.owner"] == sees["offer.seat"] == 2 / 8
    assert sees["deed:new-york-ave.rivals_part_of_group"] == pytest.approx(2 / 3)
    assert (sees["stake:out.completes_group"], sees["stake:new-york-ave.direction"]) == (1, -1)


def test_a_corporation_is_shown_with_its_holders_and_its_deeds():
    game = scenario(owns={"p1": BLUE}, dice=[(4, 6)])
    do(game, "p1", "roll_dice")
    do(game, "p1", "create_ipo", ticker="MBS", properties=BLUE)
    do(game, "p1", "take_loan", corp="MBS", amount=200, term=10)
    do(game, "p1", "propose_trade", to="p2", give={"shares": {"MBS": 3000}})
    sees = Seat(game).sees
    corp = {n.removeprefix("corporation:0."): x for n, x in sees.items()}
    assert (corp["nav"], corp["cash"], corp["loans"]) == (money(750), money(200), money(200))
    assert (corp["chaired"], corp["shares_of_seat:0"], corp["shares_of_seat:1"]) == (0, 0, 1)
    assert (sees["offer:in.shares"], sees["corporation:1.exists"]) == (0.25, 0)
    assert sees["deed:boardwalk.corporation"] == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("name", "options", "digest"),
    [("mortgage", {}, "f257964d762e"), ("ultimate", EVERYTHING_ON, "3a508156ed82")],
)
def test_the_encodings_are_those_of_their_version(name, options, digest):
    """If this fails, policies that users trained would misplay: raise ENCODING_VERSION."""
    made = env(name)
    seen = sha256(" ".join(made.action_names + made.observation_names).encode())

    def policy(observation, mask):
        seen.update(observation.astype("<f4").tobytes() + mask.tobytes())
        return by_hash(observation, mask)

    bot = PolicyBot(policy)
    game = Game(game_called(name), ["Ada", "Bob", "Cy"], "pin", options | {"round_limit": 10})
    while seats := game.to_act():
        action = bot.decide(game.view(seats[0]))
        game.apply(seats[0], action.type, action.payload)
    seen.update(str(game.standings()).encode())
    assert (ENCODING_VERSION, seen.hexdigest()[:12]) == (1, digest)


def test_the_manuals_slots_are_current():
    slots = Slots(scenario().table.rules)
    rows = [
        (
            f"`{block.name}`"
            if block.rows == ("",)
            else f"`{block.name}:{block.rows[0]}` to `{block.name}:{block.rows[-1]}`",
            "Each action" if block is slots.taken else ", ".join(f"`{c}`" for c in block.columns),
        )
        for block in slots.blocks
    ]
    assert_current("docs/training.md", "slots", table(("Rows", "Columns"), *rows))
