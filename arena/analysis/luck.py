"""Measures how much the dice and the cards gave each seat, in wins.

At each roll and card it is the win probability after what happened, less its average over all that
could have happened. Each such term averages zero whatever the model says, so a result less its luck
has the same mean as the result, and the better the model the less it varies.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from arena.analysis.win_model.network import Network
from arena.analysis.winning import chances_in
from arena.engine.model.definition import Definition
from arena.engine.table import Table
from arena.play.game import Game

Move = tuple[str, str, Any]  # seat, type, payload
AnyMove = TypeVar("AnyMove", bound=Sequence[Any])  # starts as a Move does

# Cards that lead to cards can branch without end. Such an action is left out whichever way it fell,
# which keeps the mean at zero.
MAX_OUTCOMES = 2_000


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
    game: Game,
    actions: Iterable[AnyMove],
    network: Network | None = None,
    play: Callable[[AnyMove], object] | None = None,
) -> dict[str, float]:
    """Apply the actions to a game, and return the luck that they met.

    A caller that wants more from the same pass gives `play`, which applies one action to `game`.
    """
    play = play or (lambda action: game.apply(*action[:3]))
    weights: list[float] = []

    def tables() -> Iterator[Table]:
        for action in actions:
            for weight, table in _apply(game, action, play):
                weights.append(weight)
                yield table

    chances = chances_in(tables(), network)
    luck = np.einsum("p,ps->s", weights, chances) if weights else np.zeros(len(game.seats))
    return dict(zip(game.seats, luck.tolist(), strict=True))


def _apply(
    game: Game, action: AnyMove, play: Callable[[AnyMove], object]
) -> list[tuple[float, Table]]:
    """Apply an action, and return the weighted positions whose sum is its luck.

    What happened has weight 1, and all that could have happened has minus its probability.
    """
    chance = game.table.chance
    before = Game.at(game.table.public_copy(chance.copy()))
    play(action)
    if chance.counts == before.table.chance.counts:
        return []
    outcomes = list(islice(before.outcomes(*action[:3]), MAX_OUTCOMES + 1))
    if len(outcomes) > MAX_OUTCOMES:
        return []
    # The outcomes know no secret, such as a bid's ceiling, so what happened is played without too.
    before.apply(*action[:3])
    return [(1.0, before.table), *[(-share, outcome.table) for share, outcome in outcomes]]
