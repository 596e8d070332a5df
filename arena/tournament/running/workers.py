"""Where games among bots are played and all games are scored: other processes, or a cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import TYPE_CHECKING, Protocol, TypeVar

import anyio
import anyio.to_process

from arena.engine.errors import ArenaError
from arena.extras import needs_extra
from arena.garbage_collection import collect_seldom
from arena.tournament.running.set_aside import GameSetAside

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

CONNECT_SECONDS = 10
TRIES = 2


class Workers(Protocol):
    """Somewhere to run work outside this process."""

    @property
    def slots(self) -> int:
        """How much work to hand over at once."""

    async def run(self, work: Callable[[], T]) -> T: ...


class ProcessWorkers:
    """Worker processes on this machine. They end when this one does, however it ends."""

    def __init__(self, jobs: int, *, low_priority: bool = False) -> None:
        self.slots = jobs
        self._limiter = anyio.CapacityLimiter(jobs)
        self._low_priority = low_priority

    async def run(self, work: Callable[[], T]) -> T:
        for _ in range(TRIES):
            try:
                return await anyio.to_process.run_sync(
                    _work,
                    work,
                    os.getpid(),
                    self._low_priority,
                    cancellable=True,
                    limiter=self._limiter,
                )
            except anyio.BrokenWorkerProcess:
                continue
        raise GameSetAside(
            "A worker process died twice in one game. A bot may be ending it or using up memory."
        )


def _work(work: Callable[[], T], parent: int, low_priority: bool) -> T:
    _prepare_process(parent, low_priority)
    return work()


@cache
def _prepare_process(parent: int, low_priority: bool) -> None:
    def follow_parent() -> None:
        # This has to poll: a killed parent sends no word, a worker deep in a game reads no pipe,
        # and there is no portable way to wait for a process that is not one's child.
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if sys.platform != "win32":
        threading.Thread(target=follow_parent, daemon=True).start()
        if low_priority:
            os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    collect_seldom()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class ClusterWorkers:
    """The workers of a Dask scheduler, which plays a game again elsewhere if its worker dies."""

    def __init__(self, client: "Client", slots: int) -> None:
        self.slots = slots
        self._client = client

    async def run(self, work: Callable[[], T]) -> T:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            result: T = await self._client.submit(work, pure=False)
        except KilledWorker:
            raise GameSetAside("One game ended several of the cluster's workers.") from None
        except (FutureCancelledError, OSError) as error:
            raise ArenaError(
                f"The cluster was lost ({type(error).__name__}). Run the command again to resume."
            ) from None
        return result


@asynccontextmanager
async def open_workers(
    jobs: int | None, cluster: str | None, notice: Callable[[str], None]
) -> AsyncIterator[Workers]:
    """Open local processes, or connect to the cluster at that address.

    They play `jobs` games at once: by default one a core, or enough to keep a cluster busy.
    """
    if cluster is None:
        yield ProcessWorkers(jobs or os.cpu_count() or 1)
        return
    client = await _connect(cluster)
    try:
        threads = sum((await client.nthreads()).values())  # type: ignore[no-untyped-call]
        if not threads:
            notice(f"The cluster has no workers yet. Start some with: dask worker {cluster}")
        yield ClusterWorkers(client, jobs or max(2 * threads, 8))
    finally:
        with anyio.move_on_after(CONNECT_SECONDS, shield=True):
            await client.close()  # type: ignore[no-untyped-call]


async def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise ArenaError(needs_extra("--cluster", "cluster")) from None
    try:
        client: Client = await Client(  # type: ignore[no-untyped-call]
            address, asynchronous=True, timeout=CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise ArenaError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from None
    return client
