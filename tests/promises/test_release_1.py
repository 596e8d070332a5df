"""A program written against release 1 keeps working. Later releases may only add."""

import pytest

from tests.promises import interface, routes
from tests.promises.scripted_games import digests_of
from tests.promises.shapes import cut_to, losses, pinned

INTERFACE, ROUTES, GAMES = map(pinned, ("interface.json", "routes.json", "games.json.gz"))


def new_demands(old, new, path=""):
    """Arguments that are new and that a caller must give."""
    for name, now in new.items():
        if not isinstance(now, dict):
            continue
        if name in old:
            yield from new_demands(old[name], now, f"{path}/{name}")
        elif now.get("required") is True or now.keys() == {"place"}:
            yield f"{path}/{name} is new and has no default"


def breaks(old, new):
    return [*losses(old, new), *new_demands(old, new)]


@pytest.mark.parametrize("part", interface.PARTS)
def test_nothing_public_is_gone_or_changed(part):
    assert breaks(INTERFACE[part], interface.PARTS[part]()) == []


def test_the_tools_take_the_same_arguments(server):
    assert breaks(INTERFACE["tools"], interface.tools(server.visitor())) == []


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_takes_the_same_body_and_answers_with_the_same_fields(server, route):
    answer = routes.answer_to(server, server.host(), route, ROUTES[route]["body"])
    assert list(losses(ROUTES[route]["answer"], answer)) == []


@pytest.mark.parametrize("script", GAMES["games"], ids=lambda script: script["seed"])
def test_the_same_seed_and_moves_give_the_same_game(script):
    assert digests_of(script, GAMES["shape"]) == script["digests"]


def test_the_pins_allow_additions_and_nothing_else():
    old = {"f": {"a": {"place": 0}, "b": {"place": 1, "default": "1"}}, "hooks": ["x"]}
    grown = {"f": old["f"] | {"c": {"place": 2, "default": "0"}}, "hooks": ["y", "x"], "g": {}}
    assert breaks(old, grown) == []
    assert breaks(old, {"f": {"b": {"place": 0}, "c": {"place": 1}}, "hooks": []}) == [
        "/f/a is gone",
        "/f/b/place was 1 and is 0",
        "/f/b/default is gone",
        "/hooks has lost x",
        "/f/c is new and has no default",
    ]
    assert cut_to({"rows": {"a": {}}}, {"rows": [{"a": 1, "b": 2}], "c": 3}) == {"rows": [{"a": 1}]}
