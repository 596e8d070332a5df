"""Measures how much the dice and the cards gave each seat, in wins.

At each roll and card it is the win probability after what happened, less its average over all that
could have happened. Each such term averages zero whatever the model says, so a result less its luck
has the same mean as the result, and the better the model the less it varies.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from arena.analysis.win_model.network import Network
from arena.analysis.winning import chances_in
from arena.engine.model.definition import Definition
from arena.engine.table import Table
from arena.play.game import Game

Move = tuple[str, str, Any]  # seat, type, payload

# Cards that lead to cards can branch without end. Such an action is left out whichever way it fell,
# which keeps the mean at zero.
MOST_OUTCOMES = 2_000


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
    """Apply the actions to a game, and return the luck that they met."""
    weights: list[float] = []

    def tables() -> Iterator[Table]:
        for action in actions:
            for weight, table in _apply(game, action):
                weights.append(weight)
                yield table

    chances = chances_in(tables(), network)
    luck = np.einsum("p,ps->s", weights, chances) if weights else np.zeros(len(game.seats))
    return dict(zip(game.seats, luck.tolist(), strict=True))


def _apply(game: Game, action: Move) -> list[tuple[float, Table]]:
    """Apply an action, and return the weighted positions whose sum is its luck.

    What happened has weight 1, and all that could have happened has minus its probability.
    """
    chance = game.table.chance
    before = Game.at(game.table.public_copy(chance.copy()))
    game.apply(*action)
    if chance.counts == before.table.chance.counts:
        return []
    outcomes = list(islice(before.outcomes(*action), MOST_OUTCOMES + 1))
    if len(outcomes) > MOST_OUTCOMES:
        return []
    # The outcomes know no secret, such as a bid's ceiling, so what happened is played without too.
    before.apply(*action)
    return [(1.0, before.table), *[(-share, outcome.table) for share, outcome in outcomes]]
