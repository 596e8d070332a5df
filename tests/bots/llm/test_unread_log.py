"""A model reads every line of the log once, though its context starts afresh each turn."""

import json

import pytest

from arena.play.presentation.recent_log import lines_for
from tests.bots.fake_provider import Answer, act
from tests.bots.llm.helpers import llm
from tests.bots.tables import context_at, play_out, table

pytestmark = pytest.mark.anyio


def lines_read(provider):
    """Return the log's lines in the order in which they first came before the model."""
    lines, before = [], []
    for request in provider.requests:
        grown = len(request.history) > 1
        for text in request.told[len(before) if grown else 0 :]:
            if (last := text.rpartition("\n")[2]).startswith("{"):
                shown = json.loads(last)
                lines += shown.get("state", shown).get("recent_log", [])
        before = request.told
    return lines


GIFT = act("send_money", {"to": "p2", "amount": 7})
SCRIPTS = {
    "plain moves": [],
    "moves that end the turn in one reply": [Answer([GIFT, act("buy_property")])],
    "a look between them": [Answer([GIFT, ("get_game_state", {}), act("buy_property")])],
    "a default": [Answer(text="Hm.")] * 3,
}


@pytest.mark.parametrize("name", SCRIPTS)
async def test_the_model_reads_all_that_happened_before_its_last_call(provider, name):
    provider.script = list(SCRIPTS[name])
    steps = []
    async with table(rounds=4) as room:
        room.on_step = lambda move, events: steps.append(events)
        await context_at(room).tools.take_action("send_money", {"to": "p2", "amount": 3})
        await play_out(room, llm(provider), context_at(room))
        last = provider.requests[-1].state["state_version"]
        happened = lines_for(room.game.table, "p1", [e for step in steps[:last] for e in step])

    read = lines_read(provider)
    assert len(happened) > 8
    if name == "a look between them":  # which repeats the log
        read, happened = set(read), set(happened)
    assert read == happened
