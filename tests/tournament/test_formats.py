"""Who plays whom, and with which seed, in each format."""

from collections import Counter
from itertools import chain, combinations, pairwise

import pytest

from arena.tournament.formats.knockout import Knockout
from arena.tournament.formats.league import League, league_tables
from arena.tournament.formats.scheduling import seed_of
from arena.tournament.plan import Entrant
from tests.tournament.helpers import made_up_outcomes, plan_of


def field(size):
    return [f"E{number:02}" for number in range(size)]


def tables_of(stage):
    return {frozenset(match.players) for match in stage.matches}


def matches_of(plan):
    return next(League().stages(plan, {})).matches


@pytest.mark.parametrize("table_size", [2, 3, 4, 8])
def test_in_a_league_of_any_size_each_plays_its_deals(table_size):
    for size in (*range(2, 14), 31):
        for deals in (1, 2, 7):
            plan = plan_of(field(size), table_size=table_size, deals=deals)
            tables = league_tables(plan)
            assert Counter(n for table in tables for n in table) == dict.fromkeys(plan.names, deals)
            assert all(2 <= len(set(table)) == len(table) <= max(table_size, 3) for table in tables)
            assert sum(map(len, tables)) == League().games_planned(plan)


@pytest.mark.parametrize(("size", "table_size"), [(5, 4), (6, 4), (8, 4), (9, 4), (12, 4), (7, 2)])
def test_everyone_meets_everyone_about_equally(size, table_size):
    tables = league_tables(plan_of(field(size), table_size=table_size, deals=24))
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert len(met) == size * (size - 1) // 2
    assert max(met.values()) - min(met.values()) <= 3


def test_a_deal_gives_each_entrant_each_seat_on_one_seed():
    plan = plan_of(field(4), deals=6)
    matches = matches_of(plan)
    for deal in range(1, 7):
        games = [match for match in matches if match.deal == deal]
        assert len({(name, seat) for g in games for seat, name in enumerate(g.players)}) == 16
        assert len({seed_of(game, plan, "") for game in games}) == 1
    assert len({seed_of(match, plan, "") for match in matches}) == 6


def test_nobody_always_follows_the_same_rival():
    matches = matches_of(plan_of(field(4), deals=12))
    assert {m.players[1] for m in matches if m.players[0] == "E00"} == {"E01", "E02", "E03"}


@pytest.mark.parametrize(("duplicates", "seeds"), [(None, 2), (True, 1)])
def test_a_remote_gets_new_dice_each_game_unless_the_host_insists(duplicates, seeds):
    plan = plan_of("A", deals=1, duplicates=duplicates)
    plan = plan.model_copy(
        update={"entrants": (*plan.entrants, Entrant(name="R", player="remote"))}
    )
    salted = {seed_of(match, plan, "salt") for match in matches_of(plan)}
    assert len(salted) == seeds
    assert salted.isdisjoint(seed_of(match, plan, "pepper") for match in matches_of(plan))


@pytest.mark.parametrize("table_size", [2, 3, 4, 8])
def test_a_knockout_of_any_size_brings_its_best_to_one_final(table_size):
    for size in (*range(2, 14), 33):
        plan = plan_of(field(size), format="knockout", table_size=table_size, deals=2)
        outcomes = made_up_outcomes(plan, lambda match, names=plan.names: names)
        assert len(outcomes) == Knockout().games_planned(plan)
        played = [tables_of(stage) for stage in Knockout().stages(plan, outcomes)]
        for stage, following in pairwise(played):
            halves = [sorted(table)[: (len(table) + 1) // 2] for table in stage]
            assert sorted(chain(*halves)) == sorted(chain(*following))
        [final] = played[-1]
        assert "E00" in final


def test_a_knockout_waits_for_the_whole_stage():
    plan = plan_of(field(8), format="knockout", deals=1)
    outcomes = made_up_outcomes(plan, lambda match: plan.names)
    del outcomes["s1-d002-r4"]
    assert len(list(Knockout().stages(plan, outcomes))) == 1


def test_an_entrant_is_needed_until_it_is_out_or_has_played_its_last_game():
    plan = plan_of(field(4), format="knockout", table_size=2, deals=1)
    outcomes = made_up_outcomes(plan, lambda match: plan.names)
    first, final = Knockout().stages(plan, outcomes)
    assert first.needs("E03", outcomes)
    assert not final.needs("E03", {})
    assert final.needs("E00", {})
    assert not final.needs("E00", outcomes)
