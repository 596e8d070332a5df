"""Seats a language model, after making sure that it can be reached."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import TypeVar
from urllib.parse import urlsplit

import anyio.to_thread

from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.players.protocol import SeatContext
from arena.players.spec import PlayerSpec
from bots.llm import prompt
from bots.llm.decider import LlmDecider
from bots.llm.paid_calls import patience_seconds, retry_provider
from bots.llm.providers.provider import Provider, ProviderError, output_tokens
from bots.runtime.seat_client import SeatClient
from bots.runtime.seat_loop import play_seat

T = TypeVar("T")

EFFORTS = {
    "openai": ("none", "minimal", "low", "medium", "high", "xhigh", "max"),
    "anthropic": ("none", "low", "medium", "high", "xhigh", "max"),
}
LOOPBACK = ("localhost", "127.0.0.1", "::1")
NO_KEY = "unused"  # the libraries insist on one, even for a server that does not
CHECK_SECONDS = 8.0
KEY_REFUSED = (401, 403)


class LlmPlayer:
    """The SeatPlayer for a model. Making one checks its settings, without using the network."""

    def __init__(self, spec: PlayerSpec) -> None:
        self.spec = spec
        self._vendor, _, self._model = spec.player.partition(":")
        self._variable = spec.api_key_env or f"{self._vendor.upper()}_API_KEY"
        if not self._model.strip():
            raise ArenaError(f"Name the model: {self._vendor}:MODEL.")
        efforts = EFFORTS[self._vendor]
        if isinstance(spec.reasoning, str) and spec.reasoning not in efforts:
            advice = did_you_mean(spec.reasoning, efforts)
            raise ArenaError(f"{spec.player} has no reasoning {quoted(spec.reasoning)}. {advice}")
        if isinstance(spec.reasoning, int) and spec.reasoning >= output_tokens(spec):
            raise ArenaError(f"{spec.player} needs max_output_tokens above its reasoning budget.")
        self._key()
        patience_seconds()

    async def play(self, context: SeatContext) -> None:
        if self.spec.price is None:
            context.tally.cost_usd = None
        seat = SeatClient(context)
        async with self._provider(context) as provider:
            await play_seat(seat, LlmDecider(seat, provider))

    async def check(self) -> None:
        """Raise ArenaError unless the provider answers, takes the key and has the model."""
        async with self._provider(None) as provider:
            listed: list[str] = []
            try:
                try:
                    listed = await _retried(provider.listed_models)
                except ProviderError as error:
                    if error.status is None or error.status == 401:
                        raise
                if not listed:  # a server that lists nothing can only be tried
                    await _retried(partial(_send_tiny_request, provider))
                elif not any(_same_model(self._model, name) for name in listed):
                    await _retried(provider.look_up_model)  # it may be an alias
            except ProviderError as error:
                raise ArenaError(self._explain(error, listed)) from None

    def _explain(self, error: ProviderError, listed: list[str]) -> str:
        player = self.spec.player
        if listed and not error.is_transient:
            advice = did_you_mean(self._model, listed)
            return f"The provider of {player} has no model {quoted(self._model)}. {advice}"
        if error.status in KEY_REFUSED and self._key() == NO_KEY:
            return f"{player} needs a key: name the variable that holds it with api_key_env."
        if error.status in KEY_REFUSED:
            return f"The provider of {player} refused the key in {self._variable}: {error}"
        return f"{player} does not answer; check the model's name and base_url: {error}"

    def _key(self) -> str:
        url, named = self.spec.base_url, self.spec.api_key_env
        # A provider's key goes to another company's server only if the user names it.
        if url and not named and urlsplit(url).hostname not in LOOPBACK:
            return NO_KEY
        key = os.environ.get(self._variable, "").strip()
        if not key and (named or not url):
            variable = self._variable if self._variable.isupper() else "that api_key_env names"
            raise ArenaError(
                f"{self.spec.player} needs a key: set the environment variable {variable}."
            )
        if not (key.isascii() and key.isprintable()):
            raise ArenaError(f"The key in {self._variable} has stray characters. Copy it again.")
        return key or NO_KEY

    @asynccontextmanager
    async def _provider(self, context: SeatContext | None) -> AsyncIterator[Provider]:
        with context.off_the_clock() if context else nullcontext():
            provider = await anyio.to_thread.run_sync(self._connect)  # the import is slow
        try:
            yield provider
        finally:
            await provider.close()

    def _connect(self) -> Provider:
        if self._vendor == "anthropic":
            from bots.llm.providers.anthropic_api import AnthropicMessages

            return AnthropicMessages(self.spec, self._key())
        from bots.llm.providers.openai_apis import OpenAiChat, OpenAiResponses

        api = self.spec.api or ("chat" if self.spec.base_url else "responses")
        return (OpenAiChat if api == "chat" else OpenAiResponses)(self.spec, self._key())


def _same_model(model: str, listed: str) -> bool:
    """Return whether a listed name means this model.

    Ollama adds :latest to a name, Gemini models/, and OpenRouter takes :variants.
    """
    plain = listed.removeprefix("models/").removesuffix(":latest")
    return model in (listed, plain) or ("/" in model and model.partition(":")[0] == listed)


async def _send_tiny_request(provider: Provider) -> None:
    if not isinstance(provider.spec.reasoning, int):
        provider.output_tokens = 16
    hello = [{"role": "user", "content": "Say ok."}]
    await provider.send(provider.request("Be brief.", prompt.KEYLESS_TOOLS[:1], hello))


async def _retried(call: Callable[[], Awaitable[T]]) -> T:
    """Retry briefly, whatever Retry-After says. A 501 means that there is no such route."""
    return await retry_provider(
        call,
        min(CHECK_SECONDS, patience_seconds()),
        is_transient=lambda error: error.is_transient and error.status != 501,
        retry_after=lambda error: 0.0,
    )
