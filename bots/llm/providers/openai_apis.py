"""openai:MODEL, over Responses or, for compatible servers, Chat Completions."""

import hashlib
import json
from collections.abc import Awaitable
from typing import Any

import openai

from arena.engine.model.definition import Json
from arena.players.spec import PlayerSpec
from bots.llm.providers.call_usage import CallUsage, openai_usage
from bots.llm.providers.errors import ProviderError
from bots.llm.providers.provider import (
    ModelReply,
    Provider,
    Said,
    ToolCall,
    ToolResult,
    shared_ssl_context,
)


class _OpenAi(Provider):
    """The client that both of OpenAI's APIs use."""

    library = openai
    client: openai.AsyncOpenAI

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        super().__init__(spec, key)
        self.client = openai.AsyncOpenAI(
            api_key=key,
            base_url=spec.base_url,
            max_retries=0,
            timeout=self.timeout,
            http_client=openai.DefaultAsyncHttpxClient(verify=shared_ssl_context()),
        )
        self._marks_prefix = True

    def _adapt_format(self, error: ProviderError) -> bool:
        # Older models and other servers refuse the mark, each in its own words.
        marked, self._marks_prefix = self._marks_prefix, False
        return marked


def _function(tool: Json) -> Json:
    # Strict mode would collapse the free-form payload to {}.
    return {
        "name": tool["name"],
        "description": tool["description"],
        "parameters": tool["input_schema"],
        "strict": False,
    }


def _cached_prefix(system: str, part_type: str) -> Json:
    """Return the system prompt as a message. Newer models cache a prefix only up to such a mark."""
    part = {"type": part_type, "text": system, "prompt_cache_breakpoint": {"mode": "explicit"}}
    return {"role": "system", "content": [part]}


def _is_broken(arguments: object) -> bool:
    try:
        parsed = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return True
    return not isinstance(parsed, dict)


def _valid_arguments(arguments: object) -> str:
    """Return a call's arguments as JSON text for the history, or an empty object if broken.

    Compatible servers refuse a history that holds the broken JSON their own model wrote.
    """
    if _is_broken(arguments):
        return "{}"
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _texts(parts: Any) -> list[str]:
    """Return the words in a message's content, which is text, a list of parts or nothing."""
    if isinstance(parts, list):
        return [text for part in parts if (text := part.get("text") or part.get("refusal"))]
    return [parts] if parts else []


def _taking_turns(history: list[Json]) -> list[Json]:
    """Return the history with a reply before every later user message, as Mistral demands."""
    stand_in = {"role": "assistant", "content": "(no reply)"}
    messages: list[Json] = []
    for message in history:
        if "reasoning_content" in message:  # DeepSeek then wants it in every reply
            stand_in = stand_in | {"reasoning_content": ""}
        if messages and message["role"] == "user" and messages[-1]["role"] != "assistant":
            messages.append(stand_in)
        messages.append(message)
    return messages


def _chat_call(number: int, made: Json) -> ToolCall:
    function, id = made["function"], made.get("id") or f"call{number:05}"
    return ToolCall(id, str(function["name"]), function.get("arguments"))


class OpenAiResponses(_OpenAi):
    """OpenAI's Responses API."""

    api = "responses"

    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        request: Json = {
            "model": self.model,
            "tools": [{"type": "function", **_function(tool)} for tool in tools],
            "input": history,
            "max_output_tokens": self.output_tokens,
            "prompt_cache_key": hashlib.sha256(system.encode()).hexdigest()[:32],
        }
        if self._marks_prefix:
            request["input"] = [_cached_prefix(system, "input_text"), *history]
        else:
            request["instructions"] = system
        if self.spec.reasoning:
            request["reasoning"] = {"effort": self.spec.reasoning}
            request["include"] = ["reasoning.encrypted_content"]
        return request

    def _create(self, request: Json) -> Awaitable[Any]:
        return self.client.responses.with_raw_response.create(**request)

    def _reply(self, body: Json) -> ModelReply:
        self._check_stop((body.get("incomplete_details") or {}).get("reason"))
        if body.get("status") in ("failed", "cancelled"):
            raise LookupError
        cut_short = body.get("status") == "incomplete"
        history, calls, text = [], [], ""
        for item in body["output"]:
            if item["type"] == "message":
                for part in item["content"] if isinstance(item["content"], list) else []:
                    self._check_stop(part.get("type"), part.get("refusal"))
                    text += part.get("text") or ""
            elif item["type"] == "function_call":
                if cut_short and _is_broken(item.get("arguments")):
                    break
                calls.append(ToolCall(item["call_id"], str(item["name"]), item.get("arguments")))
                item = item | {"arguments": _valid_arguments(item.get("arguments"))}
            history.append(item)
        # A reasoning item with nothing after it, from a reply that was cut short, is refused.
        while history and history[-1]["type"] == "reasoning":
            history.pop()
        return ModelReply(history, calls, text, cut_short)

    def _read_said(self, body: Json, said: Said) -> None:
        said.stop = (body.get("incomplete_details") or {}).get("reason") or body.get("status")
        for item in body["output"]:
            if item["type"] == "message":
                said.text += "".join(_texts(item["content"]))
            elif item["type"] == "reasoning":  # OpenAI gives a summary, open models all of it
                thoughts = _texts(item.get("content")) or _texts(item.get("summary"))
                said.reasoning = "\n\n".join(filter(None, [said.reasoning, *thoughts]))
            elif item["type"] == "function_call":
                call = ToolCall(item["call_id"], item["name"], item.get("arguments"))
                said.tool_calls.append(call)

    def _usage(self, body: Json) -> CallUsage:
        return openai_usage(body["usage"], "input_tokens", "output_tokens")

    def results(self, results: list[ToolResult]) -> list[Json]:
        return [
            {"type": "function_call_output", "call_id": result.call.id, "output": result.text}
            for result in results
        ]


class OpenAiChat(_OpenAi):
    """The Chat Completions API, which compatible servers speak too."""

    api = "chat"

    def __init__(self, spec: PlayerSpec, key: str) -> None:
        super().__init__(spec, key)
        self._is_openai = self.client.base_url.host.endswith((".openai.com", ".azure.com"))
        self._marks_prefix = self._is_openai

    def _adapt_format(self, error: ProviderError) -> bool:
        if not self._is_openai and "Use 'max_completion_tokens'" in error.why:
            self._is_openai = self._marks_prefix = True  # behind a gateway
            return True
        return super()._adapt_format(error)

    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        plain = {"role": "system", "content": system}
        prefix = _cached_prefix(system, "text") if self._marks_prefix else plain
        # OpenAI's reasoning models refuse the old name; most other servers ignore the new one.
        request = {
            "model": self.model,
            "tools": [{"type": "function", "function": _function(tool)} for tool in tools],
            "messages": [prefix, *_taking_turns(history)],
            "max_completion_tokens" if self._is_openai else "max_tokens": self.output_tokens,
        }
        if self.spec.reasoning:
            request["reasoning_effort"] = self.spec.reasoning
        return request

    def _create(self, request: Json) -> Awaitable[Any]:
        return self.client.chat.completions.with_raw_response.create(**request)

    def _reply(self, body: Json) -> ModelReply:
        choice = body["choices"][0]
        if choice.get("error"):
            raise self._error(choice["error"])
        self._check_stop(choice.get("native_finish_reason"))  # OpenRouter's is the more exact
        self._check_stop(choice.get("finish_reason"))
        cut_short = choice.get("finish_reason") == "length"
        # Fields of a server's own, such as reasoning_content, go back too, even when empty.
        said: Json = (choice.get("message") or {}) if cut_short else choice["message"]
        message: Json = {"role": "assistant"} | said
        if message.get("refusal"):
            self._check_stop("refusal", message["refusal"])
        message["content"] = message.get("content") or ""
        calls, echoes = [], []
        for number, made in enumerate(message.pop("tool_calls", None) or []):
            function = made["function"]
            if cut_short and _is_broken(function.get("arguments")):
                break
            calls.append(_chat_call(number, made))
            echo = function | {"arguments": _valid_arguments(function.get("arguments"))}
            echoes.append(made | {"id": calls[-1].id, "type": "function", "function": echo})
        if echoes:
            message["tool_calls"] = echoes
        history = [message] if echoes or message["content"] else []
        text = message["content"]
        if isinstance(text, list):  # Mistral's thinking is a part of the content
            text = "".join(part.get("text") or "" for part in text)
        return ModelReply(history, calls, str(text), cut_short)

    def _read_said(self, body: Json, said: Said) -> None:
        if error := body.get("error"):  # Groq hands back the call that it could not read
            said.text += error["failed_generation"]
        choice = body["choices"][0]
        said.stop, message = choice.get("finish_reason"), choice["message"]
        content = message.get("content")
        said.text += "".join(_texts(content) + _texts(message.get("refusal")))
        thoughts = _texts(message.get("reasoning_content") or message.get("reasoning"))
        for part in content if isinstance(content, list) else []:  # as Mistral sends them
            thoughts += _texts(part.get("thinking"))
        said.reasoning = "".join(thoughts)
        for number, made in enumerate(message.get("tool_calls") or []):
            said.tool_calls.append(_chat_call(number, made))

    def _usage(self, body: Json) -> CallUsage:
        return openai_usage(body["usage"], "prompt_tokens", "completion_tokens")

    def results(self, results: list[ToolResult]) -> list[Json]:
        return [
            {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
            for result in results
        ]
