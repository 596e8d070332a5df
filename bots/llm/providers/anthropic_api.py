"""anthropic:MODEL, over Messages."""

from collections.abc import Awaitable
from typing import Any

import anthropic

from arena.engine.model.definition import Json
from arena.players.spec import PlayerSpec
from bots.llm.providers.provider import ModelReply, Provider, ToolCall, ToolResult

CACHED = {"cache_control": {"type": "ephemeral"}}


class AnthropicMessages(Provider):
    """Anthropic's Messages API."""

    library = anthropic
    client: anthropic.AsyncAnthropic

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        super().__init__(spec, key)
        # The library adds /v1 itself, and the same address should serve for openai: too.
        base_url = spec.base_url and spec.base_url.rstrip("/").removesuffix("/v1")
        self.client = anthropic.AsyncAnthropic(
            api_key=key, base_url=base_url, max_retries=0, timeout=self.timeout
        )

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
                request["thinking"] = {"type": "disabled"}
            case int(budget):
                request["thinking"] = {"type": "enabled", "budget_tokens": budget}
            case str(effort):
                request |= {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}
        return request

    def _create(self, request: Json) -> Awaitable[Any]:
        return self.client.messages.with_raw_response.create(**request)

    def _reply(self, body: Json) -> ModelReply:
        # Thinking blocks must go back unchanged; an empty text block may not go back at all.
        blocks = [b for b in body["content"] if b["type"] != "text" or b["text"].strip()]
        calls = [
            ToolCall(block["id"], str(block["name"]), block.get("input"))
            for block in blocks
            if block["type"] == "tool_use"
        ]
        said_something = any(block["type"] in ("text", "tool_use") for block in blocks)
        history = [{"role": "assistant", "content": blocks}] if said_something else []
        return ModelReply(history, calls, cut_short=body.get("stop_reason") == "max_tokens")

    def _usage(self, usage: Json) -> dict[str, int]:
        return {
            "input": usage["input_tokens"],
            "cached_input": usage.get("cache_read_input_tokens") or 0,
            "cache_write": usage.get("cache_creation_input_tokens") or 0,
            "output": usage["output_tokens"],
        }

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
