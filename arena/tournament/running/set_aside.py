"""Games that cannot go on now, and the reasons to give for them."""

from arena.engine.errors import ArenaError


class GameSetAside(ArenaError):
    """A game that cannot go on now. With an entrant named, nor can that entrant's other games."""

    def __init__(self, reason: str, entrant: str | None = None) -> None:
        super().__init__(reason, entrant)
        self.reason = reason
        self.entrant = entrant


class SetAsideLog:
    """Why one run's games were set aside, and which entrants cannot play for the rest of it."""

    def __init__(self) -> None:
        self.unable: set[str] = set()
        self._reasons: list[str] = []

    def add(self, game: GameSetAside) -> None:
        if game.entrant not in self.unable:
            self._reasons.append(game.reason)
        if game.entrant is not None:
            self.unable.add(game.entrant)

    @property
    def reason(self) -> str:
        """The first few reasons, or nothing if no game was set aside."""
        return " ".join(list(dict.fromkeys(self._reasons))[:3])

    @property
    def public_reason(self) -> str:
        """The same for strangers: without a provider's address or an operator's path."""
        if self.unable:
            names = " and ".join(sorted(self.unable))
            return (
                f"{names} cannot play now: the budget is spent, or the provider is not answering."
            )
        return "A game broke off." if self._reasons else ""
