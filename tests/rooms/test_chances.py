"""The chances of winning after every move."""

import asyncio
import random
from pathlib import Path

import pytest

from arena import load_record
from arena.analysis.winning import win_probabilities
from arena.rooms.api.watcher import chances
from arena.rooms.chart import WHOLE, in_thousandths
from arena.rooms.published_replay import published_replay
from arena.rooms.registry import Rooms

STOPPED = Path(__file__).parents[1] / "fixtures" / "release-1-stopped"
RECORD = STOPPED / "gauntlet/records/s1-d001-r1.jsonl.gz"  # two of its players go bankrupt


@pytest.fixture(scope="module")
def record():
    return load_record(RECORD)


@pytest.fixture(scope="module")
def published(record):
    return published_replay(record, None)


def test_rounded_chances_add_up_and_leave_nothing_to_the_bankrupt():
    dice = random.Random(1)
    for _ in range(300):
        weights = [dice.choice([0, 1, dice.random()]) for _ in range(dice.randrange(8))] + [1]
        exact = [weight / sum(weights) for weight in weights]
        parts = in_thousandths(exact)
        assert sum(parts) == WHOLE
        for part, chance in zip(parts, exact, strict=True):
            assert abs(part - chance * WHOLE) <= 1 if chance else part == 0


def test_every_move_has_the_chances_of_its_own_position(record, published):
    assert "seed" not in published
    for (game, _), row in zip(record.positions(), published["chances"], strict=True):
        expected = [chance * WHOLE for chance in win_probabilities(game).values()]
        assert row == pytest.approx(expected, abs=1)


def test_pages_make_the_whole_and_none_works_far_ahead(record, published, monkeypatch):
    monkeypatch.setattr(chances, "MOVES_PER_PAGE", 30)

    async def read():
        room, rows = Rooms().show_record(record), []
        assert (await chances.chances(room, len(record.steps)))["chances"] == []
        while page := (await chances.chances(room, len(rows)))["chances"]:
            assert len(page) <= 30
            rows += page
        return rows

    assert asyncio.run(read()) == published["chances"]
