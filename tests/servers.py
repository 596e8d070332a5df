"""Real servers on loopback, and the people and agents who call them."""

import json
import re
import secrets
import socket
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx2
import psutil
from anyio.from_thread import start_blocking_portal

from tests.forked import ForkedCommand

PATIENCE = 90  # seconds: a busy machine is slow, and waiting costs nothing when all is well
ARENA = [sys.executable, "-c", "from arena.cli.main import main; main()"]


def until(condition, what="the condition"):
    """Return the first true value of `condition()`. It polls, as it waits on other processes."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def has_ended(process):
    """Whether a psutil.Process is over, even if nobody has waited for it."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def tool_call(name, arguments):
    params = {"name": name, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def events_of(response):
    """Yield the (event, id, data) of each server-sent event."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
            continue
        if "event" in fields:
            yield fields["event"], fields.get("id"), json.loads(fields["data"])
        fields = {}


class Visitor:
    """Someone with a client of their own, who is known by a bearer token once they have one."""

    def __init__(self, url):
        # Loading certificates would take longer than most tests.
        self.client = httpx2.Client(base_url=url, timeout=PATIENCE, verify=False, trust_env=False)
        self.token = self.username = self.password = None

    def request(self, method, path, json=None, headers=None, **more):
        return self.client.request(method, path, json=json, headers=self._with(headers), **more)

    def opened(self, method, path, json=None, headers=None, **more):
        """Open a response whose body is still to be read."""
        return self.client.stream(method, path, json=json, headers=self._with(headers), **more)

    def get(self, path):
        return self._ok("GET", path)

    def post(self, path, json=None):
        return self._ok("POST", path, json)

    def patch(self, path, json=None):
        return self._ok("PATCH", path, json)

    def delete(self, path, json=None):
        return self._ok("DELETE", path, json)

    def sign_up(self, username=None):
        self.username = username or f"host-{secrets.token_hex(4)}"
        self.password = secrets.token_hex(8)
        credentials = {"username": self.username, "password": self.password}
        self.token = self.post("/api/accounts", credentials)["token"]
        return self

    def room(self, **body):
        return self.post("/api/rooms", {"name": "Friday"} | body)

    def invite(self, room, name=None):
        return self.post(f"/api/rooms/{room['id']}/invites", {"name": name})

    def join(self, room, name):
        joined = self.post("/api/rooms/join", {"code": room["code"], "name": name})
        self.token = self.token or joined["token"]
        return joined

    @contextmanager
    def stream(self, room, headers=None):
        with self.opened("GET", f"/api/rooms/{room['id']}/events", headers=headers) as response:
            assert response.status_code == 200, response.read()
            yield events_of(response)

    def tool_text(self, name, /, **arguments):
        return self.post("/api/mcp", tool_call(name, arguments))["result"]["content"][0]["text"]

    def tool(self, name, /, **arguments):
        """Call a tool by bare JSON-RPC. A refusal comes back as its object, with "error"."""
        text = self.tool_text(name, **arguments)
        return json.loads(text) if text.startswith("{") else text

    def _with(self, headers):
        return ({"authorization": f"Bearer {self.token}"} if self.token else {}) | (headers or {})

    def _ok(self, method, path, json=None):
        response = self.request(method, path, json)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json()


class _ServerUnderTest:
    """What both kinds of server offer a test: visitors, hosts and rooms of agents."""

    def __init__(self):
        self.url = None
        self._closing = ExitStack()

    @property
    def mcp_url(self):
        return f"{self.url}/api/mcp"

    def visitor(self):
        visitor = Visitor(self.url)
        self._closing.callback(visitor.client.close)
        return visitor

    def send_and_leave_open(self, path, body=None):
        """A socket that has made a request, for a client that never reads or that hangs up."""
        client = self._closing.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.settimeout(PATIENCE)
        client.connect(("127.0.0.1", int(self.url.rpartition(":")[2])))
        method, text = ("POST", json.dumps(body)) if body else ("GET", "")
        head = f"{method} {path} HTTP/1.1\r\nHost: a\r\nContent-Length: {len(text)}\r\n\r\n"
        client.sendall((head + text).encode())
        return client

    def host(self, username=None):
        return self.visitor().sign_up(username)

    def agents(self, count=2, start=True, game=None, **options):
        """A host who just watches, their room, and the keys of the agents who have joined it."""
        host = self.host()
        room = host.room(just_watch=True, game=game, options={"pace": 0} | options)
        keys = [host.invite(room, f"Agent {n + 1}")["agent_key"] for n in range(count)]
        for key in keys:
            assert host.tool("join_game", agent_key=key)["joined"]
        if start:
            host.post(f"/api/rooms/{room['id']}/start")
        return host, room, keys

    def close(self):
        self._closing.close()


class LiveServer(_ServerUnderTest):
    """A server in a thread of this process, so that a test can reach inside."""

    def __init__(self, folder, roster=None, reviewer=None, **settings):
        from bots.roster import load_roster
        from spectator.server import serving
        from spectator.settings import Settings

        super().__init__()
        usual = {"arena_port": 0, "arena_data": folder, "rate_limits": False}
        self.settings = Settings(**usual | settings)
        portal = self._closing.enter_context(start_blocking_portal())
        roster = roster or load_roster(self.settings.arena_seats)
        running = serving(self.settings, roster, reviewer=reviewer)
        try:
            self.server = self._closing.enter_context(portal.wrap_async_context_manager(running))
        except BaseException:
            self.close()
            raise
        self.call = portal.call
        self.url, self.rooms, self.app = self.server.local_url, self.server.rooms, self.server.app


class ServerProcess(_ServerUnderTest):
    """`arena serve`, which can be killed and started again on the same port and database."""

    def __init__(self, folder, db=None, env=None):
        super().__init__()
        self.db = db or str(folder / "arena.db")
        self.process = None
        self._port = 0
        self._log = folder / "server.log"
        self._env = {"ARENA_DATA": str(folder), "RATE_LIMITS": "off"} | (env or {})
        self._closing.callback(self.kill)
        try:
            self.start()
        except BaseException:
            self.close()
            raise

    def start(self):
        with self._log.open("a") as log:
            before = len(self.output())
            flags = ["--port", self._port, "--db", self.db]
            self.process = ForkedCommand("serve", *flags, env=self._env, stdout=log)

        def address():
            assert self.process.poll() is None, self.output()
            return re.search(r"http://127\.0\.0\.1:(\d+)\n", self.output()[before:])

        self._port = int(until(address, "the server's address")[1])
        self.url = f"http://127.0.0.1:{self._port}"

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def terminate(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def output(self):
        return self._log.read_text()
