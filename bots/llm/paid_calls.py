"""Calls a model for a seat: off the clock, retried, and paid for in advance."""

import json
import math
import os
from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio

from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Json
from arena.players.errors import SetAsideError
from arena.players.prices import Price
from arena.players.protocol import SeatContext
from bots.llm.providers.provider import ModelReply, Provider, ProviderError
from bots.runtime.backoff import retry

T = TypeVar("T")

PATIENCE_VARIABLE = "ARENA_LLM_PATIENCE"
PATIENCE_SECONDS = 300.0
HIDDEN_PROMPT_TOKENS = 1000  # what a provider adds to explain tools to its model


def patience_seconds() -> float:
    """Return how long a failing provider is retried. Raise ArenaError for a bad setting."""
    given = os.environ.get(PATIENCE_VARIABLE) or str(PATIENCE_SECONDS)
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ArenaError(f"{PATIENCE_VARIABLE} must be a number of seconds, not {quoted(given)}.")
    return seconds


async def retry_provider(
    call: Callable[[], Awaitable[T]],
    patience: float,
    is_transient: Callable[[ProviderError], bool] = lambda error: error.is_transient,
    retry_after: Callable[[ProviderError], float] = lambda error: error.retry_after,
) -> T:
    """Repeat a call to a provider after each transient error, for up to `patience` seconds."""
    return await retry(
        call,
        lambda error: isinstance(error, ProviderError) and is_transient(error),
        first=min(1.0, patience / 100),
        longest=30.0,
        patience=patience,
        retry_after=retry_after,
    )


def worst_case(request: Json, output_tokens: int, price: Price) -> float:
    """Return the most that a request can cost, in dollars.

    No tokenizer makes more than a token a byte, and none of them may be cached.
    """
    input_tokens = len(json.dumps(request)) + HIDDEN_PROMPT_TOKENS
    dearest = max(map(price.of, ("input", "cached_input", "cache_write")))
    return input_tokens * dearest + output_tokens * price.of("output")


class PaidCaller:
    """Calls a seat's model, keeping to its spending cap and recording its usage."""

    def __init__(self, provider: Provider, context: SeatContext) -> None:
        self._provider = provider
        self._context = context
        self._price = provider.spec.price

    async def ask(self, request: Json) -> tuple[ModelReply, float]:
        """Return the model's reply, and the seconds that the call which brought it took.

        Raise ProviderError if the request itself is refused, and SetAsideError if the provider
        stays down or the spending cap is reached.
        """
        patience = patience_seconds()

        async def ask_once() -> tuple[ModelReply, float]:
            body, seconds = await self._paid_call(request)
            return self._provider.reply(body), seconds

        with self._context.off_the_clock():
            try:
                return await retry_provider(ask_once, patience)
            except ProviderError as error:
                if not error.is_transient:
                    raise
                raise SetAsideError(
                    f"The provider of {self._provider.spec.player} is still failing "
                    f"after {patience:g} seconds of retries: {error}"
                ) from None

    async def _paid_call(self, request: Json) -> tuple[Json, float]:
        spending_cap, price = self._context.spending_cap, self._price
        held = worst_case(request, self._provider.output_tokens, price) if price else 0.0
        if spending_cap is not None:
            if price is None:
                raise SetAsideError(
                    f"A spending cap needs a price for {self._provider.spec.player}."
                )
            await spending_cap.reserve(held)
        # A call that is cancelled or lost on the way may still be charged for.
        billed, tokens = True, None
        began = anyio.current_time()
        try:
            body = await self._provider.send(request)
            tokens = self._provider.usage(body)
            billed = tokens is not None or not body.get("error")
            return body, anyio.current_time() - began
        except ProviderError as error:
            billed = error.billed
            raise
        finally:
            spent = self._record_usage(tokens, held) if billed else 0.0
            if spending_cap is not None:
                with anyio.CancelScope(shield=True):
                    await spending_cap.settle(held, spent)
            if billed:
                self._context.usage_changed()

    def _record_usage(self, tokens: dict[str, int] | None, worst: float) -> float:
        """Add a call to the seat's usage and return its cost: `worst` if tokens are unknown."""
        usage, price = self._context.usage, self._price
        usage.calls += 1
        usage.unmetered_calls += tokens is None
        for kind, count in (tokens or {}).items():
            usage.tokens[kind] = usage.tokens.get(kind, 0) + count
        if price is None:
            usage.cost_usd = None
            return 0.0
        spent = worst if tokens is None else sum(n * price.of(kind) for kind, n in tokens.items())
        if usage.cost_usd is not None:
            usage.cost_usd += spent
        return spent
