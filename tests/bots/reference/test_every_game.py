"""Every bot plays every game legally, and decides from the public state and its seed alone."""

import json
from random import Random

import pytest

from arena import Board, Game, View, load_game
from arena.analysis.landing import landing_odds
from arena.play.bot import seat_seed
from bots.reference import REFERENCE
from bots.reference.strategy import common_moves
from bots.simulator.one_game import play_out
from tests.loader.folders import SETTINGS, write_game

GAMES = ["mortgage", "classic", "speed", "roundabout", "orbits", "pocket", "ultimate"]
BOTS = ["random", "hoarder", "landlord", "banker", "lowballer", "staller"]
SWITCHES = ["loans", "corporations", "mortgages", "sell_buildings", "even_building", "speed_die"]

BOARD = """\
loop,index,id,name,kind,group,price,building_cost,rents,amount
main,0,go,GO,go,,,,,50
main,1,a,A,street,low,60,50,2|10|30,
main,2,b,B,street,low,60,50,4|20|60,
main,3,well,Well,well,,,,,
main,4,mine,Mine,mine,,100,,,
main,5,c,C,street,high,200,100,20|150|400,
main,6,d,D,street,high,200,100,20|150|400,
"""
RULES = """
from arena.engine import ActionKind, Action, not_allowed, pay

def wish(table, player, tile):
    table.ask(player, "Wish?", {"no": "Nothing", "gold": "Gold"}, "no", "grant")

def grant(table, player, option):
    pay(table, table.bank, player, 5000 if option == "gold" else 0, "wish")

def no_trades(table, offer, deal):
    raise not_allowed("Not here.")

def register(rules):
    rules.tile_type("well", "Make a wish.", wish)
    rules.tile_type("mine", "A flat rent.", rent=lambda table, tile, roll: 3000)
    rules.step("grant", grant)
    rules.on("trade_planned", no_trades)
"""


@pytest.fixture
def unseen(tmp_path):
    settings = SETTINGS + '\n[[buildings]]\nname = "tent"\nfit = 2\nstock = 5\n'
    return load_game(write_game(tmp_path, {"rules.py": RULES}, settings=settings, board=BOARD))


def play(definition, names, seed, options, watch=None):
    game = Game(definition, [f"Bot {i}" for i, _ in enumerate(names)], seed, options)
    played = play_out(game, [REFERENCE[name] for name in names], watch)
    assert not played.first_fault
    return game


def any_options(rng):
    return {name: rng.random() < 0.6 for name in SWITCHES} | {
        "auctions": rng.choice(["required", "optional", "off"]),
        "strict_order": rng.random() < 0.5,
        "table_talk": rng.random() < 0.5,
        "offers_per_turn": rng.choice([0, 1, 5, 5]),
        "starting_cash": rng.choice([0, 300, 1500, 1500, 4000]),
        "loan_limit": rng.choice([30, 90, 100]),
        "round_limit": 20,
    }


@pytest.mark.parametrize("game", GAMES)
def test_no_bot_is_refused_or_raises_under_any_options(game):
    definition = load_game(game)
    play(definition, BOTS, 0, {"round_limit": 8})
    for seed in range(4):
        rng = Random(f"{game}{seed}")
        names = rng.choices(BOTS[:5], [2, 1, 2, 3, 1], k=rng.choice([2, 3, 4, 8]))
        assert play(definition, names, seed, any_options(rng)).over


@pytest.mark.parametrize("game", ["mortgage", "classic"])
def test_no_bot_goes_round_in_circles_within_a_turn(game):
    def watch(game, seat, action):
        assert game.view(seat).actions_used < common_moves.MAX_ACTIONS - 10

    definition = load_game(game)
    options = {"round_limit": 60, "loans": True}
    for seed in range(10):
        play(definition, ["banker", "landlord"] * 2, seed, options, watch)


@pytest.mark.parametrize("game", ["mortgage", "speed", "ultimate"])
def test_a_new_bot_on_another_machine_decides_alike(game):
    names = ["banker", "landlord", "banker", "lowballer"]
    options = {"round_limit": 6 if game == "ultimate" else 25, "strict_order": True}
    played = Game(load_game(game), list("abcd"), 3, options)
    board = Board.from_reference(json.loads(json.dumps(played.reference())))
    kinds = dict(zip(played.seats, [REFERENCE[name] for name in names], strict=True))
    bots = {seat: kind(seat_seed(3, seat)) for seat, kind in kinds.items()}
    while not played.over:
        seat = played.to_act()[0]
        action = bots[seat].decide(played.view(seat))
        if action.type != "roll_dice":
            state = json.loads(json.dumps(played.state(seat, "full")))
            assert kinds[seat](seat_seed(3, seat)).decide(View.from_state(board, state)) == action
        played.apply(seat, action.type, action.payload)


def test_an_unseen_game_is_played_and_its_choice_answered_well(unseen):
    wishes = set()

    def watch(game, seat, action):
        if action.type == "choose" and BOTS[game.seats.index(seat)] in ("landlord", "banker"):
            wishes.add(action.payload["option"])

    play(unseen, BOTS, 1, {"round_limit": 15, "loans": True, "corporations": True}, watch)
    assert wishes == {"gold"}


def test_a_game_whose_python_is_not_installed_is_played_too(unseen):
    game = Game(unseen, list("abcd"), 2, {"round_limit": 12, "strict_order": True, "loans": True})
    board = Board.from_reference(game.reference() | {"plugins": ["speed_die", "elsewhere@0"]})
    assert not board.rules.installed
    assert landing_odds(board.rules).ends == pytest.approx([1 / 7] * 7 + [0])
    bots = dict(zip(game.seats, [REFERENCE[name](1) for name in BOTS[:4]], strict=True))
    while not game.over:
        seat = game.to_act()[0]
        action = bots[seat].decide(View.from_state(board, game.state(seat, "full")))
        game.apply(seat, action.type, action.payload)
    assert game.view("p3").deeds("p3") or game.view("p4").deeds("p4")
