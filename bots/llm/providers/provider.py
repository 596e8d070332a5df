"""What the three wire formats have in common."""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import anyio
import httpx2
import orjson

from arena.engine.model.definition import Json
from arena.players.extra_body import plain_values
from arena.players.pricing import find_pricing
from arena.players.spec import PlayerSpec
from bots.llm.providers.call_usage import CallUsage
from bots.llm.providers.errors import (
    Meaning,
    ProviderError,
    Secrets,
    excerpt,
    meaning_of,
    read_error,
)

OUTPUT_TOKENS = 4096
REASONING_OUTPUT_TOKENS = 16_000
TIMEOUT_SECONDS = 180.0

# Reading the certificates costs more than a short game, and each game has a client of its own.
shared_ssl_context = cache(httpx2.create_ssl_context)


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
    text: str = ""
    cut_short: bool = False
    garbled: str = ""  # why the server could not read its call, and so kept the reply back


@dataclass(slots=True)
class Said:
    """All that a model put out, for its transcript: also what was cut short or declined."""

    model: object = None  # as the provider named it
    stop: object = None  # the provider's word for why the reply ended
    text: str = ""
    reasoning: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)


class Provider(ABC):
    """One model behind one client. A subclass speaks one wire format."""

    api = "other"  # as the setting names it
    library: ModuleType  # with APIError, APIStatusError and APITimeoutError, as openai has
    client: Any  # the library's async client, with its own retries off

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        self.spec = spec
        self.model = spec.player.partition(":")[2]
        self.timeout = spec.timeout_seconds or TIMEOUT_SECONDS
        self.output_tokens = output_tokens(spec)
        self.pricing = find_pricing(spec)
        # The settings that every API names alike, for the caller to add to each request.
        passed_on = {name: getattr(spec, name) for name in ("temperature", "top_p", "extra_body")}
        self.passed_on = {name: value for name, value in passed_on.items() if value is not None}
        self.secrets = Secrets(
            key, tuple(plain_values([spec.extra_body, _credentials(spec.base_url)]))
        )
        self._accepted = False  # whether a request of the present form has been answered
        self._limit_raised = False

    @abstractmethod
    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        """Return the body of a call. All before `history` never changes, so it is cached."""

    @abstractmethod
    def _create(self, request: Json) -> Awaitable[Any]:
        """Start the library's call, asking for the raw response."""

    @abstractmethod
    def _reply(self, body: Json) -> ModelReply:
        """Read a body. A missing or mistyped field may raise as it will."""

    def _read_said(self, body: Json, said: Said) -> None:
        """Fill `said` from a body. A missing or mistyped field may raise as it will."""
        reply = self._reply(body)
        said.text, said.tool_calls = reply.text, reply.calls

    @abstractmethod
    def _usage(self, body: Json) -> CallUsage:
        """Read a body's usage. A missing or mistyped field may raise as it will."""

    @abstractmethod
    def results(self, results: list[ToolResult]) -> list[Json]:
        """Return the answers to a reply's calls, as history."""

    async def send(self, request: Json) -> Json:
        """Make a call and return its JSON body, or raise ProviderError."""
        body = await self._body(self._create(request))
        self._accepted = True
        return body

    def reply(self, body: Json) -> ModelReply:
        """Return the reply in a body, or raise ProviderError if it holds none."""
        try:
            return self._reply(body)
        except (LookupError, TypeError, AttributeError):
            raise ProviderError(
                f"its answer holds no reply: {excerpt(body, self.secrets)}"
            ) from None

    def said(self, body: Json) -> Said:
        """Return as much as can be read of what the model put out, in a reply or an error."""
        said = Said(body.get("model"))
        with suppress(LookupError, TypeError, AttributeError, ProviderError):
            self._read_said(body, said)
        return said

    def usage(self, body: Json) -> CallUsage | None:
        """Return what a call used, or None if the provider did not say."""
        try:
            usage = self._usage(body)
        except (LookupError, TypeError, AttributeError):
            return None
        return usage if usage.is_sound else None

    def make_room_to_think(self) -> bool:
        """Raise the arena's own default limit on a reply, once. Return whether it was raised."""
        chosen = self.spec.max_output_tokens or self.spec.reasoning
        if chosen or self._limit_raised or self.output_tokens >= REASONING_OUTPUT_TOKENS:
            return False
        self.output_tokens = REASONING_OUTPUT_TOKENS
        self._limit_raised, self._accepted = True, False
        return True

    def adapt(self, error: ProviderError) -> bool:
        """Give up a choice of the arena's own that may have been refused. Return whether any was.

        The host's settings are never changed.
        """
        if self._accepted or error.meaning not in (Meaning.BAD_REQUEST, Meaning.TOO_LONG):
            return False
        if self._limit_raised and self.output_tokens > OUTPUT_TOKENS:
            self.output_tokens = max(OUTPUT_TOKENS, self.output_tokens // 2)
            return True
        return error.meaning is Meaning.BAD_REQUEST and self._adapt_format(error)

    def _adapt_format(self, error: ProviderError) -> bool:
        """Do the wire format's own part of `adapt`."""
        return False

    async def prepare(self) -> str | None:
        """Fit requests to what the provider says of the model, which is free.

        Return a sentence if that shows that a setting cannot work.
        """
        return None

    async def listed_models(self) -> dict[str, Json]:
        """Return the provider's entry for each model, by its id."""
        body = await self._body(self.client.models.with_raw_response.list())
        listed = body.get("data")
        entries = listed if isinstance(listed, list) else []
        return {
            str(each["id"]): each for each in entries if isinstance(each, dict) and "id" in each
        }

    async def look_up_model(self) -> Json:
        """Return the provider's entry for the model, or raise ProviderError."""
        return await self._body(self.client.models.with_raw_response.retrieve(self.model))

    async def close(self) -> None:
        with anyio.CancelScope(shield=True):
            await self.client.close()

    def _check_stop(self, reason: object, explanation: object = None) -> None:
        """Raise ProviderError if a reply's reason for stopping means that it failed."""
        if meaning := meaning_of(str(reason)):
            why = f"{reason}: {explanation}" if explanation else reason
            raise ProviderError(f"the reply ended in {excerpt(why, self.secrets)}", meaning)

    def _error(self, said: object, response: httpx2.Response | None = None) -> ProviderError:
        status, headers = (response.status_code, response.headers) if response else (200, {})
        return read_error(said, status, headers, self.secrets)

    async def _body(self, call: Awaitable[Any]) -> Json:
        try:
            # The library's own timeout is per read, which a trickle of keep-alive bytes defeats.
            with anyio.fail_after(self.timeout):
                response: httpx2.Response = (await call).http_response
                await response.aread()
        except (TimeoutError, self.library.APITimeoutError):
            raise ProviderError(f"no answer in {self.timeout:g} seconds", lost=True) from None
        except self.library.APIStatusError as error:
            response = error.response
        except (self.library.APIError, httpx2.HTTPError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError):
                raise ProviderError(f"cannot connect to {self.client.base_url.host}") from None
            raise ProviderError("the connection broke", lost=True) from None
        try:
            body = orjson.loads(response.content)  # strict: it takes nothing that cannot go back
        except ValueError:
            body = response.text
        if isinstance(body, list) and len(body) == 1:  # as Gemini wraps its errors
            [body] = body
        if not isinstance(body, dict):
            if response.is_success:
                raise ProviderError(
                    f"its answer is not JSON: {excerpt(body, self.secrets)}", lost=True
                )
            raise self._error(body or response.reason_phrase, response)
        if not response.is_success or body.get("error") or body.get("object") == "error":
            # Beside an `error` may stand the whole request, whose words mean nothing here.
            said = body["error"] if isinstance(body.get("error"), dict) else body
            raise replace(self._error(said, response), body=body)
        return body


def _credentials(url: str | None) -> list[str]:
    """Return what may be secret in an address, in each form in which a server gets it."""
    parts = urlsplit(url or "")
    found = [value for _, value in parse_qsl(parts.query)]
    if parts.username or parts.password:
        user, password = parts.username or "", parts.password or ""
        header = b64encode(unquote(f"{user}:{password}").encode()).decode()
        found += [user, password, unquote(user), unquote(password), header]
    return found


def output_tokens(spec: PlayerSpec) -> int:
    """Return the most tokens that a reply may take, reasoning included."""
    if spec.max_output_tokens:
        return spec.max_output_tokens
    if isinstance(spec.reasoning, int):
        return spec.reasoning + OUTPUT_TOKENS
    return OUTPUT_TOKENS if spec.reasoning in (None, "none") else REASONING_OUTPUT_TOKENS
