"""One owner's deeds: what it can build, what it can mortgage, and what it must keep in reserve."""

from typing import Final

from arena import View
from arena.engine.registry.rules import Rules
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
    """One owner's deeds and buildable groups. It is valid until a deed changes hands."""

    def __init__(self, view: View, owner: str) -> None:
        board = board_values_of(view)
        self.board: BoardValues = board
        self.owner = owner
        self.owners = view.owners
        self.places = view.places_of(owner)
        self._remaining: list[BuildingStep] = []
        self._remaining_at: list[int] | None = None
        # Most changes of hands are between others, and leave the rest as it was. Reusing it saves
        # 2% of the bytecode of a simulated game among landlords.
        latest = view.rules.once(_latest_by_seat)
        last = latest.get(owner)
        if last is not None and last.places == self.places:
            self.deeds: list[DeedTerms] = last.deeds
            self.counts: dict[Group, int] = last.counts  # deeds held of each
            self.groups: list[Group] = last.groups  # those it can build on
            self.steps: list[BuildingStep] = last.steps
            self.unbuildable: list[DeedTerms] = last.unbuildable  # the deeds outside those groups
        else:
            self.deeds, self.counts, self.groups, self.steps = [], {}, [], []
            self.unbuildable = self.deeds
            self._find_groups()
            if view.chairman_of(owner) == owner:  # not a ticker: those are without number
                latest[owner] = self

    def _find_groups(self) -> None:
        board, counts, groups = self.board, self.counts, self.groups
        for place in self.places:
            self.deeds.append(board.deed_at[place])
            group = board.group_at[place]
            held = counts[group] = counts.get(group, 0) + 1
            if held == group.needs:
                groups.append(group)
        if not groups:
            return
        owners, owner = self.owners, self.owner
        for group in groups:
            if counts[group] == group.size:
                self.steps += group.steps
            else:
                self.steps += [step for step in group.steps if owners[step.place] == owner]
        if len(groups) > 1:
            self.steps = by_payoff(self.steps)
        self.unbuildable = [deed for deed in self.deeds if board.group_at[deed.place] not in groups]

    def remaining_steps(self, levels: list[int]) -> list[BuildingStep]:
        """Return the buildings that it has yet to put up, the best first. Do not change them."""
        if levels != self._remaining_at:  # keeping them saves 4% of the bytecode among bankers
            self._remaining = [step for step in self.steps if levels[step.place] <= step.level]
            self._remaining_at = levels.copy()
        return self._remaining

    def next_step(self, levels: list[int]) -> BuildingStep | None:
        """Return the first of `remaining_steps`, or None."""
        for step in self.steps:
            if levels[step.place] <= step.level:
                return step
        return None

    def deeds_to_mortgage(self, view: View) -> list[DeedTerms]:
        """Return the deeds that it would mortgage for cash, those that earn least first."""
        if not self.board.mortgages:
            return []
        mortgaged = view.mortgaged_places
        return sorted(
            [deed for deed in self.unbuildable if deed.place not in mortgaged],
            key=self.rent_per_dollar,
        )

    def mortgage_funds(self, view: View) -> float:
        """Return what mortgaging all of `deeds_to_mortgage` would bring."""
        total = 0.0
        if self.board.mortgages and self.unbuildable:
            mortgaged = view.mortgaged_places
            for deed in self.unbuildable:
                if not mortgaged or deed.place not in mortgaged:
                    total += deed.mortgage
        return total

    def rent_per_dollar(self, deed: DeedTerms) -> float:
        """Return the bare rent a rival roll that each dollar of a deed's mortgage gives up."""
        held = self.counts[self.board.group_at[deed.place]]
        return self.board.odds[deed.place] * deed.rents_by_count[held - 1] / deed.mortgage

    def rent_risk(self, view: View) -> float:
        """Return a sum to keep against the rents of rivals' buildings, the nearest above all."""
        board, owners, seat = self.board, self.owners, view.seat
        built = view.built_places
        total = 0.0
        if built:
            chances, levels = board.risk_from[view.place], view.levels
            chaired, rents = view.chaired if board.corporations else None, board.rents_at
            for place in built:
                owner = owners[place]
                if owner != seat and not (chaired and owner in chaired):
                    total += chances[place] * rents[place][levels[place]]
        return total

    def reserve(self, view: View) -> float:
        """Return the cash that the seat should not spend."""
        return self.board.least_reserve + self.rent_risk(view)


def _latest_by_seat(rules: Rules) -> dict[str, Holdings]:
    """Return an empty store for each seat's last Holdings, which games of these rules share."""
    return {}


def holdings_of(view: View, owner: str) -> Holdings:
    """Return the Holdings of a seat or a corporation, cached until a deed changes hands."""
    # Without the cache a simulated game runs 10% (landlords) to 17% (bankers) more bytecode.
    memo = view.memo
    known: dict[str, Holdings] | None = memo.get(Holdings)
    if known is None:
        known = memo[Holdings] = {}
    holdings = known.get(owner)
    if holdings is None:
        holdings = known[owner] = Holdings(view, owner)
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
    rivals, mover = view.rival_seats, view.turn.seat
    return limit - view.round + len([seat for seat in rivals if seat > mover]) / max(1, len(rivals))
