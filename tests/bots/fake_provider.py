"""A model provider on loopback that speaks Responses, Chat Completions and Messages.

It plays legally unless `script` says otherwise, and is as strict as the hosted ones about what
comes back to it: every call answered, and thinking returned unchanged.
imitations.py adds the habits of particular providers.
"""

import itertools
import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

APIS = ("responses", "chat", "messages")
KEY_VARIABLE = "FAKE_LLM_KEY"
KEY = "dummy-key-for-tests"
PATHS = {"/v1/responses": "responses", "/v1/chat/completions": "chat", "/v1/messages": "messages"}
USAGE = {"input": 100, "cached_input": 900, "cache_write": 50, "output": 20}
# Flags under which a call holds $0.25 and costs $0.20, so that the fourth is not made.
THREE_CALLS = ("--price", "input=0,output=10000", "--max-output-tokens", 25, "--budget-usd", 0.7)
PREFERRED = (
    "choose",
    "pass_auction",
    "decline_trade",
    "vote",
    "buy_property",
    "roll_dice",
    "end_turn",
    "start_auction",
)


@dataclass
class Answer:
    """One reply. With neither calls nor text it is a sensible move."""

    calls: list | None = None  # (tool, arguments); a str goes out as it is, so it may be broken
    text: str = ""
    thinking: str = ""
    usage: bool = True
    cut_short: bool = False
    status: int = 200
    failure: str = ""  # for an imitation, the name of one of its failures
    error: str = "Something went wrong."
    headers: dict = field(default_factory=dict)
    raw: bytes | None = None
    delay: float = 0.0
    before: object = None  # called in the server's thread before it answers


def act(type, payload=None, **more):
    return "take_action", {"type": type, **({"payload": payload} if payload else {}), **more}


@dataclass
class Request:
    api: str
    body: dict
    headers: dict

    @property
    def system(self):
        prefix = (
            self.body.get("instructions") or self.body.get("system") or self._items[0]["content"]
        )
        return prefix if isinstance(prefix, str) else prefix[0]["text"]

    @property
    def history(self):
        return [item for item in self._items if item.get("role") != "system"]

    @property
    def _items(self):
        return self.body.get("input") or self.body["messages"]

    @property
    def told(self):
        """Everything that the harness said, in order: messages and tool results."""
        texts = []
        for item in self.history:
            if item.get("type") == "function_call_output":
                texts.append(item["output"])
            elif item.get("role") in ("user", "tool"):
                content = item["content"]
                texts += [content] if isinstance(content, str) else [b["content"] for b in content]
        return texts

    @property
    def state(self):
        for text in reversed(self.told):
            with suppress(ValueError):
                found = json.loads(text.rpartition("\n")[2])
                if "status" in (found := found.get("state", found)):
                    return found
        return None


def sensible_move(state):
    legal = {action["type"]: action for action in state["legal_actions"]}
    kind = next(kind for kind in PREFERRED if kind in legal)
    return act(kind, (legal[kind].get("examples") or [None])[0])


class FakeProvider:
    def __init__(self):
        self.script = []
        self.requests = []
        self.complaints = []  # about requests that it refused
        self.down = False
        self.takes_any_key = False
        self.models = ["fake", "other-model"]  # None: the server lists none
        self.aliases = []
        self.entry = {}  # what the list says of each model
        self._thoughts = {}
        self._numbers = itertools.count(1)
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        os.environ[KEY_VARIABLE] = KEY
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def spec(self, api="chat", **more):
        player = "anthropic:fake" if api == "messages" else "openai:fake"
        settings = {"player": player, "base_url": self.url, "api_key_env": KEY_VARIABLE}
        return settings | {"api": api} | more

    def flags(self):
        return ["--base-url", self.url, "--api-key-env", KEY_VARIABLE]

    def error(self, status, message):
        return _error(status, message)

    def get(self, path):
        name = path.partition("?")[0].removeprefix("/v1/models").strip("/")
        if self.models is not None and not name:
            return 200, {
                "data": [{"id": model} | self.entry for model in self.models],
                "has_more": False,
            }
        return (200, {"id": name}) if name in self.aliases else _error(404, "Not found.")

    def post(self, request):
        self.requests.append(request)
        if request.body["model"] not in [*(self.models or ["fake"]), *self.aliases]:
            return *_error(404, "That model does not exist."), {}
        if complaint := self.complaint(request):
            self.complaints.append(complaint)
            return *self.error(400, complaint), {}
        answer = self.script.pop(0) if self.script else Answer()
        if answer.before:
            answer.before()
        self._closing.wait(answer.delay)
        return self.respond(request, answer)

    def respond(self, request, answer):
        if answer.raw is not None:
            return answer.status, answer.raw, answer.headers
        if answer.status != 200:
            return *_error(answer.status, answer.error), answer.headers
        calls = answer.calls
        if calls is None:
            calls = [] if answer.text or not request.state else [sensible_move(request.state)]
        calls = [(f"call_{next(self._numbers)}", *call) for call in calls]
        self._thoughts |= {call[0]: answer.thinking for call in calls if answer.thinking}
        body, usage = _WRITERS[request.api](answer, calls)
        return 200, body | ({"usage": usage} if answer.usage else {}), answer.headers

    def complaint(self, request):
        made, answered = _calls_and_answers(request)
        if [call_id for call_id, _ in made] != answered:
            return "Every tool call needs exactly one result, in order."
        sent = json.dumps(request.history)
        for call_id, arguments in made:
            if json.dumps(self._thoughts.get(call_id, ""))[1:-1] not in sent:
                return "Thinking must be passed back unchanged."
            try:
                isinstance(arguments, str) and json.loads(arguments)
            except ValueError:
                return "The history holds a call that is not JSON."
        return None


def _error(status, message):
    return status, {"type": "error", "error": {"type": "api_error", "message": message}}


def _calls_and_answers(request):
    made, answered = [], []
    for item in request.history:
        blocks = [item, *item["content"]] if isinstance(item.get("content"), list) else [item]
        for block in blocks:
            made += [(c["id"], c["function"]["arguments"]) for c in block.get("tool_calls") or []]
            if block.get("type") == "function_call":
                made.append((block["call_id"], block["arguments"]))
            elif block.get("type") == "tool_use":
                made.append((block["id"], None))
            elif found := [
                block[k] for k in ("call_id", "tool_call_id", "tool_use_id") if k in block
            ]:
                answered += found
    return made, answered


def _text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _openai_usage(input_name, output_name):
    details = {"cached_tokens": USAGE["cached_input"], "cache_write_tokens": USAGE["cache_write"]}
    total = USAGE["input"] + sum(details.values())
    return {input_name: total, f"{input_name}_details": details, output_name: USAGE["output"]}


def _responses(answer, calls):
    output = []
    if answer.thinking:
        output.append(
            {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": answer.thinking}
        )
    if answer.text:
        content = [{"type": "output_text", "text": answer.text, "annotations": []}]
        output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": content})
    output += [
        {"type": "function_call", "call_id": call_id, "name": name, "arguments": _text(arguments)}
        for call_id, name, arguments in calls
    ]
    status = "incomplete" if answer.cut_short else "completed"
    body = {"id": "resp_1", "object": "response", "status": status, "error": None, "output": output}
    return body, _openai_usage("input_tokens", "output_tokens")


def _chat(answer, calls):
    message = {
        "role": "assistant",
        "content": answer.text or None,
        "reasoning_content": answer.thinking or None,
        "tool_calls": [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": _text(a)}}
            for call_id, name, a in calls
        ],
    }
    reason = "length" if answer.cut_short else "tool_calls" if calls else "stop"
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    body = {"id": "chat_1", "object": "chat.completion", "choices": choices}
    return body, _openai_usage("prompt_tokens", "completion_tokens")


def _messages(answer, calls):
    content = []
    if answer.thinking:
        content.append({"type": "thinking", "thinking": answer.thinking, "signature": "signed"})
    if answer.text:
        content.append({"type": "text", "text": answer.text})
    content += [{"type": "tool_use", "id": i, "name": name, "input": a} for i, name, a in calls]
    reason = "max_tokens" if answer.cut_short else "tool_use" if calls else "end_turn"
    usage = {
        "input_tokens": USAGE["input"],
        "cache_read_input_tokens": USAGE["cached_input"],
        "cache_creation_input_tokens": USAGE["cache_write"],
        "output_tokens": USAGE["output"],
    }
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": reason,
    }, usage


_WRITERS = {"responses": _responses, "chat": _chat, "messages": _messages}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self._send(*(self._refusal() or self.server.provider.get(self.path)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(PATHS[self.path], body, headers)
        self._send(*(self._refusal() or self.server.provider.post(request)))

    def _refusal(self):
        if self.server.provider.down:
            return _error(503, "The service is down.")
        key = self.headers["x-api-key"] or self.headers["authorization"].removeprefix("Bearer ")
        if key == KEY or self.server.provider.takes_any_key:
            return None
        return _error(401, f"Incorrect API key provided: {key}")

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(OSError):  # the client has stopped waiting
            self.send_response(status)
            usual = {"content-type": "application/json", "content-length": str(len(data))}
            for name, value in (usual | (headers or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
