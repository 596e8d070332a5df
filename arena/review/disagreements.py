"""Finds the decisions at which a seat and the coach come to different positions."""

from dataclasses import dataclass
from statistics import fmean

from arena.analysis.rollouts.values import Wins, rolled_out
from arena.analysis.winning import chances_in
from arena.play.bot import Bot
from arena.records.record import Record
from arena.records.steps import move_of
from arena.review.bots import ReviewBots
from arena.review.coaching import coach_lines, unwilling_seats
from arena.review.decisions import SeatDecision, decisions_of
from arena.review.lines import Line
from arena.review.missed import builds_more, deeds_traded, missed_deeds
from arena.review.wording import Contrast, contrast

SHORT = 8  # rounds of a short rollout; at fewer the win model's errors are several points
_ROUGH_PAIRS = 4


@dataclass(slots=True)
class Disagreement:
    """A decision that the coach would have made otherwise."""

    decision: SeatDecision
    coached: Line
    contrast: Contrast
    modelled: tuple[float, float]  # the win model's chances after the coach's line, and the played
    missed: set[str]  # the deeds of a deal or a building plan that the seat let go
    repeats: int = 0  # other times that it let the same go

    def roll_out(self, bot: type[Bot], dice: str, numbers: range, rounds: int | None) -> list[Wins]:
        """Return the seat's wins after the coach's line and the played one, on common dice."""
        position = self.decision.position
        place, seed = position.seats.index(self.decision.seat), f"{dice} {position.version}"
        return [
            rolled_out(line.position, bot, numbers, seed, rounds, line.forced)[:, place]
            for line in (self.coached, self.decision.played)
        ]


def disagreements_of(record: Record, seat: str, bots: ReviewBots) -> tuple[list[Disagreement], int]:
    """Return a seat's disagreements with the coach, and how many real decisions it made."""
    start, moves = record.game_at(0), [move_of(step) for step in record.steps]
    unwilling = unwilling_seats(start, moves, bots.coach)
    found: list[Disagreement] = []
    made = 0
    for decision in decisions_of(start, moves, seat):
        disagreement = _disagreement(decision, bots, unwilling)
        made += disagreement is not None or any(m.kind != "other" for m in decision.played.moves)
        found = [earlier for earlier in found if not _is_made_good(earlier, decision)]
        if disagreement is not None:
            found.append(disagreement)
    return _without_repeats(found, bots.rollout), made


def _disagreement(
    decision: SeatDecision, bots: ReviewBots, unwilling: set[str]
) -> Disagreement | None:
    """Set the least promising of the coach's lines against the played one: the rest took luck."""
    lines = []
    for line in coach_lines(decision, bots.coach, unwilling):
        if line.comes_to_the_same(decision.played):
            return None
        lines.append(line)
    place = decision.position.seats.index(decision.seat)
    tables = [line.position.table for line in (decision.played, *lines)]
    played, *coached = chances_in(tables)[:, place].tolist()
    line = lines[coached.index(min(coached))]
    if _is_good_bargain(decision, line, bots):
        return None
    words = contrast(decision, line)
    missed = missed_deeds(decision, line, words.kind)
    return Disagreement(decision, line, words, (min(coached), played), missed)


def _is_good_bargain(decision: SeatDecision, coached: Line, bots: ReviewBots) -> bool:
    """Return whether the seat haggled its way to a deal that the coach would gladly have had."""
    seat, played = decision.seat, decision.played
    if bots.opinion is None or not played.has_offer_by(seat) or not played.events("traded"):
        return False
    views = [line.position.view(seat) for line in (played, coached)]
    if any(view.me.bankrupt or not view.rival_seats for view in views):
        return False
    return bots.opinion(views[0]) >= bots.opinion(views[1])


def _is_made_good(earlier: Disagreement, later: SeatDecision) -> bool:
    """Return whether the seat only held out: it made the deal that it missed in the same turn."""
    is_same_turn = earlier.decision.position.turn_number == later.position.turn_number
    return is_same_turn and bool(earlier.missed & deeds_traded(later.played))


def _without_repeats(found: list[Disagreement], bot: type[Bot]) -> list[Disagreement]:
    """Keep the most promising of the misses of each chance, which could be taken only once.

    Where the rollout `bot` would have built, each turn's delay is a loss of its own, and is kept.
    """
    chances: list[list[Disagreement]] = []
    for each in found:
        for misses in chances:
            if misses[-1].contrast.kind == each.contrast.kind and misses[-1].missed & each.missed:
                misses.append(each)
                break
        else:
            chances.append([each])
    kept = []
    for misses in chances:
        if len(misses) > 1:
            misses.sort(key=lambda each: -_rough_loss(each, bot))
        best, *others = misses
        best.repeats = len(others)
        kept.append(best)
        for decision in [each.decision for each in others if each.contrast.kind == "building"]:
            delay = _disagreement(decision, ReviewBots(bot, bot), set(decision.position.seats))
            if delay and builds_more(delay.coached, decision.played):
                kept.append(delay)
    return sorted(kept, key=lambda each: each.decision.position.version)


def _rough_loss(found: Disagreement, bot: type[Bot]) -> float:
    """Return the mean loss in a few short rollouts, with the win model's view as one more."""
    coached, played = found.roll_out(bot, "rough", range(_ROUGH_PAIRS), SHORT)
    return fmean([*(coached - played), found.modelled[0] - found.modelled[1]])
