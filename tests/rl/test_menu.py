"""The menu covers the game, offers only what succeeds, and makes the moves that it names."""

from dataclasses import replace

import pytest

from arena import Game
from arena.engine import COUNT, TILE, ActionKind
from arena.engine.model.definition import Plugin
from arena.rl import PolicyBot, SingleSeatEnv, env
from arena.rl.menu.catalog import ENTRIES, LEFT_OUT, SUBMENUS
from arena.testing import check_invariants
from tests.docs.generated import assert_current
from tests.docs.test_manual import table
from tests.engine.helpers import BLUE, BROWN, GAMES, ORANGE, do, game_called, scenario
from tests.rl.playing import EVERYTHING_ON, Seat, at_random, move, play_all


def rolled(game="mortgage", options=None, **position):
    """A game in which p1 has rolled, and is only visiting jail."""
    options = {"strict_order": True, **(options or {})}
    game = scenario(game, dice=[(4, 6)], options=options, **position)
    do(game, "p1", "roll_dice")
    return game


def with_rules(register):
    classic = game_called("classic")
    return replace(classic, plugins=(*classic.plugins, Plugin("own", register)))


@pytest.mark.parametrize("game", GAMES)
def test_random_play_is_never_refused_forced_or_out_of_bounds(game):
    options = {"round_limit": 12} | (EVERYTHING_ON if game in ("pocket", "ultimate") else {})
    made = env(game, 3, options)
    for agent, seen, _, ended, _, _ in play_all(made, at_random(game), 0):
        assert seen["action_mask"].sum() >= (1 if ended else 2)
        assert made.observation_space(agent).contains(seen)
    check_invariants(made.game)
    assert made.game.over


def test_every_action_of_the_shipped_games_is_on_the_menu_or_left_out_for_a_reason():
    for name in GAMES:
        made = env(name, options=EVERYTHING_ON)
        own = {n.removeprefix("own:") for n in made.action_names if n.startswith("own:")}
        kinds = made.game.table.rules.actions.values()
        types = {kind.type for kind in kinds if kind.when != "host"}
        assert types == {entry.type for entry in ENTRIES} | own | set(LEFT_OUT)
        assert own == ({"use_voucher"} if name == "ultimate" else set())


def test_every_entry_is_reached_and_makes_the_move_that_it_names():
    reached = set()

    def made(game, *names):
        seat = Seat(game, *names)
        reached.update(seat.builder._menu.names[action] for action in seat.builder.taken)
        return move(game, *names)[1]

    def offered(game, *names):
        terms = made(game, "trade", *names)
        made(game, "decline_trade")
        return terms

    cards = {"p1": {"jail_card": 1}, "p2": {"jail_card": 1}}
    owns = {"p1": [*BROWN, *ORANGE], "p2": BLUE}
    game = rolled(options=EVERYTHING_ON | {"offers_per_turn": 20}, owns=owns, items=cards)
    baltic, boardwalk = {"properties": ["baltic-ave"]}, {"properties": ["boardwalk"]}
    assert made(game, "build", "tile:baltic-ave") == {"properties": {"baltic-ave": 1}}
    assert made(game, "sell_building") == {"properties": {"baltic-ave": 1}}
    assert made(game, "mortgage", "tile:baltic-ave") == made(game, "unmortgage") == baltic

    terms = offered(game, "buy_deed", "tile:boardwalk", "price:150%")
    assert terms == {"to": "p2", "give": {"cash": 600}, "get": boardwalk}
    assert offered(game, "sell_deed", "tile:baltic-ave", "price:300%")["get"] == {"cash": 180}
    terms = offered(game, "swap_deeds", "tile:boardwalk", "tile:baltic-ave", "price:100%")
    assert (terms["give"], terms["get"]) == ({"cash": 340, **baltic}, boardwalk)
    assert offered(game, "buy_item", "price:50%")["give"] == {"cash": 25}
    made(game, "trade", "sell_item", "price:200%")
    terms = made(game, "counter", "price:75%")
    assert (terms["give"], terms["get"]) == ({"cash": 37.5}, {"items": {"jail_card": 1}})
    assert made(game, "accept_trade") == {"offer": "T6"}

    assert made(game, "loans", "part:50%", "term:10") == {"amount": 306, "term": 10}
    assert made(game, "loans", "switch_autopay") == {"loan": "L1", "autopay": False}
    assert made(game, "loans", "refinance", "part:100%", "term:5")["amount"] == 612
    assert made(game, "loans", "repay_loan", "part:100%") == {"loan": "L2", "amount": 612}

    assert made(game, "corporations", "tile:baltic-ave") == {"ticker": "CO1", **baltic}
    made(game, "corporations", "add_to_corporation", "tile:mediterranean-ave")
    assert made(game, "trade", "send_money", "corporation:0", "part:10%")["issue_shares"]
    assert made(game, "build", "tile:baltic-ave")["corp"] == "CO1"
    assert made(game, "corporations", "pay_dividend", "part:50%")["corp"] == "CO1"
    made(game, "trade", "sell_stake", "part:25%", "price:100%")
    made(game, "accept_trade")
    assert "shares" in offered(game, "buy_stake", "part:100%", "price:50%")["get"]
    made(game, "corporations", "propose_rent_policy")
    assert made(game, "vote_against") == {"corp": "CO1", "approve": False}
    assert made(game, "corporations", "vote_chairman", "seat:1")["candidate"] == "p2"
    made(game, "end_turn")

    game.table.chance.script["dice"] = [[4, 6], [4, 6], [4, 6]]
    assert made(game) is None  # the roll is forced
    terms = made(game, "corporations", "offer_property", "tile:boardwalk", "price:100%")
    assert terms == {"corp": "CO1", "price": 400, **boardwalk}
    made(game, "decline_trade")
    do(game, "p2", "propose_trade", to="CO1", give={"shares": {"CO1": 100}})
    made(game, "accept_trade")
    assert made(game, "corporations", "buy_shares", "part:50%") == {"corp": "CO1", "shares": 50}
    made(game, "end_turn")
    assert Seat(game).open == {"roll_dice", "corporations"}
    assert made(game, "corporations") == {"corp": "CO1", "policy": "payout"}
    do(game, "p1", "propose_rent_policy", corp="CO1", policy="reinvest")
    assert made(game, "vote_for")["approve"]

    game = scenario(jailed=["p1"], items={"p1": {"jail_card": 1}}, dice=[(1, 2)])
    made(game.copy(), "pay_jail_fine")
    made(game, "use_jail_card")
    made(game)
    made(game.copy(), "buy_property")
    made(game, "start_auction")
    assert made(game, "place_bid", "just_enough") == {"amount": 1}
    assert made(game, "place_bid", "price:200%") == {"up_to": 280}
    made(game, "pass_auction")

    options = {"speed_die": True, "speed_die_from_start": True}
    game = scenario(options=options, dice=[(1, 2, "tycoon"), (2, 2, 2), (1, 2, "bus")])
    made(game)
    made(game, "leave_property")
    made(game, "end_turn")
    made(game)
    assert made(game, "tile:jail") == {"option": "jail"}
    made(game, "end_turn")
    made(game)
    assert made(game, "option:1") == {"option": "2"}

    owns = {"p1": ORANGE, "p2": ["baltic-ave"]}
    game = scenario(cash={"p1": 1}, owns=owns, dice=[(1, 2)])
    made(game)
    assert made(game.copy(), "loans", "just_enough", "term:5")["amount"] == 3
    made(game, "resign")
    assert game.over

    assert {entry.name for entry in ENTRIES} - reached == set()


@pytest.mark.parametrize("habit", [("unmortgage", "mortgage"), ("counter", "trade"), ("loans",)])
def test_a_stubborn_policy_cannot_hold_up_the_game(habit):
    made = env(players=2, options=EVERYTHING_ON | {"round_limit": 2})
    liked = [made.action_names.index(name) for name in ("buy_property", *habit, "switch_autopay")]

    def stubborn(observation, mask):
        return next((action for action in liked if mask[action]), mask.argmax())

    steps = sum(1 for _ in zip(range(2000), play_all(made, stubborn, 2), strict=False))
    assert made.game.over and 30 < steps < 2000


def test_a_games_own_actions_are_picked_from_their_examples():
    def register(rules):
        def plan(table, player, **values):
            return lambda: None

        tiles = [{"tile": "go"}, {"tile": "boardwalk"}]
        numbers = [{"number": n} for n in range(1, 41)]
        rules.action(ActionKind("visit", "Visit.", plan, {"tile": TILE}, lambda *_: tiles))
        rules.action(ActionKind("guess", "Guess.", plan, {"number": COUNT}, lambda *_: numbers))
        rules.action(ActionKind("dawdle", "Dawdle.", plan, role="advance"))
        # A standard action with other fields is no longer the one that the menu knows.
        rules.action(ActionKind("send_money", "Tip.", plan, {"tile": TILE}, lambda *_: tiles[:1]))

    game = rolled(with_rules(register))
    assert Seat(game).open == {"end_turn", "own:visit", "own:guess", "own:dawdle", "own:send_money"}
    assert move(game, "own:send_money") == ("send_money", {"tile": "go"})
    assert move(game, "own:visit", "tile:boardwalk") == ("visit", {"tile": "boardwalk"})
    runs = [f"option:{n}" for n in range(13)]
    guesses = [move(game.copy(), "own:guess", run, f"option:{n}") for run in runs for n in range(3)]
    guesses.append(move(game, "own:guess", "option:13"))
    assert [payload["number"] for _, payload in guesses] == [*range(1, 41)]
    for _ in range(46):
        move(game, "own:dawdle")
    assert move(game) == ("end_turn", None)


def test_a_learner_that_never_has_a_choice_is_told_so():
    def register(rules):
        rules.win_condition("at_once", lambda table: {"p1": 1})

    with pytest.raises(ValueError, match="before the learner had a choice"):
        SingleSeatEnv(with_rules(register)).reset(seed=0)


def test_policies_play_without_strict_order():
    game = Game(game_called("mortgage"), ["Ada", "Bob", "Cy"], 1, {"round_limit": 4})
    bot = PolicyBot(at_random(1))
    while seats := game.to_act():
        action = bot.decide(game.view(seats[-1]))
        game.apply(seats[-1], action.type, action.payload)
    assert game.public()["serial"] > 5


def test_the_manuals_menu_is_current():
    rows = [
        (f"`{submenu}`" if submenu else "", f"`{entry.name}`", entry.about)
        for submenu, entries in SUBMENUS.items()
        for entry in entries
    ]
    assert_current("docs/training.md", "menu", table(("Under", "Entry", "Then"), *rows))
    rows = [(f"`{type}`", why) for type, why in LEFT_OUT.items()]
    assert_current("docs/training.md", "left out", table(("Not on the menu", "Because"), *rows))
