"""Games that cannot go on now, and the reasons to give for them."""

from arena.engine.errors import ArenaError
from arena.players.errors import SetAsideError


class BudgetSpent(SetAsideError):
    """The tournament's budget cannot cover a model's next call."""


class GameSetAside(ArenaError):
    """A game that cannot go on now. With an entrant named, nor can that entrant's other games."""

    def __init__(self, reason: str, entrant: str | None = None, for_budget: bool = False) -> None:
        super().__init__(reason, entrant, for_budget)
        self.reason = reason
        self.entrant = entrant
        self.for_budget = for_budget


class SetAsideLog:
    """Why one run's games were set aside, and which entrants cannot play for the rest of it."""

    def __init__(self) -> None:
        self.unable: set[str] = set()
        self.out_of_budget: set[str] = set()  # those of them that the budget stopped
        self._reasons: list[str] = []

    def add(self, game: GameSetAside) -> None:
        if game.entrant not in self.unable:
            self._reasons.append(game.reason)
        if game.entrant is not None:
            self.unable.add(game.entrant)
            if game.for_budget:
                self.out_of_budget.add(game.entrant)

    @property
    def reason(self) -> str:
        """The first few reasons, or nothing if no game was set aside."""
        return " ".join(list(dict.fromkeys(self._reasons))[:3])

    @property
    def public_reason(self) -> str:
        """The same for strangers: without a provider's address or an operator's path."""
        causes = {
            "the budget is spent. Raise it to go on": self.out_of_budget,
            "the provider is not answering": self.unable - self.out_of_budget,
        }
        sentences = [
            f"{' and '.join(sorted(names))} cannot play now: {cause}."
            for cause, names in causes.items()
            if names
        ]
        return " ".join(sentences) or ("A game broke off." if self._reasons else "")
