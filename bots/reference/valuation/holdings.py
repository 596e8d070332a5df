"""Who holds what, as one owner sees it. It lasts until a deed changes hands."""

from typing import Final

from arena import View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.valuation.groups import BoardValues, Group, Step, best_first, survey_of

ROLLS_A_TURN: Final = 1.2
# The reserve is this many times the rent expected on the next roll, and on any later one.
NEXT_ROLL: Final = 1.5
LATER_ROLLS: Final = 1.5


class Holdings:
    def __init__(self, view: View, owner: str) -> None:
        survey = survey_of(view)
        owners = view.owners
        self.survey: BoardValues = survey
        self.owner = owner
        self.owners = owners
        self.plots: list[DeedTerms] = [plot for plot in survey.deeds if owners[plot.place] == owner]
        # Most changes of hands are between others, and leave the rest as it was.
        last: Holdings | None = survey.latest.get(owner)
        if last is not None and last.plots != self.plots:
            last = None
        self.counts: dict[Group, int] = {} if last is None else last.counts
        self.groups: list[Group] = [] if last is None else last.groups  # those it can build on
        self.steps: list[Step] = [] if last is None else last.steps
        self._loose: list[DeedTerms] | None = None if last is None else last._loose
        if last is None:
            self._sort_out()
            if owner == view.seat:
                survey.latest[owner] = self

    def _sort_out(self) -> None:
        for plot in self.plots:
            group = self.survey.group_at[plot.place]
            held = self.counts[group] = self.counts.get(group, 0) + 1
            if held == group.needs:
                self.groups.append(group)
        for group in self.groups:
            self.steps += [step for step in group.steps if self.owners[step.place] == self.owner]
        if len(self.groups) > 1:
            self.steps = best_first(self.steps)

    @property
    def loose(self) -> list[DeedTerms]:
        """The deeds that it cannot build on."""
        if self._loose is None:
            at = self.survey.group_at
            self._loose = [plot for plot in self.plots if at[plot.place] not in self.groups]
        return self._loose

    def to_build(self, levels: list[int]) -> list[Step]:
        """The best first."""
        return [step for step in self.steps if levels[step.place] <= step.level]

    def next_step(self, levels: list[int]) -> Step | None:
        for step in self.steps:
            if levels[step.place] <= step.level:
                return step
        return None

    def spare(self, view: View) -> list[DeedTerms]:
        """The deeds to mortgage for cash, those that earn least first."""
        if not self.survey.mortgages:
            return []
        mortgaged = view.mortgaged
        return sorted([plot for plot in self.loose if not mortgaged[plot.place]], key=self.yield_of)

    def to_raise(self, view: View) -> float:
        """What mortgaging all of those would bring."""
        total = 0.0
        if self.survey.mortgages and self.loose:
            mortgaged = view.mortgaged
            for plot in self.loose:
                if not mortgaged[plot.place]:
                    total += plot.mortgage
        return total

    def yield_of(self, plot: DeedTerms) -> float:
        """The bare rent a rival roll that each dollar of its mortgage gives up."""
        held = self.counts[self.survey.group_at[plot.place]]
        return self.survey.odds[plot.place] * plot.rents_by_count[held - 1] / plot.mortgage

    def danger(self, view: View) -> float:
        """A sum to keep against the rents of rivals' buildings, the nearest above all."""
        survey = self.survey
        near = survey.after_roll[view.place]
        levels = view.levels
        seat = view.seat
        total = 0.0
        for plot in survey.sites:
            place = plot.place
            if levels[place]:
                owner = self.owners[place]
                if owner != seat and not (survey.corporations and view.chairman_of(owner) == seat):
                    chance = NEXT_ROLL * near[place] + LATER_ROLLS * survey.odds[place]
                    total += chance * plot.rents_by_level[levels[place]]
        return total

    def reserve(self, view: View) -> float:
        return self.survey.pocket + self.danger(view)


def holdings_of(view: View, owner: str) -> Holdings:
    memo = view.memo
    estate: Holdings | None = memo.get(owner)
    if estate is None:
        estate = memo[owner] = Holdings(view, owner)
    return estate


def time_left(view: View, survey: BoardValues) -> float:
    """1 for most of a game, falling to 0 at its round limit, when only book value counts."""
    rolls = (survey.round_limit - view.round) * ROLLS_A_TURN
    if not survey.round_limit or rolls >= survey.ahead:
        return 1.0
    return min(1.0, rolls * len(view.rival_seats) / survey.ahead)
