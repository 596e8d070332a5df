"""The landing odds that bots use, against published figures and boards worked out by hand."""

from pathlib import Path

import pytest

from arena import Game, load_game
from arena.analysis.landing import landing_odds
from tests.engine.base.test_landing_odds import PAYS_AT_ONCE, STAYS_IN_JAIL
from tests.loader.folders import write_game


def rules_of(game, **options):
    return Game(load_game(game), ["a", "b"], 1, options).view("p1").rules


def place(rules, tile):
    return rules.board.by_id[tile].index


@pytest.mark.parametrize(("stays", "published"), [(False, PAYS_AT_ONCE), (True, STAYS_IN_JAIL)])
def test_the_classic_board_gives_the_published_odds(stays, published):
    percent = [100 * share for share in landing_odds(rules_of("classic"), stays).ends]
    assert percent == pytest.approx([float(p) for p in published.split()], abs=0.0002)


def test_a_ring_with_no_jail_or_card_is_landed_on_evenly(tmp_path):
    assert landing_odds(rules_of(write_game(tmp_path))).ends == pytest.approx([0.25] * 4 + [0])


def test_one_roll_follows_the_dice_and_then_the_cards():
    rules = rules_of("classic")
    from_go = landing_odds(rules).after_roll[0]
    assert from_go[place(rules, "baltic-ave")] == pytest.approx(2 / 36)
    assert from_go[place(rules, "boardwalk")] == pytest.approx(6 / 36 / 16)  # a 7, then its card
    assert sum(from_go) == pytest.approx(1)


def test_the_speed_die_reaches_further():
    rules = rules_of("speed")
    fifteen_ahead = place(rules, "pennsylvania-railroad")
    by_card = landing_odds(rules).after_roll[0][place(rules, "boardwalk")] * 2
    assert landing_odds(rules).after_roll[0][fifteen_ahead] == pytest.approx(1 / 216 + by_card)


def test_either_half_of_a_junction_is_a_visit_to_both():
    rules = rules_of("ultimate")
    odds = landing_odds(rules)
    one, other = place(rules, "reading-railroad"), place(rules, "transit-station-1")
    assert odds.visits[one] == odds.visits[other] == odds.ends[one] + odds.ends[other]
    assert sum(odds.ends) == pytest.approx(1)
    assert all(odds.visits[tile.index] > 0 for tile in rules.board.deeds)


def test_the_manuals_example_runs():
    page = (Path(__file__).parents[2] / "docs/bots.md").read_text()
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert len(names["odds"].ends) == 41
