"""How much each kind of deed charges, and who pays."""

import pytest

from tests.engine.helpers import BROWN, ORANGE, cash, roll_to, scenario


@pytest.mark.parametrize(
    ("owns", "tile", "rent"),
    [
        ({"baltic-ave": 0}, "baltic-ave", 4),
        (dict.fromkeys(BROWN, 0), "baltic-ave", 8),
        ({"baltic-ave": 0, "mediterranean-ave": 3}, "baltic-ave", 8),
        ({"baltic-ave": 3, "mediterranean-ave": 0}, "baltic-ave", 180),
        ({"boardwalk": 5, "park-place": 0}, "boardwalk", 2000),
        (ORANGE[:2], "tennessee-ave", 14),
        (["reading-railroad"], "reading-railroad", 25),
        (["reading-railroad", "b-and-o-railroad", "short-line-railroad"], "b-and-o-railroad", 100),
        (["water-works"], "water-works", 4 * 9),
        (["water-works", "electric-company"], "water-works", 10 * 9),
    ],
)
def test_rent(owns, tile, rent):
    game = scenario(cash={"p1": 5000}, owns={"p2": owns}, options={"salary": 0})
    roll_to(game, tile, (4, 5))
    assert cash(game) == [5000 - rent, 1500 + rent]


def test_a_jailed_player_collects_rent_and_you_pay_none_to_yourself():
    game = scenario(owns={"p2": ["boardwalk"], "p1": ["virginia-ave"]}, jailed=["p2"])
    roll_to(game, "virginia-ave", (1, 1))
    roll_to(game, "boardwalk")
    assert cash(game) == [1450, 1550]
