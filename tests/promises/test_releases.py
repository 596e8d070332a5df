"""A program written against any release keeps working. Later releases may only add."""

import pytest

from tests.promises import routes
from tests.promises.parts import PARTS, SERVER_PARTS
from tests.promises.scripted_games import digests_of
from tests.promises.shapes import RELEASES, cut_to, losses, pinned

INTERFACES, ROUTES, GAMES = (
    {release.name: pinned(release, name) for release in RELEASES}
    for name in ("interface.json", "routes.json", "games.json.gz")
)
SCRIPTS = [
    pytest.param(script, pins["shape"], id=script["seed"])
    for pins in GAMES.values()
    for script in pins["games"]
]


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


def breaks_in(part, today):
    """What is broken of one part, with the release that pinned it."""
    pinning = {release: pins[part] for release, pins in INTERFACES.items() if part in pins}
    assert pinning, "no release pins it"
    return [(release, found) for release, old in pinning.items() for found in breaks(old, today)]


def test_every_part_that_a_release_pinned_is_still_checked():
    assert list(INTERFACES)[:2] == ["release-1", "release-2"]
    assert {part for pins in INTERFACES.values() for part in pins} == {*PARTS, *SERVER_PARTS}


@pytest.mark.parametrize("part", PARTS)
def test_nothing_public_is_gone_or_changed(part):
    assert breaks_in(part, PARTS[part]()) == []


@pytest.mark.parametrize("part", SERVER_PARTS)
def test_the_tools_take_the_same_arguments_and_reply_with_the_same_fields(server, part):
    assert breaks_in(part, SERVER_PARTS[part](server)) == []


@pytest.mark.parametrize("route", {route: None for pins in ROUTES.values() for route in pins})
def test_a_route_takes_the_same_body_and_answers_with_the_same_fields(server, route):
    answers = {}  # one call for each body, however many releases pinned it
    for release, pins in ROUTES.items():
        if route in pins:
            body = pins[route]["body"]
            if str(body) not in answers:
                answers[str(body)] = routes.answer_to(server, server.host(), route, body)
            assert list(losses(pins[route]["answer"], answers[str(body)])) == [], release


@pytest.mark.parametrize(("script", "shape"), SCRIPTS)
def test_the_same_seed_and_moves_give_the_same_game(script, shape):
    assert digests_of(script, shape) == script["digests"]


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
