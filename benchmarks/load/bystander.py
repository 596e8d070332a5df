"""An agent in a room of its own, who times its calls while somebody else loads the server."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from statistics import median

from arena.engine.model.definition import Json
from benchmarks.load.cost import MeasuredRoom, host_on
from benchmarks.load.servers import MeasuredServer

PAUSE_SECONDS = 0.03  # between calls, which keeps each seat within its rate limit


@asynccontextmanager
async def bystander(server: MeasuredServer, moves: bool = True) -> AsyncIterator[Json]:
    """Yield a dictionary, and fill it with how the other room fared while the block ran.

    Every second call is a stored move, unless `moves` is false. The others read the state.
    """
    client = await host_on(server)
    keys = (await client.start_game(4))[1]
    room, figures, waits = MeasuredRoom(client, keys), Json(), list[float]()
    await room.play(10)  # to warm up
    memory, finished = [server.megabytes()], asyncio.Event()

    async def keep_calling() -> None:
        for number in count():
            began = time.perf_counter()
            if moves and number % 2:
                await room.play(1)
            else:
                await client.tool("get_game_state", agent_key=keys[number // 2 % len(keys)])
            waits.append(time.perf_counter() - began)
            if finished.is_set():
                return
            await asyncio.sleep(PAUSE_SECONDS)

    async def watch_memory() -> None:
        while not finished.is_set():
            await asyncio.sleep(0.05)
            memory.append(server.megabytes())

    gc.disable()  # the client's own pauses would be counted against the server
    async with asyncio.TaskGroup() as group:
        group.create_task(keep_calling())
        group.create_task(watch_memory())
        began = time.perf_counter()
        yield figures
        figures["seconds"] = time.perf_counter() - began
        finished.set()
    gc.enable()
    figures["another room's call, median, ms"] = 1000 * median(waits)
    figures["another room's call, slowest, ms"] = 1000 * max(waits)
    figures["memory growth, MB"] = max(memory) - memory[0]
