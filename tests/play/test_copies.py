"""Copies to look ahead on, fresh and reused."""

import pytest

from arena import Action, ActionError, Game, SetupError
from arena.testing import play_randomly
from tests.engine.helpers import BROWN, do, game_called, scenario

FINANCE = {"loans": True, "corporations": True, "mortgages": True}


def fields(thing):
    """Everything in a state, whatever its classes come to hold, but for the deeds' caches."""
    if isinstance(thing, dict):
        return {key: fields(inner) for key, inner in thing.items()}
    if isinstance(thing, list):
        return [fields(inner) for inner in thing]
    if isinstance(thing, str | int | float | tuple | None) or hasattr(thing, "loop"):  # or a tile
        return thing
    names = [name for name in dir(thing) if name[0] != "_" and name not in ("board", "cache")]
    values = {name: getattr(thing, name) for name in names}
    return {name: fields(value) for name, value in values.items() if not callable(value)}


@pytest.mark.parametrize("name", ["mortgage", "ultimate"])
def test_a_reused_copy_is_as_good_as_new(name):
    game = Game(game_called(name), "ABC", 1, FINANCE)
    view = game.view("p1")
    used = view.playable()
    kept_view = used.view("p2")
    for seed in range(10):
        play_randomly(game, seed, check=False, most_actions=15)
        before = game.snapshot()
        assert view.playable(seed, used) is used
        fresh = view.playable(seed)
        assert fields(used.table.state) == fields(fresh.table.state) == fields(game.table.state)
        for copy in (used, fresh):
            play_randomly(copy, seed, check=False, most_actions=25)
        assert used.snapshot() == fresh.snapshot()
        assert kept_view.public() == fresh.public()
        assert game.snapshot() == before


def test_a_reused_copy_forgets_a_corporation_and_learns_of_one():
    game = scenario(owns={"p1": BROWN})
    used = game.view("p1").playable()
    do(used, "p1", "create_ipo", ticker="OLD", properties=BROWN)
    do(game, "p1", "create_ipo", ticker="NEW", properties=BROWN[:1])
    game.view("p1").playable(0, used)
    assert fields(used.table.state) == fields(game.table.state)


def test_only_a_copy_of_the_same_game_can_be_reused():
    game = Game(game_called("classic"), "AB")
    for other in (game, Game(game_called("classic"), "ABC"), Game(game_called("pocket"), "AB")):
        with pytest.raises(SetupError, match="another copy of the same game"):
            game.view("p1").playable(0, other)


def test_book_totals_and_lists_of_deeds_follow_every_change():
    game = Game(game_called("pocket"), "ABC", 2, FINANCE)
    deeds = game.table.deeds
    for seed in range(30):
        play_randomly(game, seed, check=False, most_actions=10)
        for owner in ("", *game.table.state.parties):
            held = [tile for tile in deeds.board.deeds if deeds.owner[tile.index] == owner]
            assert deeds.held_by(owner) == held
            assert deeds.book_total(owner) == sum(map(deeds.book_value, held))
    assert any(deeds.owner)


def at_the_subway():
    game = scenario("ultimate", owns={"p2": BROWN})
    game.table.data("subway").append("p2")
    while game.view("p2").step != "choice":
        seat = game.to_act()[0]
        action = game.default_action(seat)
        game.apply(seat, action.type, action.payload)
    return game


def test_the_view_after_each_option_is_that_of_a_fresh_copy():
    game = at_the_subway()
    view, before, tried = game.view("p2"), game.snapshot(), []
    for option, after in view.after_each_option():
        fresh = view.playable(view.version)
        fresh.apply("p2", "choose", {"option": option})
        assert after.public() == fresh.public()
        assert after.lead == after.net_worth() - after.net_worth("p1")
        tried.append(option)
    assert tried[0] == view.choice.default and sorted(tried) == sorted(view.choice.options)
    assert game.snapshot() == before
    with pytest.raises(ActionError, match="p1 has no choice"):
        next(game.view("p1").after_each_option())


def test_the_view_after_a_move_starts_from_the_game_as_it_is_now():
    game = scenario(owns={"p1": BROWN})
    view = game.view("p1")
    build = Action("build", {"properties": {BROWN[0]: 1}})
    assert [view.after(build).cash for _ in range(2)] == [1450, 1450]
    do(game, "p1", build.type, **build.payload)
    assert (view.after(build).cash, view.cash) == (1400, 1450)
    with pytest.raises(ActionError, match="No auction is open"):
        view.after(Action("pass_auction"))
