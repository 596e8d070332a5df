"""The loopback provider with the habits of real ones, as their docs and bug reports describe them.

Each keeps its own `bill` from what its model really did, however it words that in `usage`, and has
`failures` that a script can ask for by name.
"""

import json
import threading
from dataclasses import replace

from bots.llm.context_cuts import CUT_COUNTS
from tests.bots import provider_failures
from tests.bots.fake_provider import FakeProvider

PRICE = {"input": 2.0, "cached_input": 0.5, "cache_write": 2.5, "output": 10.0}
REPLY_TOKENS = 20


class Imitation(FakeProvider):
    """By default, a server that speaks Chat Completions as OpenAI documents it."""

    api = "chat"
    thinking_tokens = 300
    limit_covers_thinking = True
    cache_kinds = ("cached_input",)
    failures: dict

    def __init__(self):
        super().__init__()
        self.bill = 0.0
        self._replies = {}  # by the id of their first call
        self._lock = threading.Lock()

    def spec(self, **more):
        return super().spec(self.api, price=PRICE, **more)

    def respond(self, request, answer):
        limit = next(value for name, value in request.body.items() if name.startswith("max_"))
        thinking, reply = self.thinking_tokens, REPLY_TOKENS
        if self.limit_covers_thinking and thinking + reply > limit:
            thinking, reply = limit, 0
            answer = replace(answer, calls=[], thinking="Hmm", cut_short=True)
        if answer.failure:
            status, body = self.failures[answer.failure]
            if status != 200 or "error" in body:
                return status, body, {}
            thinking = reply = 0
        else:
            status, body, _ = super().respond(request, answer)
            if status != 200:
                return status, body, {}
            self.dress(body)
        tokens = self.input_tokens(request)
        used = dict.fromkeys(PRICE, 0) | dict.fromkeys(self.cache_kinds, tokens // 4)
        used |= {"input": tokens - sum(used.values()), "output": thinking + reply}
        usd = self.charge(used, body)
        with self._lock:
            self.bill += usd
        return status, body | {"usage": self.usage(used, tokens, thinking, usd)}, {}

    def input_tokens(self, request):
        count = len(json.dumps(request.body)) * 3 // 10
        # A count that looked cut by chance would bring a padded call, and use up a scripted answer.
        return count + 8 * (count in CUT_COUNTS)

    def charge(self, used, body):
        return sum(count * PRICE[kind] for kind, count in used.items()) / 1e6

    def usage(self, used, prompt, thinking, usd):
        return {
            "prompt_tokens": prompt,
            "completion_tokens": used["output"],
            "total_tokens": prompt + used["output"],
            "prompt_tokens_details": {
                "cached_tokens": used["cached_input"],
                "cache_write_tokens": used["cache_write"],
            },
            "completion_tokens_details": {"reasoning_tokens": thinking},
        }

    def own_fields(self, message):
        """Return what this provider adds to a message, and wants back."""
        return {}

    def dress(self, body):
        if self.api == "chat":
            message = body["choices"][0]["message"]
            del message["reasoning_content"]
            own = self.own_fields(message)
            message |= own
            if message["tool_calls"]:
                self._replies[message["tool_calls"][0]["id"]] = own

    def complaint(self, request):
        for message in request.history:
            if message.get("tool_calls") == []:
                return "tool_calls may not be empty."
            for call in message.get("tool_calls", [])[:1]:
                own = self._replies.get(call["id"], {})
                if lost := [name for name in own if message.get(name, ...) != own[name]]:
                    return f"The {lost[0]} must be passed back."
        return super().complaint(request)


class OpenAiOverChat(Imitation):
    cache_kinds = ("cached_input", "cache_write")
    failures = provider_failures.OPENAI_CHAT

    def own_fields(self, message):
        return {"refusal": None, "annotations": []}

    def complaint(self, request):
        if "max_tokens" in request.body:
            return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return super().complaint(request)


class OpenAi(Imitation):
    api = "responses"
    cache_kinds = ("cached_input", "cache_write")
    failures = provider_failures.OPENAI_RESPONSES

    def usage(self, *counts):
        renamed = {"prompt": "input", "completion": "output", "total": "total"}
        usage = super().usage(*counts).items()
        return {renamed[name.split("_")[0]] + name[name.index("_") :]: n for name, n in usage}


class OlderOpenAi(OpenAi):
    cache_kinds = ("cached_input",)

    def complaint(self, request):
        if "prompt_cache_breakpoint" in json.dumps(request.body):
            return "prompt_cache_breakpoint is not supported on this model"
        return super().complaint(request)


class Anthropic(Imitation):
    api = "messages"
    cache_kinds = ("cached_input", "cache_write")
    failures = provider_failures.ANTHROPIC

    def offer(self, *kinds):
        """Make the list say which kinds of thinking the model takes."""
        every = ("adaptive", "between_tools", "disabled", "enabled")
        capabilities = {
            "thinking": {"types": {kind: {"supported": kind in kinds} for kind in every}},
            "effort": {word: {"supported": word != "max"} for word in ("low", "high", "max")},
        }
        self.entry = {"max_tokens": 64_000, "capabilities": capabilities}

    def charge(self, used, body):
        return 0.0 if body["stop_reason"] == "refusal" else super().charge(used, body)

    def usage(self, used, prompt, thinking, usd):
        return {
            "input_tokens": used["input"],
            "cache_read_input_tokens": used["cached_input"],
            "cache_creation_input_tokens": used["cache_write"],
            "output_tokens": used["output"],
            "output_tokens_details": {"thinking_tokens": thinking},
        }


class Gemini(Imitation):
    """Thinking shows only in the total, a count of 0 is left out, and errors come in a list."""

    failures = provider_failures.GEMINI

    def own_fields(self, message):
        signed = {"extra_content": {"google": {"thought_signature": "c2lnbmVk"}}}
        return {"tool_calls": [call | signed for call in message["tool_calls"]]}

    def usage(self, used, prompt, thinking, usd):
        usage = super().usage(used, prompt, thinking, usd)
        usage |= {"completion_tokens": used["output"] - thinking, "completion_tokens_details": None}
        return {name: value for name, value in usage.items() if value}


class Grok(Imitation):
    """Thinking is outside both the reply's count and its limit."""

    thinking_tokens = 4500
    limit_covers_thinking = False
    failures = provider_failures.GROK

    def usage(self, used, prompt, thinking, usd):
        own = {
            "completion_tokens": used["output"] - thinking,
            "cost_in_usd_ticks": round(usd * 1e10),
        }
        return super().usage(used, prompt, thinking, usd) | own


class Groq(Imitation):
    failures = provider_failures.GROQ

    def own_fields(self, message):
        return {"reasoning": "Buy it."}


class DeepSeek(Imitation):
    failures = provider_failures.DEEPSEEK

    def own_fields(self, message):
        return {"reasoning_content": ""}

    def usage(self, used, prompt, thinking, usd):
        usage = super().usage(used, prompt, thinking, usd)
        del usage["prompt_tokens_details"]
        return usage | {"prompt_cache_hit_tokens": used["cached_input"]}

    def complaint(self, request):
        if request.body["max_tokens"] > 8192:
            return "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"
        return super().complaint(request)


class OpenRouter(Imitation):
    """It names its charge, which depends on the route, and puts errors under status 200."""

    cache_kinds = ("cached_input", "cache_write")
    failures = provider_failures.OPENROUTER

    def own_fields(self, message):
        return {
            "reasoning": None,
            "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}],
        }

    def charge(self, used, body):
        return 1.1 * super().charge(used, body)

    def usage(self, used, prompt, thinking, usd):
        own = {"cost": usd, "is_byok": False, "cost_details": {"upstream_inference_cost": usd}}
        return super().usage(used, prompt, thinking, usd) | own


class Mistral(Imitation):
    """Its errors have no `error`, its thinking is in the content, and roles must take turns."""

    cache_kinds = ()
    failures = provider_failures.MISTRAL

    def own_fields(self, message):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}
        return {"content": [thinking, {"type": "text", "text": message["content"] or ""}]}

    def complaint(self, request):
        for before, after in zip(request.history, request.history[1:], strict=False):
            if after["role"] == "user" and before["role"] != "assistant":
                return f"Unexpected role 'user' after role '{before['role']}'"
        return super().complaint(request)


class Ollama(Imitation):
    """It reads only half a context of a request that does not fit, and says nothing."""

    cache_kinds = ()
    context = 32_768
    failures = provider_failures.OLLAMA

    def input_tokens(self, request):
        tokens = super().input_tokens(request)
        return tokens if tokens <= self.context else self.cut_to()

    def cut_to(self):
        return self.context // 2 + 2


class LlamaCpp(Imitation):
    failures = provider_failures.LLAMA_CPP

    def own_fields(self, message):
        return {"reasoning_content": "Buy it."}


class Vllm(Imitation):
    cache_kinds = ()
    failures = provider_failures.VLLM

    def own_fields(self, message):
        return {"reasoning": None, "function_call": None}

    def usage(self, *counts):
        nothing = {"prompt_tokens_details": None, "completion_tokens_details": None}
        return super().usage(*counts) | nothing


IMITATIONS = (
    *(OpenAiOverChat, OpenAi, OlderOpenAi, Anthropic, Gemini, Grok, Groq, DeepSeek),
    *(OpenRouter, Mistral, Ollama, LlamaCpp, Vllm),
)
