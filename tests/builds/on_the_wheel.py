"""What only a compiled build can get wrong. `.ci/wheel` runs this file on the installed wheel."""

import copy
import csv
import dataclasses
import importlib
import inspect
import json
import os
import pickle
import pkgutil
import subprocess
import sys

import numpy
import pytest

import arena
import benchmarks
import bots
import spectator
from arena import Action, Game, load_game
from arena.builds import is_compiled
from arena.engine.finance.loans.book import Loan
from arena.engine.model.pending import Bundle
from bots.reference import REFERENCE
from bots.roster import ServerRoster
from bots.runtime.bot_calls import describe_crash
from tests.bots.isolated.helpers import simulated, write
from tests.builds.bot_games import GAMES, digest_of, digests_of
from tests.cli.helpers import finished, running
from tests.docs.generated import ROOT
from tests.servers import ARENA

PUBLIC = ("RandomBot", "Hoarder", "Landlord", "Banker", "Planner", "Champion")
KINDS = [kind for kind in REFERENCE.values() if kind.__name__ in PUBLIC]
OVERRIDABLE = ("decide", "choose", "buy", "bid", "end_turn", "settle_debt", "answer_offer")


def on_plain(*arguments):
    """The JSON that Python prints with these arguments, on the plain build."""
    plain = os.environ | {"ARENA_PLAIN": "1"}
    return json.loads(subprocess.check_output([sys.executable, *arguments], cwd=ROOT, env=plain))


def is_compiled_code(thing):
    return not (getattr(sys.modules[thing.__module__], "__file__", None) or ".py").endswith(".py")


def test_this_is_the_compiled_build():
    assert is_compiled()
    assert all(map(is_compiled_code, [Game, arena.View, Action, REFERENCE["landlord"]]))


@pytest.mark.parametrize("game_name", GAMES)
def test_the_bots_play_the_same_games_as_on_the_plain_build(game_name):
    plain = on_plain("-m", "tests.builds.bot_games", game_name)
    assert plain == {"compiled": False, "digests": digests_of(game_name)}
    assert [found for found in plain["digests"].values() if " " in found] == []  # no bot's fault


@pytest.mark.parametrize("kind", KINDS)
def test_a_subclass_has_its_methods_called_and_its_own_attributes(kind):
    called = set()

    def noting(name):
        def method(self, *arguments):
            self.calls += 1
            called.add(name)
            return getattr(super(mine, self), name)(*arguments)

        return method

    class Mixin:
        calls = 0

    methods = {name: noting(name) for name in OVERRIDABLE if hasattr(kind, name)}
    mine = type("Mine", (Mixin, kind), methods | {"revision": 99})
    rivals = [REFERENCE["landlord"], REFERENCE["lowballer"]]
    for seed in range(8):
        table, usual = [mine, *rivals], [kind, *rivals]
        assert digest_of("classic", table, seed) == digest_of("classic", usual, seed)
        if called == {*methods}:
            break
    assert called == {*methods}
    assert (mine.revision, mine().revision) == (99, 99)


@pytest.mark.parametrize("kind", KINDS)
def test_a_bot_takes_a_seed_and_can_be_copied(kind):
    bot = kind(seed=5)
    bot.name = "Ada"
    for twin in (copy.deepcopy(bot), pickle.loads(pickle.dumps(bot))):
        assert (type(twin), twin.seed, twin.name) == (kind, 5, "Ada")


def test_what_a_program_sends_to_its_workers_can_be_pickled():
    definition = dataclasses.replace(load_game("speed"))  # unplayed: the plain build needs that too
    assert pickle.loads(pickle.dumps(definition)).to_json() == definition.to_json()
    view = Game(definition, ["Ada", "Bob"], 1).view("p1")
    for value in (Action("say", {"text": "Hi"}), view.me, view.turn, *view.deeds()):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value


def test_classes_with_a_constructor_of_their_own_can_be_pickled():
    loan = Loan("L1", "p1", 900, 1000, 4, 5, 3, True, 2)
    for value in (loan, Bundle(500, items={"jail_card": 1}), Action("say", {"text": "Hi"}, "Why")):
        for twin in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value), copy.copy(value)):
            assert dataclasses.astuple(twin) == dataclasses.astuple(value)


def test_a_seed_may_be_any_number():
    game = Game(load_game("classic"), ("Ada", "Bob"), numpy.int64(3))
    assert game.seed == "3"
    assert game.view("p1").playable(0.5).seed == game.view("p1").playable("0.5").seed


def test_no_plain_class_extends_a_compiled_one_that_would_refuse_it():
    """Such a class imports without a word, and fails only when one is made."""
    refused, tried = [], 0
    for package in (arena, bots, spectator, benchmarks):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if found.name.endswith("__main__") or ".migrations." in found.name:
                continue
            for _, kind in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
                ours = [
                    base for base in kind.__mro__ if base.__module__.startswith(("arena", "bots"))
                ]
                if not is_compiled_code(kind) and any(map(is_compiled_code, ours)):
                    tried += 1
                    try:
                        kind.__new__(kind)
                    except TypeError as error:
                        refused += [kind] if "interpreted classes" in str(error) else []
    assert tried
    assert refused == []


def test_the_lobby_describes_each_bot_as_on_the_plain_build():
    offers = "[offer.blurb for offer in ServerRoster().offered(None)]"
    code = f"import json; from bots.roster import ServerRoster; print(json.dumps({offers}))"
    assert [offer.blurb for offer in ServerRoster().offered(None)] == on_plain("-c", code)


def test_a_crash_in_compiled_code_is_laid_to_the_line_that_called_it():
    with pytest.raises(KeyError) as raised:
        Game(load_game("classic"), ["Ada", "Bob"]).view("p1").deed("nowhere")
    assert "(on_the_wheel.py, line" in describe_crash(raised.value)


def test_a_subclass_in_a_file_plays_in_workers(tmp_path):
    text = """
        from bots.reference.banker import Banker

        class Mine(Banker):
            def __init__(self, seed):
                super().__init__(seed)
                self.turns = []

            def end_turn(self, view):
                self.turns.append(view.round)
                return super().end_turn(view)
    """
    write(tmp_path, {"mine.py": text})
    reports = [
        simulated(bot, "landlord", games=4, rounds=30, jobs=jobs) | {"cpu_seconds": 0}
        for bot, jobs in ((f"{tmp_path}/mine.py:Mine", 2), ("banker", 1))
    ]
    assert reports[0] == reports[1]


def test_a_tournament_has_the_same_results_as_on_the_plain_build(tmp_path):
    arguments = ["tournament", "--entrants", "hoarder,landlord,banker,planner", "--deals", "2"]
    arguments += ["--set", "round_limit=25", "--seed", "1", "--luck", "--jobs", "2", "--out"]
    with running(*arguments, tmp_path / "compiled") as process:
        finished(process)
    on_plain(*ARENA[1:], *arguments, tmp_path / "plain", "--json")
    compiled, plain = (games_in(tmp_path / build) for build in ("compiled", "plain"))
    assert len(plain) == 1 + 8
    assert compiled == plain


def games_in(folder):
    rows = (folder / "games.csv").read_text("utf-8").splitlines()
    return [rows[0], *csv.reader(rows[1:], quoting=csv.QUOTE_NONNUMERIC)]
