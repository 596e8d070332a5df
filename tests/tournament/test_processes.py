"""The command as a process of its own: killed, interrupted, watched, and on a cluster."""

import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec

import psutil
import pytest

from arena.tournament.storage.folder import TournamentFolder
from tests.forked import ForkedCommand
from tests.needs import need
from tests.servers import PATIENCE, Visitor, has_ended, until
from tests.tournament.helpers import arena, played, write_file

# The rest of a game waits while the file "hold" is there, so that a test can step in.
GATED = """
import os, pathlib, time
from bots.reference import REFERENCE

HERE = pathlib.Path(__file__).parent

class Gated(REFERENCE["hoarder"]):
    def decide(self, view):
        played = HERE / "out" / "played.jsonl"
        while (HERE / "hold").exists() and played.exists():
            (HERE / f"held-{os.getppid()}").touch()
            time.sleep(0.02)
        return super().decide(view)
"""


@pytest.fixture
def start(tmp_path):
    """Starts a process, whose standard output and error go to files, and kills it afterwards."""
    with ExitStack() as stack:

        def started(name, program, *arguments):
            out, err = (stack.enter_context((tmp_path / f"{name}.{e}").open("w")) for e in "oe")
            if program == "arena":
                process = ForkedCommand(*arguments, stdout=out, stderr=err)
            else:
                process = subprocess.Popen([program, *map(str, arguments)], stdout=out, stderr=err)
            stack.callback(process.wait)
            stack.callback(process.kill)
            process.out, process.err = ((tmp_path / f"{name}.{e}").read_text for e in "oe")
            return process

        yield started


@pytest.fixture
def gated(tmp_path):
    """A tournament's command, and its results when nothing disturbs it."""
    (tmp_path / "gated.py").write_text(GATED)
    file = write_file(tmp_path, ["gated.py:Gated", "random"], deals=4)
    arena("tournament", file, "--jobs", 1)
    (tmp_path / "hold").touch()
    return ["tournament", file, "--out", tmp_path / "out"], files(tmp_path / "cup-results")


def files(folder):
    return [(folder / name).read_bytes() for name in ("results.json", "games.csv", "report.html")]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_cut_short_resumes_to_the_same_files(tmp_path, start, gated, how):
    command, undisturbed = gated
    run = start("run", "arena", *command, "--jobs", 2)
    until(lambda: list(tmp_path.glob("held-*")), "a game to be held")
    assert "Another run is playing" in arena(*command, code=1).err
    workers = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(how)
    code = run.wait(PATIENCE)
    if how == signal.SIGINT:
        assert (code, "Traceback" in run.err()) == (130, False)
        assert json.loads(files(tmp_path / "out")[0])["status"] == "stopped"
    until(lambda: all(map(has_ended, workers)), "the workers to end")
    (tmp_path / "hold").unlink()
    assert 0 < len(played(tmp_path / "out")) < 8
    arena(*command, "--jobs", 3)
    assert files(tmp_path / "out") == undisturbed
    assert len(played(tmp_path / "out")) == 8


def test_a_leaderboard_killed_in_mid_run_repeats_nothing(tmp_path, start):
    after_three = GATED.replace("played.exists()", "played.read_text().count('\\n') >= 9")
    (tmp_path / "gated.py").write_text(after_three)
    out, field = tmp_path / "out", ["hoarder", "random"]
    settings = {"format": "leaderboard", "table_size": 2, "deals": 3, "luck": False, "rounds": 3}
    command = ["tournament", write_file(tmp_path, field, **settings), "--out", out, "--jobs", 1]
    arena(*command)
    write_file(tmp_path, [*field, "gated.py:Gated"], **settings)
    (tmp_path / "hold").touch()
    run = start("run", "arena", *command)
    until(lambda: list(tmp_path.glob("held-*")), "a game to be held")
    until(lambda: json.loads(files(out)[0])["games"] > 6, "the files to be rewritten")
    workers = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    until(lambda: all(map(has_ended, workers)), "the workers to end")
    run.wait(PATIENCE)
    (tmp_path / "hold").unlink()
    before = played(out)
    assert f"Resuming run 2, with {12 - len(before)} game" in arena(*command).err
    games = played(out)
    assert games[: len(before)] == before and 6 < len(before) < len(games) == 12
    assert len({str(game["match"]) for game in games}) == 12
    assert len({game["seed"] for game in games}) == 6  # the deal that was cut kept its dice


def test_a_cluster_that_loses_a_worker_gives_the_same_files(tmp_path, start, gated):
    need(find_spec("distributed"), "Dask is not installed")
    command, undisturbed = gated
    dask, quiet = [sys.executable, "-m", "dask"], ["--host", "127.0.0.1", "--no-dashboard"]
    quiet += ["--dashboard-address", "127.0.0.1:0"]
    scheduler = start("scheduler", *dask, "scheduler", *quiet, "--port", 0)
    address = until(lambda: re.search(r"Scheduler at: +(\S+)", scheduler.err()), "Dask")[1]
    alone = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path]
    workers = [start(name, *dask, "worker", address, *quiet, *alone) for name in ("one", "two")]
    until(lambda: all("Registered to" in worker.err() for worker in workers), "the workers")
    run = start("run", "arena", *command, "--cluster", address)
    until(lambda: all((tmp_path / f"held-{w.pid}").exists() for w in workers), "both to play")
    workers[0].kill()
    (tmp_path / "hold").unlink()
    assert run.wait(PATIENCE) == 0, run.err()
    assert files(tmp_path / "out") == undisturbed


def play_a_game(agent, key):
    """Take the ready-made default each time, after one mistake of each kind."""
    state = agent.tool("join_game", agent_key=key)["state"]
    mistakes = [("dance", None), ("pass_auction", None)]
    while state["status"] not in ("game_ended", "you_are_bankrupt"):
        state = agent.tool("wait_for_turn", agent_key=key, detail="full")["state"]
        while mistakes and state["status"] == "your_turn":
            kind, payload = mistakes.pop()
            assert "error" in agent.tool("take_action", agent_key=key, type=kind, payload=payload)
        if default := state.get("default_action"):
            agent.tool("take_action", agent_key=key, **default)


def test_a_remote_entrant_is_invited_once_and_may_be_watched_and_revoked(tmp_path, start):
    entrants = [{"player": "remote", "name": "Ada"}, {"player": "remote", "name": "Bob"}]
    file, out = write_file(tmp_path, entrants, rounds=2), tmp_path / "cup-results"
    flags = ["--watch", "--no-browser", "--json", "--port", 0, "--jobs", 1]
    run = start("run", "arena", "tournament", file, *flags)
    until(lambda: "Waiting for Ada and Bob" in run.err(), "the invites")
    ada, bob = re.findall(r"mbentrant_\w+", run.err())
    url, page = re.search(r"watch at (\S+)(/tournaments/\w+)", run.err()).groups()
    agent, host, api = Visitor(url), Visitor(url), f"/api{page}"
    host.request("GET", re.search(r"/host/\S+", run.err())[0])

    assert agent.get(api)["waiting_for"] == ["Ada", "Bob"]
    assert agent.tool("get_game_state", agent_key=ada)["error"] == "invalid_key"
    assert agent.request("DELETE", f"{api}/entrants/Bob/key").status_code == 401
    host.delete(f"{api}/entrants/Bob/key")
    assert agent.tool("join_game", agent_key=bob)["error"] == "invalid_key"

    first = agent.tool("join_game", agent_key=ada)
    assert agent.tool("join_game", agent_key=ada) == first
    [running] = agent.get(api)["running"]
    assert agent.get(f"/api/rooms/{running['room']}")["status"] == "playing"
    play_a_game(agent, first["agent_key"])
    [finished] = until(lambda: agent.get(f"{api}/games")["games"], "the first game")
    seed, record = played(out)[0]["seed"], f"{api}/games/{finished['id']}/record"
    room = f"/api/rooms/{running['room']}"
    for path in (api, f"{api}/games", room, f"{room}/replay", f"{room}/record", record):
        assert seed not in agent.request("GET", path).text

    ada = host.post(f"{api}/entrants/Ada/key")["entrant_key"]
    second = agent.tool("join_game", agent_key=ada)
    assert second["agent_key"] != first["agent_key"]
    play_a_game(agent, second["agent_key"])
    assert agent.tool("join_game", agent_key=ada)["status"] == "done"

    until(lambda: "stay up" in run.err(), "the end")
    assert seed in agent.request("GET", record).text
    run.send_signal(signal.SIGINT)
    assert run.wait(PATIENCE) == 0, run.err()
    faults = {e["name"]: e["faults_by_kind"] for e in json.loads(run.out())["entrants"]}
    assert faults["Ada"] == {"illegal": 2, "malformed": 2}
    assert faults["Bob"]["late"] > 0
    assert len({game["seed"] for game in played(out)}) == 2
    assert len(TournamentFolder.read(out).header.salt) == 32
    assert not any(ada.encode() in path.read_bytes() for path in out.rglob("*.*"))
