"""Every route with a request that works, who may make it, and the room it needs."""

from typing import NamedTuple

from starlette.routing import Mount

from spectator.http.mcp import MCP_PATHS
from tests.servers import until

# A stranger has neither the room's id nor its code. The rest have its id, and a guest its code.
CALLERS = ("stranger", "watcher", "guest", "other host", "agent key", "revoked key", "host")
ANYONE = set(CALLERS)
WATCHERS = ANYONE - {"stranger"}
ACCOUNTS = {"host", "other host"}
WITH_CODE = {"host", "guest"}
HOST = {"host"}


class Case(NamedTuple):
    """Who may call a route, the stage that its room must be at, and a request that works."""

    allowed: set
    stage: str = "playing"
    body: dict | None = None
    status: int = 200


ROOM = "/api/rooms/{room}"
TOURNAMENT = "/api/tournaments/{tournament}"
SLOW_TOURNAMENT = {"name": "Cup", "entrants": ["hoarder", "landlord"], "deals": 1, "pace": 20}
SLOW_TOURNAMENT |= {"options": {"round_limit": 9}}
TABLE = {
    "GET /": Case(ANYONE),
    "GET /join/{code}": Case(ANYONE),
    "GET /rooms/{room}": Case(WATCHERS),
    "GET /rooms/{room}/replay": Case(WATCHERS),
    "GET /tournaments/{tournament}": Case(ANYONE),
    "GET /tournaments/{tournament}/live": Case(ANYONE),
    "GET /static/{file}": Case(ANYONE),
    "GET /themes.css": Case(ANYONE),
    "GET /game-assets/{game}/{path}": Case(ANYONE),
    "GET /host/{token}": Case(ACCOUNTS, status=303),  # spent: it only leads the signed-in onward
    "GET /api/health": Case(ANYONE),
    "GET /api/games": Case(ANYONE),
    "GET /api/bots": Case(ANYONE),
    "GET /api/me": Case(ANYONE),
    "POST /api/accounts": Case(ANYONE, body={"username": "{fresh}", "password": "long enough"}),
    "POST /api/sign-in": Case(ANYONE, body={"username": "{username}", "password": "{password}"}),
    "POST /api/sign-out": Case(ANYONE),
    "POST /api/mcp": Case(ANYONE, body={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    "POST /api/mcp/": Case(ANYONE, body={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    "POST /api/rooms": Case(
        ACCOUNTS,
        body={
            "name": "New",
            "game": "classic",
            "just_watch": True,
            "max_players": 4,
            "options": {},
        },
    ),
    "GET /api/rooms": Case(ANYONE),
    "POST /api/rooms/join": Case(WITH_CODE, "waiting", {"code": "{code}", "name": "Bob"}),
    "POST /api/rejoin/seats": Case(WITH_CODE, body={"code": "{code}"}),
    "POST /api/rejoin": Case(WITH_CODE, body={"code": "{code}", "seat": "p1"}),
    "POST /api/rejoin/claim": Case(WITH_CODE, "rejoin", {"code": "{code}", "ticket": "{ticket}"}),
    f"POST {ROOM}/rejoins/{{request}}": Case({"host", "guest"}, "rejoin", {"approve": True}),
    f"GET {ROOM}": Case(WATCHERS),
    f"GET {ROOM}/events": Case(WATCHERS),
    f"GET {ROOM}/reference": Case(WATCHERS),
    f"GET {ROOM}/rules": Case(WATCHERS),
    f"GET {ROOM}/steps": Case(WATCHERS),
    f"GET {ROOM}/history": Case(WATCHERS),
    f"GET {ROOM}/tiles/{{tile}}": Case(WATCHERS),
    f"GET {ROOM}/offers": Case(WATCHERS),
    f"GET {ROOM}/replay": Case(WATCHERS),
    f"GET {ROOM}/chances": Case(WATCHERS),
    f"GET {ROOM}/review": Case(WATCHERS, "ended"),
    # This server has no reviewer, which only those who may ask get far enough to hear.
    f"POST {ROOM}/review": Case({"host", "guest"}, "ended", status=409),
    f"GET {ROOM}/record": Case(WATCHERS, "ended"),
    f"GET {ROOM}/transcript": Case(HOST, "ended"),
    f"GET {ROOM}/join.svg": Case(WITH_CODE, "waiting"),
    f"POST {ROOM}/leave": Case({"guest"}, "waiting"),
    f"GET {ROOM}/state": Case({"guest"}),
    f"POST {ROOM}/actions": Case({"guest"}, body={"type": "say", "payload": {"text": "Hello"}}),
    f"POST {ROOM}/previews": Case({"guest"}, body={"type": "end_turn", "payload": {}}),
    f"PATCH {ROOM}": Case(HOST, "waiting", {"options": {"pace": 2}}),
    f"POST {ROOM}/invites": Case(HOST, "waiting", {"name": "Claude"}),
    f"PATCH {ROOM}/invites/{{invite}}": Case(HOST, "waiting", {"name": "Claude"}),
    f"DELETE {ROOM}/invites/{{invite}}": Case(HOST),
    f"POST {ROOM}/bots": Case(HOST, "waiting", {"bot": "hoarder", "name": "Hal"}),
    f"DELETE {ROOM}/seats/{{seat}}": Case(HOST, "waiting"),
    f"POST {ROOM}/invites/{{invite}}/key": Case(HOST),
    f"POST {ROOM}/seats/{{seat}}/stand-in": Case(HOST, "paused", {"bot": "hoarder"}),
    f"DELETE {ROOM}/seats/{{seat}}/stand-in": Case(HOST),
    f"POST {ROOM}/rematch": Case(HOST, "ended"),
    f"DELETE {ROOM}": Case(HOST),
    f"POST {ROOM}/start": Case(HOST, "waiting"),
    f"POST {ROOM}/pause": Case(HOST),
    f"POST {ROOM}/resume": Case(HOST, "paused"),
    f"POST {ROOM}/end": Case(HOST),
    f"DELETE {ROOM}/auction": Case(HOST, "auction"),
    f"DELETE {ROOM}/offers/{{offer}}": Case(HOST, "offer"),
    "GET /api/tournaments": Case(ANYONE),
    "POST /api/tournaments": Case(ACCOUNTS, body=SLOW_TOURNAMENT),
    f"GET {TOURNAMENT}": Case(WATCHERS, "tournament"),
    f"GET {TOURNAMENT}/games": Case(WATCHERS, "tournament"),
    f"GET {TOURNAMENT}/games/{{game}}/record": Case(WATCHERS, "tournament_ended"),
    f"GET {TOURNAMENT}/report.html": Case(WATCHERS, "tournament_ended"),
    f"GET {TOURNAMENT}/results.json": Case(WATCHERS, "tournament_ended"),
    f"GET {TOURNAMENT}/games.csv": Case(WATCHERS, "tournament_ended"),
    f"POST {TOURNAMENT}/stop": Case(HOST, "tournament"),
    f"POST {TOURNAMENT}/resume": Case(HOST, "tournament"),
    f"DELETE {TOURNAMENT}": Case(HOST, "tournament"),
    # This one has no remote entrant, which only its host gets far enough to hear.
    f"POST {TOURNAMENT}/entrants/{{name}}/key": Case(HOST, "tournament", status=404),
    f"DELETE {TOURNAMENT}/entrants/{{name}}/key": Case(HOST, "tournament", status=404),
}


def routes_of(app):
    yield from (f"POST {path}" for path in MCP_PATHS)  # these never reach the router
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
        self.known |= {"game": "pocket", "path": "art/house.svg", "tile": "boardwalk"}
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
