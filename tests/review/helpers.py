"""Short games to review."""

from arena import Action, Game, load_game
from arena.records.steps import Move, StepBuilder
from arena.records.writing import record_from_steps
from bots.reference import Banker, Landlord
from bots.simulator.one_game import play_out


class Spendthrift(Landlord):
    """Gives p2 nearly all its cash at the end of its first turn."""

    def decide(self, view):
        if view.step == "end" and view.round == 1 and view.cash > 1000:
            return Action("send_money", {"to": "p2", "amount": 1000})
        return super().decide(view)


def record_of(bots=(Spendthrift, Banker), game="mortgage", rounds=3, names=("Ada", "Bo", "Cy")):
    options = {"round_limit": rounds, "strict_order": True}
    played = Game(load_game(game), names[: len(bots)], 1, options)
    builder = StepBuilder(played.copy())
    play_out(played, bots, lambda _, seat, a: builder.add([Move(seat, a.type, a.payload)]))
    return record_from_steps(builder, "A short game")
