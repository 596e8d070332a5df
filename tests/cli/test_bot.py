"""`arena bot`, as a user runs it."""

import json
import re
from contextlib import contextmanager

import pytest

from tests.bots.fake_provider import APIS, THREE_CALLS, Answer
from tests.cli.helpers import finished, running
from tests.docs.examples import code_blocks
from tests.servers import until

QUICK_DEMO = ["--once", "--no-browser", "--pace", 0, "--port", 0]


@contextmanager
def seated(server, player, *flags, **options):
    """The command at a started table, against a bot that the server runs."""
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0} | options)
    path = f"/api/rooms/{room['id']}"
    key = host.invite(room)["agent_key"]
    host.post(f"{path}/bots", {"bot": "hoarder"})
    with running("bot", player, "--url", server.url, "--key", key, *flags) as process:
        assert process.stdout.readline().startswith("Joined as "), finished(process, 1)
        host.post(f"{path}/start")
        yield process, host, path, key


def steps_of(host, path):
    return [json.loads(line) for line in host.request("GET", f"{path}/record").text.splitlines()][
        1:-1
    ]


def test_the_manuals_bot_plays_without_a_fault(server, tmp_path, monkeypatch):
    source, test = code_blocks("docs/own-bot.md")[0], code_blocks("docs/bot-reference.md")[-1]
    (tmp_path / "careful.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    exec(test, {})

    player = f"{tmp_path / 'careful.py'}:Careful"
    with seated(server, player, round_limit=15) as (process, host, path, _):
        output = finished(process)
    assert "Fault" not in output and re.search("The game has ended|Bankrupt", output)
    assert host.get(path)["seats"][0]["name"] == "Careful"
    assert "buy_property" in [s["type"] for s in steps_of(host, path) if s["seat"] == "p1"]


def test_it_rides_out_a_killed_server(server_process):
    # The pace keeps the game from ending before the kill, and the cash keeps both players in it.
    slow = {"round_limit": 20, "starting_cash": 50_000, "pace": 1}
    with seated(server_process, "hoarder", **slow) as (process, host, path, _):
        until(lambda: host.get(path)["version"] > 4)
        server_process.kill()
        assert "trying again" in process.stdout.readline()
        server_process.start()
        assert "The server is back." in process.stdout.readline()
        assert host.get(path)["state"]["round"] < 20
        host.patch(path, {"options": {"pace": 0}})
        output = finished(process)

    assert "The game has ended" in output and "Fault" not in output
    state = host.get(path)["state"]
    assert (state["ending"], state["round"]) == ("round_limit", 20)
    assert {step["by"] for step in steps_of(host, path)} == {"player"}


@pytest.mark.parametrize("api", APIS[1:])
def test_a_model_plays_and_never_sees_the_key(server, provider, api):
    provider.script = [Answer(status=429), Answer(text="Let me see.")]
    player = provider.spec(api)["player"]
    flags = [*provider.flags(), "--prompt", "Be bold.", "--name", "Oracle"]
    with seated(server, player, *flags, round_limit=6) as (process, _, _, key):
        output = finished(process)

    assert "Fault 1: You called no tool." in output and "Faults: 1 malformed." in output
    assert f"Model calls: {len(provider.requests) - 1}. Tokens: " in output
    assert {request.api for request in provider.requests} == {api}
    assert provider.requests[0].system.endswith("Be bold.")
    assert key not in repr(provider.requests) + output


def test_a_model_stops_at_its_budget(server, provider):
    with seated(server, "openai:fake", *provider.flags(), *THREE_CALLS) as (process, *_):
        output = finished(process, 1)
    assert len(provider.requests) == 3 and "Cost: $0.60, at the given price." in output
    assert re.search(r"arena: The spending cap of \$0.70 is reached.*--budget-usd anew", output)


def test_a_model_plays_in_the_demo(provider):
    table = ["--bots", "openai:fake,hoarder", *provider.flags(), "--api", "responses"]
    with running("demo", *table, *QUICK_DEMO, "--set", "round_limit=6") as process:
        assert "fake (p1): Model calls: " in finished(process)
    assert {request.api for request in provider.requests} == {"responses"}


def test_the_demos_models_share_one_budget(provider):
    table = ["--bots", "openai:fake,anthropic:fake,openai:fake", *provider.flags(), *THREE_CALLS]
    with running("demo", *table, *QUICK_DEMO) as process:
        last = finished(process, 1).splitlines()[-1]
    assert len(provider.requests) == 3
    assert re.fullmatch(r"arena: The spending cap of \$0.70 is reached.* stops here.", last)


def test_a_mistake_is_one_line(server):
    with running("bot", "hoarder", "--url", server.url, "--key", "mbagent_wrong") as process:
        assert re.fullmatch(r"arena: [^\n]*key[^\n]*\n", finished(process, 1))


def test_an_entrant_key_plays_every_game_of_a_tournament(tmp_path):
    field = ["--entrants", "remote,hoarder", "--deals", 1, "--set", "round_limit=3"]
    with running("tournament", *field, "--port", 0, "--out", tmp_path / "out") as tournament:
        said = ""
        while not (key := re.search(r"mbentrant_[\w-]+", said)):
            said += tournament.stdout.readline()
            assert tournament.poll() is None, said
        while not (url := re.search(r"http://\S+/api/mcp", said)):
            said += tournament.stdout.readline()
        with running("bot", "hoarder", "--url", url[0], "--key", key[0]) as process:
            output = finished(process)
        finished(tournament)

    assert output.count("The game has ended") == 2 and "no more games" in output
    assert json.loads((tmp_path / "out/results.json").read_text())["games"] == 2
