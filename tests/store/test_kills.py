"""Real `arena serve` processes, killed in the middle of play."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import httpx2
import psutil

from arena.records.reading import parse_record
from arena.records.verifying import verify
from tests.needs import need
from tests.rooms.helpers import plain_move
from tests.servers import PATIENCE, until


class Agents:
    """Two agents and a server-run bot in one game. Each call goes to any of the servers."""

    def __init__(self, servers, rounds):
        self.servers = servers
        self.answered = []  # the notes of the actions that were answered
        self.allowance = threading.Semaphore(0)  # of actions, so that the game outlasts the test
        options = {"round_limit": rounds, "starting_cash": 50_000}
        self.host, room, self.keys = servers[0].agents(start=False, **options)
        self.path = f"/api/rooms/{room['id']}"
        self.host.post(f"{self.path}/bots", {"bot": "hoarder"})
        self.host.post(f"{self.path}/start")

    @contextmanager
    def playing(self):
        with ThreadPoolExecutor() as threads:
            seats = [threads.submit(self._play, key) for key in self.keys]
            try:
                yield
            finally:
                self.allowance.release(100_000)
            for seat in seats:
                seat.result()

    def play_some(self, actions=8):
        """Returns while more actions are in flight."""
        wanted = len(self.answered) + actions // 2
        self.allowance.release(actions)
        until(lambda: len(self.answered) >= wanted, "answered actions")

    def check(self):
        host = self.servers[-1].visitor()
        host.token = self.host.token
        assert host.get(self.path)["you"]["host"]
        record = parse_record(host.request("GET", f"{self.path}/record").content)
        assert verify(record).outcome == "verified"
        by_agents = Counter(step.get("note") for step in record.steps if step["seat"] != "p3")
        assert by_agents == Counter(self.answered)
        assert {step["by"] for step in record.steps if step["seat"] == "p3"} == {"player"}
        assert not [server for server in self.servers if "Traceback" in server.output()]
        return record

    def _play(self, key):
        visitors, chance = [server.visitor() for server in self.servers], random.Random(key)

        def call(tool, **arguments):
            deadline = time.monotonic() + PATIENCE
            while time.monotonic() < deadline:
                try:
                    reply = chance.choice(visitors).tool(tool, agent_key=key, **arguments)
                    if reply.get("error") != "busy":
                        return reply
                except httpx2.TransportError:
                    pass
                time.sleep(0.05)
            raise AssertionError("no server answers")

        for number in count():
            state = call("wait_for_turn")["state"]
            if state["status"] == "game_ended":
                return
            if state["status"] != "waiting_for_others":
                self.allowance.acquire()
                (type, payload), note = plain_move(state), f"{state['you']['id']}-{number}"
                reply = call("take_action", type=type, payload=payload, action_id=note, note=note)
                if "error" in reply:
                    self.allowance.release()  # the bot moved in between
                else:
                    self.answered.append(note)


def test_many_kills_lose_no_answered_action_and_double_none(server_process):
    agents, chance = Agents([server_process], rounds=25), random.Random(1)
    with agents.playing():
        for _ in range(8):
            agents.play_some()
            time.sleep(chance.random() / 200)
            server_process.kill()
            server_process.start()
    agents.check()


def test_two_servers_finish_a_game_through_kills_and_a_crash_of_postgresql(start_process, postgres):
    url = postgres.new_database()
    with ThreadPoolExecutor() as threads:  # both migrate the empty database at once
        servers = list(threads.map(lambda _: start_process(db=url), "12"))
    agents = Agents(servers, rounds=20)
    with agents.playing():
        agents.play_some()
        servers[0].kill()  # it holds the lease, so the other must take over the bot
        agents.play_some(24)
        servers[0].start()
        agents.play_some()
        postgres.crash()
        postgres.start()
        agents.play_some()
    agents.check()


def test_a_server_whose_files_cannot_grow_refuses_actions_and_recovers(server_process):
    need(hasattr(psutil, "RLIMIT_FSIZE"), "limiting another process's file size needs Linux")
    host, room, keys = server_process.agents()
    process, roll = psutil.Process(server_process.process.pid), {"type": "roll_dice"}
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, limits[1]))
    assert host.tool("take_action", agent_key=keys[0], **roll)["error"] == "busy"
    assert host.request("POST", f"/api/rooms/{room['id']}/pause").status_code == 503
    assert host.tool("get_game_state", agent_key=keys[0])["state_version"] == 0
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert host.tool("take_action", agent_key=keys[0], **roll)["state"]["state_version"] == 1
