"""Threads that do the database's waiting, so that the event loop never does."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")
_Answer = asyncio.Future[Any]


class DatabaseThreads:
    """`run_in_executor` without its second future and its locks, which every action would pay."""

    def __init__(self, count: int) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], object], _Answer] | None] = SimpleQueue()
        self._threads = [Thread(target=self._work, name="store", daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        if not self._threads:
            raise RuntimeError("The store is closed.")
        answer = asyncio.get_running_loop().create_future()
        self._jobs.put((job, answer))
        return answer

    def close(self) -> None:
        """Finishes the jobs already given."""
        threads, self._threads = self._threads, []
        for _ in threads:
            self._jobs.put(None)
        for thread in threads:
            thread.join()

    def _work(self) -> None:
        while order := self._jobs.get():
            _do(*order)
            del order  # or an idle thread would keep its last job's data in memory


def _do(job: Callable[[], object], answer: _Answer) -> None:
    if answer.cancelled():
        return
    try:
        outcome = answer.set_result, job()
    except BaseException as error:
        outcome = answer.set_exception, error
    with suppress(RuntimeError):  # the loop has closed
        answer.get_loop().call_soon_threadsafe(_settle, answer, *outcome)


def _settle(answer: _Answer, settle: Callable[[Any], None], value: object) -> None:
    if not answer.cancelled():
        settle(value)
