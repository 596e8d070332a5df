"""A trained policy as a bot."""

from collections.abc import Callable
from typing import Any

from arena.engine.errors import SetupError
from arena.engine.registry.actions import Action
from arena.play.bot import Bot
from arena.play.game import View
from arena.rl.moves import ENCODING_VERSION, Mask, MoveBuilder
from arena.rl.observation import Figures, Observer


class PolicyBot(Bot):
    """Plays a function from an observation and a mask to an action, as the environments ask it.

    Pass the function, or write a subclass with a `policy` method. Either can be `file.py:Name`.
    """

    encoding_version: int = ENCODING_VERSION  # the one that the policy was trained on
    _function: Callable[[Figures, Mask], Any] | None = None

    def __init__(
        self,
        policy: Callable[[Figures, Mask], Any] | int | None = None,
        *,
        encoding_version: int | None = None,
        seed: int = 0,
    ) -> None:
        if isinstance(policy, int):  # a subclass passes its seed on, as it would to any Bot
            seed = policy
            policy = None
        super().__init__(seed)
        self._function = policy
        if encoding_version is not None:
            self.encoding_version = encoding_version
        self._need_this_encoding()
        has_method = type(self).policy is not PolicyBot.policy
        if not (has_method if policy is None else callable(policy)):
            raise SetupError(
                "PolicyBot needs a policy: pass a function of (observation, mask), "
                "or give a subclass the method policy(self, observation, mask)."
            )

    def policy(self, observation: Figures, mask: Mask) -> Any:
        """Return the number of an action whose mask is 1."""
        assert self._function is not None
        return self._function(observation, mask)

    def decide(self, view: View) -> Action:
        """Ask the policy until its actions make a move. A forced move is made without asking."""
        self._need_this_encoding()  # a subclass's constructor may not call this one
        view._need_rules()
        builder = MoveBuilder(view, view.rules.once(Observer))
        while builder.move is None:
            builder.take(self.policy(builder.observation(), builder.mask()))
        return builder.move

    def _need_this_encoding(self) -> None:
        if self.encoding_version != ENCODING_VERSION:
            raise SetupError(
                f"The policy was trained on encoding version {self.encoding_version!r}, and this "
                f"release has version {ENCODING_VERSION}. Train it again, or use its own release."
            )
