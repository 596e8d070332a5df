"""A provider on loopback whose model plays as a `banker`, and which counts the input that it gets.

A bot needs more than a model is shown, so the provider looks into the game that is being played
in this process. Play one game at a time.
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest import mock

from arena import Action, Bot
from arena.engine.model.definition import Json
from arena.play.bot import seat_seed
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from bots.reference import REFERENCE
from bots.runtime.bot_calls import new_bot


@dataclass
class BankerProvider:
    """Answers Chat Completions. `on_request` is handed each request."""

    on_request: Callable[[Json], None]
    url: str = ""
    calls: int = 0
    input_tokens: int = 0  # by the rule of thumb: a quarter of the bytes that were sent
    room: Room | None = None
    bankers: dict[str, Bot] = field(default_factory=dict)

    def answer(self, sent: bytes) -> Json:
        request, tokens = json.loads(sent), len(sent) // 4
        self.on_request(request)
        self.calls += 1
        self.input_tokens += tokens
        action = self._decide(_seat_in(request))
        move = {"type": action.type, "payload": action.payload or {}, "note": action.note}
        function = {"name": "take_action", "arguments": json.dumps(move)}
        call = {"id": f"call_{self.calls}", "type": "function", "function": function}
        return {
            "choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}],
            "usage": {
                "prompt_tokens": tokens,
                "completion_tokens": len(function["arguments"]) // 4,
            },
        }

    def _decide(self, seat: str | None) -> Action:
        if self.room is None or seat is None or not (view := self.room.game.view(seat)).decision:
            return Action("end_turn")
        if seat not in self.bankers:
            self.bankers[seat] = new_bot(REFERENCE["banker"], seat_seed(self.room.game.seed, seat))
        action = self.bankers[seat].decide(view)
        assert isinstance(action, Action)
        return action


def _seat_in(request: Json) -> str | None:
    with suppress(ValueError):
        seat: str = json.loads(request["messages"][1]["content"].rpartition("\n")[2])["you"]["id"]
        return seat
    return None


@contextmanager
def banker_provider(
    on_request: Callable[[Json], None] = lambda request: None,
) -> Iterator[BankerProvider]:
    """Serve a BankerProvider on a free port, for the tournaments that this process plays."""
    provider, open_table, lock = BankerProvider(on_request), Rooms.open_table, threading.Lock()

    def watch_table(rooms: Rooms, *arguments: Any, **named: Any) -> Room:
        room = open_table(rooms, *arguments, **named)
        if named.get("room_id"):  # a game with a model in it
            provider.room, provider.bankers = room, {}
        return room

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            self._send({"data": [{"id": "banker"}]})

        def do_POST(self) -> None:
            sent = self.rfile.read(int(self.headers["content-length"]))
            with lock:
                self._send(provider.answer(sent))

        def _send(self, body: Json) -> None:
            data = json.dumps(body).encode()
            with suppress(OSError):  # the game has ended, and the seat has stopped waiting
                self.send_response(200)
                self.send_header("content-length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

        def log_message(self, *_: object) -> None:
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        mock.patch.object(Rooms, "open_table", watch_table),
        mock.patch.dict("os.environ", OPENAI_API_KEY="dummy"),
    ):
        provider.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield provider
        finally:
            server.shutdown()
