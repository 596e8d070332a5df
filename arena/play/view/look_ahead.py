"""Trying a seat's moves on one copy of the position, which is overwritten each time."""

from collections.abc import Iterator
from typing import Self

from arena.engine import referee
from arena.engine.base.turns.choices import CHOOSE, answer_choice
from arena.engine.errors import not_allowed
from arena.engine.flow import play_on
from arena.engine.model.chance import Chance
from arena.engine.model.definition import Json
from arena.engine.model.state import Secrets, State
from arena.engine.registry.actions import Action
from arena.engine.table import Table
from arena.play.snapshots import playable_rules
from arena.play.view.assets_view import AssetsView


class Scratch:
    """Plays one seat's moves on a table, which it first overwrites with the live position."""

    def __init__(self, live: State, table: Table, seat: str) -> None:
        self._live = live
        self._table = table
        self._seat = seat
        self._has_own_choose = table.rules.actions["choose"] is not CHOOSE
        table.chance = Chance("")
        table.logs_routine = bool(table.rules.event_readers)

    def play(self, action: Action) -> None:
        self._start_again()
        referee.apply(self._table, self._seat, action.type, action.payload)
        self._table.secrets = Secrets()

    def choose(self, option: str, label: str) -> None:
        """Answer the seat's open choice with one of its own options, which needs no checking."""
        if self._has_own_choose:
            self.play(Action("choose", {"option": option}))
            return
        self._start_again()
        table = self._table
        table.events = []
        table.state.version += 1
        answer_choice(table, option, label)
        play_on(table)

    def _start_again(self) -> None:
        """Go back to the live position, with the dice of `view.playable(view.version)`."""
        self._table.state.copy_from(self._live)
        chance = self._table.chance
        chance.seed = f"look ahead {self._live.version}"
        chance.counts.clear()


class LookAheadView(AssetsView):
    """A view that can show what a move would lead to."""

    def after(self, action: Action) -> Self:
        """Return the seat's view of a copy on which it has played an action, with fresh dice.

        Every call overwrites the same copy, so read each result before asking for the next.
        """
        scratch, view = self._scratch or self._new_scratch()
        scratch.play(action)
        return view

    def after_each_option(self) -> Iterator[tuple[str, Self]]:
        """Yield each option of the seat's open choice, the default first, with the view `after`."""
        choices = self._state.choices
        if not choices or choices[0].seat != self.seat:
            raise not_allowed(f"{self.seat} has no choice to make now.")
        labels = {choices[0].default: ""}
        labels.update(choices[0].options)
        scratch, view = self._scratch or self._new_scratch()
        for option, label in labels.items():
            scratch.choose(option, label)
            yield option, view

    @property
    def met_chance(self) -> bool:
        """Whether dice or cards had a part in this result of `after`, so that play may differ."""
        return bool(self._table.chance.counts)

    def _look_at(self, table: Table, told: Json | None) -> None:
        super()._look_at(table, told)
        self._scratch: tuple[Scratch, Self] | None = None

    def _new_scratch(self) -> tuple[Scratch, Self]:
        self._need_rules()
        view = type(self)(self._table.public_copy(), self.seat)
        made = self._scratch = (Scratch(self._state, view._table, self.seat), view)
        return made

    def _need_rules(self) -> None:
        """Raise SetupError if the game's own rules are not installed here."""
        if not self.can_play_ahead:
            playable_rules(self.definition, {})
