"""Finds what would stop an LLM seat before any game: a bad setting, key or model name."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.players.spec import PlayerSpec
from bots.llm import prompt
from bots.llm.api_keys import NO_KEY, api_key, key_variable
from bots.llm.paid_calls import patience_seconds, retry_provider
from bots.llm.providers.provider import Provider, ProviderError, output_tokens
from bots.llm.providers.vendors import vendor_of

T = TypeVar("T")

CHECK_SECONDS = 8.0
KEY_REFUSED = (401, 403)


def check_settings(spec: PlayerSpec) -> None:
    """Raise ArenaError for settings that cannot work, without using the network."""
    vendor, _, model = spec.player.partition(":")
    if not model.strip():
        raise ArenaError(f"Name the model: {vendor}:MODEL.")
    efforts = vendor_of(spec).efforts
    if isinstance(spec.reasoning, str) and spec.reasoning not in efforts:
        advice = did_you_mean(spec.reasoning, efforts)
        raise ArenaError(f"{spec.player} has no reasoning {quoted(spec.reasoning)}. {advice}")
    if isinstance(spec.reasoning, int) and spec.reasoning >= output_tokens(spec):
        raise ArenaError(f"{spec.player} needs max_output_tokens above its reasoning budget.")
    api_key(spec)
    patience_seconds()


async def check_model(provider: Provider) -> None:
    """Raise ArenaError unless the provider answers, takes the key and has the model."""
    listed: list[str] = []
    try:
        try:
            listed = await _retried(provider.listed_models)
        except ProviderError as error:
            if error.status is None or error.status == 401:
                raise
        if not listed:  # a server that lists nothing can only be tried
            await _retried(partial(_send_tiny_request, provider))
        elif not any(_same_model(provider.model, name) for name in listed):
            await _retried(provider.look_up_model)  # it may be an alias
    except ProviderError as error:
        raise ArenaError(_explain(provider, error, listed)) from None


def _explain(provider: Provider, error: ProviderError, listed: list[str]) -> str:
    spec, player = provider.spec, provider.spec.player
    if listed and not error.is_transient:
        advice = did_you_mean(provider.model, listed)
        return f"The provider of {player} has no model {quoted(provider.model)}. {advice}"
    if error.status in KEY_REFUSED and api_key(spec) == NO_KEY:
        return f"{player} needs a key: name the variable that holds it with api_key_env."
    if error.status in KEY_REFUSED:
        return f"The provider of {player} refused the key in {key_variable(spec)}: {error}"
    return f"{player} does not answer; check the model's name and base_url: {error}"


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
