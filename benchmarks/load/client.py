"""A light HTTP client. The official one costs more CPU a call than the server that it measures."""

import asyncio
import re
import secrets
from typing import Any

import orjson

from arena.engine.model.definition import Json

LOOPBACK = "127.0.0.1"
PROTOCOL = "2025-06-18"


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

    async def post(self, path: str, body: Json | None = None) -> Any:
        self.send("POST", path, body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        data = await self.reader.readexactly(int(length[1]) if length else 0)
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{path}: {head[:12]!r} {data!r}")
        return orjson.loads(data)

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
