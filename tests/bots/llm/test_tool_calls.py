"""The harness reads a model's calls as the server does."""

import json

import pytest

from tests.bots.fake_provider import Answer, act
from tests.bots.llm.helpers import BUYS, llm
from tests.bots.tables import played, types

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    "call",
    [
        act("buy_property", expected_version=0, note="", dry_run=False, timeout_seconds=0),
        act("buy_property", {"json": ""}, expected_version=0, toolCallId="1", agent_key="made up"),
        ("functions.take_action", {"arguments": {"type": "buy_property"}}),
    ],
)
async def test_a_providers_habit_is_no_fault(provider, call):
    provider.script = [Answer([call])]
    usage, moves = await played(llm(provider))
    assert (usage.faults, types(moves)) == ({}, BUYS)


async def test_the_model_hears_of_an_argument_that_was_ignored_or_misplaced(provider):
    calls = [("get_game_state", {"why": "To see"}), act("buy_property", corp="ABC")]
    provider.script = [Answer([call]) for call in calls]
    usage, moves = await played(llm(provider))
    assert "'why'" in provider.requests[1].told[-1]
    assert "go inside payload" in provider.requests[2].told[-1]
    assert (usage.faults, types(moves)) == ({"malformed": 1}, BUYS)


async def test_a_refusal_for_lack_of_money_tells_the_model_how_to_raise_it(provider):
    provider.script = [Answer([act("send_money", {"to": "p2", "amount": 1600})])]
    await played(llm(provider))
    assert json.loads(provider.requests[1].told[-1])["advice"]["short"] == 100
