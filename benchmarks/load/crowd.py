"""500 live rooms, 2,000 open waits and 500 spectators, at 100 actions a second."""

import asyncio
import gc
import random
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

from arena.engine.model.definition import Json
from benchmarks.load.client import LightClient
from benchmarks.load.cost import host_on
from benchmarks.load.servers import arena
from benchmarks.plain_agent import move

ROOMS = 500
SEATS = 5  # one is thinking, so four wait
RATE = 100
SECONDS = 55  # longer than a wait, so that time-outs are part of the load


@dataclass
class Crowd:
    """The agents and spectators of every room, and what they have measured."""

    port: int
    chance: random.Random = field(default_factory=lambda: random.Random(1))
    ready: asyncio.Queue[asyncio.Event] = field(default_factory=asyncio.Queue)
    last_sent: dict[str, float] = field(default_factory=dict)  # a room's latest action
    wakes: list[float] = field(default_factory=list)
    open_waits: int = 0
    actions: int = 0
    steps_watched: int = 0

    async def agent(self, room: str, key: str) -> None:
        client = await LightClient.open(self.port)
        state: Json = {"status": "waiting_for_others"}
        seconds = self.chance.uniform(5, 50)  # out of step with the others
        while True:
            if action := move(state):
                self.ready.put_nowait(go := asyncio.Event())
                await go.wait()
                self.last_sent[room] = time.perf_counter()
                state = (await client.tool("take_action", agent_key=key, **action))["state"]
                self.actions += 1
                continue
            self.open_waits += 1
            reply = await client.tool("wait_for_turn", agent_key=key, timeout_seconds=seconds)
            self.open_waits -= 1
            state, seconds = reply["state"], 50
            if reply["woke_because"] == "your_turn" and room in self.last_sent:
                self.wakes.append(time.perf_counter() - self.last_sent[room])

    async def spectator(self, room: str) -> None:
        client = await LightClient.open(self.port)
        client.send("GET", f"{room}/events")
        while line := await client.reader.readline():
            self.steps_watched += line.startswith(b"event: step")

    async def release_actions(self) -> None:
        """Let agents act at random times, whether or not the server keeps up."""
        times = sorted(self.chance.uniform(0, SECONDS) for _ in range(RATE * SECONDS))
        began = time.perf_counter()
        for at in times:
            await asyncio.sleep(began + at - time.perf_counter())
            (await self.ready.get()).set()


async def hold_a_crowd(folder: Path, url: str | None = None) -> Json:
    """Measure memory, CPU and how soon agents are woken, with the whole crowd connected."""
    with arena(folder / "crowd.db", url) as server:
        host, crowd = await host_on(server), Crowd(server.port)
        games = [await host.start_game(SEATS) for _ in range(ROOMS)]
        async with asyncio.TaskGroup() as group:
            tasks = []
            for room, keys in games:
                tasks.append(group.create_task(crowd.spectator(room)))
                tasks += [group.create_task(crowd.agent(room, key)) for key in keys]
                await host.tool("get_game_state", agent_key=keys[0])  # arrive no faster than served
            await asyncio.sleep(1)
            gc.disable()  # the client's own pauses would be counted against the server
            began, cpu, waits, memory = time.perf_counter(), server.cpu_seconds(), [], []
            releasing = group.create_task(crowd.release_actions())
            while not (await asyncio.wait([releasing], timeout=0.5))[0]:
                waits.append(crowd.open_waits)
                memory.append(server.megabytes())
            seconds, cpu = time.perf_counter() - began, server.cpu_seconds() - cpu
            await asyncio.sleep(0.5)
            gc.enable()
            stopping = server.seconds_to_stop()  # blocks, so no client leaves meanwhile
            for task in tasks:
                task.cancel()
    percentiles = quantiles(crowd.wakes, n=100, method="inclusive")
    return {
        "live rooms, each with a spectator": ROOMS,
        "open waits, mean": sum(waits) / len(waits),
        "actions a second": crowd.actions / seconds,
        "actions": crowd.actions,
        "steps seen by spectators": crowd.steps_watched,
        "peak memory, MB": max(memory),
        "server CPU, % of a core": 100 * cpu / seconds,
        "agents woken": len(crowd.wakes),
        "wake, median, ms": 1000 * percentiles[49],
        "wake, 99th percentile, ms": 1000 * percentiles[98],
        "wake, slowest, ms": 1000 * max(crowd.wakes),
        "stop after SIGTERM, s": stopping,
    }
