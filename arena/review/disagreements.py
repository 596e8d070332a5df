"""Finds the decisions at which a seat and the coach come to different positions."""

from dataclasses import dataclass

from arena.analysis.rollouts.values import Wins, rolled_out
from arena.analysis.winning import chances_in
from arena.play.bot import Bot
from arena.records.record import Record
from arena.records.steps import move_of
from arena.review.bots import ReviewBots
from arena.review.coaching import coach_lines, unwilling_seats
from arena.review.decisions import SeatDecision, decisions_of
from arena.review.lines import Line
from arena.review.wording import Contrast, contrast


@dataclass(slots=True)
class Disagreement:
    """A decision that the coach would have made otherwise."""

    decision: SeatDecision
    coached: Line
    contrast: Contrast
    modelled: tuple[float, float]  # the win model's chances after the coach's line, and the played
    repeats: int = 0  # other times that the seat missed a deal for the same deeds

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
    return _without_repeats(found), made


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
    return Disagreement(decision, line, contrast(decision, line), (min(coached), played))


def _is_good_bargain(decision: SeatDecision, coached: Line, bots: ReviewBots) -> bool:
    """Return whether the seat haggled its way to a deal that the coach would gladly have had."""
    seat, played = decision.seat, decision.played
    if bots.opinion is None or not played.has_offer_by(seat) or not played.events("traded"):
        return False
    views = [line.position.view(seat) for line in (played, coached)]
    if any(view.me.bankrupt or not view.rival_seats for view in views):
        return False
    return bots.opinion(views[0]) >= bots.opinion(views[1])


def _deeds_traded(line: Line) -> set[str]:
    sides = [deal[side] for deal in line.events("traded") for side in ("give", "get")]
    return {deed for side in sides for deed in side.get("properties", ())}


def _missed_deeds(found: Disagreement) -> frozenset[str]:
    """Return what a deal that the seat missed was for: the deeds it would get, or else give."""
    if found.decision.played.events("traded"):
        return frozenset()
    table, deeds = found.coached.position.table, _deeds_traded(found.coached)
    parties = table.run_by(table.state.seats[found.decision.seat])
    held = {tile.id for party in parties for tile in table.deeds.held_by(party.id)}
    return frozenset(deeds & held or deeds)


def _is_made_good(earlier: Disagreement, later: SeatDecision) -> bool:
    """Return whether the seat only held out: it made the deal that it missed in the same turn."""
    is_same_turn = earlier.decision.position.turn_number == later.position.turn_number
    return is_same_turn and not _missed_deeds(earlier).isdisjoint(_deeds_traded(later.played))


def _without_repeats(found: list[Disagreement]) -> list[Disagreement]:
    """Keep the most promising of the misses of each deal, which could be made only once."""
    alike: dict[object, list[Disagreement]] = {}
    for number, each in enumerate(found):
        deeds = _missed_deeds(each)
        alike.setdefault((each.contrast.kind, deeds) if deeds else number, []).append(each)
    kept = []
    for misses in alike.values():
        kept.append(max(misses, key=lambda each: each.modelled[0] - each.modelled[1]))
        kept[-1].repeats = len(misses) - 1
    return sorted(kept, key=lambda each: each.decision.position.version)
