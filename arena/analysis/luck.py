"""Measures how much the dice and the cards gave each seat, in wins.

At each roll and card it is the win probability after what happened, less its average over all that
could have happened. Each such term averages zero whatever the model says, so a result less its luck
has the same mean as the result, and the better the model the less it varies.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from arena.analysis.luck_model.features import rung_of
from arena.analysis.luck_model.forks import Forks, Move
from arena.analysis.luck_model.habits import Habits
from arena.analysis.luck_model.model import LuckModel, load_luck_model
from arena.analysis.luck_model.totals import ForkBatch, GameLuck
from arena.analysis.win_model.board_tables import board_tables_of
from arena.analysis.win_model.network import Network
from arena.engine.model.definition import Definition
from arena.play.game import Game

__all__ = ["GameLuck", "Move", "luck_along", "luck_of", "measure_luck"]

AnyMove = TypeVar("AnyMove", bound=Sequence[Any])  # starts as a Move does


def luck_of(
    definition: Definition,
    players: Sequence[str],
    seed: int | str,
    options: Mapping[str, Any] | None,
    actions: Iterable[Move],
) -> dict[str, float]:
    """Return each seat's luck in the game that these actions play. It adds up to zero."""
    return luck_along(Game(definition, players, seed, options), actions)


def luck_along(
    game: Game, actions: Iterable[Move], network: Network | None = None
) -> dict[str, float]:
    """Apply the actions to a game, and return the luck that they met, by `network` if given."""
    model = None if network is None else LuckModel.without_styles(network)
    return dict(zip(game.seats, measure_luck(game, actions, model).luck.tolist(), strict=True))


def measure_luck(
    game: Game,
    actions: Iterable[AnyMove],
    model: LuckModel | None = None,
    play: Callable[[AnyMove], object] | None = None,
    bots: Sequence[str] = (),
) -> GameLuck:
    """Apply the actions to a game, and return all that a tournament keeps of their luck.

    A caller that wants more from the same pass gives `play`, which applies one action to `game`.
    `bots` names the reference bot in each seat, or is "" for a seat that has none.
    """
    model, habits = model or load_luck_model(), Habits(game.table)
    bots = bots or [""] * len(game.seats)
    found = GameLuck(list(map(rung_of, bots)), model.styles_of(bots), list(habits.counts.values()))
    for batch in fork_batches(game, actions, habits, play):
        found.add(batch, model)
    return found


def fork_batches(
    game: Game,
    actions: Iterable[AnyMove],
    habits: Habits,
    play: Callable[[AnyMove], object] | None = None,
) -> Iterator[ForkBatch]:
    """Apply the actions to a game, and yield their forks in order."""
    play = play or (lambda action: game.apply(*action[:3]))
    table = game.table
    board_tables = board_tables_of(table.rules)
    forks, batch = Forks(table), ForkBatch(board_tables)
    for action in actions:
        seat, type, payload = action[:3]
        forks.note_position()
        habits.see(table, seat, type)
        play(action)
        for fork in forks.of((seat, type, payload)):
            batch.add(fork, habits.rows())
        if batch.is_full:
            yield batch
            batch = ForkBatch(board_tables)
    if batch.starts:
        yield batch
