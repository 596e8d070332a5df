"""Seeded random play, audited after every action."""

from collections import Counter
from itertools import product

import pytest

from arena import Game
from arena.testing import InvariantError, check_invariants, play_randomly
from arena.testing.audit import audit
from benchmarks.fuzz import MODULES, dealt
from tests.engine.helpers import GAMES, do, floated, game_called, scenario


@pytest.mark.parametrize("finance", [False, True], ids=["as-shipped", "with-finance"])
@pytest.mark.parametrize("players", [2, 8])
@pytest.mark.parametrize("name", GAMES)
def test_every_game(name, players, finance):
    options = {"loans": True, "corporations": True} if finance else {}
    game = Game(game_called(name), [f"P{n}" for n in range(players)], players, options)
    seen = audit(game, seed=players, most_actions=120)
    assert seen["roll_dice"]
    held = sum(player["items"].get("jail_card", 0) for player in game.public()["players"])
    assert held == len(game.public()["kept"])


def test_every_mix_of_the_modules_uses_every_action():
    seen = Counter()
    for seed, mix in enumerate(product([False, True], repeat=len(MODULES))):
        game = dealt(seed, dict(zip(MODULES, mix, strict=True)))
        seen += audit(game, seed, most_actions=150, thorough=0.05)
    everything = scenario(options=dict.fromkeys(MODULES, True)).reference()["actions"]
    rare = {"say", "set_orders", "use_jail_card", "leave_property", "buy_shares"}
    assert {action["type"] for action in everything} - rare <= set(seen)
    assert seen["event bankrupt"] and seen["event chair_changed"]


@pytest.mark.parametrize("name", GAMES)
def test_defaults_alone_finish_a_game(name):
    game = Game(game_called(name), ["A", "B", "C"], 1, {"round_limit": 15})
    play_randomly(game, 1, most_actions=100)
    while not game.over:
        action = game.default_action(game.to_act()[0])
        game.apply(game.to_act()[0], action.type, action.payload)
    assert len(game.standings()) == 3


@pytest.mark.parametrize(
    "damage",
    [
        lambda table: setattr(table.party("p2"), "cash", 1),
        lambda table: table.party("p1").shares.update(MBS=11_999),
        lambda table: setattr(table.party("MBS"), "chairman", "p2"),
        lambda table: table.deeds.set(table.board.by_id["boardwalk"], "p2", 1, False),
        lambda table: table.state.drawn.update(chance=("to-go", "to-go")),
    ],
)
def test_the_invariants_notice_damage(damage):
    game = floated()
    damage(game.table)
    with pytest.raises(InvariantError):
        check_invariants(game)


def test_the_audit_notices_free_money(monkeypatch):
    game = scenario(players=3, cash={"p1": 0}, owns={"p1": ["boardwalk", "park-place"]})
    do(game, "p1", "take_loan", amount=675, term=15)
    do(game, "p1", "send_money", to="p2", amount=675)
    monkeypatch.setitem(game.table.rules.hooks, "deal_checked", [])
    with pytest.raises(InvariantError, match="free money"):
        for seed in range(20):
            audit(game.copy(), seed, most_actions=60, thorough=0)
