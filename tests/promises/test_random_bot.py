"""The `random` bot plays examples and draws for each field, so a change to either shows here."""

import hashlib
import json

import pytest

from arena import Game, load_game
from bots.reference import REFERENCE


def digest_of(game_name, seed):
    game = Game(load_game(game_name), list("ABC"), seed, {"round_limit": 25})
    bot, digest = REFERENCE["random"](), hashlib.sha256()
    bot.seed = seed
    while not game.over:
        seat = game.to_act()[0]
        action = bot.decide(game.view(seat))
        game.apply(seat, action.type, action.payload)
        digest.update(json.dumps([seat, action.type, action.payload], sort_keys=True).encode())
    return digest.hexdigest()[:12]


AS_RELEASE_1_PLAYED = [
    ("mortgage", 10, "f11fccaf34d8"),
    ("mortgage", 11, "5d787b980000"),
    ("classic", 10, "d7d77e66491a"),
    ("ultimate", 10, "89a04f10d90b"),
]


@pytest.mark.parametrize(("game_name", "seed", "digest"), AS_RELEASE_1_PLAYED)
def test_the_random_bot_plays_the_games_that_it_did(game_name, seed, digest):
    assert digest_of(game_name, seed) == digest
