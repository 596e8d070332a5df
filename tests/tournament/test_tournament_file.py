"""Reading a tournament file and its flags, and naming their mistakes."""

import codecs

import pytest

from arena.cli.contest import PLAYER_LOADER
from arena.tournament.config.local_setup import read_setup
from arena.tournament.config.mistakes import PlanError
from arena.tournament.config.tournament_file import read_plan_source
from tests.tournament.helpers import BOTS, arena, write_file

FILE = """\
name = "Café night"
game = "mortgage"
format = "league"
deals = 25

[options]
round_limit = 60

[[entrants]]
name = "Zoë"
player = "hoarder"

[[entrants]]
player = "banker"
"""


def read(folder, text, **flags):
    path = folder / "cup.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_setup(read_plan_source(path, flags), PLAYER_LOADER)


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode(),
        codecs.BOM_UTF8 + FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.encode("cp1252"),
    ],
    ids=["plain", "notepad", "powershell", "ansi"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    setup = read(tmp_path, data)
    assert (setup.plan.name, setup.plan.names) == ("Café night", ["Zoë", "banker"])
    assert (setup.game_options["round_limit"], setup.game_options["strict_order"]) == (60, True)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "said"),
    [
        ("deals", "deels", 4, "Did you mean deals?"),
        ("25", "0", 4, "a whole number from 1"),
        ("25", '"many"', 4, "a whole number"),
        ("25", "25\nseed = 1.5", 5, "a whole number, or text"),
        ("25", "25\nbudget_usd = $20", 5, "no $"),
        ("25", "25\nbudget_usd = nan", 5, "a number from 0"),
        ("25", "25\nluck = 1", 5, "true or false"),
        ('"league"', '"nockout"', 3, "Did you mean knockout?"),
        ('"league"', "\u201cleague\u201d", 3, "curly quotes"),
        ('"mortgage"', '"morgage"', 2, "Did you mean mortgage?"),
        ("round_limit", "round_limt", 7, "Did you mean round_limit?"),
        ("round_limit = 60", "decision_seconds = -1", 7, "from 0 to"),
        ("round_limit = 60", "seed = 3", 7, "Move it above"),
        ('"banker"', '"bankr"', 14, "Did you mean banker?"),
        ('"banker"', '"antropic:x"', 14, "Did you mean anthropic:x?"),
        ('"banker"', '"nowhere.py:Mine"', 14, "no file nowhere.py"),
        ('player = "banker"', 'playr = "banker"', 14, "Did you mean player?"),
        ('player = "banker"', 'name = "B"', 13, "player"),
        ('"banker"', '"banker"\nname = "ZOË"', 15, "Two entrants are named"),
        ('"banker"', '"banker"\ndeals = 3', 15, "Move it above"),
        ('"banker"', '"banker"\nprompt = "Win"', 13, "only for openai"),
        ('"banker"', '"openai:x"\nprice = { input = 1, outptu = 2 }', 15, "Did you mean output?"),
        ("[[entrants]]", "[[entrant]]", 9, "Did you mean entrants?"),
    ],
)
def test_a_mistake_gets_one_line_with_its_place_and_its_fix(tmp_path, right, wrong, line, said):
    with pytest.raises(PlanError) as refused:
        read(tmp_path, FILE.replace(right, wrong))
    [message] = str(refused.value).splitlines()
    assert f"cup.toml, line {line}: " in message
    assert said in message


def test_every_mistake_is_told_at_once_and_before_any_game(tmp_path):
    (tmp_path / "cup.toml").write_text(FILE.replace("deals", "deels").replace("banker", "bankr"))
    ran = arena("tournament", tmp_path / "cup.toml", "--out", tmp_path / "out", code=1)
    assert len(ran.err.splitlines()) == 2
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "needs 2 to 500 entrants"),
        (["--entrants", "banker"], "needs 2 to 500 entrants"),
        (["--entrants", "banker,landlrd"], "Did you mean landlord?"),
        (["--entrants", "banker,banker", "--set", "lons=off"], "Did you mean loans?"),
        (["no-such.toml"], "no-such.toml: The file cannot be read"),
    ],
)
def test_a_mistaken_flag_gets_one_line(arguments, said):
    [message] = arena("tournament", *arguments, code=1).err.splitlines()
    assert said in message


def test_flags_override_the_file_and_unnamed_twins_are_numbered(tmp_path):
    plan = read(tmp_path, FILE, deals=3, entrants=["banker", "banker", "Remote"]).plan
    assert (plan.deals, plan.names) == (3, ["banker", "banker 2", "remote"])
    assert plan.names_of("remote") == ["remote"]


def test_tournaments_get_a_round_limit_and_a_clock(tmp_path):
    setup = read(tmp_path, FILE.replace("round_limit = 60", ""))
    assert (setup.game_options["round_limit"], setup.room_options["decision_seconds"]) == (100, 120)


def test_a_bots_file_is_found_beside_the_tournament_file(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "mine.py").write_text(BOTS)
    setup = read(tmp_path, FILE.replace('"banker"', r"'agents\mine.py:Keen'"))
    assert setup.factories["Keen"]().bot.name == "Keen"


def test_an_unknown_model_or_a_budget_without_prices_fails_before_any_call(tmp_path, provider):
    typo = write_file(tmp_path, ["hoarder", provider.spec(player="openai:fakee")])
    assert "line 10: " in (said := arena("tournament", typo, code=1).err)
    assert "Did you mean" in said
    unpriced = write_file(tmp_path, ["hoarder", provider.spec()], budget_usd=1)
    assert "budget_usd needs a price for fake" in arena("tournament", unpriced, code=1).err
    assert not provider.requests
