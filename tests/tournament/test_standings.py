"""The order, the figures and the close calls, from made-up outcomes."""

import pytest

from arena.tournament.results.standings import Standings
from tests.tournament.helpers import made_up_outcomes, plan_of


def rows_of(plan, outcomes):
    standings = Standings(plan, outcomes)
    return {name: standings.row(name) for name in standings.order}


def test_entrants_that_never_win_are_told_apart_by_rating():
    plan = plan_of("DCBA", deals=10)
    rows = rows_of(plan, made_up_outcomes(plan, lambda match: "ABCD"))
    assert list(rows) == list("ABCD")
    assert [row["wins"] for row in rows.values()] == [40, 0, 0, 0]
    assert rows["C"]["places"] == [0, 0, 40, 0]
    assert not any(row["too_close_to_call"] for row in rows.values())


def test_a_narrow_lead_is_too_close_to_call_and_the_deals_it_asks_for_settle_it():
    def rows(deals):
        plan = plan_of("AB", deals=deals)
        return rows_of(
            plan, made_up_outcomes(plan, lambda match: "AB" if match.deal % 5 < 3 else "BA")
        )

    close = rows(20)["A"]["too_close_to_call"]
    assert close["with"] == "B"
    # 80% power takes about twice the deals at which a gap of this size just turns clear.
    needed = 20 + close["more_deals"]
    assert rows(needed * 2 // 5)["A"]["too_close_to_call"]
    assert rows(needed * 3 // 5)["A"]["too_close_to_call"] is None


def test_no_more_deals_are_asked_for_against_an_entrant_that_has_retired():
    plan = plan_of("AB", deals=20)
    outcomes = made_up_outcomes(plan, lambda match: "AB" if match.deal % 5 < 3 else "BA")
    stays, goes = plan.entrants
    entrants = (stays, goes.model_copy(update={"retired": True}))
    rows = rows_of(plan.model_copy(update={"entrants": entrants}), outcomes)
    assert rows["A"]["too_close_to_call"] == {"with": "B", "more_deals": None}


def test_luck_is_taken_off_the_share_but_not_off_the_wins():
    plan = plan_of("AB", deals=4)
    outcomes = made_up_outcomes(plan, lambda match: "AB")
    for game in outcomes.values():
        game.of("A").luck, game.of("B").luck = 0.3, -0.3
    row = rows_of(plan, outcomes)["A"]
    assert (row["wins"], row["raw_win_share"], row["win_share"]) == (8, 1, pytest.approx(0.7))


def test_games_and_win_share_count_the_same_games_but_part_of_a_deal_moves_no_rating():
    plan = plan_of("AB", deals=2)
    outcomes = made_up_outcomes(plan, lambda match: "AB" if match.deal == 1 else "BA")
    whole = rows_of(plan, {game: outcomes[game] for game in ("s1-d001-r1", "s1-d001-r2")})["B"]
    del outcomes["s1-d002-r2"]
    row = rows_of(plan, outcomes)["B"]
    assert (row["games"], row["wins"], row["deals"], row["win_share"]) == (3, 1, 1, 0.3333)
    assert row["rating"] == whole["rating"]


def test_the_first_game_ranks_its_players_as_they_finished_and_nobody_else():
    plan = plan_of("ABCDEFGH", deals=1)
    game = next(iter(made_up_outcomes(plan, lambda match: "HGFEDCBA").values()))
    rows = rows_of(plan, {game.match.id: game})
    assert list(rows)[:4] == sorted(game.match.players, reverse=True)
    assert [row["rank"] for row in rows.values()] == [1, 2, 3, 4, None, None, None, None]


def test_entrants_who_are_not_neighbours_get_a_verdict_too():
    plan = plan_of("ABC", deals=30)
    orders = ["ABC"] * 8 + ["BCA"] * 5 + ["CAB"] * 2
    standings = Standings(plan, made_up_outcomes(plan, lambda match: orders[match.deal % 15]))
    verdicts = [(each["ahead"], each["behind"], each["clear"]) for each in standings.verdicts()]
    assert verdicts == [("A", "B", False), ("A", "C", True), ("B", "C", False)]


def test_head_to_head_counts_a_tie_as_half():
    plan = plan_of("AB", deals=1)
    outcomes = made_up_outcomes(plan, lambda match: "AB")
    outcomes["s1-d001-r1"].of("B").rank = 1
    table = Standings(plan, outcomes).head_to_head()
    assert table["A"]["B"] == {"games": 2, "ahead": 1.5, "share": 0.75}


def test_a_knockout_is_ranked_by_its_bracket():
    plan = plan_of("ABCD", format="knockout", table_size=2, deals=3)
    standings = Standings(
        plan, made_up_outcomes(plan, lambda match: "ABCD" if match.stage == 1 else "DCBA")
    )
    first, final = standings.bracket()
    finalists = sorted((table["advanced"][0] for table in first["tables"]), reverse=True)
    assert standings.order[:2] == final["tables"][0]["entrants"] == finalists
    assert [standings.row(name)["stage"] for name in standings.order] == [2, 2, 1, 1]


@pytest.mark.parametrize("format", ["league", "knockout", "leaderboard"])
def test_before_any_game_nothing_is_known(format):
    for row in rows_of(plan_of("ABCDE", format=format), {}).values():
        assert (row["win_share_interval"], row["rating"], row["rank"]) == ([0, 1], 1500, None)


def test_games_that_release_1_scored_keep_the_interval_that_it_gave():
    plan = plan_of("AB", deals=5, luck=True)
    outcomes = made_up_outcomes(plan, lambda match: "AB")
    for game in outcomes.values():
        game.of("A").luck, game.of("B").luck = game.match.deal / 10, -game.match.deal / 10
    assert rows_of(plan, outcomes)["A"]["win_share_interval"] == [0.4939, 0.848]
