"""Against every imitated provider, wherever a model plays: the cost is the bill, within the cap."""

import re
from contextlib import ExitStack, closing

import anyio
import pytest
import tomlkit

from arena.players.errors import SetAsideError
from arena.players.spec import PlayerSpec
from arena.players.spending_cap import MemorySpendingCap
from bots.llm.providers.call_usage import openai_usage
from bots.loading import make_player
from tests.bots.fake_provider import Answer, FakeProvider
from tests.bots.imitations import IMITATIONS, PRICE, Gemini, Grok
from tests.bots.price_table import listed
from tests.bots.tables import played
from tests.servers import LiveServer, until
from tests.tournament.helpers import arena, write_file

pytestmark = pytest.mark.usefixtures("quick_retries")
# A call reserves about $0.04 and costs about $0.01. Grok's costs $0.05, most of it past the limit.
CAP, LIMIT = 0.08, 400
PRICE_FLAG = ",".join(f"{kind}={usd}" for kind, usd in PRICE.items())


@pytest.fixture(scope="module")
def imitations():
    with ExitStack() as stack:
        yield {kind: stack.enter_context(kind()) for kind in IMITATIONS}


@pytest.fixture(params=IMITATIONS)
def imitation(request, imitations):
    imitation = imitations[request.param]
    imitation.bill = 0.0
    return imitation


@pytest.fixture(scope="module")
def server(imitations, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    seats = [
        each.spec(name=kind.__name__, max_output_tokens=LIMIT) for kind, each in imitations.items()
    ]
    file = folder / "seats.toml"
    file.write_text(tomlkit.dumps({"accounts": ["*"], "room_cap_usd": CAP, "seats": seats}))
    with closing(LiveServer(folder, arena_seats=file)) as server:
        yield server


@pytest.fixture(scope="module")
def host(server):
    return server.host()


def flags(imitation):
    limits = ["--price", PRICE_FLAG, "--max-output-tokens", LIMIT, "--budget-usd", CAP]
    return [imitation.spec()["player"], *imitation.flags(), "--api", imitation.api, *limits]


def assert_is_the_bill(cost, imitation, to=1e-6):
    assert cost == pytest.approx(imitation.bill, abs=to)
    assert CAP / 3 < imitation.bill <= CAP


def test_a_tournament_with_games_at_once(imitation, tmp_path):
    model = imitation.spec(max_output_tokens=LIMIT)
    file = write_file(tmp_path, [model, model], rounds=30, budget_usd=CAP, luck=False)
    ran = arena("tournament", file, "--json", "--jobs", 2, code=1)
    assert "spending cap" in ran.err
    assert_is_the_bill(ran.json["cost_usd"], imitation, to=2e-6)


def test_a_gauntlet_with_its_check(imitation, tmp_path):
    given = [*flags(imitation), "--reasoning", "low", "--out", tmp_path / "out", "--json"]
    ran = arena("gauntlet", *given, code=1)
    assert "spending cap" in ran.err
    assert_is_the_bill(ran.json["cost_usd"], imitation)


def test_arena_bot_with_its_check(imitation, server, host):
    room = host.room(just_watch=True, options={"pace": 0})
    path, key = f"/api/rooms/{room['id']}", host.invite(room)["agent_key"]
    host.tool("join_game", agent_key=key)
    host.post(f"{path}/bots", {"bot": "hoarder"})
    host.post(f"{path}/start")
    given = [*flags(imitation), "--reasoning", "low", "--url", server.url, "--key", key]
    ran = arena("bot", *given, code=1)
    host.post(f"{path}/end")
    assert "spending cap" in ran.err and ran.out.startswith("The settings work. Model calls: 1.")
    costs = re.findall(r"Cost: \$(\d+\.\d+)", ran.out)
    assert_is_the_bill(sum(map(float, costs)), imitation, to=1e-4)


def test_a_room_with_two_seats(imitation, host):
    path = f"/api/rooms/{host.room(just_watch=True, options={'pace': 0.01})['id']}"
    for _ in range(2):
        host.post(f"{path}/bots", {"bot": type(imitation).__name__})
    host.post(f"{path}/start")
    until(lambda: all("cap" in (seat.get("trouble") or "") for seat in host.get(path)["seats"]))
    assert_is_the_bill(host.get(path)["spent_usd"], imitation)
    host.post(f"{path}/end")


def test_every_cap_holds_at_a_looked_up_price(imitations, start_server, tmp_path):
    imitation = next(each for each in imitations.values() if each.api == "messages")
    model = {key: value for key, value in imitation.spec().items() if key != "price"}
    model["max_output_tokens"] = LIMIT
    given = [*imitation.flags(), "--max-output-tokens", LIMIT, "--budget-usd", CAP]
    seats = tmp_path / "seats.toml"
    seats.write_text(tomlkit.dumps({"accounts": ["*"], "room_cap_usd": CAP, "seats": [model]}))
    file = write_file(tmp_path, [model, "hoarder"], rounds=30, budget_usd=CAP, luck=False)
    with listed(imitation.url, PRICE):
        for command in ["tournament", file], ["gauntlet", model["player"], *given]:
            imitation.bill = 0.0
            ran = arena(*command, "--out", tmp_path / command[0], "--json", code=1)
            assert_is_the_bill(ran.json["cost_usd"], imitation)

        server = start_server(arena_seats=seats)
        host, imitation.bill = server.host(), 0.0
        path = f"/api/rooms/{host.room(just_watch=True, options={'pace': 0.01})['id']}"
        for bot in "fake", "hoarder":
            host.post(f"{path}/bots", {"bot": bot})
        host.post(f"{path}/start")
        until(lambda: "cap" in (host.get(path)["seats"][0].get("trouble") or ""))
        assert_is_the_bill(host.get(path)["spent_usd"], imitation)

        room, imitation.bill = host.room(just_watch=True, options={"pace": 0}), 0.0
        path, key = f"/api/rooms/{room['id']}", host.invite(room)["agent_key"]
        host.tool("join_game", agent_key=key)
        host.post(f"{path}/bots", {"bot": "hoarder"})
        host.post(f"{path}/start")
        ran = arena("bot", model["player"], *given, "--url", server.url, "--key", key, code=1)
        [cost] = re.findall(r"Cost: \$([\d.]+), at the price in genai-prices", ran.out)
        assert_is_the_bill(float(cost), imitation, to=1e-4)


@pytest.mark.parametrize("given", [{}, {"price": {"input": 99, "output": 99}}])
def test_a_charge_that_the_provider_names_is_the_cost_with_any_price(given, imitations, tmp_path):
    grok = imitations[Grok]
    grok.bill = 0.0
    file = write_file(tmp_path, [FakeProvider.spec(grok, **given), "hoarder"], luck=False)
    model = arena("tournament", file, "--json").entrant("fake")
    assert model["cost_usd"] == pytest.approx(grok.bill, abs=1e-6) and grok.bill
    assert (bool(model["price"]), model["price_sources"]) == (bool(given), ["provider"])


def test_a_resumed_run_remembers_an_overrun_and_does_not_pay_for_the_check_again(tmp_path):
    with Grok() as grok:
        grok.thinking_tokens = 9000
        model = grok.spec(max_output_tokens=LIMIT, reasoning="low")
        file = write_file(tmp_path, [model, "hoarder"], rounds=30, budget_usd=0.36, luck=False)
        for _ in range(2):
            ran = arena("tournament", file, "--json", code=1)
            assert len(grok.requests) == 2  # the check and a move, with a reserve's room left
    assert ran.json["cost_usd"] == pytest.approx(grok.bill, abs=1e-6)
    assert grok.bill < 0.36 - 0.04


async def four_seats_until_the_cap(imitation, cap_usd):
    imitation.script = [Answer(delay=0.05)] * 50
    spending_cap = MemorySpendingCap(cap_usd)
    player = make_player(PlayerSpec(**imitation.spec(max_output_tokens=LIMIT)))

    async def one():
        with pytest.raises(SetAsideError, match="spending cap"):
            await played(player, rounds=50, spending_cap=spending_cap)

    async with anyio.create_task_group() as seats:
        for _ in range(4):
            seats.start_soon(one)
    assert spending_cap.spent_usd == pytest.approx(imitation.bill)


@pytest.mark.anyio
async def test_thinking_with_no_limit_passes_a_cap_by_one_call_however_many_seats_play():
    with Grok() as grok:
        grok.thinking_tokens = 30_000
        await four_seats_until_the_cap(grok, 0.2)
    assert len(grok.requests) == 1 and grok.bill > 0.2


@pytest.mark.anyio
async def test_seats_call_at_once_while_the_cap_is_far_off():
    with Gemini() as gemini, anyio.CancelScope() as scope:
        gemini.script = [Answer(delay=30)] * 2
        player = make_player(PlayerSpec(**gemini.spec()))
        spending_cap = MemorySpendingCap(10)
        async with anyio.create_task_group() as seats:
            for _ in range(2):
                seats.start_soon(lambda: played(player, spending_cap=spending_cap))
            while len(gemini.requests) < 2:
                await anyio.sleep(0.01)
            scope.cancel()
    assert len(gemini.requests) == 2


@pytest.mark.parametrize(
    ("more", "output", "usd"),
    [
        ({"completion_tokens_details": {"reasoning_tokens": 15}}, 20, None),
        ({"completion_tokens_details": {"reasoning_tokens": 500}}, 520, None),
        ({"total_tokens": 125, "completion_tokens_details": {"reasoning_tokens": 5}}, 25, None),
        ({"total_tokens": 0}, 20, None),
        ({"cost": 7}, 20, None),
        ({"cost": 0.5, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, 20, 2.5),
        ({"cost": "a lot", "is_byok": False}, 20, None),
    ],
)
def test_other_ways_of_counting(more, output, usd):
    said = {"prompt_tokens": 100, "completion_tokens": 20} | more
    usage = openai_usage(said, "prompt_tokens", "completion_tokens")
    assert (usage.tokens["output"], usage.stated_usd) == (output, usd)
