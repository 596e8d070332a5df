"""Who plays whom on a leaderboard, and the strengths that come of it, on made-up games."""

from collections import Counter
from statistics import fmean

import pytest

from arena.tournament.formats.leaderboard import Leaderboard, without_retired
from arena.tournament.formats.scheduling import seed_of
from arena.tournament.plan import Entrant
from arena.tournament.results.standings import Standings
from benchmarks.leaderboard.made_up import Field, World
from tests.tournament.helpers import outcome_of, plan_of

ORDER = "ABCDEFGHIJKL"


def play(plan, outcomes, stop_after=None, revisions=None):
    """Play what is left, where the earlier letter always does better. Return the stored plan."""
    for stage in Leaderboard().stages(plan, outcomes):
        plan = stage.plan
        for match in stage.matches:
            if len(outcomes) == stop_after:
                return plan
            assert match.id not in outcomes
            outcomes[match.id] = game = outcome_of(match, ORDER)
            for seat in game.finishes:
                seat.revision = (revisions or {}).get(seat.name)
    return plan


def edited(plan, outcomes, names, retired="", players=None, **settings):
    entrants = [
        Entrant(name=name, player=(players or {}).get(name, "hoarder"), retired=name in retired)
        for name in names
    ]
    return without_retired(plan.model_copy(update={"entrants": entrants} | settings), outcomes)


def begun(names, **settings):
    outcomes = {}
    return play(plan_of(names, format="leaderboard", **settings), outcomes), outcomes


def rows(plan, outcomes):
    standings = Standings(plan, outcomes)
    return {name: standings.row(name) for name in standings.order}


@pytest.fixture(scope="module")
def grown():
    field = Field(World(), 30, seed=1)
    plan, outcomes, counts = field.grow(deals=10)
    return dict(zip(field.names, field.truth(), strict=True)), plan, outcomes, counts


def test_the_30th_entrant_costs_the_games_of_the_6th_and_meets_those_near_it(grown):
    truth, plan, _, counts = grown
    assert counts == [40] * 27
    met, all_ = [], []
    for name, run in zip(plan.names[15:], plan.runs[12:], strict=True):
        assert all(name in table for table in run.tables)
        met += [abs(truth[name] - truth[x]) for table in run.tables for x in table if x != name]
        all_ += [abs(truth[name] - truth[x]) for x in plan.names[: plan.names.index(name)]]
    assert fmean(met) < 0.7 * fmean(all_)


def test_a_grown_field_is_in_its_true_order_wherever_a_verdict_is_clear(grown):
    truth, plan, outcomes, _ = grown
    standings = Standings(plan, outcomes)
    clear = [each for each in standings.verdicts() if each["clear"]]
    assert len(clear) > 435 / 2
    assert fmean(truth[each["ahead"]] > truth[each["behind"]] for each in clear) > 0.99
    intervals = {name: standings.row(name)["strength_interval"] for name in plan.names}
    assert sum(low <= truth[name] <= high for name, (low, high) in intervals.items()) >= 26


@pytest.mark.parametrize("table_size", [2, 3, 4, 8])
@pytest.mark.parametrize("newcomers", ["C", "AL", "ACEGIKL"])
def test_newcomers_get_their_deals_at_tables_that_tie_them_to_the_field(table_size, newcomers):
    plan, outcomes = begun("BDF", deals=5, table_size=table_size)
    plan = edited(plan, outcomes, "BDF" + newcomers)
    planned = Leaderboard().games_planned(plan)
    plan = play(plan, outcomes)
    tables = plan.runs[1].tables
    assert all(set(table) & set(newcomers) for table in tables)
    assert {name for table in tables if set(table) & set("BDF") for name in table} > set(newcomers)
    assert {len(set(table)) for table in tables} == {min(table_size, 3 + len(newcomers))}
    assert min(Counter(name for table in tables for name in table)[n] for n in newcomers) == 5
    assert planned <= len(outcomes) == Leaderboard().games_planned(plan)


def test_a_run_cut_short_anywhere_goes_on_to_the_same_games():
    plan, first = begun("BDFH", deals=5)
    plan, whole = edited(plan, first, "BDFHAE"), dict(first)
    ended = play(plan, whole)
    for games in range(len(first), len(whole), 3):
        outcomes = dict(first)
        stopped = play(plan, outcomes, stop_after=games)
        assert (play(stopped, dict(reversed(outcomes.items()))), stopped != ended) == (ended, True)


def test_one_that_retires_and_comes_back_within_a_run_has_its_games_again():
    plan, outcomes = plan_of("ABCDE", format="leaderboard", deals=4), {}
    stopped = play(plan, outcomes, stop_after=6)
    without = edited(stopped, outcomes, "ABCDE", retired="B")
    assert without.runs[0].dropped
    assert edited(without, outcomes, "ABCDE").runs == stopped.runs
    games = rows(without, outcomes)["B"]["games"]
    found = rows(play(without, outcomes), outcomes)
    assert found.pop("B")["games"] == games and all(row["deals"] >= 4 for row in found.values())


def test_a_remote_newcomer_changes_the_dice_of_its_own_tables_only():
    plan, outcomes = begun("BD", deals=1, table_size=2)
    plan = play(edited(plan, outcomes, "BDA", players={"A": "remote"}), outcomes)
    seeds = [seed_of(game.match, plan, "salt") for game in outcomes.values()]
    assert seeds[0] == seeds[1] and seeds[2] != seeds[3]


def test_those_who_win_or_lose_everything_are_ordered_and_told_apart():
    plan, outcomes = begun("DCBA", deals=10)
    found = rows(plan, outcomes)
    assert list(found) == list("ABCD")
    assert found["A"]["too_close_to_call"] is None
    low, high = found["A"]["strength_interval"]
    assert 1500 < low < found["A"]["strength"] < high < 4000


def test_luck_is_taken_off_a_strength():
    plan, outcomes = plan_of("AB", format="leaderboard", deals=50), {}
    for stage in Leaderboard().stages(plan, outcomes):
        plan = stage.plan
        outcomes |= {m.id: outcome_of(m, "AB" if m.deal % 2 else "BA") for m in stage.matches}
    assert {row["strength"] for row in rows(plan, outcomes).values()} == {1500}
    for game in outcomes.values():
        game.of("A").luck, game.of("B").luck = 0.25, -0.25
    found = rows(plan, outcomes)
    assert found["B"]["strength"] - found["A"]["strength"] == pytest.approx(191, abs=8)  # 3 to 1


@pytest.mark.parametrize(("was_league", "anchor"), [(False, 1), (True, 2)])
def test_each_revision_is_fitted_apart_and_the_anchor_stays(was_league, anchor):
    outcomes, banker = {}, {"B": "Banker"}
    plan = edited(plan_of("", format="leaderboard", deals=4), outcomes, "ABC", players=banker)
    plan = play(plan, outcomes, stop_after=6, revisions={"B": 1})
    plan = play(plan, outcomes, revisions={"B": 2})
    first = plan.runs[0].model_copy(update={"was_league": was_league})
    plan = edited(plan, outcomes, "ABCD", players=banker, runs=(first,))
    plan = play(plan, outcomes, revisions={"B": 3})
    standings = Standings(plan, outcomes)
    row = standings.row("B")
    assert standings.anchor == {"name": "B", "revision": anchor}
    assert row["strength_by_revision"][str(anchor)]["strength_interval"] == [1500, 1500]
    assert row["strength"] == row["strength_by_revision"]["3"]["strength"] != 1500
