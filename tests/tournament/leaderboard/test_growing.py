"""A leaderboard from the command line: adding, retiring, resuming, and what is refused."""

import csv
import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from arena.tournament.storage.folder import TournamentFolder
from arena.tournament.storage.plan_changes import changed
from arena.tournament.storage.reading import FolderReader
from bots.reference import Banker
from tests.bots.fake_provider import USAGE
from tests.tournament.helpers import arena, played, write_file

FIXTURES = Path(__file__).parents[2] / "fixtures"
PRICE = {"input": 0.0, "output": 1000.0}
A_CALL = USAGE["output"] * PRICE["output"] / 1e6
FOUNDERS = ["banker", "hoarder", "random"]
MINE = """
from arena import Action, Bot

class Mine(Bot):
    def decide(self, view):
        return Action("resign")
"""


class Board:
    """A leaderboard of one-round games at tables of two, whose file a test edits."""

    def __init__(self, home):
        self.home, self.out = home, home / "cup-results"

    def run(self, entrants, *flags, code=0, **settings):
        settings = {"format": "leaderboard", "table_size": 2, "deals": 2, "luck": False} | settings
        file = write_file(self.home, entrants, **{"rounds": 1} | settings)
        return arena("tournament", file, "--json", "--jobs", 1, *flags, code=code)

    def tables(self, run):
        games = [game["match"] for game in played(self.out)]
        return [set(match["players"]) for match in games if match["stage"] == run]

    def files(self):
        found = (file for file in self.out.rglob("*") if file.is_file() and file.name != ".lock")
        return {file: file.read_bytes() for file in found}


def retired(player, **more):
    return {"player": player, "retired": True} | more


@pytest.fixture(scope="module")
def founded(tmp_path_factory):
    board = Board(tmp_path_factory.mktemp("founded"))
    board.run(FOUNDERS)
    return board.home


@pytest.fixture
def board(founded, tmp_path):
    """A leaderboard whose first run has ended."""
    return Board(shutil.copytree(founded, tmp_path / "board"))


def test_a_newcomer_plays_its_deals_and_nobody_else_plays(board):
    before, first = played(board.out), json.loads((board.out / "results.json").read_text())
    assert board.run([*FOUNDERS, "landlord"], "--estimate").json["games"] == 4
    ran = board.run(["landlord", *reversed(FOUNDERS)])
    assert "Run 2: 4 games, for landlord." in ran.err
    assert played(board.out)[:6] == before
    assert ["landlord" in table for table in board.tables(2)] == [True] * 4
    results, strengths = ran.json, [row["strength"] for row in ran.json["entrants"]]
    assert strengths == sorted(strengths, reverse=True)
    assert results["anchor"] == {"name": "banker", "revision": Banker.revision}
    assert ran.entrant("banker")["strength_interval"] == [1500, 1500]
    assert [(run["games"], run["joined"]) for run in results["history"]] == [
        (6, FOUNDERS),
        (10, ["landlord"]),
    ]
    assert results["history"][0] == first["history"][0]
    assert len(results["verdicts"]) == 6
    files = board.files()
    (board.out / "history.json").unlink()
    again = board.run([*FOUNDERS, "landlord"], "--extend")
    assert again.json == results and "Nothing to play" in again.err
    assert board.files() == files
    lines = (board.out / "played.jsonl").read_text().splitlines(keepends=True)
    (board.out / "played.jsonl").write_text("".join(lines[:-1]))
    assert "Resuming run 2, with 1 game to play." in board.run([*FOUNDERS, "landlord"]).err


def test_each_run_has_a_salt_of_its_own(board, founded):
    twin = Board(shutil.copytree(founded, board.home.with_name("twin")))
    for each in (board, twin):
        each.run([*FOUNDERS, "landlord"])
    assert board.tables(2) == twin.tables(2)
    seeds = [{game["seed"] for game in played(each.out)[6:]} for each in (board, twin)]
    assert len(seeds[0]) == 2 and seeds[0].isdisjoint(seeds[1])
    salts = TournamentFolder.read(board.out).header.run_salts
    public = "".join(
        (board.out / n).read_text() for n in ("results.json", "report.html", "games.csv")
    )
    assert len(set(salts.values())) == 2 and not any(salt in public for salt in salts.values())


def test_raising_deals_adds_games_and_retiring_keeps_results(board):
    ran = board.run(["banker", "hoarder", retired("random")], deals=3)
    assert board.tables(2) == [{"banker", "hoarder"}] * 2
    assert [ran.entrant("random")[key] for key in ("retired", "games")] == [True, 4]
    assert ran.entrant("random")["rank"] and "Retired" in (board.out / "report.html").read_text()
    ran = board.run(FOUNDERS, deals=3)
    assert ["random" in table for table in board.tables(3)] == [True] * 2
    assert not ran.entrant("random")["retired"]


@pytest.mark.parametrize(
    ("entrants", "settings", "said"),
    [
        (FOUNDERS[:2], {}, 'list it with name = "random", player = "random" and retired = true'),
        (
            [*FOUNDERS[:2], {"name": "random", "player": "landlord"}],
            {},
            'random\'s player was "random" and is now "landlord". Undo that, or keep it',
        ),
        ([*FOUNDERS[:2], retired("landlord", name="random")], {}, "random's player was"),
        (
            [*FOUNDERS[:2], {"name": "Dice", "player": "random"}],
            {},
            'random would now be called Dice. Give it name = "random".',
        ),
        (FOUNDERS, {"deals": 1}, "deals was 2 and is now 1. Set it to 2 or more."),
        (FOUNDERS, {"rounds": 2}, "options.round_limit was 1 and is now 2. Undo that"),
        (FOUNDERS, {"table_size": 3}, "table_size was 2 and is now 3"),
        (FOUNDERS, {"luck": True}, "luck was false and is now true"),
        (FOUNDERS, {"game": "classic"}, 'game was "mortgage" and is now "classic"'),
        (FOUNDERS, {"format": "league"}, 'format was "leaderboard" and is now "league"'),
        (["banker", *map(retired, FOUNDERS[1:])], {}, "line 18: A leaderboard needs two entrants"),
        ([*FOUNDERS, retired("landlord")], {"format": "league"}, "Nobody retires from a league"),
        ([*FOUNDERS, {"player": "landlord", "retired": "yes"}], {}, "true or false"),
    ],
)
def test_an_edit_that_cannot_be_honoured_is_refused_by_name(board, entrants, settings, said):
    files = board.files()
    assert said in board.run(entrants, code=1, **settings).err
    assert board.files() == files


@pytest.mark.parametrize(
    ("was", "now", "said"),
    [
        (
            "a" * 99 + " bold",
            "a" * 99 + " shy",
            f'...{"a" * 19} bold" and is now ...{"a" * 19} shy"',
        ),
        ("bold " + "a" * 99, "shy", f'"bold {"a" * 54}... and is now "shy"'),
        ("Be é", "Be\xa0é", r'"Be é" and is now "Be\u00a0é"'),
    ],
)
def test_a_refusal_shows_where_two_prompts_differ(was, now, said):
    assert list(changed({"prompt": was}, {"prompt": now})) == [f"prompt was {said}"]


def test_a_bots_file_may_change_or_go_only_once_it_has_retired(board):
    file, old = board.home / "mine.py", {"name": "Mine", "player": "mine.py:Mine"}
    file.write_text(MINE)
    board.run([*FOUNDERS, old])
    file.write_text(MINE + "# better\n")
    edited = "Mine's code has changed: mine.py has been edited"
    assert edited in board.run([*FOUNDERS, old], code=1).err
    new = old | {"name": "Mine 2.0"}
    assert board.run([*FOUNDERS, retired(**old), new]).entrant("Mine 2.0")["games"] == 4
    assert edited in board.run([*FOUNDERS, old, new], code=1).err
    file.unlink()
    ran = board.run([*FOUNDERS, retired(**old), retired(**new)])
    assert [ran.entrant(name)["games"] for name in ("Mine", "Mine 2.0")] == [4, 4]


def test_a_run_stopped_by_its_budget_withholds_its_seeds_and_can_be_edited(
    board, provider, monkeypatch
):
    # How far the budget goes hangs on the dice.
    monkeypatch.setattr("arena.tournament.storage.folder.secrets", Mock(token_hex=lambda _: "1"))
    model = provider.spec(price=PRICE, max_output_tokens=25, prompt="Be bold.")
    budget = {"deals": 3, "budget_usd": 2.5 * A_CALL}
    ran = board.run([*FOUNDERS, model], code=1, **budget)
    assert "raise budget_usd" in ran.err and "the budget is spent. Raise it" in ran.json["reason"]
    assert 6 < ran.json["games"] < ran.json["games_planned"] and len(ran.json["history"]) == 1
    assert [game["withheld"] for game in ran.json["game_list"]][5:7] == [False, True]
    with (board.out / "games.csv").open() as file:
        hidden = {(row["stage"], not row["seed"]) for row in csv.DictReader(file)}
    assert hidden == {("1", False), ("2", True)}
    reader = FolderReader(board.out)
    assert {g.match.stage for g in reader.games() if reader.is_withheld(g)} == {2}

    refusal = board.run([*FOUNDERS, model | {"prompt": "Be shy."}], code=1, **budget).err
    assert 'fake\'s prompt was "Be bold." and is now "Be shy."' in refusal

    # It retires with its key gone, and another joins, all within the same run.
    calls, spent = len(provider.requests), ran.json["cost_usd"]
    with monkeypatch.context() as without_key:
        without_key.delenv(model["api_key_env"])
        ran = board.run([*FOUNDERS, retired(model["player"]), "landlord"], **budget)
    assert (ran.json["status"], ran.json["cost_usd"]) == ("ended", spent)
    assert ran.json["history"][1]["joined"] == ["fake", "landlord"]
    assert all(row["deals"] >= 3 for row in ran.json["entrants"] if not row["retired"])
    assert len(provider.requests) == calls

    # Back again, it gets new deals, as the seeds of those that it left are public by now.
    field, games = [*FOUNDERS, model, "landlord"], len(board.tables(2))
    assert "raise budget_usd" in board.run(field, code=1, **budget).err
    ran = board.run(field, deals=3, budget_usd=10)
    assert (len(board.tables(2)), ran.entrant("fake")["deals"]) == (games, 3)
    assert ran.json["cost_usd"] == pytest.approx(len(provider.requests) * A_CALL)


def test_a_raise_and_a_newcomer_that_has_not_played_can_be_taken_back(board, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("arena.play.game.Game.apply", Mock(side_effect=ValueError))
        assert board.run([*FOUNDERS, "landlord"], deals=500, code=1).json["games"] == 6
    ran = board.run(FOUNDERS)
    assert (ran.json["status"], len(ran.json["entrants"])) == ("ended", 3)
    assert not any("landlord" in table for table in board.tables(2))


def test_an_estimate_ranges_over_the_rivals_that_a_newcomer_may_meet(board, provider, monkeypatch):
    monkeypatch.setattr("arena.tournament.estimate.sample.SAMPLE_MOVES", 1)
    field = [*FOUNDERS, provider.spec(price=PRICE)]
    board.run(field)
    found = board.run([*field, "landlord"], "--estimate").json
    assert (found["games_range"], found["entrants"][0]["games_range"]) == ([4, 4], [0, 4])


def test_a_price_that_has_changed_is_not_passed_off_as_that_of_all_games(board, provider):
    board.run([*FOUNDERS, provider.spec(price=PRICE)])
    model = board.run([*FOUNDERS, provider.spec(price=PRICE | {"output": 5.0})], deals=3).entrant(
        "fake"
    )
    assert [each["output"] for each in (model["price"], *model["earlier_prices"])] == [5, 1000]
    assert "earlier $0 input, $1000 output" in (board.out / "report.html").read_text("utf-8")


def test_a_leagues_games_that_were_scored_without_luck_are_not_called_adjusted(tmp_path):
    def run(entrants, format):
        file = write_file(tmp_path, entrants, rounds=1, format=format, table_size=2)
        return arena("tournament", file, "--jobs", 1, *["--extend"] * (format != "league")).out

    assert "luck" not in run(FOUNDERS[:2], "league").replace(str(tmp_path), "")
    assert "Strengths are not adjusted for luck" in run(FOUNDERS[:2], "leaderboard")
    said = "Strengths are adjusted for luck, except in 2 games scored without it."
    assert said in run(FOUNDERS, "leaderboard")
    assert said in (tmp_path / "cup-results/report.html").read_text("utf-8")


def test_a_history_file_of_something_else_is_left_alone(tmp_path):
    board = Board(tmp_path)
    board.out.mkdir()
    (board.out / "history.json").write_text("mine")
    assert "has a history.json of something else" in board.run(FOUNDERS, code=1).err
    assert list(board.files().values()) == [b"mine"]


def test_a_league_of_release_1_becomes_a_leaderboard(tmp_path):
    home = shutil.copytree(FIXTURES / "release-1", tmp_path / "home")
    file, out = home / "tournament.toml", home / "tournament-results"
    then, games = json.loads((out / "results.json").read_text()), played(out)
    newcomer = '\n[[entrants]]\nplayer = "banker"\n'
    league = file.read_text()
    file.write_text(league + newcomer)
    assert 'set format = "leaderboard" and use --extend' in arena("tournament", file, code=1).err
    file.write_text(league.replace('"league"', '"leaderboard"'))
    assert "pass --extend" in arena("tournament", file, code=1).err
    now = arena("tournament", file, "--extend", "--json")
    assert (now.json["format"], now.json["status"], played(out)) == ("leaderboard", "ended", games)
    for row in then["entrants"]:
        kept = ("games", "wins", "win_share", "win_share_interval", "rating", "rating_interval")
        assert [now.entrant(row["name"])[key] for key in kept] == [row[key] for key in kept]
    assert now.json["anchor"] is None
    assert sum(row["strength"] for row in now.json["entrants"]) == pytest.approx(3000, abs=0.1)

    file.write_text(file.read_text() + newcomer)
    grown = arena("tournament", file, "--json")
    assert (played(out)[:2], grown.json["games"]) == (games, 4)
    assert grown.entrant("banker")["strength"] == 1500
    assert "The scale moved in run 2" in (out / "report.html").read_text("utf-8")


def test_an_unfinished_league_must_be_finished_first(tmp_path):
    home = shutil.copytree(FIXTURES / "release-1-stopped", tmp_path / "home")
    ran = arena("tournament", home / "league.toml", "--format", "leaderboard", "--extend", code=1)
    assert "a league with 6 of its games still to play" in ran.err
