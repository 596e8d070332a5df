"""`arena simulate --from RECORD --at VERSION`."""

import json
from importlib.util import find_spec

import pytest

from arena import ArenaError, load_game, load_record
from arena.analysis import rollout
from arena.records.steps import Move
from bots.reference import Banker, Hoarder
from tests.cli.helpers import invoke
from tests.needs import need
from tests.records.helpers import record_of
from tests.records.test_records import RELEASE_1

AT = 12


def report(*flags):
    printed = invoke("simulate", "--json", "--seed", 4, "--games", 6, *flags).stdout
    return json.loads(printed) | {"cpu_seconds": 0}


@pytest.fixture
def endless(tmp_path):
    """The record of a game with no round limit, which Cy left and the host then ended."""
    moves = [Move("p3", "resign"), Move("host", "end_game", by="host")]
    record = record_of(load_game("classic"), ["[b]Ann", "Bo", "Cy"], 1, {"round_limit": 0}, moves)
    (tmp_path / "game.jsonl").write_bytes(record.to_bytes())
    return tmp_path / "game.jsonl"


def test_it_plays_the_games_of_a_rollout_whatever_the_jobs():
    game = load_record(RELEASE_1).game_at(AT)
    bots = [Banker] + [Hoarder] * (len(game.seats) - 1)
    flags = ["--from", RELEASE_1, "--at", AT, "--bots", ",".join(b.__name__ for b in bots)]
    alone = report(*flags, "--jobs", 1)
    shares = rollout(game, bots, 6, seed=4).shares
    assert alone["wins"] == alone["wins_by_seat"]
    assert [wins / 6 for wins in alone["wins"]] == pytest.approx(list(shares.values()), abs=1e-4)
    assert (alone["from"]["version"], alone["from"]["round"]) == (AT, game.round)
    assert report(*flags, "--jobs", 2) == alone


def test_a_cluster_gives_the_same_report(tmp_path):
    need(find_spec("distributed"), "Dask is not installed")
    from distributed import LocalCluster

    flags = ["--from", RELEASE_1, "--at", AT, "--bots", "hoarder"]
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    alone = {"n_workers": 1, "threads_per_worker": 1, "local_directory": tmp_path}
    with LocalCluster(processes=False, **on_loopback, **alone) as cluster:
        shared = report(*flags, "--cluster", cluster.scheduler_address)
    assert shared == report(*flags, "--jobs", 1)


def test_an_endless_game_gets_a_limit_and_a_bankrupt_seat_no_share(endless):
    flags = ["--from", endless, "--at", 1, "--bots", "hoarder", "--jobs", 1]
    assert report(*flags, "--games", 1)["rounds"]["most"] <= 101
    printed = invoke("simulate", *flags, "--games", 2, "--set", "round_limit=1").stdout
    assert "From move 1 of" in printed
    assert "p1 [b]Ann" in printed
    assert "(bankrupt)" in printed.split("p3 Cy")[1].splitlines()[0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--at 1", "Name that with --from"),
        ("--from X", "needs --at VERSION, from 0 to 1"),
        ("--from X --at 2", "over at move 2. Choose from 0 to 1"),
        ("--from X --at 3", "no move 3. Choose from 0 to 1"),
        ("--from . --at 3", "is a folder. Name one game's record"),
        ("--from X --at 1 --game classic", "--game cannot go with --from"),
        ("--from X --at 1 --set starting_cash=9", "--set starting_cash cannot go with --from"),
        ("--from X --at 1 --bots banker,banker", "has 3 seats and --bots names 2"),
        (f"--from R --at {AT} --set round_limit=1", "Set round_limit to that or more"),
    ],
)
def test_flags_that_make_no_sense_are_refused_by_name(endless, flags, message):
    words = [{"X": endless, "R": RELEASE_1}.get(word, word) for word in flags.split()]
    with pytest.raises(ArenaError, match=message):
        invoke("simulate", *words)
