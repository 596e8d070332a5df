"""A policy plays as a bot wherever bots do, and any bot can be a learner's opponent."""

import json
import re

import numpy as np
import pytest

from arena import Action, Board, Bot, Game, SetupError, View
from arena.rl import PolicyBot, SingleSeatEnv, env
from bots.reference import Banker, Hoarder
from bots.simulator.one_game import play_out
from tests.docs.generated import ROOT
from tests.engine.helpers import game_called
from tests.rl.playing import EVERYTHING_ON, at_random, by_hash, play_all, play_alone

SHORT = {"round_limit": 3}
FILE = """
from arena import Bot
from arena.rl import PolicyBot
from tests.rl.playing import by_hash

class Mine(PolicyBot):
    encoding_version = 1

    def policy(self, observation, mask):
        if self.seed % 2:
            return by_hash(observation, mask)
        raise ValueError("an even seed")
"""


def last_position(opponents, seed=0):
    single = SingleSeatEnv(opponents=opponents, options=SHORT)
    infos = [step[4] for step in play_alone(single, by_hash, seed)]
    single.close()
    return single.game.public(), [fault for info in infos for fault in info.get("faults", ())]


@pytest.mark.parametrize("name", ["mortgage", "ultimate"])
def test_a_policy_sees_on_another_machine_what_the_environment_showed(name):
    table = env(name, 3, EVERYTHING_ON | {"round_limit": 5})
    shown = [step[1] for step in play_all(table, by_hash, 1) if not step[3]]
    expected = iter(shown)

    def policy(observation, mask):
        seen = next(expected)
        assert np.array_equal(observation, seen["observation"]) and observation.dtype == "float32"
        assert np.array_equal(mask, seen["action_mask"]) and mask.dtype == "int8"
        return by_hash(observation, mask)

    game = Game(game_called(name), table.possible_agents, table.game.seed, table.game.options)
    board, bot = Board.from_reference(json.loads(json.dumps(game.reference()))), PolicyBot(policy)
    while seats := game.to_act():
        state = json.loads(json.dumps(game.state(seats[0], "full")))
        action = bot.decide(View.from_state(board, state))
        game.apply(seats[0], action.type, action.payload)
    assert len(shown) > 50 and next(expected, None) is None
    assert game.public() == table.game.public()


def test_a_masked_out_action_is_the_bots_fault():
    class Waits(PolicyBot):
        def policy(self, observation, mask):
            return 0

    game = Game(game_called("mortgage"), ["Ada", "Bob"], 1, SHORT)
    fault = play_out(game, [Waits, Hoarder]).first_fault
    assert "Action 0 (wait) is masked out for p1. Choose one whose action_mask is 1" in fault


def test_a_policy_is_needed_and_of_this_version():
    class Old(PolicyBot):
        encoding_version = 0
        policy = staticmethod(by_hash)

    class OwnConstructor(Old):
        def __init__(self):
            pass

    def decide():
        OwnConstructor().decide(env().game.view("p1"))

    for make in (Old, decide, lambda: PolicyBot(by_hash, encoding_version=0)):
        with pytest.raises(SetupError, match=r"trained on encoding version 0.*Train it again"):
            make()
    with pytest.raises(SetupError, match="needs a policy"):
        PolicyBot()


def test_a_subclass_passes_on_its_seed_as_to_any_bot():
    class Seeded(PolicyBot):
        policy = staticmethod(by_hash)

    assert Seeded(7).seed == Seeded(seed=7).seed == 7
    with pytest.raises(SetupError, match="needs a policy"):
        Seeded("model.zip")


def test_opponents_are_names_classes_or_instances():
    played = last_position(["banker", "hoarder", "banker"])
    assert played[1] == []
    assert played == last_position([Banker, Hoarder(), Banker()])
    assert played == last_position("banker, hoarder,banker")
    assert played != last_position(["banker", "random", "banker"])


def test_one_bot_can_sit_in_every_rival_seat_of_game_after_game():
    single = SingleSeatEnv(opponents=PolicyBot(at_random(0)), options={"round_limit": 2})
    for seed in range(2):
        assert not any("faults" in step[4] for step in play_alone(single, by_hash, seed))
        assert single.game.over and len(single.game.seats) == 4


@pytest.mark.filterwarnings("ignore:Opponent")
def test_a_file_plays_in_its_own_process_as_its_class_does_here(tmp_path):
    (path := tmp_path / "mine.py").write_text(FILE)
    exec(FILE, here := {})
    single = SingleSeatEnv(opponents=[f"{path}:Mine"], options=SHORT)
    have_faults = set()
    for seed in range(4):
        infos = [step[4] for step in play_alone(single, by_hash, seed)]
        position, faults = last_position([here["Mine"]], seed)
        assert single.game.public() == position
        assert ("an even seed" in str(infos)) == bool(faults)
        have_faults.add(bool(faults))
    single.close()
    assert have_faults == {True, False}


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda: 1 / 0, r"decide raised ZeroDivisionError: division by zero \(test_bots.py, line"),
        (lambda: Action("pass_auction", {"x": 1}), "pass_auction was refused"),
        (lambda: "roll_dice", "decide must return an Action"),
    ],
)
def test_an_opponents_fault_plays_the_default_and_is_reported(answer, told):
    class Broken(Bot):
        def decide(self, view):
            return answer()

    class Defaults(Bot):
        async def decide(self, view):
            return view.default_action()

    with pytest.warns(RuntimeWarning, match=f"Opponent 1 in p.'s .*{told}") as warned:
        position, faults = last_position([Broken])
    assert len(warned) == 1 and len(faults) > 3 and re.search(told, faults[-1])
    assert (position, []) == last_position([Defaults])


def test_the_manuals_examples_run():
    page = (ROOT / "docs/training.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.S)
    assert len(examples) == 3
    for example in examples:
        exec(example, {})
