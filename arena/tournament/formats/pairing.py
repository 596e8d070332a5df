"""The games of a comparison, and what its test is given of them."""

from statistics import fmean

from arena.analysis.sequential import GapTest, Lead, Verdict
from arena.tournament.formats.ladder import RIVAL, RIVALS, rival_names
from arena.tournament.formats.scheduling import deal_matches
from arena.tournament.formats.series import Series, counted_luck
from arena.tournament.outcomes import Match, Outcome, SeatResult
from arena.tournament.plan import Plan

NEW, OLD = "NEW", "OLD"  # the entrants' names, whatever their own are
OLD_STAGE = 2  # of OLD's games against a rival. They have the seeds of NEW's, in stage 1


class Pairing(Series):
    """NEW and OLD at one table, or each in the same games against three copies of a rival."""

    def __init__(self, plan: Plan) -> None:
        assert plan.comparison is not None
        self.rivals = rival_names(RIVAL) if len(plan.entrants) > 2 else []
        if self.rivals:
            super().__init__(_same_games(plan, self.rivals), 2 * (RIVALS + 1))
        else:
            super().__init__(deal_matches(plan.seed, 1, [[NEW, OLD]] * plan.deals), 2)
        margin = plan.comparison.margin_points / 100
        self.test = GapTest(-margin, 0) if plan.comparison.no_worse else GapTest(0, margin)
        # Only games with dice of their own can each take a bet.
        self.bets_a_deal = 1 if plan.shares_dice else RIVALS + 1 if self.rivals else 2
        self.deals_alike = 0  # in which nothing shows that NEW and OLD played differently

    def judge(self, deal: list[Outcome]) -> Verdict | None:
        new, old = ([g.of(name) for g in deal if name in g.match.players] for name in (NEW, OLD))
        self.deals_alike += _play_by_seat(new) == _play_by_seat(old)
        leads = list(map(_lead, new, old))
        if self.bets_a_deal == 1:
            leads = [Lead(*map(fmean, zip(*leads, strict=True)))]
        return self.test.add(*leads)


def _same_games(plan: Plan, rivals: list[str]) -> list[Match]:
    """Return each of NEW's games, followed by the same game with OLD in its seat."""
    matches = []
    for match in deal_matches(plan.seed, 1, [[NEW, *rivals]] * plan.deals):
        players = tuple(OLD if name == NEW else name for name in match.players)
        matches += [match, match.model_copy(update={"stage": OLD_STAGE, "players": players})]
    return matches


def _play_by_seat(finishes: list[SeatResult]) -> dict[str, object]:
    return {each.seat: (each.actions, each.net_worth) for each in finishes}


def _lead(new: SeatResult, old: SeatResult) -> Lead:
    return Lead(new.win - old.win, counted_luck(new) - counted_luck(old))
