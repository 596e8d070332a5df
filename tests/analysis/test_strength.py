"""Strengths where games are few or lopsided. tests/tournament/leaderboard has whole fields."""

from arena.analysis.strength import Evidence, Finish, Player

A, B, C, D = map(Player, "ABCD")


def evidence_of(*meetings):
    """Each meeting is the winner, the loser, how many deals of one game, and the loser's luck."""
    evidence = Evidence()
    for number, (winner, loser, deals, luck) in enumerate(meetings):
        for deal in range(deals):
            evidence.add((number, deal), [Finish(winner, 1, 1, -luck), Finish(loser, 2, 0, luck)])
    return evidence


def test_a_new_revision_with_one_deal_leans_on_the_last():
    old, new = Player("bot", 1), Player("bot", 2)
    fit = evidence_of((old, B, 36, 0), (B, old, 1, 0), (new, B, 1, 0)).fit([old])
    low, high = fit.interval(new)
    assert 1500 - 450 < low < 1500 < high < 1500 + 450
    assert fit.gap(new, B).is_clear


def test_an_interval_is_no_surer_than_the_verdict_against_an_anchor_of_few_deals():
    fit = evidence_of((A, B, 30, 0), (B, A, 30, 0), (A, C, 3, 0)).fit([C])
    assert fit.interval(A)[0] <= fit.of(A) - fit.gap(A, C).margin + 1e-6


def test_luck_that_leaves_a_group_fewer_wins_than_none_does_not_throw_it_off_the_scale():
    within = [(A, B, 10, 0), (B, A, 10, 0), (C, D, 10, 0), (D, C, 10, 0)]
    raw, lucky = (evidence_of(*within, (A, C, 10, luck)).fit([A]) for luck in (0, 0.4))
    assert 0 < raw.of(C) - lucky.of(C) <= 400
