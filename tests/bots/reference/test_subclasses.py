"""The public classes, and the methods that a user's subclass may override."""

import re

import pytest

import bots.reference
from arena import Action, Bot
from arena.testing import scenario
from bots.reference import REFERENCE, Banker, Landlord
from tests.bots.reference.positions import after_rolling
from tests.docs.generated import ROOT
from tests.tournament.helpers import arena

PUBLIC = {"RandomBot", "Hoarder", "Landlord", "Banker", "Planner", "Champion"}
WITH_FIVE_METHODS = sorted(PUBLIC - {"RandomBot", "Hoarder"})
MINE = Action("say", {"text": "The subclass was asked."})


def at_baltic(**position):
    game = scenario(dice=[(1, 2)], **position)
    game.apply("p1", "roll_dice")
    return game


def at_auction():
    game = at_baltic()
    game.apply("p1", "start_auction")
    return game


def at_offer():
    game = after_rolling("mortgage", owns={"p2": ["boardwalk"]})
    offer = {"to": "p2", "give": {"cash": 1400}, "get": {"properties": ["boardwalk"]}}
    game.apply("p1", "propose_trade", offer)
    return game


def in_debt():
    owns = {"p1": ["boardwalk", "park-place"], "p2": {"baltic-ave": 5, "mediterranean-ave": 5}}
    return at_baltic(owns=owns, cash={"p1": 400})


POSITIONS = {
    "buy": at_baltic,
    "bid": at_auction,
    "answer_offer": at_offer,
    "settle_debt": in_debt,
    "end_turn": lambda: after_rolling("mortgage"),
}


def test_the_public_names():
    assert set(bots.reference.__all__) == PUBLIC
    assert all(issubclass(getattr(bots.reference, name), Bot) for name in PUBLIC)


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_the_manual_names_every_method_that_a_subclass_could_hide(name):
    base, page = getattr(bots.reference, name), (ROOT / "docs/bot-reference.md").read_text("utf-8")
    methods = [each for each in dir(base) if each[0] != "_" and callable(getattr(base, each))]
    assert [each for each in methods if f"`{each}`" not in page] == []


@pytest.mark.parametrize("method", POSITIONS)
@pytest.mark.parametrize("name", WITH_FIVE_METHODS)
def test_a_promised_method_makes_its_decision(name, method):
    base, game = getattr(bots.reference, name), POSITIONS[method]()
    view = game.view(game.to_act()[0])
    assert view.allows(getattr(base(), method)(view))
    assert type("Mine", (base,), {method: lambda self, view: MINE})().decide(view) is MINE


@pytest.fixture
def picky(tmp_path, monkeypatch):
    page = (ROOT / "docs/bot-reference.md").read_text("utf-8")
    [source] = [code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "Picky" in code]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "picky.py").write_text(source)
    names = {}
    exec(source, names)
    return names["Picky"]


def test_the_manuals_subclass_changes_two_habits(picky):
    for game, move in [(at_offer(), "decline_trade"), (at_auction(), "pass_auction")]:
        view = game.view(game.to_act()[0])
        assert view.allows(picky().decide(view))
        assert picky().decide(view).type == move != Banker().decide(view).type


def test_the_simulator_plays_it_and_records_its_bases_revision(picky, tmp_path):
    (tmp_path / "own.py").write_text(
        "from arena import Bot\n"
        "class Own(Bot):\n"
        "    revision = 7\n"
        "    def decide(self, view): return view.default_action()\n"
    )
    flags = ["--games", 1, "--seed", 1, "--jobs", 1, "--set", "round_limit=15"]
    report = arena(
        "simulate", "--bots", "picky.py:Picky,Landlord,own.py:Own", *flags, "--json"
    ).json
    assert (report["games"], report["first_fault"]) == (1, None)
    assert report["reference_bots"] == ["banker", "landlord", None]
    assert report["revisions"] == [Banker.revision, Landlord.revision, None]
    said = arena("simulate", "--bots", "picky.py:Picky,random,random", *flags).out
    based_on = f"picky.py:Picky is based on banker revision {Banker.revision}"
    assert f"Bots     {based_on}; random revision {REFERENCE['random'].revision}\n" in said


def test_the_gauntlet_plays_it_and_records_its_bases_revision(picky):
    flags = ["--against", "landlord", "--max-deals", 1, "--jobs", 1, "--set", "round_limit=4"]
    results = arena("gauntlet", "picky.py:Picky", *flags, "--no-review", "--json").json
    assert results["protocol"]["passed"] and results["faults"] == 0
    assert (results["reference_bot"], results["revision"]) == ("banker", Banker.revision)
    assert results["rungs"][0]["games_by_revision"] == {str(Landlord.revision): 4}
