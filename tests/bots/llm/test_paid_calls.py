"""Failing providers, and the accounts, through each real client."""

from types import SimpleNamespace

import anyio
import pytest

from arena.players.errors import SetAsideError
from arena.players.spending_cap import MemorySpendingCap
from tests.bots.fake_provider import APIS, KEY, Answer, act
from tests.bots.llm.helpers import BUYS, CALL_COST, PRICE, llm
from tests.bots.tables import context_at, play_out, played, table, types
from tests.rooms.helpers import Clock

pytestmark = pytest.mark.anyio
every_api = pytest.mark.parametrize("api", APIS)


@every_api
async def test_passing_failures_are_retried_and_cost_no_fault(provider, api, monkeypatch):
    monkeypatch.setattr("bots.llm.paid_calls.PATIENCE_SECONDS", 60)
    monkeypatch.setattr(
        "bots.runtime.backoff.anyio", SimpleNamespace(sleep=lambda _: anyio.sleep(0))
    )
    monkeypatch.delenv("ARENA_LLM_PATIENCE")
    provider.script = [
        Answer(status=429, headers={"retry-after": "soon"}),
        *(Answer(status=status) for status in (500, 503, 529)),
        Answer(raw=b"<html>Bad gateway</html>"),
        Answer(raw=b'{"error": {"message": "Upstream failed."}}'),
        Answer(raw=b'{"choices": []}'),
        Answer(raw=rb'{"content": [{"type": "text", "text": "\ud800"}]}'),
        Answer(raw=b"{", headers={"content-length": "50", "connection": "close"}),
    ]
    usage, moves = await played(llm(provider, api))

    assert (usage.faults, types(moves)) == ({}, BUYS)
    assert all(request.body == provider.requests[0].body for request in provider.requests[:10])


async def test_retry_after_is_kept_to_and_stops_the_rooms_clock(provider, monkeypatch):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "300")
    provider.script = [Answer(status=429, headers={"retry-after": "31"})]
    async with table(decision_seconds=30) as room:
        clock = Clock(room, monkeypatch)
        began = clock.now
        skipping = SimpleNamespace(sleep=clock.passes)
        monkeypatch.setattr("bots.runtime.backoff.anyio", skipping)
        usage = await play_out(room, llm(provider), context_at(room))

    assert clock.now - began == 31
    assert (usage.faults, types(move for move in room.moves if move.seat == "p1")) == ({}, BUYS)
    assert "clock" not in {move.by for move in room.moves}


@every_api
async def test_a_call_that_times_out_is_retried_and_costed_at_its_worst(provider, api, monkeypatch):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "60")  # on a busy machine the retry may time out too
    provider.script = [Answer(delay=30)]
    spending_cap = MemorySpendingCap(10)
    usage, moves = await played(
        llm(provider, api, timeout_seconds=1, price=PRICE), spending_cap=spending_cap
    )

    assert (usage.faults, types(moves)) == ({}, BUYS)
    assert usage.unmetered_calls >= 1
    assert spending_cap.spent_usd == usage.cost_usd > 4096 * 15e-6


@every_api
async def test_an_outage_sets_the_game_aside_and_it_resumes(provider, api, monkeypatch):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "0.1")
    player = llm(provider, api, price=PRICE)
    async with table() as room:
        context = context_at(room)
        provider.down = True
        with pytest.raises(SetAsideError, match="HTTP 503, The service is down"):
            await play_out(room, player, context)
        assert types(room.moves) == ["set_orders", "roll_dice"]
        assert (context.usage.faults, context.usage.cost_usd) == ({}, 0)

        provider.down = False
        await play_out(room, player, context)
        assert room.game.over and "buy_property" in types(room.moves)


@every_api
@pytest.mark.parametrize("status", [400, 401, 404])
async def test_a_refused_call_sets_aside_at_once_without_the_key(provider, api, status):
    provider.script = [Answer(status=status, error=f"No, {KEY}.")] * 2
    with pytest.raises(SetAsideError, match=rf"HTTP {status}, No, \[key\]"):
        await played(llm(provider, api))
    tried_without_cache_mark = (api, status) == ("responses", 400)
    assert len(provider.requests) == 1 + tried_without_cache_mark


async def test_a_turn_that_outgrows_the_context_starts_afresh(provider):
    provider.script = [Answer([("get_rules", {})]), Answer(status=400, error="Too long.")]
    usage, moves = await played(llm(provider))
    assert (usage.faults, types(moves)) == ({}, BUYS)
    assert [len(request.told) for request in provider.requests[:3]] == [1, 2, 1]


async def test_a_server_that_refuses_its_own_models_call_is_no_outage(provider):
    provider.script = [Answer(status=400, error="Failed to call a function. Adjust your prompt.")]
    usage, moves = await played(llm(provider))
    assert (usage.faults, types(moves)) == ({"malformed": 1}, BUYS)


@every_api
async def test_tokens_are_counted_once_each_and_priced(provider, api):
    provider.script = [Answer([act("say", {"text": "Hi"})]), Answer([act("end_turn")])]
    spending_cap, saved = MemorySpendingCap(10), []
    player = llm(provider, api, price=PRICE)
    usage, _ = await played(
        player,
        spending_cap=spending_cap,
        usage_changed=lambda: saved.append(spending_cap.spent_usd),
    )

    assert usage.tokens == {"input": 200, "cached_input": 1800, "cache_write": 100, "output": 40}
    assert usage.cost_usd == pytest.approx(2 * CALL_COST)
    assert saved == pytest.approx([CALL_COST, 2 * CALL_COST])
    assert spending_cap.held_usd == 0


async def test_usage_beside_an_error_is_counted(provider):
    usage = b'"usage": {"input_tokens": 1000, "output_tokens": 100}'
    provider.script = [Answer(raw=b'{"error": {"code": "server_error"}, %s}' % usage)]
    usage, _ = await played(llm(provider, "responses", price=PRICE))
    assert (usage.faults, usage.cost_usd) == ({}, pytest.approx(0.0045 + CALL_COST))


async def test_cost_is_unknown_without_a_price(provider):
    usage, _ = await played(llm(provider))
    assert usage.cost_usd is None and usage.tokens["output"] > 0


@every_api
async def test_missing_usage_invents_no_tokens_and_costs_the_worst_case(provider, api):
    provider.script = [Answer([act("end_turn")], usage=False)]
    usage, _ = await played(llm(provider, api, price=PRICE, max_output_tokens=1000))

    assert (usage.tokens, usage.calls, usage.unmetered_calls) == ({}, 1, 1)
    assert usage.cost_usd > len(provider.requests[0].system) * 3.75e-6 + 1000 * 15e-6


async def test_no_call_is_made_that_the_cap_could_not_cover(provider):
    with pytest.raises(SetAsideError, match=r"cap of \$0.05"):
        await played(llm(provider, price=PRICE), spending_cap=MemorySpendingCap(0.05))
    assert provider.requests == []


async def test_a_cap_is_refused_without_a_price(provider):
    with pytest.raises(SetAsideError, match="needs a price"):
        await played(llm(provider), spending_cap=MemorySpendingCap(5))


async def test_seats_at_once_never_pass_a_shared_cap(provider):
    # Every call costs all that was held for it: about 0.2, so five fit.
    provider.script = [Answer(usage=False, delay=0.02) for _ in range(50)]
    player = llm(provider, price={"input": 0, "output": 200}, max_output_tokens=1000)
    spending_cap = MemorySpendingCap(1.1)

    async def one():
        with pytest.raises(SetAsideError):
            await played(player, rounds=30, spending_cap=spending_cap)

    async with anyio.create_task_group() as tasks:
        for _ in range(4):
            tasks.start_soon(one)
    assert len(provider.requests) == 5
    assert (spending_cap.spent_usd, spending_cap.held_usd) == (pytest.approx(1.0), 0)


async def test_a_cancelled_call_is_settled(provider):
    provider.script = [Answer(delay=30)]
    spending_cap = MemorySpendingCap(10)
    async with table() as room, anyio.create_task_group() as tasks:
        tasks.start_soon(
            llm(provider, price=PRICE).play, context_at(room, spending_cap=spending_cap)
        )
        while not provider.requests:
            await anyio.sleep(0.01)
        tasks.cancel_scope.cancel()
    assert spending_cap.held_usd == 0 < spending_cap.spent_usd
