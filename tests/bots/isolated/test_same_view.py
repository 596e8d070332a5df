"""A bot in its own process sees what it would in this one, and so plays the same games."""

import inspect
import pickle
from pathlib import Path
from random import Random

import pytest

from arena import Board, Game, View, load_game
from arena.testing import random_action
from bots.isolated.messages import Position, RulesCopy
from tests.bots.isolated.helpers import simulated, write

REGATTA = Path(__file__).parents[2] / "fixtures/release-1/games/regatta"
PROPERTIES = [
    name
    for name, member in inspect.getmembers(View)
    if isinstance(member, property) and name not in ("definition", "plots")
]
CALLS = ["deeds", "buildable", "net_worth", "can_borrow", "shortfall", "legal_actions", "public"]


def everything(view):
    """As text, so that the order of a dict counts."""
    seen = {name: getattr(view, name) for name in PROPERTIES}
    seen |= {name: getattr(view, name)() for name in CALLS}
    return {name: repr(value) for name, value in seen.items()}


def sent(message):
    return pickle.loads(pickle.dumps(message))


@pytest.mark.parametrize("source", ["mortgage", "ultimate", REGATTA])
def test_every_member_of_the_view_is_the_same(source):
    options = {"loans": True, "corporations": True}
    game, rng, copy = Game(load_game(source), ["Ada", "Bob", "Cy"], 3, options), Random(3), None
    rules = sent(RulesCopy.of(game.view("p1").rules)).build()
    while not game.over and game.version < 400:
        seat = game.to_act()[0]
        action = random_action(game.view(seat), rng)
        game.apply(seat, action.type, action.payload)
        if game.version % 10 == 0:
            copy = sent(Position.of(game.view("p1"), None)).view(rules, copy)
            assert everything(copy) == everything(game.view("p1"))
    assert copy.definition.to_json() == game.definition.to_json()


def test_so_is_a_view_of_a_game_whose_rules_are_only_on_the_server():
    game = Game(load_game(REGATTA), ["Ada", "Bob"], 3)
    board = Board.from_reference(game.reference() | {"plugins": ["elsewhere@0"]})
    state = game.state("p1", "full")
    view = View.from_state(board, state)
    copy = sent(Position.of(view, state)).view(sent(RulesCopy.of(view.rules)).build(), None)
    assert not copy.can_play_ahead and everything(copy) == everything(view)


@pytest.mark.parametrize(("game", "bot"), [("mortgage", "banker"), (REGATTA, "random")])
def test_a_reference_bot_plays_the_same_games_from_a_file(tmp_path, game, bot):
    text = f"from bots.reference import REFERENCE\nclass Mine(REFERENCE[{bot!r}]): ..."
    write(tmp_path, {"mine.py": text})
    apart, here = (
        simulated(first, "banker", "landlord", game=game, games=3, rounds=30) | {"cpu_seconds": 0}
        for first in (f"{tmp_path}/mine.py:Mine", bot)
    )
    assert apart == here and here["actions"] > 300


def test_one_live_view_with_its_memo_lasts_the_game_and_own_types_may_be_sent(tmp_path):
    text = """
    import collections, enum
    from arena import Action, Bot

    class Move(str, enum.Enum):
        SAY = "say"

    class Mine(Bot):
        async def decide(self, view):
            if view.version == 0:
                self.first, view.memo["mark"] = view, 1
                return Action(Move.SAY, collections.OrderedDict(text="Hello."))
            assert view is self.first and (view.version > 1 or view.memo == {"mark": 1})
            return view.default_action()
    """
    write(tmp_path, {"mine.py": text})
    assert simulated(f"{tmp_path}/mine.py:Mine", "hoarder")["faults_by_bot"] == [{}, {}]
