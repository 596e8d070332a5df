"""Policies, and playing by the names of actions."""

from random import Random
from zlib import crc32

from arena.rl.moves import MoveBuilder
from arena.rl.observation import Observer

EVERYTHING_ON = dict.fromkeys(
    ("loans", "corporations", "mortgages", "sell_buildings", "speed_die"), True
)


def at_random(seed):
    random = Random(seed)
    return lambda observation, mask: random.choice(mask.nonzero()[0])


def by_hash(observation, mask):
    """As varied as chance, but any difference in what it sees changes the game."""
    actions = mask.nonzero()[0]
    return actions[crc32(observation.tobytes() + mask.tobytes()) % len(actions)]


def play_alone(single, policy, seed):
    """Yields what each step of one game returns."""
    seen, _ = single.reset(seed=seed)
    ended = False
    while not ended:
        seen, _, ended, _, _ = returned = single.step(policy(**_arguments(seen)))
        yield returned


def play_all(table, policy, seed):
    """Yields each selected agent, with what `last` gives it, before it acts."""
    table.reset(seed=seed)
    for agent in table.agent_iter():
        seen, _, ended, _, _ = last = table.last()
        yield agent, *last
        table.step(None if ended else policy(**_arguments(seen)))


def _arguments(seen):
    return {"observation": seen["observation"], "mask": seen["action_mask"]}


class Seat:
    """The move of a game's first seat to act, after the actions named."""

    def __init__(self, game, *names):
        view = game.view(game.to_act()[0])
        observer = Observer(view.rules)
        self.game, self.builder = game, MoveBuilder(view, observer)
        self._actions, self._slots = self.builder._menu.names, observer.slots.names
        for name in names:
            self.builder.take(self._actions.index(name))

    @property
    def open(self):
        return {self._actions[action] for action in self.builder.mask().nonzero()[0]}

    @property
    def sees(self):
        return dict(zip(self._slots, self.builder.observation().tolist(), strict=True))


def move(game, *names):
    """Makes the move that these actions put together, and returns its type and payload."""
    builder = Seat(game, *names).builder
    assert builder.move is not None, Seat(game, *names).open
    game.apply(builder.seat, builder.move.type, builder.move.payload)
    return builder.move.type, builder.move.payload
