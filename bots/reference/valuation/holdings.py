"""One owner's deeds: what it can build, what it can mortgage, and what it must keep in reserve."""

from typing import Final

from arena import View
from arena.engine.model.deeds import Deeds
from arena.play.view.deed_terms import DeedTerms
from bots.reference.valuation.groups import (
    BoardValues,
    BuildingStep,
    Group,
    board_values_of,
    by_payoff,
)

ROLLS_PER_TURN: Final = 1.2


class Holdings:
    """One owner's deeds and buildable groups. It is valid until they gain or lose a deed.

    Every seat's view shares it, and so do copies of the game.
    """

    def __init__(self, board: BoardValues, owner: str, record: Deeds) -> None:
        self.board = board
        self.owner = owner
        self.deeds: list[DeedTerms] = []
        self.counts: dict[Group, int] = {}  # deeds held of each
        self.groups: list[Group] = []  # those it can build on
        self.steps: list[BuildingStep] = []
        self.unbuildable = self.deeds  # the deeds outside those groups
        counts = self.counts
        for tile in record.held_by(owner):
            self.deeds.append(board.deed_at[tile.index])
            group = board.group_at[tile.index]
            held = counts[group] = counts.get(group, 0) + 1
            if held == group.needs:
                self.groups.append(group)
        if self.groups:
            self._find_steps(record.owner)

    def _find_steps(self, owners: list[str]) -> None:
        board, groups, counts = self.board, self.groups, self.counts
        for group in groups:
            if counts[group] == group.size:
                self.steps += group.steps
            else:
                self.steps += [step for step in group.steps if owners[step.place] == self.owner]
        if len(groups) > 1:
            self.steps = by_payoff(self.steps)
        self.unbuildable = []
        for deed in self.deeds:
            group = board.group_at[deed.place]
            if counts[group] < group.needs:
                self.unbuildable.append(deed)

    def remaining_steps(self, levels: list[int]) -> list[BuildingStep]:
        """Return the buildings that it has yet to put up, the best first."""
        return [step for step in self.steps if levels[step.place] <= step.level]

    def next_step(self, levels: list[int]) -> BuildingStep | None:
        """Return the first of `remaining_steps`, or None."""
        for step in self.steps:
            if levels[step.place] <= step.level:
                return step
        return None

    def can_build_more(self, view: View) -> bool:
        """Return whether there is any remaining step."""
        record = view.deed_record
        for group in self.groups:
            for deed in group.deeds:
                place = deed.place
                if (
                    record.level[place] < len(deed.building_costs)
                    and record.owner[place] == self.owner
                ):
                    return True
        return False

    def deeds_to_mortgage(self, view: View) -> list[DeedTerms]:
        """Return the deeds that it would mortgage for cash, those that earn least first."""
        if not self.board.mortgages:
            return []
        mortgaged = view.deed_record.mortgaged
        return sorted(
            [deed for deed in self.unbuildable if not mortgaged[deed.place]],
            key=self.rent_per_dollar,
        )

    def mortgage_funds(self, view: View) -> float:
        """Return what mortgaging all of `deeds_to_mortgage` would bring."""
        total = 0.0
        if self.board.mortgages and self.unbuildable:
            mortgaged = view.deed_record.mortgaged
            for deed in self.unbuildable:
                if not mortgaged[deed.place]:
                    total += deed.mortgage
        return total

    def rent_per_dollar(self, deed: DeedTerms) -> float:
        """Return the bare rent a rival roll that each dollar of a deed's mortgage gives up."""
        held = self.counts[self.board.group_at[deed.place]]
        return self.board.odds[deed.place] * deed.rents_by_count[held - 1] / deed.mortgage

    def rent_risk(self, view: View) -> float:
        """Return a sum to keep against the rents of rivals' buildings, the nearest above all."""
        board, record, seat = self.board, view.deed_record, view.seat
        total = 0.0
        if record.built:
            chances, owners, levels = board.risk_from[view.place], record.owner, record.level
            chaired, rents = view.chaired if board.corporations else None, board.rents_at
            for place in record.built:
                owner = owners[place]
                if owner != seat and not (chaired and owner in chaired):
                    total += chances[place] * rents[place][levels[place]]
        return total

    def reserve(self, view: View) -> float:
        """Return the cash that the seat should not spend."""
        return self.board.least_reserve + self.rent_risk(view)


def holdings_of(view: View, owner: str) -> Holdings:
    """Return the Holdings of a seat or a corporation, which are kept until its deeds change."""
    estate = view.deed_record.estate_of(owner)
    holdings = estate.valued
    if not isinstance(holdings, Holdings):
        holdings = estate.valued = Holdings(board_values_of(view), owner, view.deed_record)
    return holdings


def time_left(view: View, board: BoardValues) -> float:
    """Return the weight of future rents: 1 for most of a game, falling to 0 at its round limit.

    At the limit only book value counts.
    """
    rolls = (board.round_limit - view.round) * ROLLS_PER_TURN
    if not board.round_limit or rolls >= board.rolls_ahead:
        return 1.0
    return min(1.0, rounds_left(view) * ROLLS_PER_TURN * len(view.rival_seats) / board.rolls_ahead)


def rounds_left(view: View) -> float:
    """Return how many turns each rival has before the round limit, this round's included."""
    limit = board_values_of(view).round_limit
    if not limit:
        return float("inf")
    rivals, mover = view.rival_seats, view.mover
    return limit - view.round + len([seat for seat in rivals if seat > mover]) / max(1, len(rivals))
