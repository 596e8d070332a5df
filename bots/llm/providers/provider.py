"""What the three wire formats have in common, and how a call to any of them can fail."""

import math
from abc import ABC, abstractmethod
from collections.abc import Awaitable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import anyio
import httpx2
import orjson

from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.players.spec import PlayerSpec

OUTPUT_TOKENS = 4096
REASONING_OUTPUT_TOKENS = 16_000
TIMEOUT_SECONDS = 180.0
TRANSIENT_STATUSES = (408, 409, 429)


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's request to run one tool."""

    id: str
    name: str
    arguments: object  # an object, or JSON text that may be broken


@dataclass(frozen=True, slots=True)
class ToolResult:
    """The answer to a ToolCall."""

    call: ToolCall
    text: str
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class ModelReply:
    """One reply of a model, whatever the wire format."""

    history: list[Json]  # what goes back to the provider, as it came
    calls: list[ToolCall]
    cut_short: bool = False


@dataclass(slots=True)
class ProviderError(Exception):
    """A call to a provider failed. `status` is None if no HTTP error came back."""

    why: str
    status: int | None = None
    billed: bool = False  # the provider may have done the work all the same
    retry_after: float = 0.0

    @property
    def is_transient(self) -> bool:
        return self.status is None or self.status >= 500 or self.status in TRANSIENT_STATUSES

    def __str__(self) -> str:
        return self.why.rstrip(".") + "."


class Provider(ABC):
    """One model behind one client. A subclass speaks one wire format."""

    library: ModuleType  # with APIError, APIStatusError and APITimeoutError, as openai has
    client: Any  # the library's async client, with its own retries off

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        self.spec = spec
        self.model = spec.player.partition(":")[2]
        self.timeout = spec.timeout_seconds or TIMEOUT_SECONDS
        self.output_tokens = output_tokens(spec)
        self._key = key

    @abstractmethod
    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        """Return the body of a call. All before `history` never changes, so it is cached."""

    @abstractmethod
    def _create(self, request: Json) -> Awaitable[Any]:
        """Start the library's call, asking for the raw response."""

    @abstractmethod
    def _reply(self, body: Json) -> ModelReply:
        """Read a body. A missing or mistyped field may raise as it will."""

    @abstractmethod
    def _usage(self, usage: Json) -> dict[str, int]:
        """Return the tokens by kind: input, cached_input, cache_write and output."""

    @abstractmethod
    def results(self, results: list[ToolResult]) -> list[Json]:
        """Return the answers to a reply's calls, as history."""

    async def send(self, request: Json) -> Json:
        """Make a call and return its JSON body, or raise ProviderError."""
        return await self._body(self._create(request))

    def reply(self, body: Json) -> ModelReply:
        """Return the reply in a body, or raise ProviderError if it holds none."""
        try:
            if not body.get("error"):
                return self._reply(body)
        except (LookupError, TypeError, AttributeError):
            pass
        raise ProviderError(
            f"its answer holds no reply: {self._excerpt(body.get('error') or body)}"
        )

    def usage(self, body: Json) -> dict[str, int] | None:
        """Return the tokens by kind, each counted once, or None if the provider did not say."""
        try:
            tokens = self._usage(body["usage"])
        except (LookupError, TypeError, AttributeError):
            return None
        sound = all(type(count) is int and count >= 0 for count in tokens.values())
        return tokens if sound and any(tokens.values()) else None

    async def listed_models(self) -> list[str]:
        body = await self._body(self.client.models.with_raw_response.list())
        listed = body.get("data")
        entries = listed if isinstance(listed, list) else []
        return [str(entry["id"]) for entry in entries if isinstance(entry, dict) and "id" in entry]

    async def look_up_model(self) -> None:
        """Raise ProviderError unless the provider knows the model."""
        await self._body(self.client.models.with_raw_response.retrieve(self.model))

    async def close(self) -> None:
        with anyio.CancelScope(shield=True):
            await self.client.close()

    async def _body(self, call: Awaitable[Any]) -> Json:
        try:
            # The library's own timeout is per read, which a trickle of keep-alive bytes defeats.
            with anyio.fail_after(self.timeout):
                response: httpx2.Response = (await call).http_response
                await response.aread()
        except (TimeoutError, self.library.APITimeoutError):
            raise ProviderError(f"no answer in {self.timeout:g} seconds", billed=True) from None
        except self.library.APIStatusError as error:
            raise ProviderError(
                f"HTTP {error.status_code}, {self._excerpt(error.body or error.message)}",
                status=error.status_code,
                retry_after=_retry_after(error.response),
            ) from None
        except (self.library.APIError, httpx2.HTTPError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError):
                raise ProviderError(f"cannot connect to {self.client.base_url.host}") from None
            raise ProviderError("the connection broke", billed=True) from None
        try:
            body = orjson.loads(response.content)  # strict: it takes nothing that cannot go back
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise ProviderError(
                f"its answer is not JSON: {self._excerpt(response.text)}", billed=True
            )
        return body

    def _excerpt(self, said: object) -> str:
        """Return the provider's own words, cut short and with no key, fit to show to watchers."""
        while isinstance(said, dict) and (inner := said.get("error") or said.get("message")):
            said = inner
        text = str(said)[:2000]
        text = clean_text(text.replace(self._key, "[key]") if len(self._key) > 7 else text)
        return text[:240]


def output_tokens(spec: PlayerSpec) -> int:
    """Return the most tokens that a reply may take, reasoning included."""
    if spec.max_output_tokens:
        return spec.max_output_tokens
    if isinstance(spec.reasoning, int):
        return spec.reasoning + OUTPUT_TOKENS
    return OUTPUT_TOKENS if spec.reasoning in (None, "none") else REASONING_OUTPUT_TOKENS


def _retry_after(response: httpx2.Response) -> float:
    try:
        seconds = float(response.headers.get("retry-after", 0))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) else 0.0
