"""Retries a call that fails for a passing reason, with longer and longer pauses."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import anyio

T = TypeVar("T")


async def retry(
    call: Callable[[], Awaitable[T]],
    is_transient: Callable[[BaseException], bool],
    *,
    first: float,
    longest: float,
    patience: float,
    retry_after: Callable[[Any], float] = lambda error: 0.0,
) -> T:
    """Return what `call` returns, calling it again after each transient error.

    Pauses double from `first` to `longest` seconds, and none is shorter than `retry_after(error)`.
    Raise the last error once `patience` seconds from the first have passed, or would have to.
    """
    # The first try is made without tenacity, which takes 20 ms to import and 40 µs a call.
    try:
        return await call()
    except Exception as error:
        if not is_transient(error):
            raise
        first_error = error

    import tenacity

    # Half of each pause is random, so that seats which failed together do not return together.
    backoff = tenacity.wait_exponential(first / 2, longest / 2)
    jitter = tenacity.wait_random_exponential(first / 2, longest / 2)

    def time_left(state: tenacity.RetryCallState) -> float:
        return patience - (state.seconds_since_start or 0.0)

    def least_pause(state: tenacity.RetryCallState) -> float:
        assert state.outcome is not None
        return retry_after(state.outcome.exception())

    async for attempt in tenacity.AsyncRetrying(
        sleep=anyio.sleep,
        retry=tenacity.retry_if_exception(is_transient),
        wait=lambda s: min(time_left(s), max(least_pause(s), backoff(s) + jitter(s))),
        stop=lambda s: time_left(s) <= 0 or least_pause(s) > time_left(s),
        reraise=True,
    ):
        with attempt:
            if attempt.retry_state.attempt_number == 1:
                raise first_error
            return await call()
    raise AssertionError("tenacity ends only by returning or raising")
