"""Calls a model for a seat: off the clock, retried, and paid for in advance."""

import json
import math
import os

import anyio

from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Json
from arena.players.prices import Price
from arena.players.protocol import SeatContext, SetAsideError
from bots.llm.providers.provider import ModelReply, Provider, ProviderError
from bots.runtime.backoff import Backoff

PATIENCE_VARIABLE = "ARENA_LLM_PATIENCE"
PATIENCE_SECONDS = 300.0
HIDDEN_PROMPT_TOKENS = 1000  # what a provider adds to explain tools to its model


def patience_seconds() -> float:
    given = os.environ.get(PATIENCE_VARIABLE) or str(PATIENCE_SECONDS)
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ArenaError(f"{PATIENCE_VARIABLE} must be a number of seconds, not {quoted(given)}.")
    return seconds


def provider_backoff(patience: float) -> Backoff:
    return Backoff(first=min(1.0, patience / 100), longest=30.0, patience=patience)


def worst_case(request: Json, output_tokens: int, price: Price) -> float:
    """No tokenizer makes more than a token a byte, and none of them may be cached."""
    input_tokens = len(json.dumps(request)) + HIDDEN_PROMPT_TOKENS
    dearest = max(map(price.of, ("input", "cached_input", "cache_write")))
    return input_tokens * dearest + output_tokens * price.of("output")


class PaidCaller:
    def __init__(self, provider: Provider, context: SeatContext) -> None:
        self._provider = provider
        self._context = context
        self._price = provider.spec.price

    async def ask(self, request: Json) -> tuple[ModelReply, float]:
        """The reply, and the seconds that the call which brought it took.

        Raises ProviderError if the request itself is refused, and SetAsideError if the provider
        stays down or the purse is empty.
        """
        patience = patience_seconds()
        backoff = provider_backoff(patience)
        with self._context.off_the_clock():
            while True:
                try:
                    body, seconds = await self._paid_call(request)
                    return self._provider.reply(body), seconds
                except ProviderError as error:
                    if not error.passing:
                        raise
                    if not await backoff.pause(at_least=error.retry_after):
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
        billed, usage = True, None
        began = anyio.current_time()
        try:
            body = await self._provider.send(request)
            usage = self._provider.usage(body)
            billed = usage is not None or not body.get("error")
            return body, anyio.current_time() - began
        except ProviderError as error:
            billed = error.billed
            raise
        finally:
            spent = self._account(usage, held) if billed else 0.0
            if spending_cap is not None:
                with anyio.CancelScope(shield=True):
                    await spending_cap.settle(held, spent)
            if billed:
                self._context.tally_changed()

    def _account(self, usage: dict[str, int] | None, worst: float) -> float:
        tally, price = self._context.tally, self._price
        tally.calls += 1
        tally.unmetered_calls += usage is None
        for kind, count in (usage or {}).items():
            tally.tokens[kind] = tally.tokens.get(kind, 0) + count
        if price is None:
            tally.cost_usd = None
            return 0.0
        spent = worst if usage is None else sum(n * price.of(kind) for kind, n in usage.items())
        if tally.cost_usd is not None:
            tally.cost_usd += spent
        return spent
