"""The bots that a single learner plays against."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from arena.engine.errors import ActionError, SetupError
from arena.engine.registry.actions import Action
from arena.play.bot import Bot, new_bot, seat_seed
from arena.play.game import Game, View
from bots.isolated.file_bot import FileBot, OtherCodeError, close_idle_processes
from bots.isolated.process import ProcessFailure
from bots.loading import find_bot
from bots.runtime.bot_calls import describe_crash
from bots.runtime.bot_player import UNCLOCKED_SECONDS
from bots.simulator.file_seat import ConstructorError, RaisedError, SimulatedSeat
from bots.simulator.one_game import action_of

Opponent = str | type[Bot] | Bot

USUAL_RIVALS = 3


class Opponents:
    """Seats some bots in each game and makes their moves. A fault plays the default move."""

    def __init__(self, given: Opponent | Sequence[Opponent]) -> None:
        if isinstance(given, str) and "," in given:  # as --bots takes them
            given = [name.strip() for name in given.split(",")]
        several = given if isinstance(given, Sequence) and not isinstance(given, str) else None
        listed: list[object] = [given] * USUAL_RIVALS if several is None else [*several]
        found = {name: find_bot(name) for name in {n for n in listed if isinstance(n, str)}}
        self._bots = [found[each] if isinstance(each, str) else _checked(each) for each in listed]
        self._seated: dict[str, tuple[int, Callable[[View], object]]] = {}
        self._processes: list[SimulatedSeat] = []
        self._warned_of: set[int] = set()
        self.faults: list[str] = []  # since they were last read

    def __len__(self) -> int:
        return len(self._bots)

    def sit(self, game: Game, seats: Sequence[str], random: np.random.Generator) -> None:
        """Give the bots these seats of a new game, in a random order."""
        self._leave()
        for seat, number in zip(seats, random.permutation(len(seats)).tolist(), strict=True):
            bot, seed = self._bots[number], seat_seed(game.seed, seat)
            player: Bot | SimulatedSeat
            if isinstance(bot, FileBot):
                player = SimulatedSeat(bot, seed, UNCLOCKED_SECONDS)
                self._processes.append(player)
            elif isinstance(bot, Bot):
                player, bot.seed = bot, seed
            else:
                player = new_bot(bot, seed)
            self._seated[seat] = number, player.decide

    def play(self, game: Game, seat: str) -> None:
        """Make the move that a bot's seat owes."""
        number, decide = self._seated[seat]
        view = game.view(seat)
        try:
            answer = decide(view)
            action = answer if isinstance(answer, Action) else action_of(answer)
        except (ConstructorError, OtherCodeError):
            raise
        except ProcessFailure as failure:
            fault = f"bot failed: {failure}"
        except RaisedError as error:
            fault = f"decide raised {error}"
        except (Exception, SystemExit) as error:
            fault = describe_crash(error)
        else:
            try:
                game.apply(seat, action.type, action.payload)
                return
            except ActionError as refusal:
                fault = f"{action.type} was refused: {refusal}"
        self.faults.append(f"{seat}'s {fault}")
        if number not in self._warned_of:
            warnings.warn(
                f"Opponent {number + 1} in {self.faults[-1].rstrip('.')}. The default move is "
                'played. This and its later faults are in info["faults"].',
                RuntimeWarning,
                stacklevel=5,
            )
            self._warned_of.add(number)
        default = view.default_action()
        game.apply(seat, default.type, default.payload)

    def close(self) -> None:
        """End the processes of bots' files."""
        self._leave()
        if any(isinstance(bot, FileBot) for bot in self._bots):
            close_idle_processes()

    def _leave(self) -> None:
        while self._processes:
            self._processes.pop().close()


def _checked(opponent: object) -> type[Bot] | Bot:
    if isinstance(opponent, Bot) or (isinstance(opponent, type) and issubclass(opponent, Bot)):
        return opponent
    fix = "Wrap it in PolicyBot(function)" if callable(opponent) else "Put several in a list"
    raise SetupError(
        'An opponent is a name such as "hoarder", "file.py:Class" or a Bot, '
        f"not {opponent!r:.40}. {fix}."
    )
