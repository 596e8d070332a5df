"""What one caller can do to the other rooms, with the default limits on.

Each case gets a server of its own, and a bystander whose calls are timed.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path

from arena.engine.model.definition import Json
from benchmarks.load.bystander import bystander
from benchmarks.load.client import LightClient, Reply
from benchmarks.load.cost import host_on
from benchmarks.load.servers import MeasuredServer, arena

ACCENTS = "a" + "\u0301" * 16_000 + "\u0316" * 16_000  # 64 KB, in the order slowest to normalise
RICH = {"pace": 0, "salary": 100_000, "starting_cash": 1_000_000}  # so that nobody goes bankrupt
WATCHERS = 15
CATCHING_UP = 200
FINISHED_GAMES = 20
ENDLESS_ROOMS = 10
ENDLESS_SECONDS = 150  # at most, before the server is restarted
THINKERS = ["champion", "planner"] * 2
THINKING_SECONDS = 8
SLOWED = 30  # moves a second, a little over the default share

_SIGN_INS = ("/api/sign-in", "/api/accounts")
_MOVES = "then: moves a second"


async def _get(server: MeasuredServer, path: str, enough: int | None = None) -> Reply:
    with closing(await LightClient.open(server.port)) as watcher:
        reply = await watcher.request("GET", path, enough=enough)
    if reply.status != 200:
        raise RuntimeError(f"{path}: {reply.status}")
    return reply


async def _bots_room(host: LightClient, bots: list[str], options: Json) -> str:
    body = {"name": "Bots", "just_watch": True, "options": options}
    path = f"/api/rooms/{(await host.post('/api/rooms', body))['id']}"
    for bot in bots:
        await host.post(f"{path}/bots", {"bot": bot})
    await host.post(f"{path}/start")
    return path


async def _until(client: LightClient, path: str, holds: Callable[[Json], bool]) -> Json:
    while not holds(found := await client.get(path)):
        await asyncio.sleep(0.25)
    return dict(found)


def _ended(described: Json) -> bool:
    return bool(described["status"] == "ended")


async def huge_texts(folder: Path) -> Json:
    """Send 64 KB of combining accents in each kind of field that takes typed text."""
    with arena(folder / "arena.db", limited=True) as server:
        host = await host_on(server)
        _, (key, _) = await host.start_game(2)
        room = await host.post("/api/rooms", {"name": "Waiting"})
        waiting, entrants = f"/api/rooms/{room['id']}", ["hoarder", "hoarder"]
        requests: list[tuple[str, Json]] = [
            *((path, {"username": ACCENTS, "password": "long enough"}) for path in _SIGN_INS),
            *((path, {"username": "ada", "password": ACCENTS}) for path in _SIGN_INS),
            ("/api/rooms", {"name": ACCENTS}),
            ("/api/rooms", {"name": "A", "game": ACCENTS}),
            ("/api/rooms", {"name": "A", "options": {ACCENTS: 1}}),
            ("/api/rooms", {"name": "A", "options": {"salary": ACCENTS}}),
            ("/api/rooms/join", {"code": room["code"], "name": ACCENTS}),
            ("/api/rooms/join", {"code": ACCENTS, "name": "A"}),
            (f"{waiting}/invites", {"name": ACCENTS}),
            (f"{waiting}/bots", {"bot": ACCENTS}),
            ("/api/tournaments", {"entrants": [ACCENTS, "hoarder"]}),
            ("/api/tournaments", {"entrants": entrants, "name": ACCENTS, "deals": 0}),
            ("/api/tournaments", {"entrants": entrants, "format": ACCENTS}),
        ]
        actions: list[Json] = [
            {"type": ACCENTS},
            {"type": "say", "payload": {"text": ACCENTS}},
            {"type": "say", "payload": {ACCENTS: "hello"}},
            {"type": "say", "payload": {"text": "hello"}, "note": ACCENTS},
            {"type": "say", "payload": ACCENTS},
            {"type": "send_money", "payload": {"to": ACCENTS, "amount": 1}},
            {"type": "send_money", "payload": {"to": "p2", "amount": ACCENTS}},
            {"type": "propose_trade", "payload": {"to": "p2", "give": {"deeds": [ACCENTS]}}},
        ]
        calls = [("take_action", action) for action in actions]
        calls += [("get_rules", {"topic": ACCENTS}), (ACCENTS, {}), ("join_game", {ACCENTS: 1})]
        for name, arguments in calls:
            params = {"name": name, "arguments": {"agent_key": key} | arguments}
            call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            requests.append(("/api/mcp", call))
        async with bystander(server) as figures:
            for path, body in requests:
                reply = await host.request("POST", path, body)
                if reply.status in (413, 429) or reply.status >= 500:  # it never reached its field
                    raise RuntimeError(f"{path}: {reply.status}")
                await asyncio.sleep(0.05)
    return figures


async def long_game(folder: Path) -> Json:
    """Open one 1,000-round game in every way, many times at once, and then delete it."""
    with arena(folder / "arena.db", limited=True) as server:
        host = await host_on(server)
        async with bystander(server) as playing:
            path = await _bots_room(host, ["hoarder"] * 4, RICH | {"round_limit": 1000})
            playing["moves"] = (await _until(host, path, _ended))["version"]
    figures = _prefixed("playing it", playing)
    ways = {
        f"{WATCHERS} replays": (WATCHERS, "/replay", None),
        f"{WATCHERS} records": (WATCHERS, "/record", None),
        "50 pages of 2,000 steps": (50, "/steps?limit=2000", None),
        f"{CATCHING_UP} streams from the start": (CATCHING_UP, "/events?after=0", 200_000),
    }
    with arena(folder / "arena.db", limited=True) as server:
        for label, (watchers, end, enough) in ways.items():
            async with bystander(server) as found:
                gets = (_get(server, path + end, enough) for _ in range(watchers))
                found["each answer, KB"] = (await asyncio.gather(*gets))[0].size / 1000
            figures |= _prefixed(label, found)
        host = await LightClient.open(server.port, host.token)
        async with bystander(server) as found:
            found["status"] = (await host.request("DELETE", path)).status
    return figures | _prefixed("deleting it", found)


async def finished_games(folder: Path) -> Json:
    """Follow a tournament of 200-round games to its end, and then open twenty of them at once."""
    with arena(folder / "arena.db", limited=True) as server:
        host = await host_on(server)
        options = RICH | {"round_limit": 200}
        body = {"entrants": ["hoarder"] * 5, "table_size": 5, "deals": FINISHED_GAMES // 5}
        async with bystander(server) as running:
            made = await host.post("/api/tournaments", body | {"options": options, "luck": False})
            await _until(host, path := f"/api/tournaments/{made['id']}", _ended)
        games = (await host.get(f"{path}/games"))["games"]
        rooms = ["/api/rooms/" + game["watch_url"].rpartition("/")[2] for game in games]
        async with bystander(server) as opening:
            await asyncio.gather(*(_get(server, room) for room in rooms))
            await asyncio.gather(*(_get(server, f"{room}/replay") for room in rooms))
            await asyncio.gather(*(_get(server, f"{path}/games/{g['id']}/record") for g in games))
    return _prefixed("playing and scoring", running) | _prefixed(f"opening {len(games)}", opening)


async def endless_bots(folder: Path) -> Json:
    """Leave ten rooms of two bots to play for ever, and then restart the server."""
    with arena(folder / "arena.db", limited=True) as server:
        host = await host_on(server)
        async with bystander(server) as first:
            paths = [await _bots_room(host, ["hoarder"] * 2, RICH) for _ in range(ENDLESS_ROOMS)]
            ends = time.monotonic() + ENDLESS_SECONDS
            while time.monotonic() < ends:
                if (await _usage(server, host, paths, 3))[_MOVES] <= SLOWED:
                    break
        first |= await _usage(server, host, paths, 5)
    with arena(folder / "arena.db", limited=True) as server:
        async with bystander(server) as again:
            await asyncio.sleep(3)
        again |= await _usage(server, await LightClient.open(server.port), paths, 5)
    return _prefixed("until slowed", first) | _prefixed("restarted", again)


async def thinking_bots(folder: Path) -> Json:
    """Seat bots that search in one room, on a server yet to load numpy, and then in ten."""
    figures: Json = {}
    with arena(folder / "arena.db", limited=True) as server:
        host, paths = await host_on(server), list[str]()
        for label, rooms in (("one room", 1), (f"{ENDLESS_ROOMS} rooms", ENDLESS_ROOMS)):
            async with bystander(server) as found:
                while len(paths) < rooms:
                    paths.append(await _bots_room(host, THINKERS, {"pace": 0}))
                found |= await _usage(server, host, paths, THINKING_SECONDS)
            figures |= _prefixed(label, found)
    return figures


async def _usage(
    server: MeasuredServer, client: LightClient, paths: list[str], seconds: int
) -> Json:
    async def moves() -> int:
        return sum([(await client.get(path))["version"] for path in paths])

    before, cpu = await moves(), server.cpu_seconds()
    await asyncio.sleep(seconds)
    cpu, made = server.cpu_seconds() - cpu, await moves() - before
    return {_MOVES: made / seconds, "then: server CPU, % of a core": 100 * cpu / seconds}


async def full_disk(folder: Path) -> Json:
    """Let the server write nothing for a while, in the middle of a tournament."""
    with arena(folder / "arena.db", limited=True) as server:
        host, other = await host_on(server), await host_on(server)
        body = {"entrants": ["hoarder"] * 2, "deals": 100, "options": {"round_limit": 30}}
        path = f"/api/tournaments/{(await host.post('/api/tournaments', body))['id']}"
        await _until(host, path, lambda found: found["games"] > 0)
        async with bystander(server, moves=False) as figures:
            with server.unable_to_write():
                await asyncio.sleep(3)
                stuck = await host.get(path)
                figures["says that it is set aside (1 is yes)"] = stuck["status"] == "set_aside"
                refusal = await other.request("POST", "/api/tournaments", body)
                figures["status of a new tournament"] = refusal.status
            await asyncio.sleep(6)
            figures["games in the 6 s after"] = (await host.get(path))["games"] - stuck["games"]
    return figures


def _prefixed(label: str, figures: Json) -> Json:
    return {f"{label}: {name}": figure for name, figure in figures.items()}


CASES: dict[str, Callable[[Path], Awaitable[Json]]] = {
    "huge-texts": huge_texts,
    "long-game": long_game,
    "finished-games": finished_games,
    "endless-bots": endless_bots,
    "thinking-bots": thinking_bots,
    "full-disk": full_disk,
}
