"""Runs `--estimate`, for any command that plays a setup into a folder."""

import asyncio
from dataclasses import replace
from pathlib import Path

from arena.cli.output.estimate import print_estimate
from arena.cli.output.standings import print_json
from arena.play.game import Game
from arena.tournament.estimate.forecast import Forecaster
from arena.tournament.estimate.sample import AdaptJob, Lineup, SampleBots
from arena.tournament.estimate.totals import estimate
from arena.tournament.plan import Setup
from arena.tournament.storage.folder import HEADER_FILE, read_to_resume
from bots.llm.bot_as_model import BotAsModel, under_orders
from bots.loading import make_player
from bots.reference import REFERENCE
from bots.simulator.one_game import play_out


def show_estimate(
    setup: Setup,
    out: Path,
    forecaster: Forecaster,
    as_json: bool,
    extend: bool = False,
    adapt: AdaptJob | None = None,
) -> None:
    """Print what playing into `out` would take. It calls no model and writes no file."""
    folder = read_to_resume(out, setup, extend) if (out / HEADER_FILE).exists() else None
    if folder is not None:
        setup = replace(setup, plan=folder.plan)
    bots = SampleBots(make_player, lambda name: BotAsModel(REFERENCE[name]), _play_out)
    found = asyncio.run(estimate(setup, folder, forecaster, bots, adapt))
    (print_json if as_json else print_estimate)(found)


def _play_out(game: Game, lineup: Lineup) -> None:
    kinds = [
        under_orders(REFERENCE[bot], game, seat) if is_model else REFERENCE[bot]
        for seat, (bot, is_model) in zip(game.seats, lineup, strict=True)
    ]
    play_out(game, kinds)
