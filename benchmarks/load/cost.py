"""Server CPU for a stored take_action: against a do-nothing tool, and late in a game against early.

The things compared take turns in short bursts, so that a noisy machine slows both alike.
"""

import asyncio
import secrets
from collections.abc import Awaitable
from contextlib import ExitStack
from pathlib import Path

from arena.engine.model.definition import Json
from benchmarks.load import do_nothing
from benchmarks.load.client import LightClient
from benchmarks.load.servers import MeasuredServer, arena, started
from benchmarks.plain_agent import move

SEATS = 4
CALLERS = (1, 8)  # tables played at once: a quiet server, and a busy one
BURSTS = 20
BURST = 100  # calls by each caller


class MeasuredRoom:
    """Plays every seat of a game with nothing but take_action."""

    def __init__(self, client: LightClient, keys: list[str]) -> None:
        self._client, self._keys = client, keys
        self._state: Json = {"status": "waiting_for_others", "turn": "p1"}
        self.sizes: list[int] = []

    @staticmethod
    async def start(client: LightClient) -> "MeasuredRoom":
        return MeasuredRoom(client, (await client.start_game(SEATS))[1])

    async def play(self, actions: int) -> None:
        for _ in range(actions):
            state = self._state
            action = move(state) or {"type": "roll_dice"}  # or the next seat begins
            key = self._keys[int(state["turn"][1:]) - 1]
            id = secrets.token_hex(8)
            reply = await self._client.tool("take_action", agent_key=key, action_id=id, **action)
            self._state = reply["state"]
            self.sizes.append(self._client.reply_bytes)


async def cpu_of(server: MeasuredServer, work: Awaitable[object]) -> float:
    """Return the CPU seconds that the server spends while `work` runs."""
    before = server.cpu_seconds()
    await work
    return server.cpu_seconds() - before


async def host_on(server: MeasuredServer) -> LightClient:
    """Return a client that is signed in to a new account."""
    client = await LightClient.open(server.port)
    await client.sign_up()
    return client


async def against_nothing(folder: Path, url: str | None = None) -> Json:
    """Compare take_action with each do-nothing tool, on a quiet server and a busy one."""
    with ExitStack() as stack:
        real = stack.enter_context(arena(folder / "cost.db", url))
        baselines = {
            kind: stack.enter_context(started("-m", do_nothing.__name__, kind))
            for kind in do_nothing.KINDS
        }
        token = (await host_on(real)).token
        figures: Json = {}
        for callers in CALLERS:
            found = await _compare(real, token, baselines, callers)
            figures |= {f"{callers} at once: {label}": figure for label, figure in found.items()}
        return figures


async def _compare(
    real: MeasuredServer, token: str, baselines: dict[str, MeasuredServer], callers: int
) -> Json:
    tables = [
        await MeasuredRoom.start(await LightClient.open(real.port, token)) for _ in range(callers)
    ]
    clients = {
        kind: [await LightClient.open(server.port) for _ in tables]
        for kind, server in baselines.items()
    }

    async def echo(client: LightClient, table: MeasuredRoom) -> None:
        for size in table.sizes[-BURST:]:
            await client.tool("nothing", size=size)

    async def burst() -> list[float]:
        times = [await cpu_of(real, asyncio.gather(*(table.play(BURST) for table in tables)))]
        for kind, idle in baselines.items():
            times.append(await cpu_of(idle, asyncio.gather(*map(echo, clients[kind], tables))))
        return times

    await burst()  # to warm up
    bursts = [await burst() for _ in range(BURSTS)]
    calls = BURSTS * BURST * callers
    acting, *idling = (1000 * sum(times) / calls for times in zip(*bursts, strict=True))
    sizes = [size for table in tables for size in table.sizes]
    figures = {"mean reply, bytes": sum(sizes) / len(sizes), "take_action, ms": acting}
    for kind, idle in zip(baselines, idling, strict=True):
        figures |= {f"do-nothing, {kind}, ms": idle, f"ratio to {kind}": acting / idle}
    return figures


async def late_against_early(folder: Path) -> Json:
    """Compare actions 4,501 to 5,500 of one game with actions 26 to 75 of twenty others."""
    with arena(folder / "length.db") as server:
        client = await host_on(server)
        old = await MeasuredRoom.start(client)
        await old.play(4500)
        early = late = 0.0
        for _ in range(20):
            young = await MeasuredRoom.start(client)
            await young.play(25)
            early += await cpu_of(server, young.play(50))
            late += await cpu_of(server, old.play(50))
    return {"around action 50, ms": early, "around action 5,000, ms": late, "ratio": late / early}
