"""The Origin rule, the safety headers, and the limits on size and depth."""

import json
import socket

import pytest

from spectator.http import guard
from tests.servers import tool_call

RULES = tool_call("get_rules", {})


@pytest.fixture
def statuses():
    def statuses(server, **headers):
        visitor = server.visitor()
        return {
            visitor.request("POST", path, body, headers).status_code
            for path, body in (("/api/sign-out", None), ("/api/mcp", RULES))
        }

    return statuses


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("localhost:8000", "http://localhost:8000", 200),
        ("LOCALHOST", "http://localhost", 200),
        ("192.168.1.20:8000", "http://192.168.1.20:8000", 200),
        ("[::1]:8000", "http://[::1]:8000", 200),
        ("localhost:8000", "http://localhost:3000", 403),
        ("localhost:8000", "http://127.0.0.1:8000", 403),
        ("localhost:8000", "https://other.example", 403),
        ("rebound.example:8000", "http://rebound.example:8000", 403),
        ("localhost.other.example", "http://localhost.other.example", 403),
        ("localhost:8000", "null", 403),
        ("localhost:8000", "", 403),
        ("localhost:8000", "http://[", 403),
    ],
)
def test_an_origin_must_be_the_servers_own(server, statuses, host, origin, status):
    assert statuses(server, host=host, origin=origin) == {status}


@pytest.mark.parametrize("origin", ["https://claude.ai", "https://chatgpt.com"])
def test_a_hosted_chat_app_may_call_the_tools_alone(server, statuses, origin):
    for path in ("/api/mcp", "/api/mcp/"):
        assert server.visitor().request("POST", path, RULES, {"origin": origin}).status_code == 200
    assert statuses(server, origin=origin) == {200, 403}
    assert statuses(server, origin=f"{origin}.other.example") == {403}


def test_with_no_origin_any_host_works(server, statuses):
    assert statuses(server, host="tunnel.example") == {200}


def test_the_refusal_names_the_settings(server):
    for path in ("/api/sign-out", "/api/mcp"):
        text = server.visitor().request("POST", path, headers={"origin": "https://a.example"}).text
        assert "PUBLIC_URL" in text and "CORS_ORIGINS" in text


def test_the_operator_can_name_origins_but_not_all(start_server, statuses):
    server = start_server(public_url="https://arena.example", cors_origins="*,https://app.example")
    assert statuses(server, origin="https://arena.example") == {200}
    assert statuses(server, origin="https://app.example") == {200}
    assert statuses(server, origin="http://arena.example") == {403}
    assert statuses(server, origin="https://other.example") == {403}

    def preflight(origin):
        asking = {"origin": origin, "access-control-request-method": "POST"}
        return server.visitor().request("OPTIONS", "/api/mcp", headers=asking).headers

    assert preflight("https://app.example")["access-control-allow-origin"] == "https://app.example"
    assert "access-control-allow-credentials" not in preflight("https://app.example")
    assert "access-control-allow-origin" not in preflight("https://other.example")

    host = server.host()
    room = host.room()
    assert room["watch_url"] == f"https://arena.example/rooms/{room['id']}"
    assert "https://arena.example/api/mcp" in host.invite(room)["text"]


@pytest.mark.parametrize("path", ["/", "/api/games", "/themes.css", "/nowhere"])
def test_every_answer_has_a_strict_content_policy(server, path):
    headers = server.visitor().request("GET", path).headers
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(65536, 200), (65537, 413)])
def test_a_body_may_hold_64_kb(server, chunked, size, status):
    body = json.dumps(RULES).encode().ljust(size)
    content = iter([body[:1000], body[1000:]]) if chunked else body
    assert server.visitor().request("POST", "/api/mcp", content=content).status_code == status


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("[" * 32 + "]" * 32, 200),
        ("[" * 33 + "]" * 33, 400),
        ('{"a":' * 33 + "1" + "}" * 33, 400),
        ("[" + "[]," * 99 + "[]]", 200),
        ('["' + "[" * 99 + '"]', 200),
        ('["\\"' + "[" * 99 + '"]', 200),
        ('["\\\\",' + "[" * 32 + "]" * 33, 400),
        ('["' + "]" * 99 + '",' + "[" * 32 + "]" * 33, 400),
    ],
    ids=range(8),
)
def test_json_may_be_32_deep_and_brackets_in_text_do_not_count(server, body, status):
    assert server.visitor().request("POST", "/api/sign-out", content=body).status_code == status


def test_a_request_has_only_so_many_fields_and_colons_in_text_do_not_count(server):
    def status(body, query=""):
        return server.visitor().request("POST", f"/api/sign-out?{query}", body).status_code

    most = {f"field{number}": "12:30:00" for number in range(500)}
    assert (status(most), status({"options": most})) == (200, 400)
    assert (status({}, "a=1&" * 2048), status({}, "a=1&" * 2049)) == (200, 413)


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        (b"Content-Length: 9\r\n\r\n{", b"408"),
        (b"Content-Length: " + b"0" * 5000 + b"2\r\n\r\n{}", b"200"),
        (b"Padding: " + b"a" * 65536, b"400"),
    ],
    ids=["a body that never comes", "a length of 5,001 digits", "headers that never end"],
)
def test_requests_that_no_client_library_would_send(server, monkeypatch, rest, status):
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.2)
    with socket.create_connection(("127.0.0.1", server.server.listener.port)) as client:
        client.sendall(b"POST /api/sign-out HTTP/1.1\r\nHost: a\r\n" + rest)
        assert client.recv(4096).startswith(b"HTTP/1.1 " + status)
