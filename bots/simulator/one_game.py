"""Plays one game among bots, with the same moves as they would make through the tools."""

import inspect
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

import anyio

from arena.engine import referee
from arena.engine.errors import ActionError
from arena.engine.registry.actions import Action
from arena.play.bot import Bot, seat_seed
from arena.play.game import Game, View
from bots.isolated.file_bot import OtherCodeError
from bots.isolated.process import ProcessFailure
from bots.runtime.bot_calls import new_bot, where_raised
from bots.simulator.file_seat import ConstructorError, RaisedError, SimulatedSeat
from bots.simulator.totals import COUNTED, FAULTS

Watcher = Callable[[Game, str, Action], None]


@dataclass(slots=True)
class GameCounts:
    """The events and faults of one game."""

    counts: Counter[str] = field(default_factory=Counter)
    first_fault: str = ""
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)  # by seat and kind
    first_of_kind: dict[tuple[str, str], str] = field(default_factory=dict)

    def fault(self, seat: str, kind: str, what: str) -> None:
        self.counts[FAULTS[kind]] += 1
        self.faults[seat, kind] += 1
        self.first_of_kind.setdefault((seat, kind), f"{seat}'s {what}")
        self.first_fault = self.first_fault or f"{seat}'s {what}"


def play_out(
    game: Game, bots: Sequence[type[Bot] | SimulatedSeat], watch: Watcher | None = None
) -> GameCounts:
    """Seat the bots in order and play to the end. `watch` is called after every action.

    A bot that raises, dies, hangs or is refused forfeits that decision to the default.
    """
    seats = {
        seat: (_decide_of(bot, seat_seed(game.seed, seat)), game.view(seat))
        for seat, bot in zip(game.seats, bots, strict=True)
    }
    result = GameCounts()
    counts = result.counts
    table = game.table
    # No count needs them. A game's own rules may read them, though.
    table.logs_routine = game.keeps_log or watch is not None or bool(table.rules.event_readers)
    rolls = 0
    counted: list[str] = []
    names = COUNTED  # a local is quicker to reach
    while seat := referee.first_to_act(table):
        decide, view = seats[seat]
        try:
            answer = decide(view)
            action = answer if isinstance(answer, Action) else action_of(answer)
        except (ConstructorError, OtherCodeError):
            raise
        except ProcessFailure as failure:
            kind = "late" if failure.fault == "late" else "died"
            result.fault(seat, kind, f"bot failed: {failure}")
            action = view.default_action()
        except (Exception, SystemExit) as error:
            is_worded = isinstance(error, RaisedError)
            raised = str(error) if is_worded else repr(error) + where_raised(error)
            result.fault(seat, "raised", f"decide raised {raised}")
            action = view.default_action()
        try:
            events = game.apply(seat, action.type, action.payload)
        except ActionError as refusal:
            result.fault(seat, "refused", f"{action.type} was refused: {refusal}")
            action = view.default_action()
            events = game.apply(seat, action.type, action.payload)
        if action.type == "roll_dice":
            rolls += 1
        for event in events:
            name = names.get(event["type"])
            if name is not None:
                counted.append(name)
                if name == "trades" and (_has_shares(event["give"]) or _has_shares(event["get"])):
                    counted.append("share_deals")
        if watch is not None:
            watch(game, seat, action)
    table.logs_routine = True
    counts.update(counted)
    counts["rolls"], counts["actions"] = rolls, game.version
    return result


def _decide_of(bot: type[Bot] | SimulatedSeat, seed: int) -> Callable[[View], object]:
    return bot.decide if isinstance(bot, SimulatedSeat) else new_bot(bot, seed).decide


def _has_shares(bundle: dict[str, object]) -> bool:
    return "shares" in bundle or "new_shares_worth" in bundle


def action_of(answer: object) -> Action:
    """Await what `decide` returned if it is awaitable, and raise TypeError if it is no Action."""
    if inspect.isawaitable(answer):
        answer = anyio.run(_wait_for, answer)
    if not isinstance(answer, Action):
        raise TypeError(f'decide must return an Action("type", payload), not {answer!r:.60}')
    return answer


async def _wait_for(answer: Awaitable[object]) -> object:
    return await answer
