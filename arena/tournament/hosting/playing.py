"""Plays a server's tournament as far as it goes, and writes its files of results."""

import logging
from functools import partial

from arena.files.durable import WriteError
from arena.tournament.hosting.background import in_background
from arena.tournament.running.runner import TournamentRunner

log = logging.getLogger(__name__)

BROKE_OFF = "It broke off. The server's log says why."


async def play_to_the_end(runner: TournamentRunner) -> str:
    """Play and export a tournament, and return why it is set aside, if it is. Raises WriteError."""
    try:
        await runner.play_all()
        if runner.set_aside.reason:
            log.warning("%r is set aside: %s", runner.plan.name, runner.set_aside.reason)
        await in_background(partial(_export, runner))
    except WriteError:
        raise
    except Exception:
        log.exception("The tournament %r broke off.", runner.plan.name)
        return BROKE_OFF
    return runner.set_aside.public_reason


def _export(runner: TournamentRunner) -> None:
    from arena.tournament.results.exports import export  # Loads scipy, which a server seldom needs.

    export(runner.folder, runner.set_aside.public_reason)
