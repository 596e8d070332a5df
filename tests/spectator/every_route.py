"""Every route with a request that works, who may make it, and the room it needs."""

from typing import NamedTuple

from starlette.routing import Mount

from spectator.http.guard import MCP_PATHS
from tests.servers import until

# A stranger has neither the room's id nor its code. The rest have its id, and a guest its code.
CALLERS = ("stranger", "watcher", "guest", "other host", "agent key", "revoked key", "host")
ANYONE = set(CALLERS)
WATCHERS = ANYONE - {"stranger"}
ACCOUNTS = {"host", "other host"}
WITH_CODE = {"host", "guest"}
HOST = {"host"}


class Entry(NamedTuple):
    allowed: set
    stage: str = "playing"
    body: dict | None = None
    status: int = 200


ROOM = "/api/rooms/{room}"
TOURNAMENT = "/api/tournaments/{tournament}"
SLOW_TOURNAMENT = {"name": "Cup", "entrants": ["hoarder", "landlord"], "deals": 1, "pace": 20}
SLOW_TOURNAMENT |= {"options": {"round_limit": 9}}
TABLE = {
    "GET /": Entry(ANYONE),
    "GET /join/{code}": Entry(ANYONE),
    "GET /rooms/{room}": Entry(WATCHERS),
    "GET /rooms/{room}/replay": Entry(WATCHERS),
    "GET /tournaments/{tournament}": Entry(ANYONE),
    "GET /static/{file}": Entry(ANYONE),
    "GET /themes.css": Entry(ANYONE),
    "GET /game-assets/{game}/{path}": Entry(ANYONE),
    "GET /host/{token}": Entry(ACCOUNTS, status=303),  # spent: it only leads the signed-in onward
    "GET /api/health": Entry(ANYONE),
    "GET /api/games": Entry(ANYONE),
    "GET /api/bots": Entry(ANYONE),
    "GET /api/me": Entry(ANYONE),
    "POST /api/accounts": Entry(ANYONE, body={"username": "{fresh}", "password": "long enough"}),
    "POST /api/sign-in": Entry(ANYONE, body={"username": "{username}", "password": "{password}"}),
    "POST /api/sign-out": Entry(ANYONE),
    "POST /api/mcp": Entry(ANYONE, body={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    "POST /api/mcp/": Entry(ANYONE, body={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    "POST /api/rooms": Entry(
        ACCOUNTS,
        body={
            "name": "New",
            "game": "classic",
            "just_watch": True,
            "max_players": 4,
            "options": {},
        },
    ),
    "POST /api/rooms/join": Entry(WITH_CODE, "waiting", {"code": "{code}", "name": "Bob"}),
    "POST /api/rejoin/seats": Entry(WITH_CODE, body={"code": "{code}"}),
    "POST /api/rejoin": Entry(WITH_CODE, body={"code": "{code}", "seat": "p1"}),
    "POST /api/rejoin/claim": Entry(WITH_CODE, "rejoin", {"code": "{code}", "ticket": "{ticket}"}),
    f"POST {ROOM}/rejoins/{{request}}": Entry({"host", "guest"}, "rejoin", {"approve": True}),
    f"GET {ROOM}": Entry(WATCHERS),
    f"GET {ROOM}/events": Entry(WATCHERS),
    f"GET {ROOM}/reference": Entry(WATCHERS),
    f"GET {ROOM}/rules": Entry(WATCHERS),
    f"GET {ROOM}/steps": Entry(WATCHERS),
    f"GET {ROOM}/history": Entry(WATCHERS),
    f"GET {ROOM}/replay": Entry(WATCHERS),
    f"GET {ROOM}/record": Entry(WATCHERS, "ended"),
    f"GET {ROOM}/state": Entry({"guest"}),
    f"POST {ROOM}/actions": Entry({"guest"}, body={"type": "say", "payload": {"text": "Hello"}}),
    f"POST {ROOM}/previews": Entry({"guest"}, body={"type": "end_turn", "payload": {}}),
    f"PATCH {ROOM}": Entry(HOST, "waiting", {"options": {"pace": 2}}),
    f"POST {ROOM}/invites": Entry(HOST, "waiting", {"name": "Claude"}),
    f"PATCH {ROOM}/invites/{{invite}}": Entry(HOST, "waiting", {"name": "Claude"}),
    f"DELETE {ROOM}/invites/{{invite}}": Entry(HOST),
    f"POST {ROOM}/bots": Entry(HOST, "waiting", {"bot": "hoarder", "name": "Hal"}),
    f"DELETE {ROOM}/seats/{{seat}}": Entry(HOST, "waiting"),
    f"POST {ROOM}/start": Entry(HOST, "waiting"),
    f"POST {ROOM}/pause": Entry(HOST),
    f"POST {ROOM}/resume": Entry(HOST, "paused"),
    f"POST {ROOM}/end": Entry(HOST),
    f"DELETE {ROOM}/auction": Entry(HOST, "auction"),
    f"DELETE {ROOM}/offers/{{offer}}": Entry(HOST, "offer"),
    "GET /api/tournaments": Entry(ANYONE),
    "POST /api/tournaments": Entry(ACCOUNTS, body=SLOW_TOURNAMENT),
    f"GET {TOURNAMENT}": Entry(WATCHERS, "tournament"),
    f"GET {TOURNAMENT}/games": Entry(WATCHERS, "tournament"),
    f"GET {TOURNAMENT}/games/{{game}}/record": Entry(WATCHERS, "tournament_ended"),
    f"GET {TOURNAMENT}/report.html": Entry(WATCHERS, "tournament_ended"),
    f"GET {TOURNAMENT}/results.json": Entry(WATCHERS, "tournament_ended"),
    f"GET {TOURNAMENT}/games.csv": Entry(WATCHERS, "tournament_ended"),
    f"POST {TOURNAMENT}/stop": Entry(HOST, "tournament"),
    f"POST {TOURNAMENT}/resume": Entry(HOST, "tournament"),
    f"DELETE {TOURNAMENT}": Entry(HOST, "tournament"),
    # One started by a request has no remote entrant, which only its host gets far enough to hear.
    f"POST {TOURNAMENT}/entrants/{{name}}/key": Entry(HOST, "tournament", status=404),
    f"DELETE {TOURNAMENT}/entrants/{{name}}/key": Entry(HOST, "tournament", status=404),
}


def routes_of(app):
    yield from (f"POST {path}" for path in MCP_PATHS)  # the guard sends these on by itself
    for route in app.routes:
        if isinstance(route, Mount):
            yield f"GET {route.path}/{{file}}"
            continue
        for method in route.methods - {"HEAD"}:
            yield f"{method} {route.path_format}"


def delete_tournaments(*hosts):
    """A server runs only a few at once."""
    for host in hosts:
        for tournament in host.get("/api/tournaments")["tournaments"]:
            host.delete(f"/api/tournaments/{tournament['id']}")


class World:
    """A Just watch room at some stage, with a guest in p1, an agent in p2 and a revoked invite."""

    def __init__(self, server, host, stage):
        self.host, self.guest = host, server.visitor()
        self.room = room = host.room(just_watch=True, options={"pace": 0})
        self.path = f"/api/rooms/{room['id']}"
        self.guest.join(room, "Ada")
        invite, revoked = host.invite(room), host.invite(room)
        self.key, self.revoked_key = invite["agent_key"], revoked["agent_key"]
        for key in (self.key, self.revoked_key):
            host.tool("join_game", agent_key=key)
        host.delete(f"{self.path}/invites/{revoked['id']}")
        self.known = {"room": room["id"], "code": room["code"], "invite": invite["id"]}
        self.known |= {"username": host.username, "password": host.password, "seat": "p1"}
        self.known |= {"file": "board/board.js", "token": "mbhost_spent", "tournament": "any"}
        self.known |= {"game": "pocket", "path": "art/house.svg"}
        if stage != "waiting":
            host.post(f"{self.path}/start")
            getattr(self, f"_{stage}")()

    def request(self, route, **instead):
        """The method, path and body of a route's request."""
        method, path = route.split()
        known, body = self.known | instead, TABLE[route].body
        filled = body and {
            name: value.format_map(known) if isinstance(value, str) else value
            for name, value in body.items()
        }
        return method, path.format_map(known), filled

    def act(self, kind, payload=None, **more):
        return self.guest.post(f"{self.path}/actions", {"type": kind, "payload": payload} | more)

    def _playing(self):
        pass

    def _paused(self):
        self.host.post(f"{self.path}/pause")

    def _ended(self):
        self.host.post(f"{self.path}/end")

    def _tournament(self, **changes):
        started = self.host.post("/api/tournaments", SLOW_TOURNAMENT | changes)
        self.known |= {"tournament": started["id"], "name": "hoarder"}

    def _tournament_ended(self):
        self._tournament(pace=0.25, options={"round_limit": 1})
        path = TOURNAMENT.format_map(self.known)
        until(lambda: self.host.get(path)["status"] == "ended")
        self.known["game"] = self.host.get(f"{path}/games")["games"][0]["id"]

    def _rejoin(self):
        asked = self.guest.post("/api/rejoin", {"code": self.room["code"], "seat": "p1"})
        self.known |= {"request": asked["request"], "ticket": asked["ticket"]}

    def _offer(self):
        self.act("propose_trade", {"to": "p2", "give": {"cash": 1}, "get": {}})
        self.known["offer"] = self.host.get(self.path)["state"]["offers"][0]["id"]

    def _auction(self):
        def agent(kind):
            return self.host.tool("take_action", agent_key=self.key, type=kind)

        while not (state := self.host.get(self.path)["state"])["auction"]:
            turn = state["turn"]
            kind = "roll_dice" if turn["roll_due"] else "end_turn"
            (self.act if turn["seat"] == "p1" else agent)(
                "start_auction" if turn["for_sale"] else kind
            )
