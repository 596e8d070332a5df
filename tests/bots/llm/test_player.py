"""A missing key or an unknown model fails before any game."""

import socket

import pytest

from arena.engine.errors import ArenaError
from arena.players.spec import PROVIDERS, PlayerSpec
from bots.loading import check_player, make_player
from tests.bots.fake_provider import APIS, KEY, KEY_VARIABLE, Answer
from tests.bots.llm.helpers import llm
from tests.bots.tables import played

pytestmark = pytest.mark.anyio
every_api = pytest.mark.parametrize("api", APIS)


def named(provider, api, model):
    spec = provider.spec(api)
    return PlayerSpec(**spec | {"player": spec["player"].replace("fake", model)})


@pytest.mark.parametrize("api", ["chat", "messages"])
async def test_a_listed_model_or_an_alias_passes_with_no_paid_call(provider, api):
    provider.models, provider.aliases = ["fake", "local:latest", "lab/big"], ["newest"]
    for model in ("fake", "local", "lab/big:online", "newest"):
        await check_player(named(provider, api, model))
    assert provider.requests == []


@every_api
async def test_an_unknown_model_gets_the_nearest(provider, api):
    with pytest.raises(ArenaError, match=r"no model 'other-modle'\. Did you mean other-model\?"):
        await check_player(named(provider, api, "other-modle"))


@every_api
async def test_a_server_that_lists_nothing_is_tried_with_a_tiny_call(provider, api):
    provider.models, provider.script = None, [Answer(status=429)]
    await check_player(named(provider, api, "fake"))
    assert provider.requests[-1].told == ["Say ok."]
    with pytest.raises(ArenaError, match="That model does not exist"):
        await check_player(named(provider, api, "typo"))


@every_api
async def test_a_wrong_key_is_named_and_not_shown(provider, api, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "another-dummy-key")
    with pytest.raises(ArenaError, match=f"refused the key in {KEY_VARIABLE}") as raised:
        await check_player(PlayerSpec(**provider.spec(api)))
    assert "another-dummy" not in str(raised.value)


async def test_a_server_that_is_not_running_is_named(provider, monkeypatch):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "0.05")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        spec = provider.spec(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        with pytest.raises(ArenaError, match=r"cannot connect to 127\.0\.0\.1"):
            await check_player(PlayerSpec(**spec))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key_env": "NO_SUCH_KEY"}, "set the environment variable NO_SUCH_KEY"),
        ({"api_key_env": "gsk_pasted"}, "variable that api_key_env names"),
        ({"reasoning": "hihg"}, "Did you mean high"),
        ({"reasoning": 2000, "max_output_tokens": 1500}, "above its reasoning budget"),
        ({"player": "anthropic:"}, "Name the model"),
    ],
)
def test_settings_that_cannot_work_fail_without_a_call(provider, settings, message):
    with pytest.raises(ArenaError, match=message):
        llm(provider, "messages", **settings)


@pytest.mark.parametrize("company", PROVIDERS)
def test_a_hosted_model_needs_its_usual_variable(company, monkeypatch):
    monkeypatch.delenv(f"{company.upper()}_API_KEY", raising=False)
    with pytest.raises(ArenaError, match=f"variable {company.upper()}_API_KEY"):
        make_player(f"{company}:any")  # makes no client


async def test_a_base_url_means_chat_and_on_loopback_takes_the_usual_key(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    await played(make_player(PlayerSpec(player="openai:fake", base_url=provider.url)))
    assert {request.api for request in provider.requests} == {"chat"}


async def test_the_usual_key_is_kept_from_other_servers(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr("bots.llm.api_keys.LOOPBACK", ())
    with pytest.raises(ArenaError, match="needs a key: name the variable"):
        await check_player(PlayerSpec(player="openai:fake", base_url=provider.url))


@every_api
async def test_only_the_named_key_is_sent(provider, api, monkeypatch):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, "dummy-for-another-server")
    await played(llm(provider, api))
    assert "another-server" not in repr(provider.requests[0].headers)
