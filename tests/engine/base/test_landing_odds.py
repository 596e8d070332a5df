"""Every roll and card, forced through the engine, against published landing odds."""

import numpy as np
import pytest

from tests.engine.helpers import scenario

# Percent of rolls that end on each tile in board order, then in jail. The first list is Truman
# Collins' short-stay table. The second is an exact chain on his assumptions, but for the
# rulebook's: doubles that free a player earn no further roll.
PAYS_AT_ONCE = """
3.0961 2.1314 1.8849 2.1624 2.3285 2.9631 2.2621 0.8650 2.3210 2.3003
2.2695 2.7017 2.6040 2.3721 2.4649 2.9200 2.7924 2.5945 2.9356 3.0852
2.8836 2.8358 1.0480 2.7357 3.1858 3.0659 2.7072 2.6789 2.8074 2.5861
0.0000 2.6774 2.6252 2.3661 2.5006 2.4326 0.8669 2.1864 2.1799 2.6260
3.9499
"""
STAYS_IN_JAIL = """
2.9183 2.0100 1.7775 2.0398 2.1966 2.8050 2.1346 0.8164 2.1903 2.1712
2.1422 2.5596 2.6155 2.1760 2.4253 2.6366 2.6789 2.2951 2.8197 2.8116
2.8248 2.6142 1.0450 2.5673 2.9955 2.8928 2.5401 2.5192 2.6548 2.4387
0.0000 2.5249 2.4769 2.2292 2.3576 2.2925 0.8174 2.0616 2.0558 2.4861
9.3855
"""
TILES = 40


def position(at, count):
    """On a tile with `count` doubles behind, or in jail with `count` failed rolls."""
    game = scenario(jailed=["p1"] if at == TILES else [])
    me, turn = game.table.state.players[0], game.table.state.turn
    if at == TILES:
        me.jail_rolls = count
    else:
        me.at, turn.doubles = at, count
    return game


def next_positions(game):
    for probability, after in game.outcomes("p1", "roll_dice"):
        me, turn = after.table.state.players[0], after.table.state.turn
        doubles = turn.doubles if turn.roll_due else 0
        yield probability, TILES * 3 + me.jail_rolls if me.in_jail else me.at * 3 + doubles


@pytest.mark.parametrize(
    ("pays", "published"), [(True, PAYS_AT_ONCE), (False, STAYS_IN_JAIL)], ids=["pays", "stays"]
)
def test_landing_odds(pays, published):
    size = (TILES + 1) * 3
    chain = np.zeros((size, size))
    for start in range(size):
        game = position(*divmod(start, 3))
        if pays and start >= TILES * 3:
            game.apply("p1", "pay_jail_fine")
        for probability, end in next_positions(game):
            chain[start, end] += probability
    assert chain.sum(axis=1) == pytest.approx(1)
    odds = 100 * np.linalg.matrix_power(chain, 512)[0].reshape(-1, 3).sum(axis=1)
    assert odds == pytest.approx([float(figure) for figure in published.split()], abs=0.0002)
