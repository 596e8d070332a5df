"""Calls a model for a seat: retried, and paid for in advance."""

import json
import math
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import anyio

from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Json
from arena.players.errors import SetAsideError
from arena.players.prices import PROVIDER
from arena.players.pricing import Pricing
from arena.players.spending_cap import SpendingCap
from arena.players.usage import SeatUsage
from bots.llm import prompt
from bots.llm.providers.call_usage import CallUsage
from bots.llm.providers.errors import Meaning, ProviderError
from bots.llm.providers.provider import ModelReply, Provider
from bots.llm.recorder import Recorder
from bots.runtime.backoff import retry

T = TypeVar("T")

PATIENCE_VARIABLE = "ARENA_LLM_PATIENCE"
PATIENCE_SECONDS = 300.0
HIDDEN_PROMPT_TOKENS = 1000  # what a provider adds to explain tools to its model
UNLIMITED_THINKING_TOKENS = 128_000  # allowed for where a reply's limit may not bound its thinking
_STOPPED = ProviderError("The seat was stopped before the answer came", Meaning.STOPPED)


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
    call: Callable[[], Awaitable[T]], patience: float, heeds_retry_after: bool = True
) -> T:
    """Repeat a call to a provider after each passing error, for up to `patience` seconds."""
    return await retry(
        call,
        lambda error: isinstance(error, ProviderError) and error.meaning is Meaning.PASSING,
        first=min(1.0, patience / 100),
        longest=30.0,
        patience=patience,
        retry_after=lambda error: error.retry_after if heeds_retry_after else 0.0,
    )


def worst_case(request: Json, output_tokens: int, pricing: Pricing) -> float:
    """Return the most that a request can cost, in dollars.

    No tokenizer makes more than a token a byte, and none of them may be cached.
    """
    return pricing.worst_case(len(json.dumps(request)) + HIDDEN_PROMPT_TOKENS, output_tokens)


@dataclass(frozen=True, slots=True)
class AnsweredCall:
    """A model's reply, with the usage and the time of the call that brought it."""

    reply: ModelReply
    usage: CallUsage | None
    seconds: float


class PaidCaller:
    """Calls a seat's model, keeping to its spending cap and recording its usage."""

    def __init__(
        self,
        provider: Provider,
        usage: SeatUsage,
        spending_cap: SpendingCap | None,
        usage_changed: Callable[[], None] = lambda: None,
        recorder: Recorder | None = None,
    ) -> None:
        self._recorder = recorder or Recorder(provider)
        self._provider = provider
        self._usage = usage
        self._spending_cap = spending_cap
        self._usage_changed = usage_changed
        self._pricing = provider.pricing
        usage.price = self._pricing.rates() if self._pricing else None
        if usage.cost_usd is None and self._pricing:  # begun with no price: a cap must see the rest
            usage.cost_usd = self._pricing.cost_of_calls(usage)
        usage.settings = provider.spec.shown_settings
        # Whether a compatible server's limit covers thinking: unknown until it reports usage.
        self._limit_holds: bool | None = None if provider.spec.base_url else True

    async def ask(self, system: str, history: list[Json]) -> AnsweredCall:
        """Call the model, riding out passing errors.

        Raise ProviderError for any other, and SetAsideError if the provider stays down or the
        spending cap is reached.
        """
        patience = patience_seconds()
        try:
            return await retry_provider(lambda: self.ask_once(system, history), patience)
        except ProviderError as error:
            if error.meaning is not Meaning.PASSING:
                raise
            raise SetAsideError(
                f"The provider of {self._provider.spec.player} is still failing "
                f"after {patience:g} seconds of retries: {error}"
            ) from None

    async def ask_once(self, system: str, history: list[Json]) -> AnsweredCall:
        """Call the model in a form that its provider takes, and raise any error as it comes."""
        while True:
            try:
                request = self._provider.request(system, prompt.KEYLESS_TOOLS, history)
                return await self._paid_call(request | self._provider.passed_on)
            except ProviderError as error:
                if not self._provider.adapt(error):
                    raise

    async def _paid_call(self, request: Json) -> AnsweredCall:
        provider, spending_cap, pricing = self._provider, self._spending_cap, self._pricing
        held = margin = 0.0
        if pricing is not None:
            held = worst_case(request, provider.output_tokens, pricing)
            if not self._limit_holds:
                most = provider.output_tokens + UNLIMITED_THINKING_TOKENS
                margin = worst_case(request, most, pricing) - held
        if spending_cap is not None:
            if pricing is None:
                raise SetAsideError(f"A spending cap needs a price for {provider.spec.player}.")
            await spending_cap.reserve(held, margin)
        # A call that is cancelled or lost on the way may still be charged for.
        billed, used, unsure_usd = False, None, 0.0
        body: Json = {}
        failure: ProviderError | None = _STOPPED
        began = anyio.current_time()
        try:
            await self._recorder.request(request)
            billed, began = True, anyio.current_time()
            try:
                body = await provider.send(request)
            except ProviderError as error:
                body, used = error.body, provider.usage(error.body)
                billed = error.lost or used is not None
                unsure_usd = held if error.may_be_billed else 0.0
                raise
            used = provider.usage(body)
            reply, failure = provider.reply(body), None
        except ProviderError as error:
            failure = error
            if error.meaning is not Meaning.GARBLED:
                raise
            reply = ModelReply([], [], garbled=str(error))
        finally:
            seconds = anyio.current_time() - began
            # An error with no usage is reported as free, but the cap takes no chance on that.
            spent = self._record(used, held) if billed else unsure_usd
            if spending_cap is not None:
                with anyio.CancelScope(shield=True):
                    await spending_cap.settle(held, spent or 0.0, margin)
            bill = {
                "number": self._usage.calls if billed else None,
                "tokens": used and used.tokens,
                "cost_usd": spent if billed else 0.0,
                "seconds": round(seconds, 3),
            }
            self._recorder.reply(body, failure, bill)
            if billed:
                self._usage_changed()
        await self._recorder.flush()  # no move is stored before the call that led to it
        return AnsweredCall(reply, used, seconds)

    def _record(self, used: CallUsage | None, worst: float) -> float | None:
        """Add a call to the seat's usage and return its cost: `worst` if tokens are unknown."""
        usage, pricing = self._usage, self._pricing
        usage.calls += 1
        usage.unmetered_calls += used is None
        if used is not None:
            for kind, count in used.tokens.items():
                usage.tokens[kind] = usage.tokens.get(kind, 0) + count
            within_limit = used.tokens["output"] <= self._provider.output_tokens
            if self._limit_holds is not False:
                self._limit_holds = within_limit and not used.thinking_apart
        if used is not None and used.stated_usd is not None:
            spent, source = used.stated_usd, PROVIDER
        elif pricing is not None:
            spent, source = worst if used is None else pricing.cost(used.tokens), pricing.source
        else:
            usage.cost_usd = None
            return None
        if source not in usage.price_sources:
            usage.price_sources.append(source)
        if pricing is not None:
            usage.overrun_usd = max(usage.overrun_usd, spent - worst)
        if usage.cost_usd is not None:
            usage.cost_usd += spent
        return spent
