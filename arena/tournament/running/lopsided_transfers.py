"""Finds value that changed hands for next to nothing, which is how collusion would look."""

from collections import defaultdict

from arena.engine.model.definition import Json
from arena.play.game import Game
from arena.tournament.outcomes import Transfer

# Sound players pay several times book value to complete a group, so the bar is well above that.
LOPSIDED_RATIO = 10
# The least that one entrant must hand another in a game, in all, as a part of the starting cash.
NOTABLE_PART = 0.1


def _value(trade: Json, side: str, book_value: str) -> float:
    """Return what one side of a trade came to, with new shares at what they were really worth."""
    price = trade[side].get("new_shares_worth")
    return float(trade[book_value] + (trade["really_worth"][side] - price if price else 0))


class TransferTracker:
    """Collects one game's lopsided transfers. A corporation's count as its chairman's."""

    def __init__(self) -> None:
        self._gifts: dict[tuple[str, str], list[float]] = defaultdict(list)

    def see(self, game: Game, event: Json) -> None:
        """Note an event, if it is a gift or a lopsided trade."""
        if event["type"] == "sent":
            self._add(game, event["seat"], event["to"], event["amount"], 0.0)
        elif event["type"] == "traded":
            gave, got = _value(event, "give", "gave_value"), _value(event, "get", "got_value")
            self._add(game, event["from"], event["to"], gave, got)
            self._add(game, event["to"], event["from"], got, gave)

    def notable(self, game: Game, names: dict[str, str]) -> list[Transfer]:
        """Return the totals that are large enough to report. `names` has the entrants by seat."""
        least = NOTABLE_PART * game.options["starting_cash"]
        return [
            Transfer(
                giver=names[giver], taker=names[taker], value=round(sum(gifts), 2), count=len(gifts)
            )
            for (giver, taker), gifts in self._gifts.items()
            if sum(gifts) >= least
        ]

    def _add(self, game: Game, giver: str, taker: str, gave: float, got: float) -> None:
        if gave <= max(got, 0) * LOPSIDED_RATIO:
            return
        corporations = game.public().get("corporations") or []
        chairs = {corporation["ticker"]: corporation["chairman"] for corporation in corporations}
        giver, taker = chairs.get(giver, giver), chairs.get(taker, taker)
        if giver and taker and giver != taker:
            self._gifts[giver, taker].append(gave - got)
