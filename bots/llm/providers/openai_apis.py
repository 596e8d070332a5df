"""openai:MODEL, over Responses or, for compatible servers, Chat Completions."""

import hashlib
import json
from collections.abc import Awaitable
from typing import Any

import openai

from arena.engine.model.definition import Json
from arena.players.spec import PlayerSpec
from bots.llm.providers.provider import ModelReply, Provider, ToolCall, ToolResult


class _OpenAi(Provider):
    """The client that both of OpenAI's APIs use."""

    library = openai
    client: openai.AsyncOpenAI

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        super().__init__(spec, key)
        self.client = openai.AsyncOpenAI(
            api_key=key, base_url=spec.base_url, max_retries=0, timeout=self.timeout
        )


def _function(tool: Json) -> Json:
    # Strict mode would collapse the free-form payload to {}.
    return {
        "name": tool["name"],
        "description": tool["description"],
        "parameters": tool["input_schema"],
        "strict": False,
    }


def _tokens(total_input: int, details: Json | None, output: int) -> dict[str, int]:
    """Return the tokens by kind. OpenAI's input count includes the cache's."""
    cached = (details or {}).get("cached_tokens") or 0
    written = (details or {}).get("cache_write_tokens") or 0
    fresh = max(0, total_input - cached - written)
    return {"input": fresh, "cached_input": cached, "cache_write": written, "output": output}


def _valid_arguments(arguments: object) -> str:
    """Return a call's arguments as JSON text for the history, or an empty object if broken.

    Compatible servers refuse a history that holds the broken JSON their own model wrote.
    """
    try:
        parsed = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return "{}"
    if not isinstance(parsed, dict):
        return "{}"
    return arguments if isinstance(arguments, str) else json.dumps(parsed)


class OpenAiResponses(_OpenAi):
    """OpenAI's Responses API."""

    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        request = {
            "model": self.model,
            "instructions": system,
            "tools": [{"type": "function", **_function(tool)} for tool in tools],
            "input": history,
            "max_output_tokens": self.output_tokens,
            "prompt_cache_key": hashlib.sha256(system.encode()).hexdigest()[:32],
        }
        if self.spec.reasoning:
            request["reasoning"] = {"effort": self.spec.reasoning}
            request["include"] = ["reasoning.encrypted_content"]
        return request

    def _create(self, request: Json) -> Awaitable[Any]:
        return self.client.responses.with_raw_response.create(**request)

    def _reply(self, body: Json) -> ModelReply:
        history, calls = [], []
        for item in body["output"]:
            if item["type"] == "function_call":
                calls.append(ToolCall(item["call_id"], str(item["name"]), item.get("arguments")))
                item = item | {"arguments": _valid_arguments(item.get("arguments"))}
            history.append(item)
        # A reasoning item with nothing after it, from a reply that was cut short, is refused.
        while history and history[-1]["type"] == "reasoning":
            history.pop()
        return ModelReply(history, calls, cut_short=body.get("status") == "incomplete")

    def _usage(self, usage: Json) -> dict[str, int]:
        details = usage.get("input_tokens_details")
        return _tokens(usage["input_tokens"], details, usage["output_tokens"])

    def results(self, results: list[ToolResult]) -> list[Json]:
        return [
            {"type": "function_call_output", "call_id": result.call.id, "output": result.text}
            for result in results
        ]


class OpenAiChat(_OpenAi):
    """The Chat Completions API, which compatible servers speak too."""

    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        # OpenAI's reasoning models refuse the old name; most other servers ignore the new one.
        is_openai = self.client.base_url.host.endswith((".openai.com", ".azure.com"))
        request = {
            "model": self.model,
            "tools": [{"type": "function", "function": _function(tool)} for tool in tools],
            "messages": [{"role": "system", "content": system}, *history],
            "max_completion_tokens" if is_openai else "max_tokens": self.output_tokens,
        }
        if self.spec.reasoning:
            request["reasoning_effort"] = self.spec.reasoning
        return request

    def _create(self, request: Json) -> Awaitable[Any]:
        return self.client.chat.completions.with_raw_response.create(**request)

    def _reply(self, body: Json) -> ModelReply:
        choice = body["choices"][0]
        if choice.get("finish_reason") == "error":
            raise LookupError
        # Fields of a server's own, such as reasoning_content, go back too.
        message = {key: value for key, value in choice["message"].items() if value}
        message = {"role": "assistant", "content": ""} | message
        calls, echoes = [], []
        for number, made in enumerate(message.get("tool_calls", [])):
            function = made["function"]
            call_id = made.get("id") or f"call{number:05}"
            calls.append(ToolCall(call_id, str(function["name"]), function.get("arguments")))
            echo = function | {"arguments": _valid_arguments(function.get("arguments"))}
            echoes.append(made | {"id": call_id, "type": "function", "function": echo})
        if echoes:
            message["tool_calls"] = echoes
        history = [message] if echoes or message["content"] else []
        return ModelReply(history, calls, cut_short=choice.get("finish_reason") == "length")

    def _usage(self, usage: Json) -> dict[str, int]:
        details = usage.get("prompt_tokens_details")
        return _tokens(usage["prompt_tokens"], details, usage["completion_tokens"])

    def results(self, results: list[ToolResult]) -> list[Json]:
        return [
            {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
            for result in results
        ]
