"""A light HTTP client. The official one costs more CPU a call than the server that it measures."""

import asyncio
import re
import secrets
from typing import Any, NamedTuple

import orjson

from arena.engine.model.definition import Json

LOOPBACK = "127.0.0.1"
PROTOCOL = "2025-06-18"


class Reply(NamedTuple):
    """A response. One that comes in chunks is only measured, so its body is empty."""

    status: int
    size: int
    body: bytes = b""


class LightClient:
    """One kept-alive connection."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self._writer = reader, writer
        self.token = ""
        self.reply_bytes = 0  # of the last tool's text

    @staticmethod
    async def open(port: int, token: str = "") -> "LightClient":
        client = LightClient(*await asyncio.open_connection(LOOPBACK, port))
        client.token = token
        return client

    def close(self) -> None:
        self._writer.close()

    def send(self, method: str, path: str, body: Json | None = None) -> None:
        data = b"" if body is None else orjson.dumps(body)
        signed = f"authorization: Bearer {self.token}\r\n" if self.token else ""
        head = (
            f"{method} {path} HTTP/1.1\r\nhost: {LOOPBACK}\r\ncontent-type: application/json\r\n"
            f"accept: application/json, text/event-stream\r\nmcp-protocol-version: {PROTOCOL}\r\n"
            f"{signed}content-length: {len(data)}\r\n\r\n"
        )
        self._writer.write(head.encode() + data)

    async def request(
        self, method: str, path: str, body: Json | None = None, enough: int | None = None
    ) -> Reply:
        """Make a request. Of a response in chunks, stop reading after `enough` bytes."""
        self.send(method, path, body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        status, size = int(head[9:12]), 0
        if length := re.search(rb"content-length: (\d+)", head):
            return Reply(status, int(length[1]), await self.reader.readexactly(int(length[1])))
        while enough is None or size < enough:
            chunk = int(await self.reader.readline(), 16)
            await self.reader.readexactly(chunk + 2)
            if not chunk:
                break
            size += chunk
        return Reply(status, size)

    async def get(self, path: str) -> Any:
        return _json_of(path, await self.request("GET", path))

    async def post(self, path: str, body: Json | None = None) -> Any:
        return _json_of(path, await self.request("POST", path, body))

    async def tool(self, name: str, /, **arguments: object) -> Any:
        params = {"name": name, "arguments": arguments}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        result = (await self.post("/api/mcp", call))["result"]
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise RuntimeError(f"{name}: {text}")
        self.reply_bytes = len(text)
        return orjson.loads(text)

    async def sign_up(self) -> None:
        account = {"username": secrets.token_hex(8), "password": "only-for-this-run"}
        self.token = (await self.post("/api/accounts", account))["token"]

    async def start_game(self, agents: int) -> tuple[str, list[str]]:
        """Start a game that nobody can lose, and return its room's path and its agents' keys."""
        options = {"pace": 0, "decision_seconds": 3600, "starting_cash": 1_000_000}
        room = await self.post(
            "/api/rooms", {"name": "Load", "just_watch": True, "options": options}
        )
        path = f"/api/rooms/{room['id']}"
        keys = [(await self.post(f"{path}/invites", {}))["agent_key"] for _ in range(agents)]
        for key in keys:
            await self.tool("join_game", agent_key=key)
        await self.post(f"{path}/start")
        return path, keys


def _json_of(path: str, reply: Reply) -> Any:
    if reply.status != 200:
        raise RuntimeError(f"{path}: {reply.status} {reply.body!r}")
    return orjson.loads(reply.body)
