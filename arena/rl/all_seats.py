"""The PettingZoo environment, in which every seat is a learner."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from arena.engine.errors import SetupError, quoted
from arena.engine.model.definition import Json
from arena.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from arena.play.game import Game
from arena.rl.episodes import METADATA, NO_GAME, Episodes, Observation
from arena.rl.menu.arguments import WAIT
from arena.rl.settings import GameName, picklable


def env(
    game: GameName = "mortgage",
    players: int | Sequence[str] = 4,
    options: Mapping[str, Any] | None = None,
    *,
    shaping: bool = False,
    render_mode: str | None = None,
) -> "AllSeatsEnv":
    """Return a PettingZoo AEC environment for a number of players, or for a list of their names."""
    if isinstance(players, int | np.integer) and MIN_PLAYERS <= players <= MAX_PLAYERS:
        players = [f"p{n + 1}" for n in range(players)]
    if isinstance(players, str) or not isinstance(players, Sequence):
        raise SetupError(
            f"players is a number from {MIN_PLAYERS} to {MAX_PLAYERS} or a list of names, "
            f"not {quoted(players)}."
        )
    return AllSeatsEnv(game, players, options, shaping, render_mode)


class AllSeatsEnv(AECEnv[str, Observation, Any], EzPickle):
    """A game whose agents are its seats, `p1` to `p8`. `env` makes one."""

    metadata = METADATA.copy()

    def __init__(
        self,
        game: GameName,
        names: Sequence[str],
        options: Mapping[str, Any] | None,
        shaping: bool,
        render_mode: str | None,
    ) -> None:
        EzPickle.__init__(self, picklable(game), names, options, shaping, render_mode)
        self._episodes = episodes = Episodes(game, names, options, shaping, render_mode)
        self._random = np.random.default_rng()
        self.render_mode = render_mode
        self.possible_agents = seats = episodes.game.seats
        self.agents, self.agent_selection = [], seats[0]
        self._was_reset = False
        self.action_spaces = {seat: episodes.action_space() for seat in seats}
        self.observation_spaces = {seat: episodes.observation_space() for seat in seats}
        self.action_names = episodes.action_names
        self.observation_names = episodes.observation_names

    @property
    def game(self) -> Game:
        """The game under way, to read. It holds the secrets that a policy must not see."""
        return self._episodes.game

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Space[Observation]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._episodes.start(self._random, self.possible_agents, options)
        self.agents, self._was_reset = self.possible_agents.copy(), True
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {seat: {} for seat in self.agents}
        self._select_agent()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if not self._was_reset:  # a loop over it would do nothing, and say nothing
            raise ResetNeeded(NO_GAME)
        return super().agent_iter(max_iter)

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(agent)

    def step(self, action: Any) -> None:
        """Take the selected agent's action. One that is masked out raises ActionError."""
        if not self.agents:
            raise ResetNeeded(NO_GAME)
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(None if action == WAIT else action)
            return
        builder = self._episodes.builder
        builder.take(action)
        self._cumulative_rewards[agent] = 0.0
        if builder.move is None:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            return
        rewards = self._episodes.play(builder.move)
        self.rewards = {seat: rewards[seat] for seat in self.agents}
        self._accumulate_rewards()
        self._select_agent()

    def _select_agent(self) -> None:
        """Select the seat that must choose, after any whose game has just ended."""
        episodes = self._episodes
        for seat in self.agents:
            if result := episodes.result(seat):
                self.terminations[seat], self.infos[seat] = True, result
        self.agent_selection = self.agents[0] if episodes.is_over else episodes.builder.seat
        self._skip_agent_selection = None  # type: ignore[assignment]
        self._deads_step_first()

    def render(self) -> str | None:
        return self._episodes.render()

    def close(self) -> None:
        """Do nothing, as the environment holds no file or process."""
