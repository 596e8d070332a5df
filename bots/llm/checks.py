"""Finds what would stop an LLM seat before any game: a bad key, model name or setting."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.players.errors import SetAsideError
from arena.players.spec import PlayerSpec
from bots.llm.api_keys import NO_KEY, api_key, key_variable
from bots.llm.paid_calls import PaidCaller, patience_seconds, retry_provider
from bots.llm.providers.errors import Meaning, ProviderError
from bots.llm.providers.provider import OUTPUT_TOKENS, Provider, output_tokens
from bots.llm.providers.vendors import default_api, vendor_of

T = TypeVar("T")

CHECK_SECONDS = 8.0
KEY_REFUSED = (401, 403)


def check_settings(spec: PlayerSpec) -> None:
    """Raise ArenaError for settings that cannot work, without a key or the network."""
    vendor, _, model = spec.player.partition(":")
    if not model.strip():
        raise ArenaError(f"Name the model: {vendor}:MODEL.")
    efforts = vendor_of(spec).efforts
    if isinstance(spec.reasoning, str) and spec.reasoning not in efforts:
        advice = did_you_mean(spec.reasoning, efforts)
        raise ArenaError(f"{spec.player} has no reasoning {quoted(spec.reasoning)}. {advice}")
    if isinstance(spec.reasoning, int) and spec.reasoning >= output_tokens(spec):
        raise ArenaError(f"{spec.player} needs max_output_tokens above its reasoning budget.")
    patience_seconds()


async def check_model(provider: Provider, caller: PaidCaller) -> None:
    """Raise ArenaError unless the provider takes the key, the model and the settings."""
    is_listed = await _find_model(provider)
    if objection := await provider.prepare():
        raise ArenaError(f"The provider of {provider.spec.player} rules out a setting. {objection}")
    if is_listed and not _refusable_settings(provider.spec):
        return
    hello = [{"role": "user", "content": "Say ok."}]
    try:
        with suppress(SetAsideError):  # the cap cannot cover this call, so no game's call either
            await _retried(lambda: caller.ask_once("Be brief.", hello))
    except ProviderError as error:
        # A game waits longer for a busy provider, and a filter says nothing about settings.
        if not (
            error.meaning is Meaning.FILTERED or (is_listed and error.meaning is Meaning.PASSING)
        ):
            raise ArenaError(_explain(provider.spec, error)) from None


async def _find_model(provider: Provider) -> bool:
    """Return whether the provider lists its models. Raise ArenaError if this is none of them."""
    spec, listed = provider.spec, {}
    try:
        listed = await _retried(provider.listed_models)
        if listed and not any(_same_model(provider.model, name) for name in listed):
            await _retried(provider.look_up_model)  # it may be an alias
    except ProviderError as error:
        if listed and error.meaning is not Meaning.PASSING:
            advice = did_you_mean(provider.model, listed)
            raise ArenaError(
                f"The provider of {spec.player} has no model {quoted(provider.model)}. {advice}"
            ) from None
        if listed or error.status in (None, 401):
            raise ArenaError(_explain(spec, error)) from None
    return bool(listed)


def _refusable_settings(spec: PlayerSpec) -> list[str]:
    """Return the settings that the host chose and that a model may not take."""
    chosen = {
        "reasoning": spec.reasoning,
        "temperature": spec.temperature is not None,
        "top_p": spec.top_p is not None,
        "max_output_tokens": (spec.max_output_tokens or 0) > OUTPUT_TOKENS,
        "api": spec.api not in (None, default_api(spec)),
    }
    named = [f"{name} = {getattr(spec, name)!r}" for name, is_chosen in chosen.items() if is_chosen]
    return named + ([f"{', '.join(spec.extra_body)} in extra_body"] if spec.extra_body else [])


def _explain(spec: PlayerSpec, error: ProviderError) -> str:
    player, settings = spec.player, " and ".join(_refusable_settings(spec))
    if error.meaning is Meaning.NO_CREDIT:
        return f"The account for {player} is out of credit or quota: {error}"
    if error.status in KEY_REFUSED and api_key(spec) == NO_KEY:
        return f"{player} needs a key: name the variable that holds it with api_key_env."
    if error.status in KEY_REFUSED:
        return f"The provider of {player} refused the key in {key_variable(spec)}: {error}"
    if settings and error.meaning is not Meaning.PASSING:
        return f"The provider of {player} refused a call with {settings}: {error}"
    return f"{player} does not answer; check the model's name and base_url: {error}"


def _same_model(model: str, listed: str) -> bool:
    """Return whether a listed name means this model.

    Ollama adds :latest to a name, Gemini models/, and OpenRouter takes :variants.
    """
    plain = listed.removeprefix("models/").removesuffix(":latest")
    return model in (listed, plain) or ("/" in model and model.partition(":")[0] == listed)


async def _retried(call: Callable[[], Awaitable[T]]) -> T:
    """Retry briefly, whatever Retry-After says."""
    patience = min(CHECK_SECONDS, patience_seconds())
    return await retry_provider(call, patience, heeds_retry_after=False)
