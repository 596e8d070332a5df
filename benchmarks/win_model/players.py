"""Players that the luck model is fitted to and measured on: reference bots, some with a handicap.

`landlord:sleeps30` plays the defaults through 30% of all turns. `banker:quiet` makes no offers.
"""

from functools import cache
from random import Random

from arena import Action, ArenaError, Bot, View
from bots.reference import REFERENCE


class Sleeper(Bot):
    """Plays as another bot, but sleeps through some turns, as a model that times out does."""

    awake: type[Bot]
    rate: float

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._bot = self.awake(seed)
        self._turn, self._is_asleep = -1, False

    def decide(self, view: View) -> Action:
        turn = view.turn.number
        if turn != self._turn:
            # By name, so that two sleepers do not sleep alike in the rotations of a deal.
            chance = Random(f"{self.seed}/{view.me.name}/{turn}")
            self._turn, self._is_asleep = turn, chance.random() < self.rate
        return view.default_action() if self._is_asleep else _decided(self._bot, view)


class Quiet(Bot):
    """Plays as another bot, but makes its default move where that would make an offer."""

    talkative: type[Bot]

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._bot = self.talkative(seed)

    def decide(self, view: View) -> Action:
        action = _decided(self._bot, view)
        return view.default_action() if action.type == "propose_trade" else action


def _decided(bot: Bot, view: View) -> Action:
    action = bot.decide(view)
    assert isinstance(action, Action)
    return action


@cache
def player_named(name: str) -> type[Bot]:
    """Return the bot that a name such as `banker` or `landlord:sleeps30` stands for."""
    base, _, handicap = name.partition(":")
    percent = handicap.removeprefix("sleeps")
    if base in REFERENCE:
        if not handicap:
            return REFERENCE[base]
        if handicap == "quiet":
            return type(name, (Quiet,), {"talkative": REFERENCE[base]})
        if percent != handicap and percent.isdigit():
            return type(name, (Sleeper,), {"awake": REFERENCE[base], "rate": int(percent) / 100})
    raise ArenaError(
        f"There is no player {name}. Name one of {', '.join(REFERENCE)}, "
        "alone or with :quiet or :sleeps30 (any percentage) after it."
    )
