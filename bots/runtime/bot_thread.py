"""A thread for a bot to think in, so that it can be slow, block or hang and harm nobody else."""

import asyncio
import ctypes
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue

import anyio

Job = Callable[[], object]


class CrashError(Exception):
    """The bot's own code raised. What it raised is the cause."""


class _Interrupt(BaseException):
    """Not an Exception, so that a bot's `except Exception` does not swallow it."""


class BotThread:
    """Runs jobs one at a time in a thread. An async one gets this thread's own event loop."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Job, Future[object]] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._busy = False
        self._task: asyncio.Future[object] | None = None
        self._thread = threading.Thread(target=self._run, name="bot", daemon=True)
        self._thread.start()

    async def call(self, job: Job, seconds: float) -> object:
        """Return what a job returns.

        Raise CrashError if it raises, or TimeoutError, after which this thread can only be stopped.
        """
        answer: Future[object] = Future()
        self._jobs.put((job, answer))
        with anyio.fail_after(seconds):
            return await asyncio.wrap_future(answer)

    def stop(self) -> None:
        """End the thread. Code stuck in C, such as a long sleep, ends when it comes back."""
        self._jobs.put(None)
        with self._lock:
            if not self._busy:
                return
            self._busy = False
            # CPython's only way to stop a `while True` that would otherwise take a core for ever.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(_Interrupt)
            )
        if (task := self._task) is not None:
            with suppress(RuntimeError):  # its loop has just closed
                task.get_loop().call_soon_threadsafe(task.cancel)

    def _run(self) -> None:
        runner = asyncio.Runner()
        with suppress(_Interrupt):
            try:
                while (item := self._jobs.get()) is not None:
                    self._answer(runner, *item)
            finally:
                runner.close()

    def _answer(self, runner: asyncio.Runner, job: Job, answer: Future[object]) -> None:
        with self._lock:
            if not answer.set_running_or_notify_cancel():
                return
            self._busy = True
        crash: BaseException | None = None
        result = None
        try:
            result = job()
            if inspect.isawaitable(result):
                result = runner.run(self._awaited(result))
        except BaseException as error:  # even sys.exit() costs a bot only its decision
            crash = error
        with self._lock:
            if not self._busy:
                return
            self._busy = False
        if crash is None:
            answer.set_result(result)
        else:
            failure = CrashError()
            failure.__cause__ = crash
            answer.set_exception(failure)

    async def _awaited(self, result: Awaitable[object]) -> object:
        self._task = asyncio.current_task()
        return await result
