"""One copy of a position, on which a view tries move after move."""

from arena.engine import referee
from arena.engine.base.turns.choices import CHOOSE, answer_choice
from arena.engine.flow import play_on
from arena.engine.model.chance import Chance
from arena.engine.model.state import Secrets, State
from arena.engine.registry.actions import Action
from arena.engine.table import Table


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
