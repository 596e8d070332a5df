"""The LLM flags that `arena bot`, `demo` and `gauntlet` share."""

from dataclasses import fields

import pytest

from arena.cli.flags.llm import LlmFlags
from arena.engine.errors import ArenaError
from arena.players.prices import Price
from arena.players.spec import LLM_SETTINGS
from tests.cli.helpers import invoke


def test_every_setting_of_a_file_is_a_flag():
    assert {flag.name for flag in fields(LlmFlags)} == {*LLM_SETTINGS, "budget_usd"}


def test_flags_are_for_the_llm_seats_of_a_table_alone():
    flags = LlmFlags(reasoning="2048", price="input=3, output=15,cached_input=0.3", budget_usd=5)
    bot, model = flags.specs("hoarder", "anthropic:m")
    assert (bot.reasoning, bot.price) == (None, None)
    assert (model.reasoning, model.price) == (2048, Price(input=3, output=15, cached_input=0.3))


@pytest.mark.parametrize(
    ("player", "flags", "message"),
    [
        ("hoarder", {"base_url": "http://localhost/v1"}, "--base-url is only for openai:MODEL"),
        ("openai:m", {"base_url": "localhost:11434"}, "--base-url: must be an address"),
        ("openai:m", {"api_key_env": "sk-pasted-key"}, "--api-key-env: must name the environment"),
        ("openai:m", {"api": "chats"}, "--api: should be 'responses', 'chat' or 'messages'."),
        ("anthropic:m", {"api": "chat"}, '"messages" for anthropic:'),
        ("anthropic:m", {"reasoning": "5"}, "--reasoning: give an effort"),
        ("openai:m", {"reasoning": "5000"}, "not a number"),
        ("openai:m", {"max_output_tokens": 0}, "--max-output-tokens: should be greater"),
        ("openai:m", {"price": "3,15"}, "as in --price input=3,output=15."),
        ("openai:m", {"price": "input=3"}, "--price output: this setting is needed."),
        ("openai:m", {"price": "input=3,ouput=15"}, "Did you mean output?"),
        ("openai:m", {"price": "input=-3,output=15"}, "--price input: should be greater"),
        ("openai:m", {"price": "input=3,output=nan"}, "--price output: should be a finite"),
        ("hoarder", {"temperature": 0.0}, "--temperature is only for openai:MODEL"),
        ("openai:m", {"temperature": 2.5}, "--temperature: should be less than or equal to 2"),
        ("openai:m", {"temperature": float("nan")}, "--temperature: should be a finite"),
        ("anthropic:m", {"temperature": 1.5}, "--temperature for anthropic: is from 0 to 1"),
        ("openai:m", {"top_p": 95.0}, "--top-p: should be less than or equal to 1"),
        ("openai:m", {"extra_body": "user=sk-pasted"}, "--extra-body must be a JSON object, as"),
        ("openai:m", {"extra_body": '["sk-pasted"]'}, "--extra-body must be a JSON object, as"),
        ("openai:m", {"extra_body": '{"a": NaN}'}, "--extra-body: must be plain JSON"),
        ("openai:m", {"extra_body": '{"model": "sk-pasted"}'}, "--extra-body: cannot hold model"),
        ("openai:m", {"extra_body": '{"max_tokens": 9}'}, "limit in max_output_tokens, so set"),
        ("openai:m", {"extra_body": '{"n": 9}'}, "cannot hold n: the arena waits for one"),
        ("openai:m", {"extra_body": '{"tool_choice": "none"}'}, "a move is a tool call"),
        ("openai:m", {"extra_body": '{"top_p": 1}', "top_p": 0.5}, "in extra_body would clash"),
        (
            "openai:m",
            {
                "extra_body": '{"plugins": ["sk-pasted"]}',
                "price": "input=1,output=1",
                "budget_usd": 5,
            },
            "--budget-usd cannot cover openai:m: plugins in its extra_body",
        ),
        ("openai:m", {"budget_usd": -1}, "--budget-usd must be from 0 to"),
        ("openai:m", {"budget_usd": float("nan")}, "--budget-usd must be from 0 to"),
        ("remote", {"budget_usd": 5}, "--budget-usd is only for openai:MODEL"),
    ],
)
def test_a_bad_flag_is_named_and_never_repeated(player, flags, message):
    with pytest.raises(ArenaError) as raised:
        LlmFlags(**flags).specs(player)
    assert message in str(raised.value) and "sk-pasted" not in str(raised.value)


@pytest.mark.parametrize("command", ["bot", "demo", "gauntlet"])
def test_a_budget_without_a_price_is_refused_before_any_call(command, provider, server):
    provider.models = None  # so that even checking the model would take a call
    before = {"bot": ["--url", server.url, "--key", "mbagent_any"], "demo": ["--bots"]}
    player = "openai:fake,hoarder" if command == "demo" else "openai:fake"
    with pytest.raises(
        ArenaError, match=r"^--budget-usd needs a price for openai:fake.* --price input="
    ):
        invoke(command, *before.get(command, []), player, *provider.flags(), "--budget-usd", 5)
    assert provider.requests == []
