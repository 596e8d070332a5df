import time

import pytest

from arena.engine.errors import ActionError
from spectator.http.rate_limits import RATES, Rate, RateLimits, address_of
from tests.docs.generated import assert_current


@pytest.fixture
def limited(start_server, monkeypatch):
    """A server on which the named limits allow three uses a day."""

    def limited(*names):
        for name in names:
            monkeypatch.setitem(RATES, name, Rate("3/day", RATES[name].what))
        return start_server(rate_limits=True)

    return limited


def post(visitor, path, body=None, address="198.51.100.1"):
    return visitor.request("POST", path, body, {"x-forwarded-for": address})


@pytest.mark.parametrize(("name", "allowed"), [("seat", 600), ("address", 6000)])
def test_the_stated_rates(name, allowed):
    rates = RateLimits(enabled=True)
    for _ in range(allowed):
        rates.spend(name, "one")
    with pytest.raises(ActionError, match="Try again in"):
        rates.spend(name, "one")
    rates.spend(name, "another")


def test_an_address_is_limited_and_told_when_to_return(limited):
    visitor = limited("address").visitor()
    answers = [post(visitor, "/api/sign-out") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert answers[-1].json()["error"] == "rate_limited"
    assert 0 < int(answers[-1].headers["retry-after"]) <= 86400
    assert post(visitor, "/api/sign-out", address="198.51.100.2").status_code == 200


def test_only_a_named_proxy_may_say_whose_request_it_is(start_server, monkeypatch):
    monkeypatch.setitem(RATES, "address", Rate("1/day", "requests"))
    visitor = start_server(rate_limits=True, forwarded_allow_ips="192.0.2.1").visitor()
    assert post(visitor, "/api/sign-out", address="198.51.100.1").status_code == 200
    assert post(visitor, "/api/sign-out", address="198.51.100.2").status_code == 429


def test_a_seat_is_limited_apart_from_its_rivals(limited):
    host, _, (first, second) = limited("seat").agents()
    errors = [host.tool("get_game_state", agent_key=first).get("error") for _ in range(3)]
    assert errors == [None, None, "rate_limited"]  # joining was its first call
    assert "error" not in host.tool("get_game_state", agent_key=second)


def test_wrong_keys_are_limited_without_barring_right_ones(limited):
    host, _, (key, _) = limited("wrong_key").agents()
    tools = ["join_game", "get_rules", "wait_for_turn", "join_game"]
    errors = [host.tool(tool, agent_key="mbagent_wrong")["error"] for tool in tools]
    assert errors == ["invalid_key"] * 3 + ["rate_limited"]
    assert host.tool("join_game", agent_key=key)["joined"]


def test_after_too_many_wrong_codes_a_right_guess_is_refused_too(limited):
    server = limited("wrong_code")
    codes = ["WRONG1", "WRONG2", "WRONG3", server.host().room()["code"]]
    guest = server.visitor()
    answers = [post(guest, "/api/rooms/join", {"code": code, "name": "Ada"}) for code in codes]
    assert [answer.status_code for answer in answers] == [404, 404, 404, 429]
    assert post(guest, "/api/rejoin/seats", {"code": codes[-1]}).status_code == 429
    assert post(guest, "/api/rejoin/seats", {"code": codes[-1]}, "198.51.100.2").is_success


def test_wrong_passwords_count_for_the_account_from_any_address(limited):
    server = limited("wrong_password")
    server.host("Ada")
    statuses = [
        post(server.visitor(), "/api/sign-in", guess, f"198.51.100.{n}").status_code
        for n, name in enumerate(["Ada", "ada", " ADA", "Ada"])
        for guess in [{"username": name, "password": "a wrong one"}]
    ]
    assert statuses == [401, 401, 401, 429]


def test_signing_up_and_in_creating_and_joining_have_limits_of_their_own(limited):
    server = limited("sign_up", "sign_in", "create", "join")
    host = server.host()
    code = post(host, "/api/rooms", {"name": "First"}).json()["code"]
    credentials = {"username": host.username, "password": host.password}
    for who, path, body, allowed in [
        (server.visitor, "/api/accounts", lambda n: credentials | {"username": f"user{n}"}, 3),
        (server.visitor, "/api/sign-in", lambda n: credentials, 3),
        (server.visitor, "/api/rooms/join", lambda n: {"code": code, "name": "Ada"}, 3),
        (lambda: host, "/api/rooms", lambda n: {"name": "Another"}, 2),
    ]:
        statuses = [post(who(), path, body(n)).status_code for n in range(allowed + 1)]
        assert statuses == [200] * allowed + [429], path


@pytest.mark.parametrize(
    ("host", "counted_as"),
    [("2001:db8::1:2", "2001:db8::/64"), ("::ffff:192.0.2.7", "192.0.2.7"), ("a:b", "a:b")],
)
def test_one_ipv6_subscriber_is_one_address(host, counted_as):
    assert address_of({"client": (host, 1)}) == counted_as


def test_the_manual_lists_every_rate():
    rows = [
        f"| {rate.what.capitalize()} | "
        f"{rate.allowed.replace('/', ' a ').replace('a hour', 'an hour').replace(';', ',')} |"
        for rate in RATES.values()
    ]
    assert_current(
        "docs/security.md", "rates", "\n".join(["| What | At most |", "|---|---|", *rows])
    )


def test_a_right_guess_among_many_sent_at_once_is_refused():
    rates = RateLimits(enabled=True)
    with (
        pytest.raises(ActionError, match="Too many wrong join codes"),
        rates.counting_mistakes("wrong_code", "one", code="wrong_code"),
    ):
        for _ in range(10):
            rates.spend("wrong_code", "one")


def test_a_limit_lapses_and_its_counter_is_forgotten(monkeypatch):
    rates = RateLimits(enabled=True)
    rates.spend("sign_in", "passer-by")
    for _ in range(20):
        rates.spend("sign_in", "one")
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    rates.spend("sign_in", "one")
    assert list(rates._limiter.storage.storage.values()) == [1]


@pytest.mark.parametrize(("rate_limits", "second"), [(True, 409), (False, 200)])
def test_an_accounts_share_follows_the_settings(start_server, rate_limits, second):
    host = start_server(rate_limits=rate_limits, max_live_rooms=1).host()
    statuses = []
    for _ in range(2):
        path = f"/api/rooms/{host.room()['id']}"
        host.post(f"{path}/bots", {"bot": "hoarder"})
        statuses.append(host.request("POST", f"{path}/start").status_code)
    assert statuses == [200, second]
