"""A preview of several moves gets as far as the moves do."""

from functools import partial

from arena.engine.registry.actions import Action
from arena.play.move_lists import play_in_order
from arena.play.presentation.dry_run import dry_run
from arena.testing import scenario


def play(game, seat, move):
    game.apply(seat, move.type, move.payload)
    return game.table


def test_a_preview_stops_where_the_list_does_all_through_a_game():
    game, reasons = scenario(seed=3), set()
    for _ in range(20):
        (seat,) = game.to_act()
        moves = [Action("set_orders", {"jail": "roll"}), game.default_action(seat)]
        moves.append(Action("set_orders", {"jail": "pay"}))
        _, previewed = dry_run(game.table, seat, moves)
        assert previewed == play_in_order(game.table, seat, moves, partial(play, game, seat))
        assert previewed.done == 2
        reasons.add(previewed.stopped_because)
    assert reasons == {"roll_or_card", "another_seat"}
