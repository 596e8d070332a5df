"""What becomes of each imitated provider's errors, fields and limits, and who is blamed."""

import pytest

from arena.engine.errors import ArenaError
from arena.players.errors import SetAsideError
from arena.players.spec import PlayerSpec
from arena.players.spending_cap import MemorySpendingCap
from bots.loading import check_player, make_player
from tests.bots.fake_provider import Answer, act
from tests.bots.imitations import (
    IMITATIONS,
    Anthropic,
    DeepSeek,
    Gemini,
    Groq,
    OlderOpenAi,
    Ollama,
    OpenAi,
    OpenAiOverChat,
)
from tests.bots.llm.helpers import BUYS, DEFAULTS, llm
from tests.bots.tables import played, types

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("quick_retries")]
LOOK = Answer([("get_game_state", {"detail": "brief"})])


def spec(server, **settings):
    return PlayerSpec(**server.spec(**settings))


async def play(server, **settings):
    usage, moves = await played(make_player(spec(server, **settings)))
    assert usage.cost_usd == pytest.approx(server.bill)
    return usage, types(moves)


def limits(server):
    return [request.body["max_tokens"] for request in server.requests]


@pytest.mark.parametrize("kind", IMITATIONS)
async def test_only_a_garbled_call_is_the_models_fault_and_the_cost_is_the_bill(kind):
    with kind() as server:
        survived = [
            name for name in ("passing", "garbled", "too_long", "filtered") if name in kind.failures
        ]
        server.script = [step for name in survived for step in (LOOK, Answer(failure=name))]
        usage, moves = await play(server)

    assert (usage.faults, moves) == ({"malformed": 1} if "garbled" in survived else {}, BUYS)
    assert len(server.complaints) == (kind in (OpenAiOverChat, OlderOpenAi))  # found out once
    answered = server.requests[len(server.complaints) :]
    for name, failed, after in zip(survived, answered[1::2], answered[2::2], strict=True):
        if name == "passing":
            assert after.body == failed.body
        elif name == "garbled":
            assert "could not read your tool call" in after.told[-1]
        else:
            assert len(after.history) == 1


@pytest.mark.parametrize(
    ("kind", "failure"),
    [
        (kind, name)
        for kind in IMITATIONS
        for name in ("no_credit", "final")
        if name in kind.failures
    ],
)
async def test_a_lasting_error_stops_the_seat_at_once_whatever_its_status(kind, failure):
    with kind() as server:
        server.script = [LOOK, Answer(failure=failure)]
        with pytest.raises(SetAsideError, match="refused a call: HTTP") as raised:
            await play(server)
    assert len(server.requests) - len(server.complaints) == 2
    assert ("Add credit" in str(raised.value)) == (failure == "no_credit")


async def test_a_context_too_short_for_the_first_request_is_named():
    with DeepSeek() as server, pytest.raises(SetAsideError, match="a longer context"):
        server.script = [Answer(failure="too_long")]
        await play(server)


async def test_a_model_that_keeps_garbling_gets_faults_and_the_default():
    with Ollama() as server:
        server.script = [Answer(failure="garbled")] * 17
        usage, moves = await play(server)
    assert (usage.faults, moves, len(server.requests)) == ({"malformed": 3}, DEFAULTS, 3)


async def test_the_cap_allows_for_a_garbled_call_having_been_billed():
    spending_cap = MemorySpendingCap(10)
    with Groq() as server:
        server.script = [Answer(failure="garbled")]
        usage, _ = await played(make_player(spec(server)), spending_cap=spending_cap)
    assert spending_cap.spent_usd > usage.cost_usd + 4096 * 10e-6


async def test_a_filter_that_keeps_blocking_is_named_and_the_default_is_played():
    with Anthropic() as server:
        server.script = [Answer(failure="filtered")] * 3
        usage, moves = await play(server)
    assert (usage.faults, moves) == ({"refused": 1}, DEFAULTS)
    assert usage.last_error == "The provider declined to answer: the reply ended in refusal."


@pytest.mark.parametrize("api", ["responses", "chat", "messages"])
async def test_a_call_that_was_cut_short_is_not_run(provider, api):
    half = {"type": "resign"} if api == "messages" else '{"type": "resi'
    provider.script = [Answer([("take_action", half)], cut_short=True)]
    usage, moves = await played(llm(provider, api, max_output_tokens=100))
    assert (usage.faults, types(moves)) == ({"malformed": 1}, BUYS)
    assert "max_output_tokens is 100" in usage.last_error


@pytest.mark.parametrize("kind", [OpenAi, OpenAiOverChat])
async def test_openai_is_told_where_the_prefix_ends(kind):
    with kind() as server:
        await play(server)
    body = server.requests[-1].body
    [prefix] = (body.get("input") or body["messages"])[0]["content"]
    assert prefix["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert "boardwalk" in prefix["text"]


async def test_claude_that_thinks_unasked_has_room_from_the_first_call():
    with Anthropic() as server:
        server.offer("adaptive")
        server.thinking_tokens = 6000
        usage, moves = await play(server)
    assert (usage.faults, moves, set(limits(server))) == ({}, BUYS, {16_000})


@pytest.mark.parametrize(
    ("kind", "sent"), [(Gemini, [4096, 16_000]), (DeepSeek, [4096, 16_000, 8000])]
)
async def test_thinking_cut_by_the_arenas_own_limit_is_no_fault(kind, sent):
    with kind() as server:
        server.thinking_tokens = 6000
        usage, moves = await play(server)
    assert (usage.faults, moves, limits(server)) == ({}, BUYS, sent)


async def test_endless_prose_earns_no_higher_limit(provider):
    provider.script = [Answer(text="And so on. " * 1500, cut_short=True)]
    usage, _ = await played(llm(provider))
    assert (usage.faults, set(limits(provider))) == ({"malformed": 1}, {4096})


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"reasoning": "none"}, "reasoning 'none'. Leave it out, or choose from: low, high."),
        ({"reasoning": "max"}, "reasoning 'max'"),
        ({"reasoning": 2000}, "reasoning 2000"),
        ({"max_output_tokens": 100_000}, "at most 64,000"),
    ],
)
async def test_a_setting_that_the_model_list_rules_out_fails_the_check_for_free(settings, advice):
    with Anthropic() as server, pytest.raises(ArenaError, match=advice):
        server.offer("adaptive")
        await check_player(spec(server, **settings))
    assert server.requests == []


async def test_no_reasoning_is_asked_for_in_the_way_that_the_model_takes():
    with Anthropic() as server:
        server.offer("adaptive", "between_tools")
        await check_player(spec(server, reasoning="none"))
        await played(make_player(spec(server, reasoning="none")))
    assert {request.body["thinking"]["type"] for request in server.requests} == {"between_tools"}


async def test_the_check_sends_all_that_the_game_will_but_the_messages():
    with Gemini() as server:
        settings = spec(server, reasoning="high", max_output_tokens=9000)
        usage = await check_player(settings)
        assert usage.cost_usd == pytest.approx(server.bill) and usage.calls == 1
        await played(make_player(settings))
    tried, used = (request.body | {"messages": []} for request in server.requests)
    assert tried == used


async def test_a_setting_that_the_provider_refuses_fails_the_check():
    with DeepSeek() as server, pytest.raises(ArenaError, match=r"max_output_tokens = 9000.*8192"):
        await check_player(spec(server, max_output_tokens=9000))


async def test_the_check_keeps_to_a_cap():
    with Gemini() as server:
        await check_player(spec(server, reasoning="high"), MemorySpendingCap(0.01))
    assert server.requests == []


@pytest.mark.parametrize("cut_to", [2050, 4096, 3900], ids=["half", "whole", "messages dropped"])
async def test_a_context_cut_in_silence_is_noticed_before_a_move_is_made(cut_to):
    with Ollama() as server:
        server.context, server.cut_to = 4096, lambda: cut_to
        server.script = [Answer([("get_rules", {})]), Answer([act("resign")])]
        with pytest.raises(SetAsideError, match=f"only {cut_to:,} .*OLLAMA_CONTEXT_LENGTH=32768"):
            await play(server)


async def test_a_count_that_only_looks_cut_stops_nothing():
    with Ollama() as server:
        server.input_tokens = lambda request: 4096 + request.system.count("x x ") * 2
        usage, moves = await play(server)
    assert (usage.faults, moves, usage.calls) == ({}, BUYS, 2)
