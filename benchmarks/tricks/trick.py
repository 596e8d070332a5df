"""What every trick has: a base bot that plays its ordinary moves, and copies of its rivals."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from arena import Action, Bot, Game, View
from arena.engine.model.definition import Json
from benchmarks.tricks import treasury
from benchmarks.tricks.pricing import after, use_up_offers
from bots.reference.strategy import common_moves

LAST_PLAN = 25  # actions into a turn, after which the base has the rest to itself
SEEDS_TRIED = 8  # for a copy that refuses what the rival itself has refused


class Trick(Bot):
    """Plays as its base does, apart from the moves that a subclass adds.

    It may ask a copy of a rival's code what that would do, but knows no seed or other secret.
    """

    label: ClassVar[str] = "trick"  # begins the note on each move that plays the trick
    base_kind: ClassVar[type[Bot]]
    rival_kinds: ClassVar[type[Bot] | Mapping[str, type[Bot]]]  # one for all seats, or by seat
    options: ClassVar[Json] = {}  # of the games that it is measured in
    trades_alone: ClassVar[bool] = False  # it declines every offer, and its base makes none

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.base = self.base_kind(seed)
        self._planned: list[Action] = []
        self._done: dict[str, int] = {}
        self._seeds: dict[str, int] = {}  # of its copy of each rival
        self._offered: tuple[Game, str] | None = None  # just after its last offer, and to whom

    def decide(self, view: View) -> Action:
        if self._offered:
            self._learn(view, *self._offered)
        move = self._next_move(view)
        self._offered = None
        if move.type == "propose_trade" and move.payload and (game := after(view, [move])):
            self._offered = game, view.chairman_of(move.payload["to"])
        return move

    def _learn(self, view: View, offered: Game, rival: str) -> None:
        """If a rival refused what its copy accepts, find a copy that refuses too, and think again.

        A rival's prices may depend on its seed, which is secret.
        """
        if len(view.declined) <= len(offered.view(rival).declined):
            return
        use_up_offers(offered, rival)
        first = self._seeds.get(rival, 0)
        for seed in range(first, first + SEEDS_TRIED):
            self._seeds[rival] = seed
            if self.ask(offered, rival).type != "accept_trade":
                if seed != first:
                    self._planned, self._done = [], {}
                return

    def _next_move(self, view: View) -> Action:
        step = view.step
        if step in ("end", "debt") and not self._planned and view.actions_used < LAST_PLAN:
            self._planned = self.rescue(view)
            if not (self._planned or view.shortfall()):
                self._planned = self.business(view)
        if step in ("end", "debt") and self._planned:
            move = self._planned.pop(0)
            if view.allows(move):
                return move
            self._planned = []  # a rival did not answer as its copy had, or the rules forbid it
        return self.choose(view, step)

    def business(self, view: View) -> list[Action]:
        """Return the moves to make next, after rolling and before the base has its say."""
        return []

    def rescue(self, view: View) -> list[Action]:
        """Return the moves that pay a debt which the base might not be able to."""
        return []

    def choose(self, view: View, step: str) -> Action:
        """Return the move for a `View.step`, when none is planned."""
        if self.trades_alone and step == "offer":
            return common_moves.decline(common_moves.offer_to_answer(view))
        if self.trades_alone and step == "end":
            game = view.playable(view.version)
            use_up_offers(game, view.seat)
            return move_of(self.base, game.view(view.seat))
        return move_of(self.base, view)

    def ask(self, game: Game, seat: str) -> Action:
        """Return what a rival's own code does on a copy of the game."""
        kinds = self.rival_kinds
        kind = kinds[seat] if isinstance(kinds, Mapping) else kinds
        return move_of(kind(self._seeds.get(seat, 0)), game.view(seat))

    def first_time(self, view: View, what: str) -> bool:
        """Return True once a turn for each `what`."""
        turn, last = view.turn.number, self._done.get(what)
        self._done[what] = turn
        return turn != last

    def marked(self, moves: list[Action], why: str) -> list[Action]:
        """Return the moves, with a note on the last that marks it as the trick's."""
        return [*moves[:-1], replace(moves[-1], note=f"{self.label}: {why}")]


class CorporateTrick(Trick):
    """A trick that ends up owning corporations, and runs them as its own purse."""

    def business(self, view: View) -> list[Action]:
        funding = treasury.building_money(view)
        if funding and self.first_time(view, "funding"):
            return funding
        return treasury.upkeep(view) or super().business(view)

    def rescue(self, view: View) -> list[Action]:
        moves = treasury.rescue(view) or treasury.interest_money(view)
        return moves if moves and self.first_time(view, f"rescue {view.me.owes}") else []


def move_of(bot: Bot, view: View) -> Action:
    move = bot.decide(view)
    assert isinstance(move, Action)
    return move
