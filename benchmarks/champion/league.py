"""Teaches the acceptance network by real games, in which the champion's offers meet the league."""

from pathlib import Path
from random import Random

import numpy as np
from numpy.random import Generator

from arena import Action, Bot, Game, View
from arena.analysis.win_model.board_tables import Floats
from arena.play.bot import seat_seed
from arena.play.options import unattended_options
from arena.play.view.values import OfferInfo
from benchmarks.matches import definition_of
from benchmarks.tricks.catalog import TRICKS, trick_bot
from benchmarks.tricks.trick import move_of
from benchmarks.win_model.learning import Adam
from bots.reference import REFERENCE
from bots.reference.banker import Banker
from bots.reference.champion import Champion
from bots.reference.learned.deals.offers import Offer
from bots.reference.learned.deals.pricing import CUES, HAGGLING_CUES
from bots.reference.learned.judge import chance_of
from bots.reference.learned.weights import Acceptance

GAMES = {"mortgage": 85, "classic": 9, "pocket": 2, "roundabout": 2, "orbits": 2}
SEATS = {2: 20, 3: 10, 4: 67, 6: 3}
RIVALS = {"champion": 35, "planner": 38, "banker": 17, "landlord": 3, "hoarder": 4, "trick": 3}
ROUNDS = 25  # by then nearly all the dealing is done
UNITS, RATE, STEPS = 16, 1e-2, 6000


class Pupil(Champion):
    """A champion that keeps its last offer."""

    last_offer: Offer | None = None

    def _propose(
        self, view: View, offer: Offer, counters: OfferInfo | None = None
    ) -> Action | None:
        move = super()._propose(view, offer, counters)
        if move is not None:
            self.last_offer = offer
        return move


def answered_offers(seed: str, weights: Path) -> list[list[float]]:
    """Play a game. Return the cues of each offer that a champion made, then 1 if it was taken."""
    rng = Random(seed)
    (name,) = rng.choices(list(GAMES), list(GAMES.values()))
    (size,) = rng.choices(list(SEATS), list(SEATS.values()))
    names = ["champion", *rng.choices(list(RIVALS), list(RIVALS.values()), k=size - 1)]
    rng.shuffle(names)
    options = unattended_options(definition_of(name), {})
    game = Game(definition_of(name), [f"Bot {n}" for n in range(size)], seed, options)
    bots = _seated(game, names, weights, rng)
    rows, asked = [], None
    while not game.over and game.round <= ROUNDS:
        seat = game.to_act()[0]
        bot = bots[seat]
        move = move_of(bot, game.view(seat))
        if asked is not None:
            rows.append([*asked.cues.tolist(), float(move.type == "accept_trade")])
        asked = None
        if isinstance(bot, Pupil):
            asked, bot.last_offer = bot.last_offer, None
        game.apply(seat, move.type, move.payload)
    return rows


def _seated(game: Game, names: list[str], weights: Path, rng: Random) -> dict[str, Bot]:
    """Return each seat's bot. A trick plays on a banker, and knows its rivals' code."""
    kinds = {
        **REFERENCE,
        "champion": type("Pupil", (Pupil,), {"weights": weights}),
        "trick": Banker,
    }
    known = {seat: kinds[name] for seat, name in zip(game.seats, names, strict=True)}
    seated = dict(known)
    if "trick" in names and game.definition.id == "mortgage":
        trick = trick_bot(rng.choice(list(TRICKS)), Banker, known)
        seated[game.seats[names.index("trick")]] = trick
    return {seat: kind(seat_seed(game.seed, seat)) for seat, kind in seated.items()}


def first_guess(rng: Generator) -> Acceptance:
    """Return a network that expects a rival to take what raises its chances and its net worth."""
    direct, units = np.zeros(CUES, dtype=np.float32), np.zeros(UNITS, dtype=np.float32)
    direct[[0, 1, HAGGLING_CUES, HAGGLING_CUES + 3, -1]] = -2.0, 1.0, 1.0, 1.0, -2.0
    hidden = rng.normal(0, 0.3, (CUES, UNITS)).astype(np.float32)
    return Acceptance(hidden, units, units.copy(), direct)


def fit_acceptance(offers: Floats, rng: Generator) -> Acceptance:
    """Return a network that is fitted to these answered offers."""
    network = first_guess(rng)
    adam, steps = Adam(network), min(STEPS, len(offers) // 2)
    for step in range(steps):
        rows = offers[rng.integers(len(offers), size=256)]
        adam.step(gradient(network, rows[:, :-1], rows[:, -1]), RATE * (1 - step / steps))
    return network


def gradient(network: Acceptance, cues: Floats, accepted: Floats) -> Acceptance:
    """Return the gradient of the mean cross-entropy."""
    layer = network.hidden_layer(cues)
    errors = (chance_of(network.log_odds(cues)) - accepted) / len(cues)
    back = errors[:, None] * network.output * (1 - layer**2)
    return Acceptance(cues.T @ back, back.sum(axis=0), errors @ layer, errors @ cues)
