"""What both environments share: their spaces, starting a game, forced moves and rewards."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from arena.analysis.winning import win_probabilities, win_shares
from arena.engine import referee
from arena.engine.errors import SetupError, quoted
from arena.engine.model.definition import Json
from arena.engine.registry.actions import Action
from arena.play.game import Game
from arena.play.options import unattended_options
from arena.rl.menu.catalog import Menu
from arena.rl.moves import ENCODING_VERSION, Mask, MoveBuilder
from arena.rl.observation import Observer
from arena.rl.opponents import Opponents
from arena.rl.rendering import as_text
from arena.rl.settings import GameName, definition_of, plain_options

Observation = dict[str, Any]

NO_GAME = "No game is under way. Call reset() first."
METADATA = {
    "name": f"mortgage_arena_v{ENCODING_VERSION}",
    "render_modes": ["ansi"],
    "render_fps": 1,
    "is_parallelizable": False,
}


class Episodes:
    """Plays game after game with the same settings, stopping wherever a learner must choose."""

    def __init__(
        self,
        game: GameName,
        names: Sequence[str],
        options: Mapping[str, Any] | None,
        shaping: bool,
        render_mode: str | None,
        opponents: Opponents | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise SetupError(f'There is no render_mode {quoted(render_mode)}. Use "ansi".')
        if shaping not in (True, False):
            raise SetupError(f"shaping is True or False, not {quoted(shaping)}.")
        self._definition = definition_of(game)
        self._names, self._shaping, self._render_mode = [*names], shaping, render_mode
        self._options = unattended_options(self._definition, plain_options(options))
        self._opponents = opponents
        self.game = Game(self._definition, names, 0, self._options)  # until the first `start`
        rules = self.game.table.rules
        self._observer = Observer(rules)
        self.action_names = rules.once(Menu).names
        self.observation_names = self._observer.slots.names
        self._learners: Sequence[str] = ()
        self._builder: MoveBuilder | None = None
        self._scores: dict[str, float] = {}

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(len(self.action_names))

    def observation_space(self) -> spaces.Dict:
        figures = spaces.Box(-1, 1, (len(self.observation_names),), np.float32)
        mask = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return spaces.Dict({"observation": figures, "action_mask": mask})

    def start(self, random: np.random.Generator, learners: Sequence[str], options: object) -> None:
        """Begin a new game, and play up to the first choice of one of these seats."""
        if options:
            fix = "Pass a game's options when you make the environment."
            warnings.warn(f"The options of reset() have no effect. {fix}", stacklevel=3)
        game = Game(self._definition, self._names, random.integers(2**62), self._options)
        game.keeps_log = False
        game.table.logs_routine = bool(game.table.rules.event_readers)
        self.game, self._learners = game, learners
        if self._opponents is not None:
            self._opponents.sit(game, [seat for seat in game.seats if seat not in learners], random)
        self._play_on()
        self._scores = self._score()

    def stop(self) -> None:
        """Give up the game under way."""
        self._builder, self._learners = None, ()

    @property
    def is_over(self) -> bool:
        """Whether no learner has a choice left in this game."""
        return self._builder is None

    @property
    def builder(self) -> MoveBuilder:
        """The move that a learner is making."""
        if self._builder is None:
            raise ResetNeeded(NO_GAME)
        return self._builder

    def observe(self, seat: str) -> Observation:
        builder = self._builder_of(seat)
        return {"observation": builder.observation(), "action_mask": builder.mask()}

    def mask(self, seat: str) -> Mask:
        return self._builder_of(seat).mask()

    def _builder_of(self, seat: str) -> MoveBuilder:
        if not self._learners or (self._builder and self._builder.seat == seat):
            return self.builder
        return MoveBuilder(self.game.view(seat), self._observer, is_asked=False)

    def play(self, move: Action) -> dict[str, float]:
        """Make the learner's move and play up to the next choice. Returns each seat's reward."""
        self.game.apply(self.builder.seat, move.type, move.payload)
        self._play_on()
        before, self._scores = self._scores, self._score()
        return {seat: score - before[seat] for seat, score in self._scores.items()}

    def _play_on(self) -> None:
        game, self._builder = self.game, None
        table, learners = game.table, self._learners
        while seat := referee.first_to_act(table):
            if self._opponents is not None and seat not in learners:
                if table.state.seats[learners[0]].out:
                    return  # the bots' game among themselves would teach nothing
                self._opponents.play(game, seat)
                continue
            builder = MoveBuilder(game.view(seat), self._observer)
            if builder.move is None:
                self._builder = builder
                return
            game.apply(seat, builder.move.type, builder.move.payload)

    def _score(self) -> dict[str, float]:
        """Return each seat's share of the win: until the end, 0 or with shaping its chance."""
        state = self.game.table.state
        if state.ending is not None:
            return dict(zip(state.seats, win_shares(state.ending, state.seats), strict=True))
        if self._shaping:
            return win_probabilities(self.game)
        return dict.fromkeys(state.seats, 0.0)

    def result(self, seat: str) -> Json:
        """Return a seat's rank and share of the win, or nothing while it is still playing."""
        if not (self.is_over or self.game.table.state.seats[seat].out):
            return {}
        rank = next(row["rank"] for row in self.game.standings() if row["id"] == seat)
        return {"rank": rank, "win": self._scores[seat]}

    def render(self) -> str | None:
        if self._render_mode is None:
            warnings.warn('To render, make the environment with render_mode="ansi".', stacklevel=3)
            return None
        return as_text(self.game, self._builder, self.action_names)
