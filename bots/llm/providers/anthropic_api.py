"""anthropic:MODEL, over Messages."""

from collections.abc import Awaitable
from typing import Any

import anthropic

from arena.engine.model.definition import Json
from arena.players.spec import PlayerSpec
from bots.llm.providers.call_usage import CallUsage, anthropic_usage
from bots.llm.providers.errors import ProviderError
from bots.llm.providers.provider import (
    REASONING_OUTPUT_TOKENS,
    ModelReply,
    Provider,
    Said,
    ToolCall,
    ToolResult,
    shared_ssl_context,
)

CACHED = {"cache_control": {"type": "ephemeral"}}
SAMPLING = ("temperature", "top_p")
EFFORTS = ("low", "medium", "high", "xhigh", "max")


class AnthropicMessages(Provider):
    """Anthropic's Messages API."""

    api = "messages"
    library = anthropic
    client: anthropic.AsyncAnthropic

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        super().__init__(spec, key)
        # The library adds /v1 itself, and the same address should serve for openai: too.
        base_url = spec.base_url and spec.base_url.rstrip("/").removesuffix("/v1")
        self.client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=base_url,
            max_retries=0,
            timeout=self.timeout,
            http_client=anthropic.DefaultAsyncHttpxClient(verify=shared_ssl_context()),
        )
        self._no_thinking = "disabled"

    async def prepare(self) -> str | None:
        try:
            entry = (await self.listed_models()).get(self.model) or await self.look_up_model()
        except ProviderError:
            return None  # a compatible server may describe no models
        most, chosen = entry.get("max_tokens"), self.spec.max_output_tokens
        if isinstance(most, int) and most > 0:
            if chosen and chosen > most:
                return f"Its max_output_tokens can be at most {most:,}."
        else:
            most = REASONING_OUTPUT_TOKENS
        kinds = _support(entry, "thinking", "types")
        if kinds.get("disabled") is False and kinds.get("between_tools"):
            self._no_thinking = "between_tools"
        thinks_unasked = kinds.get("adaptive") or kinds.get("disabled") is False
        if thinks_unasked and not chosen and self.spec.reasoning is None:
            self.output_tokens = min(most, REASONING_OUTPUT_TOKENS)
        return self._unsupported_reasoning(kinds, _support(entry, "effort"))

    def _unsupported_reasoning(
        self, kinds: dict[str, bool], efforts: dict[str, bool]
    ) -> str | None:
        budget = "a number of tokens"
        takes = {"none": kinds.get(self._no_thinking)}
        takes |= {word: kinds.get("adaptive") and efforts.get(word) for word in EFFORTS}
        takes[budget] = kinds.get("enabled")
        asked = self.spec.reasoning
        if asked is None or takes.get(budget if isinstance(asked, int) else asked) is not False:
            return None
        choices = ", ".join(choice for choice, is_taken in takes.items() if is_taken)
        advice = f"Leave it out, or choose from: {choices}." if choices else "Leave it out."
        return f"It does not take reasoning {asked!r}. {advice}"

    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        request = {
            "model": self.model,
            "tools": tools,
            "system": [{"type": "text", "text": system, **CACHED}],  # caches the tools too
            "messages": history,
            "max_tokens": self.output_tokens,
        }
        if len(history) > 1:  # most turns take one call, and writing the cache costs extra
            request |= CACHED
        match self.spec.reasoning:
            case "none":
                request["thinking"] = {"type": self._no_thinking}
            case int(budget):
                request["thinking"] = {"type": "enabled", "budget_tokens": budget}
            case str(effort):
                request |= {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}
        return request

    def _create(self, request: Json) -> Awaitable[Any]:
        # The library has no argument for these, but the API has the fields.
        arguments = {name: value for name, value in request.items() if name not in SAMPLING}
        sampling = {name: request[name] for name in SAMPLING if name in request}
        arguments["extra_body"] = sampling | request.get("extra_body", {})
        return self.client.messages.with_raw_response.create(**arguments)

    def _reply(self, body: Json) -> ModelReply:
        stop = body.get("stop_reason")
        self._check_stop(stop, (body.get("stop_details") or {}).get("explanation"))
        # Thinking blocks must go back unchanged; an empty text block may not go back at all.
        blocks = [b for b in body["content"] if b["type"] != "text" or b["text"].strip()]
        if stop == "max_tokens" and blocks and blocks[-1]["type"] == "tool_use":
            blocks.pop()  # its input is valid JSON, but only as much as had been written
        calls = [
            ToolCall(block["id"], str(block["name"]), block.get("input"))
            for block in blocks
            if block["type"] == "tool_use"
        ]
        said_something = any(block["type"] in ("text", "tool_use") for block in blocks)
        history = [{"role": "assistant", "content": blocks}] if said_something else []
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        return ModelReply(history, calls, text, cut_short=stop == "max_tokens")

    def _read_said(self, body: Json, said: Said) -> None:
        said.stop = body.get("stop_reason")
        for block in body["content"]:
            said.text += block.get("text") or ""
            said.reasoning += block.get("thinking") or ""
            if block["type"] == "tool_use":
                said.tool_calls.append(ToolCall(block["id"], block["name"], block.get("input")))

    def _usage(self, body: Json) -> CallUsage:
        return anthropic_usage(body)

    def results(self, results: list[ToolResult]) -> list[Json]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": result.call.id,
                "content": result.text,
                "is_error": result.is_error,
            }
            for result in results
        ]
        return [{"role": "user", "content": blocks}]


def _support(entry: Json, *path: str) -> dict[str, bool]:
    """Return which of a group of capabilities a model has, as far as its entry says."""
    group: Any = entry
    for name in ("capabilities", *path):
        group = group.get(name)
        if not isinstance(group, dict):
            return {}
    return {
        name: each.get("supported") is True
        for name, each in group.items()
        if isinstance(each, dict)
    }
