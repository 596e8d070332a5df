"""Finance and a game's own modules add to a base game that does not know them."""

import json
import re
from pathlib import Path

import pytest

from arena import Board, Game, SetupError, View, load_game
from arena.engine import base, setup
from arena.loader.errors import GameError
from arena.testing import scenario
from arena.testing.audit import audit
from tests.engine.helpers import do, player, refused, trade
from tests.loader.folders import write_game

FINANCE_WORDS = re.compile(r"corp|chair|ticker|treasur|\bshares\b|dividend|loan", re.IGNORECASE)
BONDS = """
from arena.engine import ActionKind, AssetKind, move_asset, need_cash, one_of, pay

COLOUR = one_of("red", "blue")


def value(table, name, count):
    return count * (10_000 + 100 * table.state.round)


def buy_bond(table, player, colour):
    price = value(table, colour, 1)
    need_cash(table, player, price, "A bond")

    def buy():
        pay(table, player, table.bank, price, "bond")
        move_asset(table, table.bank, player, "bonds", colour)

    return buy


def examples(table, player):
    return [{"colour": "red"}]


def register(rules):
    rules.asset(AssetKind("bonds", COLOUR, value))
    rules.action(ActionKind("buy_bond", "Buy a bond.", buy_bond, {"colour": COLOUR}, examples))
"""


def game_with(rules, folder):
    files = {"rules.py": rules}
    return load_game(write_game(folder, files, settings='extends = "mortgage"', board=None))


@pytest.fixture
def bonds(tmp_path):
    return game_with(BONDS, tmp_path / "bonds")


def holding_two(bonds, **position):
    game = scenario(bonds, players=3, **position)
    for _ in range(2):
        do(game, "p1", "buy_bond", colour="red")
    return game


def test_a_new_asset_is_shown_and_counts_in_net_worth_at_its_value_now(bonds):
    game = holding_two(bonds)
    assert game.state("p2")["rivals"][0]["bonds"] == {"red": 2}
    assert (player(game, "p1")["worth"]["bonds"], player(game, "p1")["net_worth"]) == (202, 1500)
    game.table.state.round += 1
    assert game.view("p1").net_worth() == 1502


def test_a_new_asset_is_traded_previewed_and_logged(bonds):
    game = holding_two(bonds)
    terms = {"to": "p2", "give": {"bonds": {"Red": 1}}, "get": {"cash": 150}}
    assert game.dry_run("p1", "propose_trade", terms)["changes"]["p2"] == {
        "cash": -150,
        "net_worth": -49,
        "bonds": {"red": 1},
    }
    do(game, "p1", "propose_trade", **terms)
    assert game.view("p2").offers[0].give_value == 101
    traded, *_ = game.apply("p2", "accept_trade", {"offer": "T1"})
    assert game.describe(traded) == "Player 1 gave Player 2 1 red bonds for $150"
    assert [player(game, seat)["bonds"] for seat in game.seats] == [{"red": 1}, {"red": 1}, {}]


def test_the_rules_of_trading_hold_for_a_new_asset(bonds):
    game = holding_two(bonds, owns={"p2": ["boardwalk"]}, dice=[(4, 6)])
    do(game, "p1", "roll_dice")
    do(game, "p1", "end_turn")
    do(game, "p2", "create_ipo", ticker="ABC", properties=["boardwalk"])

    def offering(to, held, code="not_allowed"):
        return refused(game, "p1", "propose_trade", code, to=to, give={"bonds": held})

    assert "p1 holds 2 of red bonds, not 3" in offering("p2", {"red": 3})
    assert "'green' is not one of red, blue" in offering("p2", {"green": 1}, "bad_payload")
    assert "A corporation holds no bonds" in offering("ABC", {"red": 1})


def test_a_borrower_cannot_give_a_new_asset_away(bonds):
    game = scenario(bonds, cash={"p1": 0}, owns={"p1": ["boardwalk"]})
    do(game, "p1", "take_loan", amount=303, term=5)
    for _ in range(3):
        do(game, "p1", "buy_bond", colour="red")
    trade(game, "p1", "p2", give={"properties": ["boardwalk"]})
    gift = {"to": "p2", "give": {"bonds": {"red": 1}}}
    assert "No free money" in refused(game, "p1", "propose_trade", **gift)


@pytest.mark.parametrize(("owed_to", "inherited"), [("p2", {"red": 2}), ("the bank", {})])
def test_a_new_asset_goes_to_the_heir(bonds, owed_to, inherited):
    owns, dice = {"p2": ["baltic-ave"]}, [(1, 2) if owed_to == "p2" else (1, 3)]
    game = holding_two(bonds, cash={"p1": 202}, owns=owns, dice=dice)
    do(game, "p1", "roll_dice")
    do(game, "p1", "end_turn")
    assert player(game, "p1")["bankrupt"]
    assert [player(game, seat)["bonds"] for seat in game.seats] == [{}, inherited, {}]


def test_a_new_asset_is_copied_and_stored_with_its_open_offers(bonds):
    game = holding_two(bonds)
    do(game, "p1", "propose_trade", to="p2", give={"bonds": {"red": 2}})
    for twin in (game.copy(), Game.restore(json.loads(json.dumps(game.snapshot())))):
        assert twin.public() == game.public()
        do(twin, "p2", "accept_trade", offer="T1")
        assert (player(twin, "p2")["bonds"], player(game, "p2")["bonds"]) == ({"red": 2}, {})


def test_a_bot_without_the_module_still_sees_an_offer_of_its_asset(bonds):
    game = holding_two(bonds)
    do(game, "p1", "propose_trade", to="p2", give={"bonds": {"red": 2}})
    board = Board.from_reference(game.reference() | {"plugins": ["not-installed"]})
    view = View.from_state(board, game.state("p2", "full"))
    assert view.offers[0].give == {"bonds": {"red": 2}}
    assert view.default_action().type == "decline_trade"


def test_random_play_with_a_new_asset_passes_the_audit(bonds):
    assert audit(Game(bonds, ["Ada", "Bob", "Cy"], seed=1), 1, 250, thorough=0.2)["buy_bond"]


def test_an_asset_cannot_take_the_name_of_another_field(tmp_path):
    with pytest.raises(GameError, match="An asset cannot be called cash"):
        game_with(BONDS.replace('AssetKind("bonds"', 'AssetKind("cash"'), tmp_path / "cash")


@pytest.mark.plain_build
def test_the_base_game_plays_with_no_finance_registered(monkeypatch, tmp_path):
    alone = [each for each in setup._MODULES if ".finance." not in each.__module__]
    monkeypatch.setattr(setup, "_MODULES", alone)
    game = Game(load_game(write_game(tmp_path / "plain")), ["Ada", "Bob"], 1, {"round_limit": 30})
    with pytest.raises(SetupError, match="no option 'loans'"):
        Game(game.definition, ["Ada", "Bob"], 1, {"loans": False})
    while not game.over:
        seat = game.to_act()[0]
        for type in ("propose_trade", "accept_trade", "send_money", "buy_property"):
            if (action := game.view(seat).example(type)) and game.version % 3 == 0:
                game.apply(seat, action.type, action.payload)
        if not game.over:
            action = game.default_action(game.to_act()[0])
            game.apply(game.to_act()[0], action.type, action.payload)
    told = json.dumps([game.public(), game.reference(), game.table.rules.topics])
    assert game.public()["serial"] > 0
    assert FINANCE_WORDS.findall(told) == []


def test_no_file_of_the_base_game_speaks_of_finance():
    files = list(Path(base.__file__).parent.rglob("*.py"))
    assert len(files) > 10
    assert [file.name for file in files if FINANCE_WORDS.search(file.read_text("utf-8"))] == []


def test_a_listener_may_add_nothing_to_the_collateral(tmp_path):
    rules = "def register(rules):\n    rules.on('collateral', lambda table, party: None)\n"
    position = {"options": {"loans": True}, "owns": {"p1": ["boardwalk"]}}
    assert scenario(game_with(rules, tmp_path), **position).view("p1").can_borrow() == 360
