"""The vendors that a PLAYER can name, as in openai:MODEL, and how to connect to each.

Their libraries take seconds to import, so each is imported only when it connects.
"""

from collections.abc import Callable
from dataclasses import dataclass

from arena.players.spec import PlayerSpec
from bots.llm.providers.provider import Provider


@dataclass(frozen=True, slots=True)
class Vendor:
    """What is known of a vendor without importing its library."""

    key_variable: str  # where its key is, unless `api_key_env` names another variable
    efforts: tuple[str, ...]  # the words that `reasoning` may be
    connect: Callable[[PlayerSpec, str], Provider]  # given the settings and the key


def default_api(spec: PlayerSpec) -> str:
    """Return the API that an LLM seat uses unless its `api` names another."""
    if spec.player.startswith("anthropic:"):
        return "messages"
    return "chat" if spec.base_url else "responses"


def _connect_openai(spec: PlayerSpec, key: str) -> Provider:
    from bots.llm.providers.openai_apis import OpenAiChat, OpenAiResponses

    api = spec.api or default_api(spec)
    return (OpenAiChat if api == "chat" else OpenAiResponses)(spec, key)


def _connect_anthropic(spec: PlayerSpec, key: str) -> Provider:
    from bots.llm.providers.anthropic_api import AnthropicMessages

    return AnthropicMessages(spec, key)


VENDORS = {
    "openai": Vendor(
        key_variable="OPENAI_API_KEY",
        efforts=("none", "minimal", "low", "medium", "high", "xhigh", "max"),
        connect=_connect_openai,
    ),
    "anthropic": Vendor(
        key_variable="ANTHROPIC_API_KEY",
        efforts=("none", "low", "medium", "high", "xhigh", "max"),
        connect=_connect_anthropic,
    ),
}


def vendor_of(spec: PlayerSpec) -> Vendor:
    """Return the vendor that an LLM seat names before its colon."""
    return VENDORS[spec.player.partition(":")[0]]
