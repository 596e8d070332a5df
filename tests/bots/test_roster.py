"""ARENA_SEATS: the LLM seats that an operator offers to hosts."""

from pathlib import Path

import pytest

from arena.engine.errors import ActionError, ArenaError
from bots.reference import REFERENCE
from bots.roster import load_roster
from tests.bots.fake_provider import KEY, KEY_VARIABLE
from tests.bots.llm.helpers import CALL_COST
from tests.servers import until

SEATS = f"""accounts = ["Ada"]
room_cap_usd = 5

[[seats]]
name = "Oracle"
player = "anthropic:fake"
base_url = "URL"
api_key_env = "{KEY_VARIABLE}"
price = {{ input = 3.0, cached_input = 0.3, cache_write = 3.75, output = 15.0 }}
"""


@pytest.fixture
def seats(tmp_path, provider):
    def write(old="", new="", encoding="utf-8"):
        assert old in SEATS
        path = tmp_path / "seats.toml"
        path.write_text(SEATS.replace(old, new).replace("URL", provider.url), encoding)
        return path

    return write


def names(offers):
    return [offer.name for offer in offers]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_llm_seats_are_offered_to_the_named_accounts_alone(seats, encoding):
    roster = load_roster(seats(encoding=encoding))
    assert names(roster.offered("ada")) == [*REFERENCE, "Oracle"]
    assert names(roster.offered("bob")) == names(roster.offered(None)) == list(REFERENCE)
    assert all(offer.blurb for offer in roster.offered("ada"))


def test_a_star_allows_every_account_but_no_guest(seats):
    roster = load_roster(seats("Ada", "*"))
    assert "Oracle" in names(roster.offered("bob"))
    assert "Oracle" not in names(roster.offered(None))


@pytest.mark.parametrize("name", ["champion", "Champion"])
def test_a_seat_keeps_a_name_that_a_later_bot_has_and_no_guest_gets_it(seats, caplog, name):
    roster = load_roster(seats("Oracle", name))
    assert "champion" not in names(roster.offered(None))
    [offer] = [offer for offer in roster.offered("ada") if offer.name.lower() == "champion"]
    assert offer.is_llm and "Rename it" in caplog.text


@pytest.mark.parametrize("name", ["anthropic:fake", f"{__file__}:Mine", "remote"], ids=range(3))
def test_a_request_can_name_no_path_or_provider(seats, name):
    with pytest.raises(ActionError, match="There is no bot called"):
        load_roster(seats()).player(name)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("accounts", "acounts", 1, "Did you mean accounts?"),
        ("base_url", "base_ulr", 7, "Did you mean base_url?"),
        ("cached_input", "cached_inptu", 9, "Did you mean cached_input?"),
        ("= 5", "= -5", 2, "greater than or equal to 0"),
        ("= 5", "= nan", 2, "finite"),
        ("= 5", "= $5", 2, "not TOML"),
        ("price =", "# price =", 4, "needs a price for Oracle"),
        ("Oracle", "Hoarder", 5, "Hoarder is taken"),
        (KEY_VARIABLE, "NO_SUCH_KEY", 4, "variable NO_SUCH_KEY"),
        (KEY_VARIABLE, "sk-pasted", 8, "not the key"),
        (SEATS[SEATS.index("player") :], 'player = "mine.py:Mine"', 6, "openai:MODEL or"),
    ],
)
def test_a_mistake_is_named_with_its_line(seats, old, new, line, message):
    with pytest.raises(ArenaError) as raised:
        load_roster(seats(old, new))
    assert message in str(raised.value) and f"seats.toml:{line}:" in str(raised.value)
    assert "sk-pasted" not in str(raised.value)


def test_the_manuals_file_loads(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)  # loading makes no client
    page = (Path(__file__).parents[2] / "docs/llm-seats.md").read_text("utf-8")
    (tmp_path / "seats.toml").write_text(page.split("```toml")[1].split("```")[0])
    roster = load_roster(tmp_path / "seats.toml")
    assert (roster.offered("ada")[-1].name, roster.room_cap_usd) == ("Claude", 5)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ArenaError, match=r"ARENA_SEATS.*none\.toml"):
        load_roster(tmp_path / "none.toml")


@pytest.mark.anyio
async def test_an_unknown_model_stops_the_start(seats):
    with pytest.raises(ArenaError, match=r"seat Oracle: .* Did you mean fake\?"):
        await load_roster(seats(":fake", ":faek")).check()


def _room_with_oracle(server):
    host = server.host("ada")
    room = host.room(just_watch=True, options={"pace": 0, "round_limit": 4})
    path = f"/api/rooms/{room['id']}"
    for bot in ("Oracle", "hoarder"):
        host.post(f"{path}/bots", {"bot": bot})
    host.post(f"{path}/start")
    return host, path


def test_an_allowed_host_seats_the_model_and_another_cannot(seats, provider, start_server):
    server = start_server(arena_seats=seats())
    other = server.host("bob")
    refused = other.request("POST", f"/api/rooms/{other.room()['id']}/bots", {"bot": "Oracle"})
    assert refused.is_client_error

    host, path = _room_with_oracle(server)
    until(lambda: host.get(path)["status"] == "ended")
    spent = pytest.approx(len(provider.requests) * CALL_COST, abs=1e-4)
    assert provider.requests and until(lambda: host.get(path)["spent_usd"] == spent)
    assert KEY not in host.request("GET", path).text + host.request("GET", f"{path}/record").text


def test_a_room_stops_spending_at_its_cap_and_says_why(seats, provider, start_server):
    host, path = _room_with_oracle(start_server(arena_seats=seats("= 5", "= 0.01")))
    assert "spending cap" in until(lambda: host.get(path)["seats"][0].get("trouble"))
    assert provider.requests == []


def test_a_room_and_its_rematch_record_a_bots_revision(server):
    host = server.host()
    path = f"/api/rooms/{host.room()['id']}"
    listed = {bot["name"]: bot["revision"] for bot in host.get("/api/bots")["bots"]}
    assert listed == {name: kind.revision for name, kind in REFERENCE.items()}
    for bot in ("random", "hoarder"):
        host.post(f"{path}/bots", {"bot": bot})
    host.post(f"{path}/start")
    host.post(f"{path}/end")
    rematch = host.post(f"{path}/rematch")["id"]
    for room in map(host.get, (path, f"/api/rooms/{rematch}")):
        seated = {seat["bot"]: seat["revision"] for seat in room["seats"] if "bot" in seat}
        assert seated == {bot: listed[bot] for bot in ("random", "hoarder")}
