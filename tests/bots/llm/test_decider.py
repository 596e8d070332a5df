"""What a model is told and what becomes of its replies, through each real client."""

import json
from dataclasses import replace

import pytest

from arena.players.usage import SeatUsage
from arena.tools.catalog import INSTRUCTIONS, TOOLS
from bots.llm.paid_calls import PaidCaller
from bots.llm.prompt import MEMORY_CHARACTERS, with_note
from tests.bots.fake_provider import APIS, Answer, act
from tests.bots.llm.helpers import BUYS, DEFAULTS, llm
from tests.bots.tables import played, types

pytestmark = pytest.mark.anyio
every_api = pytest.mark.parametrize("api", APIS)


@every_api
async def test_a_game_on_one_stable_prefix_with_a_fresh_context_each_turn(provider, api):
    usage, moves = await played(llm(provider, api, prompt="Be bold."), rounds=8)

    assert usage.faults == {}
    assert types(moves)[:4] == BUYS
    assert {move.by for move in moves if move.type == "roll_dice"} >= {"orders"}
    first = provider.requests[0]
    assert first.system.startswith(INSTRUCTIONS) and first.system.endswith("Be bold.")
    assert "take_loan" in first.system and "boardwalk" in first.system
    tools = [tool.get("function", tool) for tool in first.body["tools"]]
    assert [(t["name"], t["description"]) for t in tools] == [
        (t["name"], t["description"]) for t in TOOLS
    ]
    assert "agent_key" not in json.dumps(tools)
    rounds = set()
    for request in provider.requests:
        assert (request.system, request.body["tools"]) == (first.system, first.body["tools"])
        if request.state["round"] not in rounds:
            assert len(request.history) == 1
        rounds.add(request.state["round"])
    assert len(rounds) > 2


async def test_a_note_is_the_memory_of_the_next_turn_and_of_a_resumed_game(provider):
    provider.script = [Answer([act("buy_property", note="Going for\nthe reds.")])]
    usage, moves = await played(
        llm(provider), rounds=4, usage=SeatUsage(memory="Round 0: Trust Bob.")
    )

    assert "Trust Bob." in provider.requests[0].told[0]
    assert "Round 1: Going for the reds." in provider.requests[-1].told[0]
    assert usage.memory == "Round 0: Trust Bob.\nRound 1: Going for the reds."
    assert "the reds" in moves[2].note


def test_memory_keeps_the_latest_notes_that_fit():
    memory = ""
    for round in range(1, 30):
        memory = with_note(memory, round, "x" * 900)
    assert len(memory) <= MEMORY_CHARACTERS
    assert [line[:8] for line in memory.splitlines()] == ["Round 28", "Round 29"]


async def test_a_resumed_model_keeps_its_own_orders(provider):
    _, moves = await played(llm(provider), usage=SeatUsage(calls=3))
    assert types(moves) == BUYS[1:]


@every_api
@pytest.mark.parametrize(
    ("bad", "fault", "told"),
    [
        (Answer(text="I will buy it."), "malformed", "You called no tool."),
        (Answer([], thinking="Hmm", cut_short=True), "malformed", "ran out of tokens"),
        (Answer([("take_action", '{"type": "buy_prop')]), "malformed", "not valid JSON"),
        (Answer([("take_actoin", {})]), "malformed", "Did you mean take_action?"),
        (Answer([act("buy_propery")]), "malformed", "buy_property"),
        (Answer([act("pay_jail_fine")]), "illegal", '"legal_actions":["'),
    ],
)
async def test_a_bad_move_is_answered_and_may_be_corrected(provider, api, bad, fault, told):
    provider.script = [bad, bad]
    usage, moves = await played(llm(provider, api, max_output_tokens=1000))

    assert usage.faults == {fault: 2}
    assert types(moves) == BUYS
    assert told in provider.requests[1].told[-1]
    assert [len(request.told) for request in provider.requests[:3]] == [1, 2, 3]


@pytest.mark.parametrize(
    "arguments",
    [
        "[1]",
        "null",
        '{"type": 7}',
        '{"type":"say","payload":{"text":"\\ud800"}}',
        "[" * 5000,
        '{"type":"take_loan","payload":{"amount":NaN}}',
        '{"type":"say","payload":' + "[" * 99 + "]" * 99 + "}",
    ],
    ids=range(7),
)
async def test_strange_arguments_cost_only_a_fault(provider, arguments):
    provider.script = [Answer([("take_action", arguments)])]
    usage, moves = await played(llm(provider))
    assert (usage.faults, types(moves)) == ({"malformed": 1}, BUYS)


@every_api
async def test_the_third_bad_move_plays_the_default(provider, api):
    provider.script = [Answer(text="Well."), Answer([act("pay_jail_fine")]), Answer(text="So.")]
    usage, moves = await played(llm(provider, api))

    assert usage.faults == {"malformed": 2, "illegal": 1}
    assert types(moves) == DEFAULTS
    assert len(provider.requests) == 3


@every_api
async def test_several_calls_run_in_order_and_stop_at_a_refusal(provider, api):
    calls = [act("say", {"text": "Hello"}), act("pay_jail_fine"), act("resign")]
    provider.script = [Answer(calls)]
    usage, moves = await played(llm(provider, api))

    assert usage.faults == {"illegal": 1}
    assert types(moves) == [*BUYS[:2], "say", *BUYS[2:]]
    assert provider.requests[1].told[-1] == "Not run: an earlier call was refused."


@every_api
async def test_then_makes_several_moves_in_one_call(provider, api):
    then = [{"type": "say", "payload": {"text": "Mine"}}]
    provider.script = [Answer([act("buy_property", then=then)])]
    usage, moves = await played(llm(provider, api))
    assert (usage.faults, types(moves)) == ({}, [*BUYS[:3], "say", "end_turn"])


async def test_a_wrong_entry_is_one_fault_and_may_be_corrected(provider):
    wrong = act("buy_property", then='[{"type": "pay_jail_fine"}]', note="A plan.")
    provider.script = [Answer([wrong]), Answer([act("say", {"text": "Oh"})])]
    usage, moves = await played(llm(provider))

    assert (usage.faults, types(moves)) == ({"illegal": 1}, [*BUYS[:3], "say", "end_turn"])
    told = json.loads(provider.requests[1].told[-1])
    assert (told["done"], told["state"]["status"]) == (1, "your_turn")
    assert "A plan." in usage.memory


async def test_calls_meant_for_this_turn_do_not_land_on_the_next(provider):
    provider.script = [Answer([act("end_turn"), act("resign")])]
    usage, moves = await played(llm(provider), rounds=4)
    assert usage.faults == {} and "resign" not in types(moves)


@every_api
async def test_thinking_goes_back_unchanged_after_an_unchanged_history(provider, api):
    look = ("get_game_state", {"detail": "brief"})
    provider.script = [Answer([look], thinking="One."), Answer([look], "So.", thinking="Two.")]
    usage, moves = await played(llm(provider, api, reasoning="low"))

    assert (usage.faults, types(moves)) == ({}, BUYS)
    _, second, third = provider.requests[:3]
    assert third.history[: len(second.history)] == second.history
    assert all(thought in json.dumps(third.history) for thought in ("One.", "Two."))


async def test_every_tool_answers_and_asking_is_no_fault(provider):
    provider.script = [
        Answer([("join_game", {"agent_key": "made-up"}), ("wait_for_turn", "")]),
        Answer([("get_rules", {"topic": "loans"}), act("buy_property", dry_run=True)]),
        Answer([act("pay_jail_fine", dry_run=True)]),
    ]
    usage, moves = await played(llm(provider))

    assert (usage.faults, types(moves)) == ({}, BUYS)
    _, joined, waited, rules, preview, refusal = provider.requests[3].told
    assert json.loads(joined)["state"]["status"] == "your_turn" and waited == joined
    assert "interest" in rules and "cash" in preview and "error" in json.loads(refusal)


async def test_a_model_that_only_looks_gets_the_default(provider):
    provider.script = [Answer([("get_game_state", {})]) for _ in range(20)]
    usage, moves = await played(llm(provider))
    assert (usage.faults, types(moves), usage.calls) == ({"malformed": 1}, DEFAULTS, 8)


async def test_a_slow_answer_is_late_and_not_played(provider):
    provider.script = [Answer(delay=0.3)]
    usage, moves = await played(llm(provider), decision_seconds=0.1)
    assert (usage.faults, types(moves)) == ({"late": 1}, DEFAULTS)


async def test_a_turn_allows_five_times_a_decision(provider, monkeypatch):
    ask = PaidCaller.ask

    async def takes_nine_seconds(self, *request):
        return replace(await ask(self, *request), seconds=9)

    monkeypatch.setattr(PaidCaller, "ask", takes_nine_seconds)
    provider.script = [Answer([act("send_money", {"to": "p2", "amount": 1})]) for _ in range(9)]
    usage, moves = await played(llm(provider), decision_seconds=10)
    assert (usage.faults, types(moves).count("send_money")) == ({"late": 1}, 5)


@pytest.mark.parametrize(
    ("api", "reasoning", "sent"),
    [
        ("responses", "high", {"reasoning": {"effort": "high"}, "max_output_tokens": 5000}),
        ("chat", "high", {"reasoning_effort": "high", "max_tokens": 5000}),
        ("messages", "max", {"thinking": {"type": "adaptive"}, "output_config": {"effort": "max"}}),
        ("messages", 2000, {"thinking": {"type": "enabled", "budget_tokens": 2000}}),
        ("messages", "none", {"thinking": {"type": "disabled"}, "max_tokens": 5000}),
    ],
)
async def test_settings_reach_the_wire(provider, api, reasoning, sent):
    await played(llm(provider, api, reasoning=reasoning, max_output_tokens=5000))

    body = provider.requests[0].body
    assert {name: body[name] for name in sent} == sent
    assert "tool_choice" not in body
    if api == "messages":
        assert body["system"][0]["cache_control"] == {"type": "ephemeral"}
    else:
        assert {tool.get("function", tool)["strict"] for tool in body["tools"]} == {False}
