"""What the record of deeds keeps up to date, against the same worked out afresh."""

from collections import Counter
from random import Random

import pytest

from arena.engine import rent_of
from arena.testing import scenario


def from_nothing(game, deeds):
    table = scenario(game).table
    for tile in table.board.deeds:
        at = tile.index
        table.deeds.set(tile, deeds.owner[at], deeds.level[at], deeds.mortgaged[at])
    return table


def check(game, table):
    deeds, board, fresh = table.deeds, table.board, from_nothing(game, table.deeds)
    assert list(deeds.built) == [place for place, level in enumerate(deeds.level) if level]
    assert deeds.under_mortgage == {place for place, is_so in enumerate(deeds.mortgaged) if is_so}
    for owner in ("", "p1", "p2"):
        held = [tile for tile in board.deeds if deeds.owner[tile.index] == owner]
        assert deeds.held_by(owner) == held
        assert deeds.book_total(owner) == sum(map(deeds.book_value, held))
        for tile in held:
            assert deeds.siblings(tile) == [t for t in board.group[tile.index] if t in held]
            for roll in (3, 7):
                assert rent_of(table, tile, roll) == rent_of(fresh, tile, roll)
    standing = Counter()
    for place in deeds.built:
        rungs = board.ladder[place][: deeds.level[place]]
        standing[rungs[-1].name] += rungs.count(rungs[-1])
    assert +Counter(deeds.pieces_out) == standing


@pytest.mark.parametrize("game", ["classic", "ultimate"])
def test_a_change_to_a_copy_keeps_both_right(game):
    rng, table = Random(1), scenario(game).table
    for _ in range(40):
        before, table = table, table.copy()
        for tile in rng.sample(table.board.deeds, 3):
            owner = rng.choice(["", "p1", "p1", "p2"])
            level = rng.randint(0, len(table.board.ladder[tile.index])) if owner else 0
            table.deeds.set(tile, owner, level, bool(owner) and not level and rng.random() < 0.5)
        check(game, table)
        check(game, before)


def test_a_view_gives_the_places_that_are_held_built_and_mortgaged():
    owns = {"p2": {"boardwalk": 0, "baltic-ave": 1, "mediterranean-ave": 0}}
    view = scenario("classic", owns=owns, mortgaged=["boardwalk"]).view("p1")
    assert (view.places_of("p1"), view.places_of("p2")) == ([], [1, 3, 39])
    assert (view.built_places, view.mortgaged_places) == ((3,), {39})
