"""The Gymnasium environment, in which one learner plays against bots."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from arena.engine.errors import SetupError, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.engine.setup import MAX_PLAYERS
from arena.play.game import Game
from arena.rl.episodes import METADATA, Episodes, Observation
from arena.rl.opponents import Opponent, Opponents
from arena.rl.settings import GameName, picklable

_DEALS_TRIED = 100  # for a game in which the learner has a choice


class SingleSeatEnv(gymnasium.Env[Observation, np.int64], EzPickle):
    """One seat of a game against bots. One opponent, outside a list, takes three seats.

    The learner's seat is drawn anew for each game, unless `seat` names one.
    """

    metadata = METADATA.copy()

    def __init__(
        self,
        game: GameName = "mortgage",
        opponents: Opponent | Sequence[Opponent] = "hoarder",
        options: Mapping[str, Any] | None = None,
        *,
        seat: str | None = None,
        shaping: bool = False,
        render_mode: str | None = None,
    ) -> None:
        named = {"seat": seat, "shaping": shaping, "render_mode": render_mode}
        EzPickle.__init__(self, picklable(game), opponents, options, **named)
        self._opponents = Opponents(opponents)
        if not 0 < (count := len(self._opponents)) < MAX_PLAYERS:
            raise SetupError(f"Name 1 to {MAX_PLAYERS - 1} opponents, not {count}.")
        seats = [f"p{n + 1}" for n in range(count + 1)]
        if seat is not None and seat not in seats:
            raise SetupError(f"There is no seat {quoted(seat)}. {did_you_mean(None, seats)}")
        self._seats = seats if seat is None else [seat]
        self._episodes = Episodes(game, seats, options, shaping, render_mode, self._opponents)
        self._has_warned = False
        self.seat = self._seats[0]
        self.render_mode = render_mode
        self.action_space = self._episodes.action_space()
        self.observation_space = self._episodes.observation_space()
        self.action_names = self._episodes.action_names
        self.observation_names = self._episodes.observation_names

    @property
    def game(self) -> Game:
        """The game under way, to read. It holds the secrets that a policy must not see."""
        return self._episodes.game

    def reset(
        self, *, seed: int | None = None, options: Json | None = None
    ) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        for _ in range(_DEALS_TRIED):
            self.seat = self._seats[self.np_random.integers(len(self._seats))]
            self._episodes.start(self.np_random, [self.seat], options)
            if not self._episodes.is_over:
                return self._episodes.observe(self.seat), self._info()
        raise SetupError(
            f"{_DEALS_TRIED} games ended before the learner had a choice to make. "
            "Change the options or the opponents."
        )

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Json]:
        """Take an action. One that is masked out plays the default move, with a warning.

        It cannot be an error, as Gymnasium's own checks sample actions without the mask.
        """
        episodes, builder = self._episodes, self._episodes.builder
        number, info = builder.number_of(action), {}
        if number in builder.open:
            builder.take(number)
            move = builder.move
        else:
            info["masked_out"] = why = builder.why_masked_out(number)
            if not self._has_warned:
                played = 'The default move is played, as for any later one: see info["masked_out"].'
                warnings.warn(f"{why} {played}", RuntimeWarning, stacklevel=2)
                self._has_warned = True
            move = self.game.default_action(self.seat)
        reward = 0.0 if move is None else episodes.play(move)[self.seat]
        return episodes.observe(self.seat), reward, episodes.is_over, False, info | self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the mask of the last observation, as MaskablePPO asks for it."""
        return self._episodes.mask(self.seat).astype(np.bool_)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.stop()
        self._opponents.close()

    def _info(self) -> Json:
        info = {"seat": self.seat, **self._episodes.result(self.seat)}
        if self._opponents.faults:
            info["faults"], self._opponents.faults = self._opponents.faults, []
        return info
